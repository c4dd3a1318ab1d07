//! Moving, turning and flipping the cells of a selection, so that they stay the same pattern on their lattice.

use glidr::{BigInt, BigUint, Bounds, Cell, Lattice, Loader, Pattern};

use crate::error::{Error, Result};

const MOST_FILLED_CELLS: u32 = 1 << 28;
/// It stays active for longer than a soup that is half alive.
const FILL_DENSITY: f64 = 0.375;

/// A selection whose cells have been taken off the pattern.
pub(crate) struct Lifted {
    pub bounds: Bounds,
    pub background: Pattern,
    /// On the unbounded plane.
    pub cells: Pattern,
}

/// The dead columns and rows between the sides of a selection and its live cells.
struct Margins {
    left: BigInt,
    top: BigInt,
    right: BigInt,
    bottom: BigInt,
}

impl Lifted {
    pub fn moved(mut self, dx: BigInt, dy: BigInt) -> Result<Self> {
        let [dx, dy] = fitting_step(&self.cells, dx, dy);
        self.bounds.x += &dx;
        self.bounds.y += &dy;
        self.cells = self.cells.shift(dx, dy)?;
        Ok(self)
    }

    pub fn flipped_left_right(mut self) -> Result<Self> {
        match self.lattice() {
            Lattice::Hexagonal => return self.mapped(|[x, y]| [y - x, y]),
            // The mirror runs through a column of triangles.
            Lattice::Triangular => self.bounds.width.set_bit(0, true),
            _ => {}
        }
        let margins = self.margins();
        let flipped = self.cells.flip_left_right()?;
        self.with_cells(&flipped, margins.right, margins.top)
    }

    pub fn flipped_top_bottom(mut self) -> Result<Self> {
        match self.lattice() {
            Lattice::Hexagonal => return self.mapped(|[x, y]| [x - y, -y]),
            // The mirror runs between two rows of triangles.
            Lattice::Triangular => self.bounds.height += u32::from(self.bounds.height.bit(0)),
            _ => {}
        }
        let margins = self.margins();
        let flipped = self.cells.flip_top_bottom()?;
        self.with_cells(&flipped, margins.left, margins.bottom)
    }

    /// Clockwise. On squares it is a quarter turn, which takes the bottom to the left and the left to the top.
    pub fn rotated(mut self) -> Result<Self> {
        match self.lattice() {
            Lattice::Hexagonal => return self.mapped(|[x, y]| [x - y, x]),
            Lattice::Triangular => return self.mapped(turned_triangle),
            _ => {}
        }
        let margins = self.margins();
        let rotated = self.cells.rotate(1)?;
        let Bounds { x, y, width, height, .. } = self.bounds;
        let overhang: BigInt = (signed(&width) - signed(&height)) / 2;
        self.bounds = Bounds::new(x + &overhang, y - &overhang, height, width);
        self.with_cells(&rotated, margins.bottom, margins.left)
    }

    pub fn filled(mut self, random_seed: u64) -> Result<Self> {
        let Bounds { x, y, width, height, .. } = &self.bounds;
        if width * height > MOST_FILLED_CELLS.into() {
            return Err(Error::FillTooLarge);
        }
        let loader = Loader::new().assumed_rule(self.cells.rule()).seed(random_seed).density(FILL_DENSITY);
        let soup = loader.parse(&format!("random:{width}x{height}"))?.pattern;
        self.cells = soup.shift(x.clone(), y.clone())?;
        Ok(self)
    }

    fn lattice(&self) -> Lattice {
        self.cells.rule().lattice()
    }

    /// `image` takes and gives places from the middle of the selection, which stays its middle. On triangles, that
    /// cell points downwards.
    fn mapped(mut self, image: impl Fn([i64; 2]) -> [i64; 2]) -> Result<Self> {
        let Bounds { x, y, width, height, .. } = &self.bounds;
        let [middle_x, middle_y] = fitting_step(&self.cells, x + signed(width) / 2, y + signed(height) / 2);
        let images = self.cells.shift(-&middle_x, -&middle_y)?.live_cells()?.into_iter().map(|cell| {
            let [x, y] = image([cell.x, cell.y]);
            Cell { x, y, ..cell }
        });
        let images: Vec<_> = images.collect();
        let reach_x = images.iter().map(|cell| cell.x.unsigned_abs()).max().unwrap_or(0);
        let reach_y = images.iter().map(|cell| cell.y.unsigned_abs()).max().unwrap_or(0);
        self.bounds = Bounds::new(&middle_x - reach_x, &middle_y - reach_y, 2 * reach_x + 1, 2 * reach_y + 1);
        self.cells = Pattern::from_cells(images, self.cells.rule())?.shift(middle_x, middle_y)?;
        Ok(self)
    }

    fn margins(&self) -> Margins {
        let outer = &self.bounds;
        let inner = self.cells.bounds().unwrap_or_else(|| outer.clone());
        let left = &inner.x - &outer.x;
        let top = &inner.y - &outer.y;
        let right = signed(&outer.width) - signed(&inner.width) - &left;
        let bottom = signed(&outer.height) - signed(&inner.height) - &top;
        Margins { left, top, right, bottom }
    }

    fn with_cells(mut self, cells: &Pattern, left_margin: BigInt, top_margin: BigInt) -> Result<Self> {
        self.cells = placed(cells, &self.bounds.x + left_margin, &self.bounds.y + top_margin)?;
        Ok(self)
    }
}

/// By a sixth of a turn clockwise, about the lowest corner of the triangle at (0, 0).
fn turned_triangle([x, y]: [i64; 2]) -> [i64; 2] {
    // In thirds of a row, its middle lies so far below that corner.
    let below = 3 * y + (x + y).rem_euclid(2) - 2;
    [(x - below) / 2, ((3 * x + below) / 2).div_euclid(3) + 1]
}

/// That step, or on triangles one that is a cell longer, if it would otherwise stand each of them on its head.
fn fitting_step(cells: &Pattern, mut dx: BigInt, mut dy: BigInt) -> [BigInt; 2] {
    if cells.rule().lattice() == Lattice::Triangular && (&dx + &dy).bit(0) {
        let longer = if dx == BigInt::ZERO { &mut dy } else { &mut dx };
        *longer += if *longer < BigInt::ZERO { -1 } else { 1 };
    }
    [dx, dy]
}

/// Moved so that its middle is about at (x, y).
pub(crate) fn centred(pattern: &Pattern, x: BigInt, y: BigInt) -> Result<Pattern> {
    let Some(bounds) = pattern.bounds() else { return Ok(pattern.clone()) };
    let [dx, dy] = fitting_step(
        pattern,
        x - signed(&bounds.width) / 2 - bounds.x,
        y - signed(&bounds.height) / 2 - bounds.y,
    );
    Ok(pattern.shift(dx, dy)?)
}

/// With the top-left corner of its bounds at (x, y).
fn placed(pattern: &Pattern, x: BigInt, y: BigInt) -> Result<Pattern> {
    match pattern.bounds() {
        Some(bounds) => Ok(pattern.shift(x - bounds.x, y - bounds.y)?),
        None => Ok(pattern.clone()),
    }
}

fn signed(length: &BigUint) -> BigInt {
    length.clone().into()
}
