//! Collisions side by side, in a file.

use std::path::Path;

use glidr::{Destination, ImageFormat, Output, Pattern, Picture, job};

use crate::failure::{Failure, warn, warn_of};
use crate::pipe;
use crate::report::grouped;

const MOST_STAMPS: usize = 1_000_000;
/// In cells. A pattern will be run, so its collisions need room to finish.
const GAP_IN_PATTERN: u32 = 80;
const GAP_IN_PICTURE: u32 = 8;

enum Target {
    StandardOutput,
    Pattern(Output),
    Picture(Destination, ImageFormat),
}

pub struct Stamps {
    target: Target,
    patterns: Vec<Pattern>,
}

impl Stamps {
    /// Fails at once if the file cannot be written.
    pub fn new(path: &Path) -> Result<Self, Failure> {
        let target = match ImageFormat::of(path) {
            Ok(format) => Target::Picture(Destination::new(path)?, format),
            Err(_) if pipe::is_standard_output(path) => Target::StandardOutput,
            Err(_) => Target::Pattern(Output::new(path)?),
        };
        Ok(Self { target, patterns: Vec::new() })
    }

    pub fn is_piped(&self) -> bool {
        matches!(self.target, Target::StandardOutput)
    }

    /// Says whether there is room for more.
    pub fn add(&mut self, pattern: Pattern) -> bool {
        self.patterns.push(pattern);
        if self.patterns.len() == MOST_STAMPS {
            warn_of(format_args!(
                "the list ends here, since a stamp collection holds {} collisions",
                grouped(MOST_STAMPS)
            ));
        }
        self.patterns.len() < MOST_STAMPS
    }

    /// With no collision, a file is left as it is.
    pub fn save(self) -> Result<(), Failure> {
        if self.patterns.is_empty() {
            warn_of("there is no collision, so nothing is saved");
            return Ok(());
        }
        let collection = |gap| Pattern::stamp_collection(&self.patterns, gap);
        match self.target {
            Target::StandardOutput => pipe::write(&collection(GAP_IN_PATTERN)?)?,
            Target::Pattern(output) => warn(&job::save(&output, &collection(GAP_IN_PATTERN)?)?.warnings),
            Target::Picture(destination, format) => {
                let mut image = Vec::new();
                Picture::new().write(&collection(GAP_IN_PICTURE)?, format, &mut image)?;
                destination.save(&image)?;
            }
        }
        Ok(())
    }
}
