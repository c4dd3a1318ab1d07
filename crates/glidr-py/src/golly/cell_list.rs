//! Golly's lists of cells. An even number of integers is x and y for each cell. An odd number is x, y and a state for
//! each, with a 0 at the end if that is needed to make it odd.

use std::convert::Infallible;

use glidr::Cell;
use pyo3::exceptions::{PyOverflowError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyList;

/// A text may not ask for more.
const MOST_PARSED_CELLS: usize = 1 << 27;
const STATES_FOR_PREFIX: u32 = 24;

#[derive(Default)]
pub struct CellList {
    pub cells: Vec<Cell>,
    pub has_states: bool,
}

/// x0, y0, axx, axy, ayx and ayy.
pub type Affine = (i64, i64, i64, i64, i64, i64);

impl<'py> FromPyObject<'_, 'py> for CellList {
    type Error = PyErr;

    fn extract(list: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        let numbers = list.try_iter()?.map(|number| number?.extract()).collect::<PyResult<Vec<i64>>>()?;
        if numbers.len().is_multiple_of(2) {
            let cells = numbers.as_chunks().0.iter().map(|&[x, y]| Cell { x, y, state: 1 });
            return Ok(Self { cells: cells.collect(), has_states: false });
        }
        let cell = |&[x, y, state]: &[i64; 3]| match u8::try_from(state) {
            Ok(state) => Ok(Cell { x, y, state }),
            Err(_) => Err(PyValueError::new_err(format!(
                "{state} is not a state; a list of odd length has x, y and a state for each cell"
            ))),
        };
        Ok(Self { cells: numbers.as_chunks().0.iter().map(cell).collect::<PyResult<_>>()?, has_states: true })
    }
}

impl<'py> IntoPyObject<'py> for CellList {
    type Target = PyList;
    type Output = Bound<'py, PyList>;
    type Error = Infallible;

    fn into_pyobject(self, py: Python<'py>) -> Result<Self::Output, Infallible> {
        let length = if self.has_states { 3 } else { 2 };
        let mut numbers: Vec<_> = self
            .cells
            .iter()
            .flat_map(|cell| [cell.x, cell.y, cell.state.into()].into_iter().take(length))
            .collect();
        if self.has_states && !numbers.is_empty() && numbers.len().is_multiple_of(2) {
            numbers.push(0);
        }
        Ok(PyList::new(py, numbers).expect("integers always convert"))
    }
}

impl CellList {
    pub fn transformed(mut self, (x0, y0, axx, axy, ayx, ayy): Affine) -> PyResult<Self> {
        for Cell { x, y, .. } in &mut self.cells {
            let image = |start: i64, by_x: i64, by_y: i64| {
                start.checked_add(x.checked_mul(by_x)?)?.checked_add(y.checked_mul(by_y)?)
            };
            (*x, *y) = image(x0, axx, axy).zip(image(y0, ayx, ayy)).ok_or_else(too_far)?;
        }
        Ok(self)
    }

    /// Rows of `*` and `.`.
    fn of_picture(text: &str) -> Self {
        let mut cells = Vec::new();
        for (y, row) in (0..).zip(text.lines().filter(|row| row.contains(['*', '.']))) {
            let symbols = (0..).zip(row.chars().filter(|symbol| matches!(symbol, '*' | '.')));
            cells.extend(symbols.filter(|&(_, symbol)| symbol == '*').map(|(x, _)| Cell { x, y, state: 1 }));
        }
        Self { cells, has_states: false }
    }

    /// Scripts hand in pieces of RLE with no header and no end, and Golly passes over what it does not know.
    fn of_rle(text: &str) -> PyResult<Self> {
        let mut list = Self::default();
        let (mut x, mut y) = (0i64, 0i64);
        let mut count = 0i64;
        let mut prefix = 0;
        for symbol in text.chars().take_while(|&symbol| symbol != '!') {
            let run = count.max(1);
            let state = match symbol {
                '0'..='9' => {
                    count = 10 * count + i64::from(symbol as u8 - b'0');
                    u32::try_from(count).map_err(|_| too_far())?;
                    continue;
                }
                'p'..='y' => {
                    prefix = STATES_FOR_PREFIX * (symbol as u32 - 'o' as u32);
                    continue;
                }
                '$' => {
                    (x, y, count) = (0, y + run, 0);
                    continue;
                }
                'b' | '.' => 0,
                'o' => 1,
                'A'..='X' => {
                    list.has_states = true;
                    u8::try_from(prefix + symbol as u32 - 'A' as u32 + 1)
                        .map_err(|_| PyValueError::new_err("a state is at most 255"))?
                }
                _ => continue,
            };
            if state != 0 {
                if list.cells.len() + run as usize > MOST_PARSED_CELLS {
                    return Err(PyValueError::new_err("a list has at most 2^27 cells"));
                }
                list.cells.extend((x..x + run).map(|x| Cell { x, y, state }));
            }
            (x, count, prefix) = (x + run, 0, 0);
        }
        Ok(list)
    }
}

fn too_far() -> PyErr {
    PyOverflowError::new_err("a cell lies too far away")
}

#[pyfunction]
pub fn transform_cells(cells: CellList, affine: Affine) -> PyResult<CellList> {
    cells.transformed(affine)
}

#[pyfunction]
pub fn join_cells(mut first: CellList, second: CellList) -> CellList {
    first.cells.extend(second.cells);
    CellList { has_states: first.has_states || second.has_states, ..first }
}

#[pyfunction]
pub fn parse_cells(text: &str, affine: Affine) -> PyResult<CellList> {
    let is_body = |line: &&str| !line.trim_start().starts_with('#') && !line.contains('=');
    let body = Vec::from_iter(text.lines().filter(is_body)).join("\n");
    let list = if body.contains('*') { CellList::of_picture(&body) } else { CellList::of_rle(&body)? };
    list.transformed(affine)
}
