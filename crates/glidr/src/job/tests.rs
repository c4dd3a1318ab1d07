use std::fs;
use std::time::Duration;

use super::*;
use crate::{ErrorKind, Options, Output, Pattern, Rule, parse_count};

const NEVER: Duration = Duration::MAX;

fn simulation_of(name: &str) -> Simulation {
    Simulation::new(Pattern::load(name).unwrap(), &Options::new()).unwrap()
}

fn go_on(_: Event) -> Control {
    Control::Continue
}

fn generation_in(path: &Path) -> String {
    Pattern::load(path).unwrap().generation().to_string()
}

/// Answers the reports in turn, and returns the generations that they were at.
fn reports(run: &mut Run, simulation: &mut Simulation, answers: &[Control]) -> Vec<String> {
    let mut generations = Vec::new();
    let observer = |event: Event| {
        let Event::Report(simulation) = event else { return Control::Continue };
        generations.push(simulation.generation().to_string());
        answers[generations.len() - 1]
    };
    let ending = run.advance(simulation, observer).unwrap();
    assert_eq!(matches!(ending, Ending::Stopped), answers.contains(&Control::Stop));
    generations
}

#[test]
fn a_run_that_skips_its_reports_still_saves_its_result() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("end.rle");
    let target = parse_count("1e12").unwrap();
    let mut run = Run::new().to(target).report_every(3u32.into()).output(Output::new(&path).unwrap());
    let answers = [Control::Continue, Control::SkipReports];
    assert_eq!(reports(&mut run, &mut simulation_of("blinker"), &answers), ["0", "3"]);
    assert_eq!(generation_in(&path), "1000000000000");
}

#[test]
fn a_checkpoint_is_created_at_the_start_and_takes_the_state_after_a_stop() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("state.mc");
    let checkpoint = Checkpoint::new(&path, NEVER).unwrap();
    let mut run = Run::new().to(99u32.into()).report_every(7u32.into()).checkpoint(checkpoint);
    let mut acorn = simulation_of("acorn");
    assert_eq!(reports(&mut run, &mut acorn, &[Control::Continue, Control::Stop]), ["0", "7"]);
    assert_eq!(generation_in(&path), "0");
    assert!(Checkpoint::new(&path, NEVER).unwrap_err().to_string().contains("another job"));
    assert_eq!(run.suspend(&mut acorn, go_on).unwrap(), path);
    assert_eq!(generation_in(&path), "7");
}

#[test]
fn a_checkpoint_that_outgrows_rle_moves_to_a_locked_macrocell() {
    let folder = tempfile::tempdir().unwrap();
    let checkpoint = Checkpoint::new(folder.path().join("state.rle"), NEVER).unwrap();
    let mut run = Run::new().to(parse_count("2^40").unwrap()).checkpoint(checkpoint);
    let ending = run.advance(&mut simulation_of("gosper-gun"), go_on).unwrap();
    assert!(matches!(ending, Ending::Done));
    let moved = folder.path().join("state.mc");
    assert_eq!(run.checkpoint_path(), Some(moved.as_path()));
    assert_eq!(generation_in(&moved), (1u64 << 40).to_string());
    assert!(Checkpoint::new(&moved, NEVER).is_err());
}

#[test]
fn a_checkpoint_must_keep_the_generation() {
    let folder = tempfile::tempdir().unwrap();
    let error = Checkpoint::new(folder.path().join("state.cells"), NEVER).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Unsupported);
}

#[test]
fn a_gun_is_never_stable_unless_the_run_has_a_limit() {
    let mut gun = simulation_of("gosper-gun");
    let mut run = Run::new().until_stable(Options::new());
    let ending = run.advance(&mut gun, go_on).unwrap();
    assert!(matches!(ending, Ending::NeverStable(identity) if identity.period == Some(30)));
    let ending = run.to(90u32.into()).advance(&mut gun, go_on).unwrap();
    assert!(matches!(ending, Ending::Done));
    assert_eq!(gun.generation(), &90u32.into());
}

#[cfg(feature = "census")]
#[test]
fn a_census_goes_on_from_its_checkpoint_which_has_one_owner_at_a_time() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("census.json");
    let mut search = crate::Search::new("k", &Rule::default(), Default::default(), &Options::new()).unwrap();
    for soups in [0..5, 3..9] {
        let mut run = CensusRun::new(search.empty_census()).checkpoint(&path, NEVER).unwrap();
        assert!(CensusRun::new(search.empty_census()).checkpoint(&path, NEVER).is_err());
        assert!(matches!(run.extend(&mut search, soups, go_on), Ending::Done));
        assert_eq!(run.suspend(go_on).unwrap(), path);
    }
    assert_eq!(Census::load(&path).unwrap(), search.run(0..9).unwrap());
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
fn a_series_that_is_stopped_keeps_its_samples() {
    let times = [1u32, 2, 3].map(BigUint::from);
    let series = populations(&mut simulation_of("r-pentomino"), &times, |event| match event {
        Event::Advanced { simulation, .. } if *simulation.generation() == times[1] => Control::Stop,
        _ => Control::Continue,
    });
    assert!(matches!(series.ending, Ending::Stopped));
    let counts: Vec<_> = series.samples.iter().map(|sample| sample.population.to_string()).collect();
    assert_eq!(counts, ["5", "6", "7"]);
}

#[test]
fn times_rise_to_the_end_and_keep_within_their_number() {
    for span in ["1", "7", "1000", "123457", "1e30", "1e400"] {
        let span = parse_count(span).unwrap();
        for spacing in [Spacing::Even, Spacing::Logarithmic] {
            for most in [1, 1000, 20_000] {
                let times = sample_times(&span, most, spacing);
                assert!(times.is_sorted_by(|earlier, later| earlier < later), "{span} {most}");
                assert!(times.len() <= most as usize, "{span} {most}");
                assert!(times[0] > BigUint::ZERO);
                assert_eq!(times.last(), Some(&span));
            }
        }
    }
    assert!(sample_times(&BigUint::ZERO, 10, Spacing::Even).is_empty());
}

/// Runs `input` to a generation with a checkpoint. Returns the result, and the generations of its reports.
fn checkpointed(input: &str, run: Run, path: &Path) -> Result<(Pattern, Vec<String>), Error> {
    let mut simulation = simulation_of(input);
    let mut reported = Vec::new();
    let mut run = run.report_every(40u32.into()).checkpoint(Checkpoint::new(path, Duration::ZERO)?);
    let ending = run.advance(&mut simulation, |event| {
        if let Event::Report(simulation) = event {
            reported.push(simulation.generation().to_string());
        }
        Control::Continue
    })?;
    assert!(matches!(ending, Ending::Done));
    Ok((simulation.pattern()?, reported))
}

fn to(generation: u32) -> Run {
    Run::new().to(generation.into())
}

#[test]
fn the_same_job_goes_on_from_its_checkpoint_and_never_sets_it_back() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("state.rle");
    let acorn = Pattern::load("acorn").unwrap();
    for (last, reports, kept) in
        [(50, &["0", "40"][..], "50"), (130, &["80", "120"], "130"), (130, &[], "130"), (9, &["0"], "130")]
    {
        let (result, reported) = checkpointed("acorn", to(last), &path).unwrap();
        assert_eq!(result.to_rle().unwrap(), acorn.advance(last).unwrap().to_rle().unwrap());
        assert_eq!(reported, reports);
        assert_eq!(generation_in(&path), kept);
    }
    // With the file as its input it is still the same job.
    checkpointed(path.to_str().unwrap(), to(150), &path).unwrap();
    assert_eq!(checkpointed("acorn", to(170), &path).unwrap().1, ["160"]);
}

#[test]
fn a_file_that_is_not_of_this_job_is_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("state.mc");
    checkpointed("glider", to(4), &path).unwrap();
    for contents in [fs::read(&path).unwrap(), b"3o!".into(), b"My notes".into()] {
        fs::write(&path, &contents).unwrap();
        assert_eq!(checkpointed("acorn", to(9), &path).unwrap_err().file(), path.to_str());
        assert_eq!(fs::read(&path).unwrap(), contents);
    }
}

#[test]
fn a_checkpoint_names_its_job_in_the_same_way_in_every_release() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("state.rle");
    fs::write(&path, include_bytes!("../../tests/stored/job-checkpoint.rle")).unwrap();
    assert_eq!(checkpointed("acorn", to(100), &path).unwrap().1, ["80"]);
}

#[test]
fn a_running_jobs_checkpoint_is_no_output() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("state.mc");
    let early = Output::new(&path).unwrap();
    let mut run = to(4).checkpoint(Checkpoint::new(&path, NEVER).unwrap());
    assert!(matches!(run.advance(&mut simulation_of("glider"), go_on), Ok(Ending::Done)));
    assert!(Output::new(&path).is_err());
    assert!(early.save(&Pattern::load("block").unwrap()).is_err());
    assert_eq!(generation_in(&path), "4");
}

#[test]
fn a_run_until_stable_saves_as_it_looks_and_ends_at_the_same_generation_from_any_checkpoint() {
    let folder = tempfile::tempdir().unwrap();
    let until_stable = || Run::new().until_stable(Options::new());
    let path = folder.path().join("looking.mc");
    let mut run = until_stable().checkpoint(Checkpoint::new(&path, Duration::ZERO).unwrap());
    let stop_at_20 = |event: Event| {
        if matches!(event, Event::LookedAhead(20)) { Control::Stop } else { Control::Continue }
    };
    // On the plane, so small a pattern would be identified at once.
    let mut diehard = simulation_of("x = 8, y = 3, rule = B3/S23:T64,64\n6bo$2o$bo3b3o!");
    assert!(matches!(run.advance(&mut diehard, stop_at_20), Ok(Ending::Stopped)));
    assert_eq!(generation_in(&path), "19");

    for reached in [500, 1200] {
        let path = folder.path().join(format!("{reached}.mc"));
        checkpointed("r-pentomino", to(reached), &path).unwrap();
        for _ in 0..2 {
            let mut run = until_stable().checkpoint(Checkpoint::new(&path, NEVER).unwrap());
            let mut simulation = simulation_of("r-pentomino");
            assert!(matches!(run.advance(&mut simulation, go_on), Ok(Ending::Done)));
            assert_eq!(simulation.generation(), &1103u32.into());
        }
    }
}

#[test]
fn an_output_that_could_not_hold_the_result_is_refused_before_the_run() {
    let folder = tempfile::tempdir().unwrap();
    let mut simulation = simulation_of("x = 2, y = 1, rule = /2/3\n2A!");
    let mut run = to(9).output(Output::new(folder.path().join("out.cells")).unwrap());
    assert_eq!(run.advance(&mut simulation, go_on).unwrap_err().kind(), ErrorKind::Unsupported);
    assert_eq!(simulation.generation(), &BigUint::ZERO);
}
