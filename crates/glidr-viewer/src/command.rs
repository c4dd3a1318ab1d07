//! What a front end can ask of a session. The page sends these as JSON.

use glidr::{BigInt, Bounds};
use serde::Deserialize;

use crate::edition::Edition;

const MOST_COORDINATE_DIGITS: usize = 10_000;

/// Something that changes a session.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Command {
    /// A front end has appeared. The first one starts the pattern, unless it is to wait.
    Greet,
    /// Advances at the chosen speed.
    Play,
    /// Stops at the generation that is shown.
    Pause,
    /// Goes so many generations forward, or back if negative.
    Step(i32),
    /// Goes to a generation, written as people write counts.
    GoTo(String),
    /// Goes to the generation at which the pattern was opened or last edited.
    Reset,
    /// Chooses a speed by its [index](crate::Speed::index).
    Speed(usize),
    /// Selects a rectangle, or nothing.
    Select(Option<Rectangle>),
    /// Selects the bounds of the live cells.
    SelectAll,
    /// Changes the generation that is shown, which becomes the start of a new timeline.
    Edit(Edit),
    /// Calls off an opening, an identification or a search that is under way.
    Cancel,
    /// Takes back the last edit, or the last change of pattern.
    Undo,
    /// Takes back the last undo.
    Redo,
    /// Starts an empty pattern under the same rule.
    New,
    /// Opens whatever [`Loader::parse`](glidr::Loader::parse) takes.
    Open(String),
    /// Opens an entry of the gallery, in its own rule.
    Pick(String),
    /// Opens what a link names. It comes from anybody, so its limits are low.
    OpenLink {
        /// A name, an apgcode or RLE.
        pattern: String,
        /// Replaces the pattern's own.
        rule: Option<String>,
    },
    /// Brings back edits that a page has kept through a reload.
    Restore {
        /// The edited pattern.
        text: String,
        /// What it was called.
        title: String,
    },
    /// The pattern as it was last edited has been written to a file, whole.
    Saved(Receipt),
}

/// What is known of a file that was written.
#[derive(Deserialize)]
pub struct Receipt {
    /// Later edits are not in it.
    pub(crate) edition: Edition,
    /// A browser does not say whether a download has arrived.
    pub(crate) is_confirmed: bool,
}

/// A change to the cells or the rule. Those that do not say where act on the selection.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Edit {
    /// Gives some cells one state.
    Draw {
        /// The column from which `cells` count.
        x: Coordinate,
        /// The row from which `cells` count.
        y: Coordinate,
        /// Each cell's distance to the right and downwards.
        cells: Vec<[u16; 2]>,
        /// State 0 erases.
        state: u8,
        /// Whether it is part of the stroke before, and so is undone with it.
        continues: bool,
    },
    /// Adds a pattern, which becomes the selection.
    Paste {
        /// Whatever [`Loader::parse`](glidr::Loader::parse) takes.
        text: String,
        /// The column of the pattern's middle.
        x: Coordinate,
        /// The row of the pattern's middle.
        y: Coordinate,
    },
    /// Moves the selected cells.
    Move {
        /// The distance to the right.
        dx: Coordinate,
        /// The distance downwards.
        dy: Coordinate,
        /// Whether it is part of the drag before, and so is undone with it.
        #[serde(default)]
        continues: bool,
    },
    /// Turns the selection clockwise about its middle: by a quarter on squares, and by a sixth on hexagons or triangles.
    Rotate,
    /// Mirrors the selection about its middle column.
    FlipLeftRight,
    /// Mirrors the selection about its middle row.
    FlipTopBottom,
    /// Clears the selected cells.
    Delete,
    /// Fills the selection with a random soup.
    Fill,
    /// Replaces the selection by a pattern that becomes it.
    Predecessor,
    /// Starts again under another rule and grid. It is refused if cells or states would be lost.
    Rule(String),
    /// The same, whatever is lost.
    RuleAnyway(String),
}

/// A column, a row or a distance. In JSON it is a string, since JavaScript's numbers are too short.
#[derive(Deserialize)]
#[serde(try_from = "String")]
pub struct Coordinate(pub BigInt);

impl TryFrom<String> for Coordinate {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        const EXPECTED: &str = "a coordinate is a whole number of at most 10,000 digits";
        if text.len() > MOST_COORDINATE_DIGITS {
            return Err(EXPECTED);
        }
        text.parse().map(Self).map_err(|_| EXPECTED)
    }
}

/// Two opposite corner cells, each as x and y.
#[derive(Deserialize)]
pub struct Rectangle(pub [[Coordinate; 2]; 2]);

impl From<Rectangle> for Bounds {
    fn from(Rectangle(corners): Rectangle) -> Self {
        let [first, second] = corners.map(|[Coordinate(x), Coordinate(y)]| Bounds::new(x, y, 1u32, 1u32));
        first.enclosing(&second)
    }
}
