//! Edits: a pattern and its selection in, another pattern and selection out.

use std::hash::{BuildHasher, RandomState};

use glidr::{BigInt, BigUint, Bounds, Loader, Pattern};

use super::command::Edit;
use crate::failure::Failure;
use crate::report::grouped;

const MOST_DRAWN: usize = 1 << 24;
const MOST_FILLED: u32 = 1 << 28;
/// It boils for longer than a soup that is half alive.
const FILL_DENSITY: f64 = 0.375;

/// Selected cells that have been lifted, so that moving them over others destroys nothing.
#[derive(Clone)]
pub struct Floating {
    under: Pattern,
    /// On the unbounded plane, so that it can hang over the edge of a grid.
    piece: Pattern,
}

pub struct Canvas {
    pub pattern: Pattern,
    pub selection: Option<Bounds>,
    pub floating: Option<Floating>,
    /// What the user should know about the last edit.
    pub notes: Vec<String>,
}

fn signed(length: &BigUint) -> BigInt {
    length.clone().into()
}

/// With the top-left corner of its bounds at (x, y).
fn placed(piece: &Pattern, x: BigInt, y: BigInt) -> Result<Pattern, glidr::Error> {
    piece.bounds().map_or_else(|| Ok(piece.clone()), |bounds| piece.shift(x - bounds.x, y - bounds.y))
}

impl Canvas {
    pub fn apply(&mut self, edit: Edit, loader: &Loader) -> Result<(), Failure> {
        match edit {
            Edit::Draw { x, y, cells, state, .. } => self.draw(x.0, y.0, &cells, state),
            Edit::Paste { text, x, y } => self.paste(&text, x.0, y.0, loader),
            Edit::Rule(rule) => self.change_rule(&loader.parse_rule(&rule)?),
            Edit::Delete => {
                self.pattern = self.lift()?.1.under;
                Ok(())
            }
            Edit::Fill => self.fill(),
            Edit::Move { dx, dy } => {
                let (frame, Floating { under, piece }) = self.lift()?;
                let frame = Bounds::new(frame.x + &dx.0, frame.y + &dy.0, frame.width, frame.height);
                self.float(frame, under, piece.shift(dx.0, dy.0)?)
            }
            Edit::Rotate | Edit::FlipLeftRight | Edit::FlipTopBottom => self.turn(&edit),
        }
    }

    fn draw(&mut self, x: BigInt, y: BigInt, cells: &[[u16; 2]], state: u8) -> Result<(), Failure> {
        let [width, height] =
            [0, 1].map(|axis| cells.iter().map(|cell| usize::from(cell[axis]) + 1).max().unwrap_or(0));
        if width * height > MOST_DRAWN {
            return Err(Failure::Refused("a stroke spans at most 2^24 cells".into()));
        }
        let mut states = vec![0; width * height];
        cells.iter().for_each(|&[x, y]| states[usize::from(y) * width + usize::from(x)] = state.max(1));
        let stroke =
            Pattern::from_states(&states, width, &self.pattern.rule().on_the_plane())?.shift(x, y)?;
        self.floating = None;
        self.pattern = match state {
            0 => self.pattern.difference(&stroke)?,
            _ => self.pattern.union(&stroke.with_rule(self.pattern.rule())?)?,
        };
        Ok(())
    }

    fn paste(&mut self, text: &str, x: BigInt, y: BigInt, loader: &Loader) -> Result<(), Failure> {
        let plane = self.pattern.rule().on_the_plane();
        // Cells without a header may need this rule's states.
        let loaded =
            loader.parse(text).or_else(|error| loader.clone().rule(&plane).parse(text).map_err(|_| error))?;
        let own_rule = loaded.pattern.rule().on_the_plane();
        self.notes = loaded.warnings;
        if own_rule != plane && text.to_lowercase().contains(&own_rule.to_string().to_lowercase()) {
            self.notes.push(format!("It was written for {own_rule}. Open it instead to take that rule too."));
        }
        let bounds =
            loaded.pattern.bounds().ok_or_else(|| Failure::Refused("there are no cells to paste".into()))?;
        let frame = Bounds::new(
            x - signed(&bounds.width) / 2,
            y - signed(&bounds.height) / 2,
            bounds.width,
            bounds.height,
        );
        let piece = placed(&loaded.pattern.with_rule(&plane)?, frame.x.clone(), frame.y.clone())?;
        self.float(frame, self.pattern.clone(), piece)
    }

    fn change_rule(&mut self, rule: &glidr::Rule) -> Result<(), Failure> {
        let population = self.pattern.population();
        let mut changed = self.pattern.with_rule(rule)?;
        if let Some(bounds) = self.pattern.bounds().filter(|_| changed.population() != population) {
            let [x, y] = [bounds.width, bounds.height].map(|side| -signed(&side) / 2);
            changed = placed(&self.pattern.with_rule(&rule.on_the_plane())?, x, y)?.with_rule(rule)?;
        }
        self.note_loss(population, &changed);
        (self.pattern, self.floating) = (changed, None);
        Ok(())
    }

    fn fill(&mut self) -> Result<(), Failure> {
        let (frame, Floating { under, .. }) = self.lift()?;
        if &frame.width * &frame.height > MOST_FILLED.into() {
            return Err(Failure::Refused("select at most 2^28 cells to fill".into()));
        }
        let loader = Loader::new().seed(RandomState::new().hash_one(0)).density(FILL_DENSITY);
        let soup = loader.parse(&format!("random:{}x{}", frame.width, frame.height))?.pattern;
        let piece = soup.shift(frame.x.clone(), frame.y.clone())?;
        self.float(frame, under, piece)
    }

    /// Rotates or flips the selection about its middle.
    fn turn(&mut self, how: &Edit) -> Result<(), Failure> {
        let (frame, Floating { under, piece }) = self.lift()?;
        let cells = piece.bounds().unwrap_or_else(|| frame.clone());
        let (left, top) = (&cells.x - &frame.x, &cells.y - &frame.y);
        let right = signed(&frame.width) - signed(&cells.width) - &left;
        let bottom = signed(&frame.height) - signed(&cells.height) - &top;
        let (piece, [left, top], frame) = match how {
            Edit::FlipLeftRight => (piece.flip_left_right()?, [right, top], frame),
            Edit::FlipTopBottom => (piece.flip_top_bottom()?, [left, bottom], frame),
            _ => {
                let surplus: BigInt = (signed(&frame.width) - signed(&frame.height)) / 2;
                (
                    piece.rotate(1)?,
                    [bottom, left],
                    Bounds::new(frame.x + &surplus, frame.y - &surplus, frame.height, frame.width),
                )
            }
        };
        let piece = placed(&piece, &frame.x + left, &frame.y + top)?;
        self.float(frame, under, piece)
    }

    fn lift(&mut self) -> Result<(Bounds, Floating), Failure> {
        let frame = self.selection.clone().ok_or_else(|| Failure::Refused("nothing is selected".into()))?;
        if let Some(floating) = self.floating.take() {
            return Ok((frame, floating));
        }
        let piece = self.pattern.crop(&frame)?.with_rule(&self.pattern.rule().on_the_plane())?;
        Ok((frame, Floating { under: self.pattern.difference(&piece)?, piece }))
    }

    fn float(&mut self, frame: Bounds, under: Pattern, piece: Pattern) -> Result<(), Failure> {
        let on_grid = piece.with_rule(under.rule())?;
        self.note_loss(piece.population(), &on_grid);
        self.pattern = under.union(&on_grid)?;
        (self.selection, self.floating) = (Some(frame), Some(Floating { under, piece }));
        Ok(())
    }

    fn note_loss(&mut self, before: BigUint, after: &Pattern) {
        let lost = before - after.population();
        self.notes.extend(
            (lost.bits() > 0).then(|| format!("Cells off the grid are left out: {}.", grouped(lost))),
        );
    }
}
