//! `glidr view`
//!
//! The pattern, its commands and its history are a session of the `glidr-viewer` crate. The [host](host)
//! advances that on a thread of its own. The [browser](web) and the [terminal](terminal) only send commands
//! and draw frames of the last generation that was shown, so neither ever waits for a step.

mod host;
mod server;
mod terminal;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::Args;
use glidr::{Loaded, job};
use glidr_viewer::{Host, Origin, Session, Start};

use crate::arguments::{INPUT, Reading, Resources};
use crate::failure::{Failure, say, warn};
use crate::stop::Watch;
use host::ThreadedHost;

const EXAMPLES: &str = "\
Examples:
  glidr view
  glidr view pattern.rle --paused
  glidr view random:512x512 --rule 'Star Wars'
  glidr view acorn --terminal";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct View {
    #[arg(default_value = "gosper-gun", help = INPUT)]
    input: PathBuf,

    /// Show it in the terminal
    #[arg(long, conflicts_with_all = ["no_open", "port"])]
    terminal: bool,

    /// Print the address, but open no browser
    #[arg(long)]
    no_open: bool,

    /// The port on 127.0.0.1 [default: any that is free]
    #[arg(long, value_name = "N")]
    port: Option<u16>,

    /// Wait at the first generation
    #[arg(long)]
    paused: bool,

    #[command(flatten)]
    reading: Reading,

    #[command(flatten)]
    resources: Resources,
}

impl View {
    pub fn execute(self) -> Result<(), Failure> {
        let host = self.start_session()?;
        let watch = Watch::new(None)?;
        let outcome = if self.terminal { terminal::show(&host, &watch) } else { self.serve(&host, &watch) };

        let stop = watch.stop();
        // Whoever quits the terminal viewer has been asked about their edits.
        if stop.is_some() || outcome.is_err() {
            rescue_edits(&host)?;
        }
        match stop {
            Some(stop) => Err(Failure::Reported(stop.status())),
            None => outcome,
        }
    }

    fn start_session(&self) -> Result<Arc<ThreadedHost>, Failure> {
        let Loaded { pattern, warnings, .. } = self.reading.load(&self.input)?;
        let options = self.resources.options();
        // An engine that cannot run the pattern is refused before any viewer appears.
        self.resources.start(pattern.clone())?;

        let file = if self.input.is_file() { Some(self.input.as_path()) } else { None };
        let folder = file.and_then(Path::parent).unwrap_or(Path::new("."));
        let file_name = file.and_then(Path::file_name).map(|name| name.to_string_lossy().into_owned());
        let loader = self.reading.rule_finder().rules_dir(folder);

        let start = if self.paused { Start::Paused } else { Start::Playing };
        let warnings = glidr_viewer::wording::sentences(&warnings);
        let origin = Origin { name: None, file_name, warnings, chosen_rule: self.reading.rule.clone() };
        Ok(ThreadedHost::start(Session::new(pattern, origin, start), loader, options)?)
    }

    fn serve(&self, host: &Arc<ThreadedHost>, watch: &Watch) -> Result<(), Failure> {
        let server = server::Server::bind(self.port)?;
        server.announce()?;
        if !self.no_open {
            server.open_browser();
        }
        say("Ctrl-C ends the viewer.");
        server.run(host.clone(), watch)
    }
}

fn rescue_edits(host: &ThreadedHost) -> Result<(), Failure> {
    let unsaved = host.session().unsaved_pattern();
    if let Some(pattern) = unsaved {
        let saved = job::rescue(&pattern)?;
        warn(&saved.warnings);
        say(format_args!("The unsaved edits are in {}.", saved.path.display()));
    }
    Ok(())
}

impl From<glidr_viewer::Error> for Failure {
    fn from(error: glidr_viewer::Error) -> Self {
        match error {
            glidr_viewer::Error::Library(error) => error.into(),
            glidr_viewer::Error::UnreadableFile { name, source } => {
                Self::Refused(format!("{name}: {}", Self::from(source)))
            }
            other => Self::Refused(other.to_string()),
        }
    }
}
