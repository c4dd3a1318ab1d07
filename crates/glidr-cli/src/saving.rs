//! Saving patterns so that no work is lost.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use glidr::{ErrorKind, Format, Output, Pattern, Simulation};

use crate::failure::{Failure, complain, say, warn};

/// Returns the warnings, and where the pattern went: to a macrocell file beside `output`, if it is too large for that.
pub fn save_quietly(output: &Output, pattern: &Pattern) -> Result<(PathBuf, Vec<String>), glidr::Error> {
    match output.save(pattern) {
        Err(error) if error.kind() == ErrorKind::TooLarge => {
            let beside = macrocell_beside(output.path())?;
            beside.save(pattern)?;
            Ok((
                beside.path().into(),
                vec![format!("{error}; it is saved as {} instead", beside.path().display())],
            ))
        }
        warnings => Ok((output.path().into(), warnings?)),
    }
}

/// The same, but it prints the warnings.
pub fn save(output: &Output, pattern: &Pattern) -> Result<PathBuf, glidr::Error> {
    let (path, warnings) = save_quietly(output, pattern)?;
    warn(&warnings);
    Ok(path)
}

fn macrocell_beside(path: &Path) -> Result<Output, glidr::Error> {
    let packed = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz"));
    Output::unused(if packed {
        path.with_extension("").with_extension("mc.gz")
    } else {
        path.with_extension("mc")
    })
}

/// Saves to a new file, in the working folder or else among the temporary files.
pub fn rescue(pattern: &Pattern) -> Result<PathBuf, glidr::Error> {
    let save_in = |folder: &Path| save(&Output::unused(folder.join("glidr-saved.mc"))?, pattern);
    save_in(Path::new("")).or_else(|error| save_in(&std::env::temp_dir()).map_err(|_| error))
}

pub struct Checkpoint {
    output: Output,
    interval: Duration,
    last: Instant,
    saved: Option<glidr::BigUint>,
}

impl Checkpoint {
    pub fn new(path: &Path, interval: Duration) -> Result<Self, Failure> {
        let output = Output::new(path)?;
        if !matches!(output.format(), Format::Rle | Format::Macrocell) {
            return Err(Failure::Usage(format!(
                "{}: a checkpoint must be .mc or .rle, which keep the rule and the generation",
                path.display()
            )));
        }
        Ok(Self { output, interval, last: Instant::now(), saved: None })
    }

    pub fn path(&self) -> &Path {
        self.output.path()
    }

    pub fn is_due(&self, simulation: &Simulation) -> bool {
        self.last.elapsed() >= self.interval && self.saved.as_ref() != Some(simulation.generation())
    }

    /// Says whether it worked. A failure is reported, but is no reason to end a run.
    pub fn save(&mut self, pattern: &Pattern) -> bool {
        let saved = save(&self.output, pattern).and_then(|path| {
            // A pattern that has outgrown RLE stays in its macrocell file.
            self.output = Output::new(path)?;
            Ok(())
        });
        (self.last, self.saved) = (Instant::now(), Some(pattern.generation().clone()));
        saved.map_err(complain).is_ok()
    }
}

/// Saves the final pattern. If that fails after real work, the work goes to another file.
pub fn save_result(output: &Output, pattern: &Pattern, worth_rescue: bool) -> Result<(), Failure> {
    Ok(save(output, pattern).map(drop).inspect_err(|_| {
        if let Some(Ok(path)) = worth_rescue.then(|| rescue(pattern)) {
            say(format_args!("The result is saved as {} instead.", path.display()));
        }
    })?)
}
