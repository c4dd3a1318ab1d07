//! `glidr completions` and `glidr man`, both made from the command's own definition.

use std::io::{self, Write};
use std::path::PathBuf;

use clap::{Args, Command};

use crate::failure::Failure;
use crate::values::folder;

#[derive(Args)]
#[command(
    after_help = "Example:\n  glidr completions bash > ~/.local/share/bash-completion/completions/glidr"
)]
pub struct Completions {
    /// The shell
    shell: clap_complete::Shell,
}

impl Completions {
    pub fn execute(self, mut glidr: Command) -> Result<(), Failure> {
        // The generator would panic on a closed pipe.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut glidr, "glidr", &mut script);
        Ok(io::stdout().write_all(&script)?)
    }
}

#[derive(Args)]
#[command(after_help = "Examples:\n  glidr man | man -l -\n  glidr man ~/.local/share/man/man1")]
pub struct Man {
    /// Write glidr.1, glidr-run.1 and the others into this folder
    #[arg(value_parser = folder)]
    dir: Option<PathBuf>,
}

impl Man {
    pub fn execute(self, glidr: Command) -> Result<(), Failure> {
        match &self.dir {
            Some(dir) => clap_mangen::generate_to(glidr, dir)
                .map_err(|error| Failure::Refused(format!("{}: cannot write there: {error}", dir.display()))),
            None => Ok(clap_mangen::Man::new(glidr).render(&mut io::stdout())?),
        }
    }
}
