//! What writers have in common: limits that are checked first, and the weighing of what a format cannot keep.

use std::io::{self, Write};
use std::ops::Range;

use num_bigint::{BigInt, BigUint};

use crate::base::error::{Error, Result};
use crate::base::problem::Problem;
use crate::base::warning::{Warning, WarningKind};
use crate::pattern::{Bounds, Notes, Pattern, Point, REACH, Rows, occupied};
use crate::rule::{Lattice, Rule};

/// A format that patterns can be written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// Run-length encoding, `.rle`: the usual format.
    Rle,
    /// `.txt`: a count of generations, a count of cells, and each cell's x and y.
    Coordinates,
    /// `.mc`: a quadtree, which holds a regular pattern of any size.
    Macrocell,
    /// `.cells`: a picture in `.` and `O`.
    Plaintext,
    /// `.lif` or `.life`: Life 1.06, a list of the live cells.
    Life106,
}

pub(super) struct Writer {
    pub format: Format,
    pub encoder: Encoder,
}

pub(super) enum Encoder {
    /// Takes a pattern of any size, and keeps all of it.
    Whole(fn(&Pattern, &mut dyn Write) -> io::Result<()>),
    /// Takes the cells spelled out as rows.
    Rows {
        write: fn(&SpelledOut, &mut dyn Write) -> io::Result<()>,
        limits: &'static [FormatLimit],
        loses: &'static [Loss],
    },
}

/// A pattern, and its cells as rows that count from `origin`.
pub(super) struct SpelledOut<'a> {
    pub pattern: &'a Pattern,
    pub origin: &'a Point,
    pub rows: &'a Rows,
}

/// A bound on what would be absurdly long, or could not be read again.
pub(super) struct FormatLimit {
    pub in_words: &'static str,
    pub is_exceeded: fn(&SpelledOut) -> bool,
}

/// The limits of a format that has a line for each cell.
pub(super) const LIST_LIMITS: &[FormatLimit] = &[
    FormatLimit {
        in_words: "a list has at most 2^27 cells",
        is_exceeded: |cells| cells.rows.population() > 1 << 27,
    },
    FormatLimit {
        in_words: "a list's coordinates are below 2^60",
        is_exceeded: |cells| {
            cells
                .bounds()
                .is_some_and(|bounds| is_far(&bounds.x, &bounds.width) || is_far(&bounds.y, &bounds.height))
        },
    },
];

fn is_far(start: &BigInt, length: &BigUint) -> bool {
    start.magnitude() + length >= BigUint::from(REACH as u64 / 2)
}

/// Something that a format has no place for.
#[derive(Clone, Copy)]
pub(super) enum Loss {
    States,
    /// The rule's name is kept, but not a `.rule` file that travels with the pattern.
    RuleFile,
    Generation,
    /// On the plane. On a bounded grid the cells are drawn from its corner.
    Position,
    Notes,
}

impl Loss {
    /// Why the loss can change what a pattern in this rule does, if it can.
    fn harm_under(self, rule: &Rule) -> Option<String> {
        match self {
            Self::States if rule.states() > 2 => {
                Some(format!("has two states, and {rule} has {}", rule.states()))
            }
            Self::RuleFile if !rule.lines_to_carry().is_empty() => {
                Some(format!("cannot hold the file of the rule {rule}"))
            }
            Self::Generation if rule.strobes() => Some(format!(
                "does not keep the generation, which under {rule} says whether the background is alive"
            )),
            _ => None,
        }
    }
}

fn harmful(harm: String) -> Error {
    Error::new(Problem::FormatWouldLose(harm))
}

impl Writer {
    pub fn check_rule(&self, rule: &Rule) -> Result<()> {
        let Encoder::Rows { loses, .. } = self.encoder else { return Ok(()) };
        loses.iter().find_map(|loss| loss.harm_under(rule)).map_or(Ok(()), |harm| Err(harmful(harm)))
    }

    /// Returns the warnings.
    pub fn write(&self, pattern: &Pattern, out: &mut dyn Write) -> Result<Vec<Warning>> {
        let unwritable = |error| Error::io("write it", error);
        match self.encoder {
            Encoder::Whole(write) => {
                write(pattern, out).map_err(unwritable)?;
                Ok(Vec::new())
            }
            Encoder::Rows { write, limits, loses } => {
                let (origin, rows) = pattern.cells().rows()?;
                let spelled_out = SpelledOut { pattern, origin: &origin, rows: &rows };
                spelled_out.check_limits(limits)?;
                let warnings = spelled_out.weigh(loses)?;
                write(&spelled_out, out).map_err(unwritable)?;
                Ok(warnings)
            }
        }
    }
}

impl SpelledOut<'_> {
    /// The text of a comment that names the rule, for a format that has no field for it.
    pub fn rule_label(&self) -> Option<String> {
        let rule = self.pattern.rule();
        (*rule != Rule::default()).then(|| format!("Rule: {rule}"))
    }

    /// The columns and rows that a picture with no position must show for the cells to act as they do: from the
    /// edge of a bounded grid, and among triangles from one that points the same way as (0, 0).
    pub fn drawn_extent(&self) -> [Range<i64>; 2] {
        let Some(mut extent) = self.rows.extent() else { return Default::default() };
        let topology = self.pattern.rule().topology();
        for axis in (0..2).filter(|&axis| topology.sides[axis].is_some()) {
            let edge = topology.corner()[axis] - &self.origin[axis];
            extent[axis].start = edge.try_into().expect("rows start within reach of their grid");
        }
        let [x, y] = self.corner_of(&extent);
        if self.pattern.rule().lattice() == Lattice::Triangular && topology.is_unbounded() && (x + y).bit(0) {
            extent[0].start -= 1;
        }
        extent
    }

    fn corner_of(&self, extent: &[Range<i64>; 2]) -> Point {
        [0, 1].map(|axis| &self.origin[axis] + extent[axis].start)
    }

    fn bounds(&self) -> Option<Bounds> {
        Some(Bounds::from_extent(self.origin, self.rows.extent()?))
    }

    fn check_limits(&self, limits: &[FormatLimit]) -> Result<()> {
        match limits.iter().find(|limit| (limit.is_exceeded)(self)) {
            Some(limit) => {
                Err(Error::too_large(format!("the pattern is too large for this format: {}", limit.in_words)))
            }
            None => Ok(()),
        }
    }

    /// A loss that changes what the pattern does is an error. Returns a warning of the others.
    fn weigh(&self, losses: &[Loss]) -> Result<Vec<Warning>> {
        let mut lost = Vec::new();
        for &loss in losses.iter().filter(|&&loss| self.suffers(loss)) {
            let matters = !matches!(loss, Loss::Generation) || self.pattern.generation().bit(0);
            if let Some(harm) = loss.harm_under(self.pattern.rule()).filter(|_| matters) {
                return Err(harmful(harm));
            }
            lost.push(match loss {
                Loss::Generation => format!("the generation ({})", self.pattern.generation()),
                Loss::Position => "the position".into(),
                _ => "the name, author and comments".into(),
            });
        }
        Ok(if lost.is_empty() { Vec::new() } else { vec![WarningKind::NotKept(lost).into()] })
    }

    /// Whether the pattern differs from what a reader assumes when a file does not say.
    fn suffers(&self, loss: Loss) -> bool {
        let rule = self.pattern.rule();
        match loss {
            Loss::States => self.rows.words().any(|(_, _, word)| occupied(&word[1..]) != 0),
            Loss::RuleFile => !rule.lines_to_carry().is_empty(),
            Loss::Generation => *self.pattern.generation() != BigUint::ZERO,
            Loss::Position => {
                let corner = rule.topology().corner().map(BigInt::from);
                self.bounds().is_some() && self.corner_of(&self.drawn_extent()) != corner
            }
            Loss::Notes => **self.pattern.notes() != Notes::default(),
        }
    }
}

/// A line of x and y for each cell.
pub(super) fn write_cells([left, top]: &Point, rows: &Rows, out: &mut dyn Write) -> io::Result<()> {
    for (x, y, _) in rows.cells() {
        writeln!(out, "{} {}", left + x, top + y)?;
    }
    Ok(())
}
