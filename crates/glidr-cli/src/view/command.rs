//! What a front end can ask of a session. The page sends these as JSON.

use glidr::{BigInt, Bounds};
use serde::Deserialize;

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Command {
    /// A front end has appeared. The first one starts the pattern, unless it is to wait.
    Greet,
    Play,
    Pause,
    /// Generations forward, or back if negative.
    Step(i32),
    /// A count as people write it.
    GoTo(String),
    Reset,
    /// A place in [`speed::all`](super::speed::all).
    Speed(usize),
    Select(Option<Rectangle>),
    SelectAll,
    Edit(Edit),
    Undo,
    Redo,
    /// An empty pattern under the same rule.
    New,
    /// Whatever `Loader::parse` takes.
    Open(String),
    /// The pattern has been written to a file.
    Saved,
}

/// Those that do not say where act on the selection.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Edit {
    /// `cells` count from (x, y). A stroke that `continues` is undone with the one before.
    Draw {
        x: Coordinate,
        y: Coordinate,
        cells: Vec<[u16; 2]>,
        state: u8,
        continues: bool,
    },
    /// The pattern's middle goes to (x, y), and it becomes the selection.
    Paste {
        text: String,
        x: Coordinate,
        y: Coordinate,
    },
    Move {
        dx: Coordinate,
        dy: Coordinate,
    },
    Rotate,
    FlipLeftRight,
    FlipTopBottom,
    Delete,
    Fill,
    Rule(String),
}

/// In JSON it is a string, since JavaScript's numbers are too short.
#[derive(Deserialize)]
#[serde(try_from = "String")]
pub struct Coordinate(pub BigInt);

impl TryFrom<String> for Coordinate {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let number = (text.len() <= 10_000).then(|| text.parse().ok()).flatten();
        number.map(Self).ok_or("a coordinate is a whole number of at most 10,000 digits")
    }
}

/// Two opposite corner cells.
#[derive(Deserialize)]
pub struct Rectangle(pub [[Coordinate; 2]; 2]);

impl From<Rectangle> for Bounds {
    fn from(Rectangle(corners): Rectangle) -> Self {
        let [a, b] = corners.map(|[x, y]| Bounds::new(x.0, y.0, 1u32, 1u32));
        a.enclosing(&b)
    }
}
