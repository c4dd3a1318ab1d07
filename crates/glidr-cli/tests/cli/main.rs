//! The command, as a user runs it.

mod analysis;
mod convert;
mod long_runs;
mod pictures;
mod run;

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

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

fn finish(child: std::process::Child) -> Outcome {
    let output = child.wait_with_output().unwrap();
    let [out, errors] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Outcome { status: output.status.code(), out, errors }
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
        assert_eq!((self.status, self.out.as_str()), (Some(status), ""), "{}", self.errors);
        assert!(self.errors.contains(message), "{}", self.errors);
    }
}

#[test]
fn play_takes_a_size() {
    let screen = glidr_in(Path::new("."), "play --size 3x1", "0\n2\n-1\n0\n").succeeds();
    assert!(screen.ends_with("Board at time 0:\n| | |*|\n\n"), "{screen}");
    glidr("play --size 0").fails(2, "from 1 to 4096");
}
