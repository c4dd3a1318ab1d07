//! The command, as a user runs it.

mod analysis;
mod convert;
mod experiments;
mod find;
mod first_steps;
mod long_runs;
mod mishaps;
mod pictures;
mod run;

use std::io::Write;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

/// An input that never settles.
const BOILING: &str = "random:200x200 --rule B34/S34:T200,200";

struct Outcome {
    status: Option<i32>,
    out: String,
    errors: String,
}

fn command(folder: &Path, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_glidr"));
    command.args(arguments.split_whitespace()).current_dir(folder);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

/// The command, started with SIGHUP ignored or not, however the tests themselves were started.
#[cfg(unix)]
fn command_with_hang_up(folder: &Path, arguments: &str, action: libc::sighandler_t) -> Command {
    use std::os::unix::process::CommandExt;

    let set_action = move || {
        // SAFETY: the action is SIG_IGN or SIG_DFL, so no handler is installed.
        unsafe { libc::signal(libc::SIGHUP, action) };
        Ok(())
    };
    let mut command = command(folder, arguments);
    // SAFETY: `signal` may be called between fork and exec.
    unsafe { command.pre_exec(set_action) };
    command
}

#[cfg(unix)]
fn send(child: &Child, signal: libc::c_int) {
    // SAFETY: the call takes no pointer, and the child has not been waited for, so the id is still its own.
    let status = unsafe { libc::kill(child.id() as libc::pid_t, signal) };
    assert_eq!(status, 0);
}

#[track_caller]
fn wait_until(child: &mut Child, is_ready: impl Fn() -> bool) {
    while !is_ready() {
        assert_eq!(child.try_wait().unwrap(), None, "it has ended too soon");
        std::thread::sleep(Duration::from_millis(5));
    }
}

fn names_in(folder: &Path) -> Vec<String> {
    let entries = std::fs::read_dir(folder).unwrap();
    entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect()
}

fn generation_of(folder: &Path, file: &str) -> u64 {
    glidr::Pattern::load(folder.join(file)).unwrap().generation().try_into().unwrap()
}

fn finish(child: Child) -> Outcome {
    let output = child.wait_with_output().unwrap();
    Outcome {
        status: output.status.code(),
        out: String::from_utf8(output.stdout).unwrap(),
        errors: String::from_utf8(output.stderr).unwrap(),
    }
}

fn glidr_in(folder: &Path, arguments: &str, typed: &str) -> Outcome {
    let mut child = command(folder, arguments).spawn().unwrap();
    child.stdin.take().unwrap().write_all(typed.as_bytes()).unwrap();
    finish(child)
}

fn glidr(arguments: &str) -> Outcome {
    glidr_in(tempfile::tempdir().unwrap().path(), arguments, "")
}

impl Outcome {
    #[track_caller]
    fn succeeds(self) -> String {
        assert_eq!(self.status, Some(0), "{}", self.errors);
        self.out
    }

    #[track_caller]
    fn fails(self, status: i32, message: &str) {
        assert_eq!(self.stops(status, message), "");
    }

    /// Returns what it has printed nonetheless.
    #[track_caller]
    fn stops(self, status: i32, message: &str) -> String {
        assert_eq!(self.status, Some(status), "{}", self.errors);
        assert!(self.errors.contains(message), "{}", self.errors);
        self.out
    }
}

#[test]
fn play_takes_a_size() {
    let screen = glidr_in(Path::new("."), "play --size 3x1", "0\n2\n-1\n0\n").succeeds();
    assert!(screen.ends_with("Board at time 0:\n| | |*|\n\n"), "{screen}");
    glidr("play --size 0").fails(2, "from 1 to 4096");
}
