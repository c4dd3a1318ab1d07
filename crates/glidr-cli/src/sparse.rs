//! `glidr sparse`: a coordinate file on the sparse engine. This is the last of that program's phases, *display*.

use std::time::Duration;

use clap::Args;
use console::Term;
use glidr::{BigInt, BigUint, Bounds, EngineKind, Format, Options, Simulation};
use num_traits::ToPrimitive;

use crate::arguments::{Goal, Source};
use crate::failure::{Failure, print, say};
use crate::report::terminal_size;
use crate::run::reporter::{as_json, summary};
use crate::run::sketch::{board_as_text, size_within};
use crate::values::{Size, duration};

/// In cells, where the output is not a terminal.
const LARGEST_BOARD: Size<usize> = Size { width: 250, height: 250 };
/// Below a board on a terminal: where its corner is, its summary, and the cursor.
const OTHER_LINES: usize = 3;
/// By default a run on a terminal takes about this long, unless its generations would then be slower than the second.
const USUAL_LENGTH: Duration = Duration::from_secs(20);
const LONGEST_USUAL_DELAY: Duration = Duration::from_millis(250);

const EXAMPLES: &str = "\
The file has the generations to run, the number of live cells, and then the x and y of each:
  4
  3
  1 2
  2 2
  3 2

Examples:
  glidr sparse examples/glider.txt
  glidr sparse examples/glider.txt -g 100 --delay 50ms
  glidr sparse cells.txt > generations.txt
  glidr sparse - < cells.txt";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Sparse {
    #[command(flatten)]
    source: Source,

    #[command(flatten)]
    goal: Goal,

    /// How long a terminal shows each generation [default: 250ms, or less in a long run]
    #[arg(long, value_name = "TIME", value_parser = duration)]
    delay: Option<Duration>,

    /// Print one JSON object for each generation
    #[arg(long)]
    json: bool,
}

impl Sparse {
    pub fn execute(self) -> Result<(), Failure> {
        let loaded = self.source.load_assuming(Format::Coordinates)?;
        let first = loaded.pattern.generation().clone();
        let target = self.goal.target(&loaded);
        let last = target.clone().unwrap_or_else(|| first.clone());
        let mut display = Display::new(loaded.pattern.grid(), self.delay_for(&first, &last));
        let mut simulation = Simulation::new(loaded.pattern, &Options::new().engine(EngineKind::Sparse))?;
        if last < first {
            return Err(Failure::Refused(format!(
                "the pattern is at generation {first}, which is past {last}"
            )));
        }
        loop {
            if self.json {
                print(&format!("{}\n", as_json(&simulation, simulation.bounds().as_ref())))?;
            } else {
                display.show(&mut simulation)?;
            }
            if *simulation.generation() == last {
                break;
            }
            simulation.advance(1)?;
        }
        if target.is_none() && !self.json {
            say("The input has no count of generations; -g 10 runs ten.");
        }
        Ok(())
    }

    fn delay_for(&self, first: &BigUint, last: &BigUint) -> Duration {
        let generations = (last.max(first) - first).to_u32().unwrap_or(u32::MAX).max(1);
        self.delay.unwrap_or(LONGEST_USUAL_DELAY.min(USUAL_LENGTH / generations))
    }
}

/// Draws generations: in place on a terminal, and otherwise one after another.
struct Display {
    /// It starts at (0, 0), or is a bounded grid. It grows while there is room, so a pattern that moves is seen to move.
    frame: Bounds,
    origin: [BigInt; 2],
    delay: Duration,
    /// The lines of a terminal that the last generation took.
    lines_shown: usize,
    has_explained: bool,
}

impl Display {
    fn new(grid: Option<Bounds>, delay: Duration) -> Self {
        let frame = grid.unwrap_or(Bounds::new(0, 0, 1u32, 1u32));
        Self {
            origin: [frame.x.clone(), frame.y.clone()],
            frame,
            delay,
            lines_shown: 0,
            has_explained: false,
        }
    }

    fn show(&mut self, simulation: &mut Simulation) -> Result<(), Failure> {
        let bounds = simulation.bounds();
        let summary = summary(simulation, bounds.as_ref(), &self.origin);
        let Some(terminal) = terminal_size() else {
            let board = self.board(simulation, bounds.as_ref(), LARGEST_BOARD, usize::MAX)?;
            if board.is_none() && !std::mem::replace(&mut self.has_explained, true) {
                say(self.too_large().trim_end());
            }
            return print(&(summary + &board.map_or_else(String::new, |board| board + "\n")));
        };

        // The summary comes last, where no board can scroll it away.
        let columns = usize::from(terminal.width);
        let room = Size { width: columns, height: usize::from(terminal.height).saturating_sub(OTHER_LINES) };
        let text =
            self.board(simulation, bounds.as_ref(), room, columns)?.unwrap_or_else(|| self.too_large())
                + &summary;
        if self.lines_shown > 0 {
            std::thread::sleep(self.delay);
        }
        let screen = Term::buffered_stdout();
        screen.move_cursor_up(self.lines_shown)?;
        screen.clear_to_end_of_screen()?;
        screen.write_str(&text)?;
        self.lines_shown =
            text.lines().map(|line| line.chars().count().div_ceil(columns.max(1)).max(1)).sum();
        Ok(screen.flush()?)
    }

    /// `None` if the pattern itself has more cells than the room. A line may have so many `columns`.
    fn board(
        &mut self,
        simulation: &mut Simulation,
        bounds: Option<&Bounds>,
        room: Size<usize>,
        columns: usize,
    ) -> Result<Option<String>, Failure> {
        if let Some(bounds) = bounds {
            let grown = self.frame.enclosing(bounds);
            self.frame = if size_within(&grown, room).is_some() { grown } else { bounds.clone() };
        }
        let Some(size) = size_within(&self.frame, room) else { return Ok(None) };
        let states = simulation.pattern()?.states(&self.frame.x, &self.frame.y, size.width, size.height)?;
        let mut text = board_as_text(&states, size.width, columns);
        let corner = [&self.frame.x - &self.origin[0], &self.frame.y - &self.origin[1]];
        if corner != [BigInt::ZERO; 2] {
            text += &format!("The top left corner is ({}, {}).\n", corner[0], corner[1]);
        }
        Ok(Some(text))
    }

    fn too_large(&self) -> String {
        let Bounds { width, height, .. } = &self.frame;
        format!("The pattern is {width}x{height}, which is too large to draw here; glidr view shows it.\n")
    }
}
