//! The board as text, and the choice of which cells to draw.

use glidr::{BigUint, Bounds, Loaded, Options, Simulation};

use crate::failure::{Failure, say};
use crate::report::terminal_size;
use crate::values::Size;

/// The room for a picture when the output is not a terminal.
const PAGE: Size<usize> = Size { width: 100, height: 100 };
/// A region that is asked for is drawn whatever the terminal's size, up to this.
const LARGEST_REGION: Size<usize> = Size { width: 4096, height: 4096 };
/// A terminal must also show the summary above a picture and the blank line below it.
const OTHER_LINES: usize = 2;
/// A run is looked through beforehand, to find a frame for all its reports, only if it is no longer than this.
const MOST_GENERATIONS_AHEAD: u32 = 20_000;

pub struct Sketch {
    region: Option<Bounds>,
    grid: Option<Bounds>,
    /// It only ever grows, which lets a moving pattern be seen to move.
    frame: Option<Bounds>,
    has_explained: bool,
}

impl Sketch {
    pub fn new(loaded: &Loaded, region: Option<Bounds>) -> Result<Self, Failure> {
        if region.as_ref().is_some_and(|region| size_within(region, LARGEST_REGION).is_none()) {
            return Err(Failure::Usage(
                "a region is drawn as text up to 4096x4096; glidr render draws more".into(),
            ));
        }
        Ok(Self { region, grid: loaded.pattern.grid(), frame: loaded.board.clone(), has_explained: false })
    }

    /// Widens the frame to hold every report of a short run, so that it need not change on the way.
    pub fn look_ahead(&mut self, loaded: &Loaded, every: &BigUint, last: &BigUint) -> Result<(), Failure> {
        let first = loaded.pattern.generation();
        let is_short = (first..=&(first + MOST_GENERATIONS_AHEAD)).contains(&last);
        if !is_short || self.region.is_some() || self.grid.is_some() {
            return Ok(());
        }
        let mut frame = enclosing(self.frame.clone(), loaded.pattern.bounds());
        let mut simulation = Simulation::new(loaded.pattern.clone(), &Options::new().threads(1))?;
        while frame.as_ref().is_some_and(|frame| size_within(frame, room()).is_some()) {
            self.frame.clone_from(&frame);
            if simulation.generation() == last {
                break;
            }
            // Short steps keep a pattern that explodes from running far.
            for _ in 0..u32::try_from(every.min(&(last - simulation.generation()))).unwrap_or(0) {
                simulation.advance(1)?;
                if simulation.bounds().is_some_and(|bounds| size_within(&bounds, room()).is_none()) {
                    return Ok(());
                }
            }
            frame = enclosing(frame, simulation.bounds());
        }
        Ok(())
    }

    /// The region, or the whole grid if it fits, or the frame, or else just the pattern.
    pub fn draw(&mut self, simulation: &mut Simulation, bounds: Option<Bounds>) -> Result<String, Failure> {
        let room = room();
        let widened = enclosing(self.frame.clone(), bounds.clone());
        let choices = match &self.region {
            Some(region) => vec![(region.clone(), LARGEST_REGION)],
            None => [self.grid.clone(), widened, bounds.clone()]
                .into_iter()
                .flatten()
                .map(|frame| (frame, room))
                .collect(),
        };
        for (frame, room_for_it) in choices {
            if let Some(size) = size_within(&frame, room_for_it) {
                let states = simulation.pattern()?.states(&frame.x, &frame.y, size.width, size.height)?;
                self.frame = Some(frame);
                return Ok(board_as_text(&states, size.width, room.width) + "\n");
            }
        }
        if bounds.is_some() && !std::mem::replace(&mut self.has_explained, true) {
            let Size { width, height } = room;
            say(format_args!(
                "The board is not drawn, as it is larger than {width}x{height}.\n\
                 --region X,Y,W,H draws a part, and glidr view or glidr render all of it."
            ));
        }
        Ok(String::new())
    }
}

fn enclosing(frame: Option<Bounds>, bounds: Option<Bounds>) -> Option<Bounds> {
    match (frame, bounds) {
        (Some(frame), Some(bounds)) => Some(frame.enclosing(&bounds)),
        (frame, bounds) => frame.or(bounds),
    }
}

fn room() -> Size<usize> {
    let Some(terminal) = terminal_size() else { return PAGE };
    Size { width: terminal.width.into(), height: usize::from(terminal.height).saturating_sub(OTHER_LINES) }
}

/// `None` if the frame does not fit.
pub fn size_within(frame: &Bounds, room: Size<usize>) -> Option<Size<usize>> {
    let width = usize::try_from(&frame.width).ok()?;
    let height = usize::try_from(&frame.height).ok()?;
    if width <= room.width && height <= room.height { Some(Size { width, height }) } else { None }
}

/// A line may have so many `columns`.
pub fn board_as_text(states: &[u8], width: usize, columns: usize) -> String {
    // Two columns a cell look square.
    let is_spaced = 2 * width <= columns;
    let mut text = String::new();
    for row in states.chunks(width) {
        for (column, &state) in row.iter().enumerate() {
            if is_spaced && column > 0 {
                text.push(' ');
            }
            text.push(symbol(state));
        }
        text.push('\n');
    }
    text
}

fn symbol(state: u8) -> char {
    const DIGITS_AND_LETTERS: u32 = 36;
    match state {
        0 => '.',
        1 => '*',
        _ => char::from_digit(state.into(), DIGITS_AND_LETTERS).unwrap_or('#'),
    }
}
