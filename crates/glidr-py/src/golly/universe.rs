//! A pattern that is run and edited in place.
//!
//! Its cells are in an engine while it runs, and in a [`glidr::Pattern`] when they are looked at. Edits of single cells wait in a
//! table until something needs them all. So a script that does one of these things many times pays for no other.

use std::sync::{Mutex, MutexGuard};
use std::time::Duration;

use glidr::{BigInt, BigUint, Bounds, Cell, Options, Rule, Simulation};
use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use rustc_hash::FxHashMap;

use super::cell_list::{Affine, CellList};
use crate::errors::raised;
use crate::interrupts::watched;
use crate::pattern::Pattern;
use crate::values::{Rectangle, bounds, rectangle};

/// A run keeps the GIL for so long, since most are over sooner than it could be given up.
const SLICE: Duration = Duration::from_millis(20);
/// Golly edits up to 10^9. This is what a pattern holds with ease.
const FURTHEST_CELL: u64 = 1 << 59;

type Outcome<T> = Result<T, glidr::Error>;

struct Contents {
    /// It has the rule in any case, and the cells unless it is stale.
    pattern: glidr::Pattern,
    is_stale: bool,
    /// There is none if the pattern has been edited since it ran.
    simulation: Option<Simulation>,
    edits: FxHashMap<(i64, i64), u8>,
    /// What they add to the population.
    gain: i64,
}

impl Contents {
    fn new(pattern: glidr::Pattern) -> Self {
        Self { pattern, is_stale: false, simulation: None, edits: FxHashMap::default(), gain: 0 }
    }

    fn rule(&self) -> &Rule {
        self.pattern.rule()
    }

    /// Without the edits that are waiting.
    fn unedited(&mut self) -> Outcome<&glidr::Pattern> {
        if let Some(simulation) = self.simulation.as_mut().filter(|_| self.is_stale) {
            self.pattern = simulation.pattern()?;
            self.is_stale = false;
        }
        Ok(&self.pattern)
    }

    fn whole(&mut self) -> Outcome<&glidr::Pattern> {
        self.unedited()?;
        if !self.edits.is_empty() {
            let cells = || self.edits.iter().map(|(&(x, y), &state)| Cell { x, y, state });
            let [living, dead] =
                [true, false].map(|lives| cells().filter(move |cell| (cell.state != 0) == lives));
            let mut edited = self.pattern.union(&glidr::Pattern::from_cells(living, self.rule())?)?;
            if dead.clone().next().is_some() {
                edited = edited.difference(&glidr::Pattern::from_cells(
                    dead.map(|cell| (cell.x, cell.y)),
                    self.rule(),
                )?)?;
            }
            *self = Self::new(edited);
        }
        Ok(&self.pattern)
    }

    fn get(&mut self, x: i64, y: i64) -> Outcome<u8> {
        match self.edits.get(&(x, y)) {
            Some(&state) => Ok(state),
            None => Ok(self.unedited()?.get(x, y)),
        }
    }

    /// `change` gives the new state from the old.
    fn edit(&mut self, x: i64, y: i64, change: impl FnOnce(u8) -> u8) -> Outcome<()> {
        let old = self.get(x, y)?;
        let new = change(old);
        if new != old {
            self.edits.insert((x, y), new);
            self.gain += i64::from(new != 0) - i64::from(old != 0);
        }
        Ok(())
    }

    fn population(&self) -> BigInt {
        BigInt::from(
            self.simulation.as_ref().map_or_else(|| self.pattern.population(), Simulation::population),
        ) + self.gain
    }

    fn is_on_grid(&self, x: i64, y: i64) -> bool {
        let is_within = |at: i64, side: Option<u64>| match side {
            Some(side) => (at.saturating_add((side / 2) as i64) as u64) < side,
            None => at.unsigned_abs() <= FURTHEST_CELL,
        };
        let [width, height] = self.rule().grid_size();
        is_within(x, width) && is_within(y, height)
    }

    fn check_place(&self, x: i64, y: i64) -> PyResult<()> {
        if self.is_on_grid(x, y) {
            return Ok(());
        }
        Err(PyValueError::new_err(format!("the cell ({x}, {y}) is outside the grid of {}", self.rule())))
    }

    fn checked_state(&self, state: i64) -> PyResult<u8> {
        let checked = u8::try_from(state).ok().filter(|&state| usize::from(state) < self.rule().states());
        checked.ok_or_else(|| PyValueError::new_err(format!("{} has no state {state}", self.rule())))
    }

    fn cells_within(&mut self, within: &Bounds) -> Outcome<Vec<Cell>> {
        self.whole()?.crop(within)?.live_cells()
    }

    fn list_of(&self, cells: Vec<Cell>) -> CellList {
        CellList { cells, has_states: self.rule().states() > 2 }
    }
}

fn advance(py: Python, simulation: &mut Simulation, generations: BigUint) -> PyResult<()> {
    let target = generations + simulation.generation();
    if simulation.advance_towards(&target, SLICE).map_err(raised)? {
        return Ok(());
    }
    watched(py, |watch| {
        while watch.goes_on() && !simulation.advance_towards(&target, SLICE)? {}
        Ok(())
    })
}

/// Given the state in the list, the one in the universe and the highest, it gives the new state.
fn combination(mode: &str) -> PyResult<fn(u8, u8, u8) -> u8> {
    Ok(match mode.to_ascii_lowercase().as_str() {
        "or" => |given, old, _| if given == 0 { old } else { given },
        "copy" => |given, _, _| given,
        "and" => |given, old, _| if given == old { old } else { 0 },
        "xor" => |given, old, highest| if given ^ old > highest { old } else { given ^ old },
        "not" => |given, _, highest| highest - given,
        _ => {
            return Err(PyValueError::new_err(format!(
                "the mode is and, copy, not, or or xor, and not {mode:?}"
            )));
        }
    })
}

#[pyclass(frozen)]
pub struct Universe(Mutex<Contents>);

impl Universe {
    /// Waiting here would keep the GIL from the thread that is waited for.
    fn contents(&self) -> PyResult<MutexGuard<'_, Contents>> {
        self.0.try_lock().map_err(|_| PyRuntimeError::new_err("the universe is in use by another thread"))
    }
}

#[pymethods]
impl Universe {
    #[new]
    fn new(pattern: &Pattern) -> Self {
        Self(Contents::new(pattern.inner.clone()).into())
    }

    fn pattern(&self) -> PyResult<Pattern> {
        Ok(self.contents()?.whole().map_err(raised)?.clone().into())
    }

    fn population(&self) -> PyResult<BigInt> {
        Ok(self.contents()?.population())
    }

    fn generation(&self) -> PyResult<BigUint> {
        let contents = self.contents()?;
        Ok(contents.simulation.as_ref().map_or(contents.pattern.generation(), Simulation::generation).clone())
    }

    fn bounds(&self) -> PyResult<Option<Rectangle>> {
        let contents = &mut *self.contents()?;
        let bounds = match &contents.simulation {
            Some(simulation) if contents.edits.is_empty() => simulation.bounds(),
            _ => contents.whole().map_err(raised)?.bounds(),
        };
        Ok(bounds.map(rectangle))
    }

    fn get(&self, x: i64, y: i64) -> PyResult<u8> {
        let mut contents = self.contents()?;
        contents.check_place(x, y)?;
        contents.get(x, y).map_err(raised)
    }

    fn set(&self, x: i64, y: i64, state: i64) -> PyResult<()> {
        let mut contents = self.contents()?;
        contents.check_place(x, y)?;
        let state = contents.checked_state(state)?;
        contents.edit(x, y, |_| state).map_err(raised)
    }

    /// A cell off the grid is an error, unless it `clips`.
    #[pyo3(signature = (cells, affine, mode, clips = false))]
    fn put(&self, cells: CellList, affine: Affine, mode: &str, clips: bool) -> PyResult<()> {
        let combine = combination(mode)?;
        let CellList { cells, has_states } = cells.transformed(affine)?;
        let mut contents = self.contents()?;
        contents.checked_state(cells.iter().map(|cell| cell.state.into()).max().unwrap_or(0))?;
        if !clips {
            cells.iter().try_for_each(|cell| contents.check_place(cell.x, cell.y))?;
        }
        // A list without states knows only the dead and the living.
        let highest = if has_states || !mode.eq_ignore_ascii_case("not") {
            (contents.rule().states() - 1) as u8
        } else {
            1
        };
        for Cell { x, y, state } in cells {
            if contents.is_on_grid(x, y) {
                contents.edit(x, y, |old| combine(state, old, highest)).map_err(raised)?;
            }
        }
        Ok(())
    }

    fn cells(&self, within: Rectangle) -> PyResult<CellList> {
        let mut contents = self.contents()?;
        let cells = contents.cells_within(&bounds(within)).map_err(raised)?;
        Ok(contents.list_of(cells))
    }

    /// Golly's number, since scripts store it, and its order decides where some of them stop.
    fn hash(&self, within: (i64, i64, u64, u64)) -> PyResult<i32> {
        const START: i32 = 31_415_962;
        const FACTOR: i32 = 1_000_003;
        let (left, top, width, height) = within;
        let mut contents = self.contents()?;
        let cells = contents.cells_within(&Bounds::new(left, top, width, height)).map_err(raised)?;
        let length = if contents.rule().states() > 2 { 3 } else { 2 };
        let numbers = cells
            .iter()
            .flat_map(|cell| [cell.y - top, cell.x - left, cell.state.into()].into_iter().take(length));
        Ok(numbers.fold(START, |hash, number| hash.wrapping_mul(FACTOR) ^ number as i32))
    }

    /// As in Golly, an empty universe stays at its generation.
    fn run(&self, py: Python, generations: BigUint) -> PyResult<()> {
        let contents = &mut *self.contents()?;
        if contents.population() == BigInt::ZERO {
            return Ok(());
        }
        if !contents.edits.is_empty() || contents.simulation.is_none() {
            let pattern = contents.whole().map_err(raised)?.clone();
            contents.simulation = Some(Simulation::new(pattern, &Options::new()).map_err(raised)?);
        }
        contents.is_stale = true;
        advance(py, contents.simulation.as_mut().expect("it was just made"), generations)
    }

    /// In the universe's rule, which is all that it uses.
    fn evolve(&self, py: Python, cells: CellList, generations: BigUint) -> PyResult<CellList> {
        let contents = self.contents()?;
        cells.cells.iter().try_for_each(|cell| contents.check_place(cell.x, cell.y))?;
        let pattern = glidr::Pattern::from_cells(cells.cells, contents.rule()).map_err(raised)?;
        let mut simulation = Simulation::new(pattern, &Options::new()).map_err(raised)?;
        advance(py, &mut simulation, generations)?;
        Ok(contents.list_of(simulation.pattern().and_then(|later| later.live_cells()).map_err(raised)?))
    }
}
