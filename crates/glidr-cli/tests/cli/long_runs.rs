use std::fs;
use std::path::Path;

use crate::{BOILING, Outcome, generation_of, glidr_in};

/// The printed command names a file from which the run goes on as if it had never stopped.
#[track_caller]
fn assert_resumes(folder: &Path, stopped: &Outcome, source: &str, file: &str) {
    assert!(
        stopped.errors.contains(&format!("\n  glidr run {file} --to 1000000000000000")),
        "{}",
        stopped.errors
    );
    let generation = generation_of(folder, file);
    let [resumed, unbroken] = [file, source].map(|start| {
        glidr_in(folder, &format!("run {start} --to {} -o end.rle", generation + 7), "").succeeds();
        fs::read(folder.join("end.rle")).unwrap()
    });
    assert!(generation > 0);
    assert_eq!(resumed, unbroken);
}

#[test]
fn a_timeout_saves_to_a_new_file_and_overwrites_nothing() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("glidr-saved.mc"), "precious").unwrap();
    let stopped = glidr_in(folder.path(), &format!("run {BOILING} -g 1e15 --timeout 100ms"), "");
    assert_eq!(stopped.status, Some(124));
    assert_resumes(folder.path(), &stopped, BOILING, "glidr-saved-2.mc");
    assert_eq!(fs::read_to_string(folder.path().join("glidr-saved.mc")).unwrap(), "precious");
}

#[test]
fn running_out_of_memory_saves_the_state() {
    let folder = tempfile::tempdir().unwrap();
    let source = "random:9x9 --rule B2/S";
    let stopped =
        glidr_in(folder.path(), &format!("run {source} -g 1e15 --memory 1M --checkpoint state.rle"), "");
    assert_eq!(stopped.status, Some(1));
    assert!(stopped.errors.contains("Out of memory"), "{}", stopped.errors);
    assert_resumes(folder.path(), &stopped, source, "state.rle");
}

#[cfg(unix)]
#[test]
fn signals_save_the_checkpoint() {
    for (signal, status) in [(libc::SIGHUP, 129), (libc::SIGINT, 130), (libc::SIGTERM, 143)] {
        let folder = tempfile::tempdir().unwrap();
        let arguments = format!("run {BOILING} -g 1e15 --checkpoint state.mc --checkpoint-every 10ms");
        let mut child =
            crate::command_with_hang_up(folder.path(), &arguments, libc::SIG_DFL).spawn().unwrap();
        crate::wait_until(&mut child, || folder.path().join("state.mc").exists());
        crate::send(&child, signal);
        let stopped = crate::finish(child);
        assert_eq!(stopped.status, Some(status));
        assert_resumes(folder.path(), &stopped, BOILING, "state.mc");
    }
}

#[test]
fn a_result_too_large_for_its_format_becomes_macrocell() {
    let folder = tempfile::tempdir().unwrap();
    let outcome = glidr_in(folder.path(), "run gosper-gun -g 1e12 -o far.rle", "");
    assert!(outcome.errors.contains("saved as far.mc instead"));
    assert!(!folder.path().join("far.rle").exists());
    assert_eq!(glidr_in(folder.path(), "run far.mc", "").succeeds(), outcome.succeeds());
}

#[test]
fn a_checkpoint_must_keep_the_generation() {
    crate::glidr("run glider --checkpoint state.cells").fails(2, ".mc or .rle");
    crate::glidr("run glider --checkpoint-every 1m").fails(2, "--checkpoint");
}

#[test]
fn the_same_command_goes_on_from_its_checkpoint_which_may_be_its_output() {
    let folder = tempfile::tempdir().unwrap();
    let run = |generations: u32| {
        let arguments = format!("run acorn -g {generations} --every 50 --json --checkpoint s.mc -o s.mc");
        glidr_in(folder.path(), &arguments, "").succeeds().lines().count()
    };
    assert_eq!([run(100), run(100), run(150)], [3, 1, 2]);
    assert_eq!(generation_of(folder.path(), "s.mc"), 150);
}

#[test]
fn a_run_until_stable_is_resumed_from_its_own_input() {
    let folder = tempfile::tempdir().unwrap();
    let stopped =
        glidr_in(folder.path(), "run random:300x300 --seed 4 --until-stable --json --timeout 0", "");
    assert_eq!(stopped.status, Some(124));
    let (_, command) = stopped.errors.split_once("\n  glidr ").unwrap();
    let resumed = glidr_in(folder.path(), command, "").succeeds();
    let unbroken =
        glidr_in(folder.path(), "run random:300x300 --seed 4 --until-stable --json", "").succeeds();
    assert_eq!(resumed.split_once("engine").unwrap().0, unbroken.split_once("engine").unwrap().0);
}
