//! A long search of soups.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::saving::rescue_as;
use super::{Control, Ending, Event};
use crate::base::error::Result;
use crate::base::platform::atomic_file::exists;
use crate::base::platform::{Deadline, Stopwatch};
use crate::census::{Census, Search};
use crate::io::save::Destination;

/// Longer than a simulation's slice, since threads wait for the slowest soup at the end of each.
const SLICE: Duration = Duration::from_millis(250);

/// A census that is growing, with its checkpoint. It grows by [`extend`](Self::extend), or by
/// [`merge`](Self::merge) where the soups are run elsewhere.
///
/// ```
/// use std::time::Duration;
/// use glidr::job::{CensusRun, Control};
/// use glidr::{Census, Options, Rule, Search};
///
/// # let folder = tempfile::tempdir().unwrap();
/// # let path = folder.path().join("census.json");
/// let mut search = Search::new("k_demo", &Rule::default(), "C1".parse()?, &Options::new())?;
/// let mut run = CensusRun::new(search.empty_census()).checkpoint(&path, Duration::from_secs(600))?;
/// let ending = run.extend(&mut search, 0..20, |_| Control::Continue);
/// run.save()?;
/// assert_eq!(Census::load(&path)?.soups(), 20);
/// # Ok::<(), glidr::Error>(())
/// ```
#[derive(Debug)]
pub struct CensusRun {
    census: Census,
    checkpoint: Option<CensusCheckpoint>,
}

#[derive(Debug)]
struct CensusCheckpoint {
    file: Destination,
    interval: Duration,
    since_save: Stopwatch,
}

impl CensusRun {
    /// Starts from this census, with no checkpoint.
    pub fn new(census: Census) -> Self {
        Self { census, checkpoint: None }
    }

    /// Takes in the census that the file holds, if it exists, and writes the file now and then every
    /// `interval`. While the run lives, no other job can have that file as its checkpoint.
    ///
    /// Fails, changing no file, if it is another job's checkpoint or its census cannot be merged.
    pub fn checkpoint(mut self, path: impl AsRef<Path>, interval: Duration) -> Result<Self> {
        let file = Destination::new(path)?.locked()?;
        if exists(file.path()) {
            self.resume(file.path())?;
        }
        self.checkpoint = Some(CensusCheckpoint { file, interval, since_save: Stopwatch::start() });
        self.save()?;
        Ok(self)
    }

    /// Takes in a saved census, whose soups are then not run again.
    pub fn resume(&mut self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        self.merge(&Census::load(path)?).map_err(|error| error.in_file(path.display()))
    }

    /// Takes in other soups of the same search, as [`Census::merge`] does.
    pub fn merge(&mut self, other: &Census) -> Result<()> {
        self.census.merge(other)
    }

    /// All that has been counted.
    pub fn census(&self) -> &Census {
        &self.census
    }

    /// Runs those of the soups that the census lacks, and writes the checkpoint whenever it is due.
    /// Afterwards, [`save`](Self::save) or [`suspend`](Self::suspend) keeps the last of them.
    pub fn extend(
        &mut self,
        search: &mut Search,
        soups: Range<u64>,
        mut observer: impl FnMut(Event<'_>) -> Control,
    ) -> Ending {
        if !soups.is_empty() {
            self.census.set_goal(&soups);
        }
        loop {
            match self.run_round(search, soups.clone(), &mut observer) {
                Ok(Control::Stop) => return Ending::Stopped,
                Ok(_) => {}
                Err(error) => return Ending::Failed(error),
            }
            if self.census.first_missing(soups.clone()).is_none() {
                return Ending::Done;
            }
            if observer(Event::Counted(&self.census)) == Control::Stop {
                return Ending::Stopped;
            }
            if let Err(error) = self.save_if_due() {
                observer(Event::Setback(&error));
            }
        }
    }

    /// Counts a slice's worth of soups. If they take much longer, the observer may give them up.
    fn run_round(
        &mut self,
        search: &mut Search,
        soups: Range<u64>,
        observer: &mut dyn FnMut(Event<'_>) -> Control,
    ) -> Result<Control> {
        let mut next_call = Deadline::after(2 * SLICE);
        let mut goes_on = |_: &_| {
            if !next_call.has_passed() {
                return true;
            }
            next_call = Deadline::after(SLICE);
            observer(Event::Counted(&self.census)) != Control::Stop
        };
        let mut budget = search.budget().with_observer(&mut goes_on);
        let found = search.next_round(&self.census, soups, SLICE, &mut budget)?;
        let control = if budget.spent().is_some() { Control::Stop } else { Control::Continue };
        if let Some(found) = found {
            self.census.merge(&found)?;
        }
        Ok(control)
    }

    /// Writes the checkpoint, if there is one.
    pub fn save(&mut self) -> Result<()> {
        let Some(checkpoint) = &mut self.checkpoint else { return Ok(()) };
        let outcome = checkpoint.file.save(self.census.to_json().as_bytes());
        checkpoint.since_save = Stopwatch::start();
        outcome
    }

    /// Writes the checkpoint, if there is one and its interval has passed.
    pub fn save_if_due(&mut self) -> Result<()> {
        match &self.checkpoint {
            Some(checkpoint) if checkpoint.since_save.elapsed() >= checkpoint.interval => self.save(),
            _ => Ok(()),
        }
    }

    /// Saves the census in the checkpoint or, failing that, in a new `glidr-search.json`, where
    /// [`rescue`](super::rescue) would put it. Returns the file.
    pub fn suspend(&mut self, mut observer: impl FnMut(Event<'_>) -> Control) -> Result<PathBuf> {
        if let Err(error) = self.save() {
            observer(Event::Setback(&error));
        } else if let Some(checkpoint) = &self.checkpoint {
            return Ok(checkpoint.file.path().into());
        }
        rescue_as("glidr-search.json", |path| {
            let file = Destination::unused(path)?;
            file.save(self.census.to_json().as_bytes())?;
            Ok(file.path().into())
        })
    }
}
