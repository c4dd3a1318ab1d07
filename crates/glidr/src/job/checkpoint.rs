//! The file in which a run keeps the state that it has reached.
//!
//! A comment in the file names its job by a digest of the starting pattern. So the same job goes on from the
//! file, and any other leaves it alone.

use std::path::Path;
use std::time::Duration;

use hmac_sha256::Hash as Sha256;
use num_bigint::BigUint;

use super::saving::{Saved, save_or_move};
use crate::base::error::{Error, Result};
use crate::base::platform::Stopwatch;
use crate::base::platform::files::has_contents;
use crate::io::format::{Format, Loaded};
use crate::io::load::Loader;
use crate::io::save::Output;
use crate::pattern::{Notes, Pattern};

const DIGEST_DIGITS: usize = 16;
/// Follows the digests if the file holds the first generation at which the pattern is stable.
const STABLE_MARK: &str = "stable";

/// An ordinary pattern file that a [`Run`](super::Run) keeps up to date, and that a later run from the same
/// start goes on from. While the value lives, no other job can have that file as its checkpoint, in this
/// process or in another.
///
/// ```
/// use std::time::Duration;
/// use glidr::job::{Checkpoint, Control, Run};
/// use glidr::{Options, Pattern, Simulation};
///
/// # let folder = tempfile::tempdir().unwrap();
/// # let path = folder.path().join("state.mc");
/// let checkpoint = Checkpoint::new(&path, Duration::from_secs(600))?;
/// let mut acorn = Simulation::new(Pattern::load("acorn")?, &Options::new())?;
/// let ending = Run::new().to(100u32.into()).checkpoint(checkpoint).advance(&mut acorn, |_| Control::Continue)?;
/// assert_eq!(Pattern::load(&path)?.generation(), &100u32.into());
/// # Ok::<(), glidr::Error>(())
/// ```
#[derive(Debug)]
pub struct Checkpoint {
    output: Output,
    interval: Duration,
    since_save: Stopwatch,
    /// Where the job began, if that is not where the simulation is.
    start: Option<Pattern>,
    job: Job,
    /// The generation that the file held when it was opened. No earlier one replaces it.
    floor: Option<BigUint>,
    /// The generation of the last attempt to save.
    last_generation: Option<BigUint>,
}

/// What a checkpoint held when it was opened.
pub(super) struct Held {
    pub pattern: Pattern,
    pub is_first_stable: bool,
}

/// Hashes what is written to it.
struct Digest(Sha256);

impl std::io::Write for Digest {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        self.0.update(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}

/// The digests of the patterns that a file's state has come from: the first, and perhaps a later one.
#[derive(Clone, Debug, Default)]
pub(super) struct Job(Vec<String>);

impl Job {
    pub fn starting_at(start: &Pattern) -> Result<Self> {
        let mut digest = Digest(Sha256::new());
        Format::Macrocell.write(&start.with_notes(Notes::default()), &mut digest)?;
        let digits = digest.0.finalize().map(|byte| format!("{byte:02x}")).concat();
        Ok(Self(vec![digits[..DIGEST_DIGITS].into()]))
    }

    fn named_in(file: &Loaded) -> Self {
        let words = file.job.iter().flat_map(|label| label.split(' '));
        Self(words.filter(|&word| word != STABLE_MARK).map(String::from).collect())
    }

    fn includes(&self, other: &Self) -> bool {
        other.0.iter().any(|digest| self.0.contains(digest))
    }

    /// The pattern, with a note that names this job.
    pub fn label(&self, pattern: &Pattern, is_first_stable: bool) -> Pattern {
        let words = self.0.iter().map(String::as_str).chain(is_first_stable.then_some(STABLE_MARK));
        pattern
            .with_notes(Notes { job: Some(Vec::from_iter(words).join(" ")), ..Notes::clone(pattern.notes()) })
    }
}

impl Checkpoint {
    /// A checkpoint that is written every `interval`. It changes nothing yet.
    ///
    /// Fails if the file cannot be written or is a running job's checkpoint, and with
    /// [`Unsupported`](crate::ErrorKind::Unsupported) if its format is neither RLE nor macrocell.
    pub fn new(path: impl AsRef<Path>, interval: Duration) -> Result<Self> {
        let output = Output::new(path)?;
        if !matches!(output.format(), Format::Rle | Format::Macrocell) {
            let cause = "a checkpoint must be .mc or .rle, which keep the rule and the generation";
            return Err(Error::unsupported(cause).in_file(output.path().display()));
        }
        Ok(Self {
            output: output.locked()?,
            interval,
            since_save: Stopwatch::start(),
            start: None,
            job: Job::default(),
            floor: None,
            last_generation: None,
        })
    }

    /// Says where the job began, for a simulation that has come some way since.
    #[must_use]
    pub fn of_job_from(self, start: Pattern) -> Self {
        Self { start: Some(start), ..self }
    }

    pub(super) fn path(&self) -> &Path {
        self.output.path()
    }

    /// What the file holds, or `None` if it is new. Fails unless it is from the same start, or is that start.
    pub(super) fn open(&mut self, present: &Pattern) -> Result<Option<Held>> {
        let start = self.start.clone().unwrap_or_else(|| present.clone());
        self.job = Job::starting_at(&start)?;
        if !has_contents(self.path()) {
            return Ok(None);
        }
        let mut file = Loader::new().load(self.path())?;
        if let Some((output, moved)) = self.later_state_beside(&file) {
            self.output = output.locked()?;
            file = moved;
        }
        let named = Job::named_in(&file);
        if named.includes(&self.job) {
            self.job = named;
        } else if file.pattern == start && file.pattern.generation() == start.generation() {
            self.job.0.splice(..0, named.0.into_iter().take(1));
        } else {
            let cause = format!(
                "it holds generation {} of another job, so it is left alone; name another checkpoint, \
                 or give this file as the input to go on from it",
                file.pattern.generation()
            );
            return Err(Error::invalid(cause).in_file(self.path().display()));
        }
        self.floor = Some(file.pattern.generation().clone());
        let is_first_stable = file.job.is_some_and(|label| label.ends_with(STABLE_MARK));
        Ok(Some(Held { pattern: file.pattern.with_notes(Notes::clone(present.notes())), is_first_stable }))
    }

    /// The macrocell file to which this job's state has moved, if it has outgrown RLE.
    fn later_state_beside(&self, file: &Loaded) -> Option<(Output, Loaded)> {
        let path = self.output.path_as_macrocell();
        let other = has_contents(&path).then_some(&path).filter(|&path| path != self.path())?;
        let moved = Loader::new().load(other).ok()?;
        let is_later = moved.pattern.generation() > file.pattern.generation();
        (is_later && Job::named_in(&moved).includes(&self.job)).then_some((Output::new(other).ok()?, moved))
    }

    pub(super) fn is_due(&self, generation: &BigUint) -> bool {
        self.since_save.elapsed() >= self.interval && self.last_generation.as_ref() != Some(generation)
    }

    /// Whether the file holds a later generation than this, which it keeps.
    pub(super) fn is_past(&self, generation: &BigUint) -> bool {
        self.floor.as_ref().is_some_and(|floor| floor > generation)
    }

    /// A pattern that has outgrown RLE moves to a macrocell file, and stays there.
    pub(super) fn save(&mut self, pattern: &Pattern, is_first_stable: bool) -> Result<Saved> {
        let locked_macrocell = |output: &Output| output.macrocell_beside()?.locked();
        let saved = if self.is_past(pattern.generation()) {
            Ok(Saved { path: self.path().into(), warnings: Vec::new() })
        } else {
            save_or_move(
                &mut self.output,
                &self.job.label(pattern, is_first_stable),
                locked_macrocell,
                &mut || true,
            )
        };
        self.since_save = Stopwatch::start();
        self.last_generation = Some(pattern.generation().clone());
        saved
    }
}
