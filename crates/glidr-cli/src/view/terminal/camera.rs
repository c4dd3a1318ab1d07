//! Which cells stand behind which characters.
//!
//! There are three kinds of place. A `Position` is a character of the terminal. Characters are divided into
//! square [dots](Dot), in one of three ways. A dot stands for one [cell](Cell), or from afar for a square of
//! them.

use glidr::{BigInt, BigUint, Bounds};
use num_traits::ToPrimitive;
use ratatui::layout::{Position, Rect};

/// The nearest level at which dots are Braille. Each further level doubles the side of a dot's square.
const BRAILLE_LEVEL: u32 = 2;
const FURTHEST_LEVEL: u32 = 10_000;
/// No terminal is 2^16 dots wide, so a search for a level that fits need not start any nearer.
const WIDEST_SCREEN_BITS: u64 = 16;
/// A smaller screen is fitted as if it had so many dots on a side.
const LEAST_FITTED_DOTS: usize = 4;

/// How a character is divided. A character is twice as high as it is wide, so dots are square in all three.
#[derive(Clone, Copy, PartialEq)]
pub enum Resolution {
    /// Two characters for a dot.
    DoubleWidth,
    /// Two dots to a character, one above the other.
    HalfBlocks,
    /// Two by four dots to a character.
    Braille,
}

#[derive(Clone, Default)]
pub struct Cell {
    pub x: BigInt,
    pub y: BigInt,
}

/// Counted from the top left of the board.
#[derive(Clone, Copy)]
pub struct Dot {
    pub x: usize,
    pub y: usize,
}

/// A size in dots.
#[derive(Clone, Copy)]
pub struct Extent {
    pub width: usize,
    pub height: usize,
}

impl Resolution {
    /// The dots that a character touches.
    pub fn dots_per_character(self) -> Extent {
        match self {
            Self::DoubleWidth => Extent { width: 1, height: 1 },
            Self::HalfBlocks => Extent { width: 1, height: 2 },
            Self::Braille => Extent { width: 2, height: 4 },
        }
    }
}

pub struct Camera {
    pub area: Rect,
    pub centre: Cell,
    /// 0 is the nearest.
    level: u32,
}

impl Camera {
    pub fn new(area: Rect) -> Self {
        Self { area, centre: Cell::default(), level: 0 }
    }

    pub fn resolution(&self) -> Resolution {
        match self.level {
            0 => Resolution::DoubleWidth,
            1 => Resolution::HalfBlocks,
            _ => Resolution::Braille,
        }
    }

    /// A dot is 2^scale cells on a side.
    pub fn scale(&self) -> u32 {
        self.level.saturating_sub(BRAILLE_LEVEL)
    }

    /// The dots that cover the board.
    pub fn extent(&self) -> Extent {
        let columns = usize::from(self.area.width);
        let rows = usize::from(self.area.height);
        if self.resolution() == Resolution::DoubleWidth {
            return Extent { width: columns.div_ceil(2), height: rows };
        }
        let character = self.resolution().dots_per_character();
        Extent { width: columns * character.width, height: rows * character.height }
    }

    /// The first dot of a character.
    pub fn dot_at(&self, position: Position) -> Dot {
        let column = usize::from(position.x);
        let row = usize::from(position.y);
        if self.resolution() == Resolution::DoubleWidth {
            return Dot { x: column / 2, y: row };
        }
        let character = self.resolution().dots_per_character();
        Dot { x: column * character.width, y: row * character.height }
    }

    /// The first cell of a character.
    pub fn cell_at(&self, position: Position) -> Cell {
        let dot = self.dot_at(position);
        let extent = self.extent();
        let right = dot.x as i64 - extent.width as i64 / 2;
        let down = dot.y as i64 - extent.height as i64 / 2;
        self.offset(&self.centre, right, down)
    }

    pub fn top_left_cell(&self) -> Cell {
        self.cell_at(Position::ORIGIN)
    }

    /// The cell that is so many dots to the right of and below another.
    pub fn offset(&self, cell: &Cell, right: i64, down: i64) -> Cell {
        Cell {
            x: &cell.x + (BigInt::from(right) << self.scale()),
            y: &cell.y + (BigInt::from(down) << self.scale()),
        }
    }

    /// The dot of a cell that is in view.
    pub fn dot_of(&self, cell: &Cell) -> Option<Dot> {
        let corner = self.top_left_cell();
        let x = ((&cell.x - corner.x) >> self.scale()).to_usize()?;
        let y = ((&cell.y - corner.y) >> self.scale()).to_usize()?;
        let extent = self.extent();
        if x < extent.width && y < extent.height { Some(Dot { x, y }) } else { None }
    }

    pub fn shows(&self, cell: &Cell) -> bool {
        self.dot_of(cell).is_some()
    }

    pub fn shows_some_of(&self, bounds: &Bounds) -> bool {
        let corner = self.top_left_cell();
        let nearest = |view: BigInt, first: &BigInt, cells: &BigUint| {
            view.clamp(first.clone(), first + BigInt::from(cells.clone()) - 1)
        };
        self.shows(&Cell {
            x: nearest(corner.x, &bounds.x, &bounds.width),
            y: nearest(corner.y, &bounds.y, &bounds.height),
        })
    }

    /// Moves by so many dots.
    pub fn pan(&mut self, right: i64, down: i64) {
        self.centre = self.offset(&self.centre, right, down);
    }

    /// Keeps the cell behind a character in its place.
    pub fn zoom(&mut self, levels_out: i32, about: Position) {
        let before = self.cell_at(about);
        self.level = self.level.saturating_add_signed(levels_out).min(FURTHEST_LEVEL);
        let after = self.cell_at(about);
        self.centre.x += before.x - after.x;
        self.centre.y += before.y - after.y;
    }

    /// Takes the nearest level at which all of the rectangle is in view.
    pub fn fit(&mut self, bounds: &Bounds) {
        self.centre = Cell {
            x: &bounds.x + BigInt::from(&bounds.width / 2u32),
            y: &bounds.y + BigInt::from(&bounds.height / 2u32),
        };
        let side_bits = bounds.width.bits().max(bounds.height.bits());
        self.level = (side_bits.saturating_sub(WIDEST_SCREEN_BITS) as u32).min(FURTHEST_LEVEL);
        while !self.has_room_for(bounds) && self.level < FURTHEST_LEVEL {
            self.level += 1;
        }
    }

    fn has_room_for(&self, bounds: &Bounds) -> bool {
        let fits = |cells: &BigUint, dots: usize| {
            let room = dots.max(LEAST_FITTED_DOTS) - 1;
            (cells >> self.scale()) < BigUint::from(room)
        };
        let extent = self.extent();
        fits(&bounds.width, extent.width) && fits(&bounds.height, extent.height)
    }
}
