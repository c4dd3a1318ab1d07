//! Which cells stand behind which characters.

use glidr::{BigInt, Bounds};
use num_traits::ToPrimitive;
use ratatui::layout::Rect;

/// How a character is divided. A character is twice as high as it is wide, so dots are square in all three.
#[derive(Clone, Copy, PartialEq)]
pub enum Grain {
    /// Two characters for a dot.
    Wide,
    Half,
    Braille,
}

const FURTHEST: u32 = 10_000;

pub struct Camera {
    pub area: Rect,
    pub centre: [BigInt; 2],
    /// 0 is the nearest. From 2 on, dots are Braille, and each further level halves them.
    level: u32,
}

impl Camera {
    pub fn new(area: Rect) -> Self {
        Self { area, centre: Default::default(), level: 0 }
    }

    pub fn grain(&self) -> Grain {
        [Grain::Wide, Grain::Half, Grain::Braille][self.level.min(2) as usize]
    }

    /// A dot is 2^scale cells on a side.
    pub fn scale(&self) -> u32 {
        self.level.saturating_sub(2)
    }

    /// The first dot of a character.
    pub fn dot_at(&self, [column, row]: [u16; 2]) -> [usize; 2] {
        let shift = self.level.min(2);
        [usize::from(column) << shift >> 1, usize::from(row) << shift]
    }

    pub fn dots(&self) -> [usize; 2] {
        self.dot_at([self.area.width + u16::from(self.level == 0), self.area.height])
    }

    /// The first cell of a dot.
    pub fn cell_at(&self, dot: [usize; 2]) -> [BigInt; 2] {
        [0, 1].map(|axis| {
            &self.centre[axis]
                + (BigInt::from(dot[axis] as i64 - self.dots()[axis] as i64 / 2) << self.scale())
        })
    }

    /// The dot of a cell that is in view.
    pub fn dot_of(&self, cell: &[BigInt; 2]) -> Option<[usize; 2]> {
        let corner = self.cell_at([0, 0]);
        let along = |axis: usize| {
            ((&cell[axis] - &corner[axis]) >> self.scale()).to_usize().filter(|&dot| dot < self.dots()[axis])
        };
        Some([along(0)?, along(1)?])
    }

    pub fn pan(&mut self, dots: [i64; 2]) {
        self.centre = [0, 1].map(|axis| &self.centre[axis] + (BigInt::from(dots[axis]) << self.scale()));
    }

    /// Keeps the cell behind a character in its place.
    pub fn zoom(&mut self, levels_out: i32, about: [u16; 2]) {
        let before = self.cell_at(self.dot_at(about));
        self.level = self.level.saturating_add_signed(levels_out).min(FURTHEST);
        let after = self.cell_at(self.dot_at(about));
        self.centre = [0, 1].map(|axis| &self.centre[axis] + &before[axis] - &after[axis]);
    }

    pub fn fit(&mut self, bounds: &Bounds) {
        let sides = [&bounds.width, &bounds.height];
        self.centre = [&bounds.x + BigInt::from(sides[0] / 2u32), &bounds.y + BigInt::from(sides[1] / 2u32)];
        self.level = (sides[0].max(sides[1]).bits().saturating_sub(16) as u32).min(FURTHEST);
        let fits = |camera: &Self| {
            (0..2).all(|axis| {
                sides[axis] >> camera.scale() < camera.dots()[axis].max(4).saturating_sub(1).into()
            })
        };
        while !fits(self) && self.level < FURTHEST {
            self.level += 1;
        }
    }
}
