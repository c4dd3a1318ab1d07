use std::fs;
use std::path::Path;

use crate::{Outcome, glidr_in};

const BOILING: &str = "random:200x200 --rule B34/S34:T200,200";

/// The printed command names a file from which the run goes on as if it had never stopped.
#[track_caller]
fn assert_resumes(folder: &Path, stopped: &Outcome, source: &str, file: &str) {
    assert!(
        stopped.errors.contains(&format!("\n  glidr run {file} --to 1000000000000000")),
        "{}",
        stopped.errors
    );
    let reached = glidr_in(folder, &format!("run {file} --json"), "").succeeds();
    let generation =
        serde_json::from_str::<serde_json::Value>(&reached).unwrap()["generation"].as_u64().unwrap();
    let [resumed, unbroken] = [file, source].map(|start| {
        glidr_in(folder, &format!("run {start} --to {} -o end.rle", generation + 7), "").succeeds();
        fs::read(folder.join("end.rle")).unwrap()
    });
    assert!(generation > 0 && resumed == unbroken);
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
    let (folder, source) = (tempfile::tempdir().unwrap(), "random:9x9 --rule B2/S");
    let stopped =
        glidr_in(folder.path(), &format!("run {source} -g 1e15 --memory 1M --checkpoint state.rle"), "");
    assert!(stopped.status == Some(1) && stopped.errors.contains("Out of memory"), "{}", stopped.errors);
    assert_resumes(folder.path(), &stopped, source, "state.rle");
}

#[cfg(unix)]
#[test]
fn signals_save_the_checkpoint() {
    for (signal, status) in [("INT", 130), ("TERM", 143)] {
        let folder = tempfile::tempdir().unwrap();
        let arguments = format!("run {BOILING} -g 1e15 --checkpoint state.mc --checkpoint-every 10ms");
        let mut child = crate::command(folder.path(), &arguments).spawn().unwrap();
        while !folder.path().join("state.mc").exists() && child.try_wait().unwrap().is_none() {
            std::thread::sleep(std::time::Duration::from_millis(10));
        }
        std::process::Command::new("sh")
            .args(["-c", &format!("kill -{signal} {}", child.id())])
            .status()
            .unwrap();
        let stopped = crate::finish(child);
        assert_eq!(stopped.status, Some(status));
        assert_resumes(folder.path(), &stopped, BOILING, "state.mc");
    }
}

#[test]
fn a_result_too_large_for_its_format_becomes_macrocell() {
    let folder = tempfile::tempdir().unwrap();
    let outcome = glidr_in(folder.path(), "run gosper-gun -g 1e12 -o far.rle", "");
    assert!(outcome.errors.contains("saved as far.mc instead") && !folder.path().join("far.rle").exists());
    assert_eq!(glidr_in(folder.path(), "run far.mc", "").succeeds(), outcome.succeeds());
}

#[test]
fn a_checkpoint_must_keep_the_generation() {
    crate::glidr("run glider --checkpoint state.cells").fails(2, ".mc or .rle");
    crate::glidr("run glider --checkpoint-every 1m").fails(2, "--checkpoint");
}
