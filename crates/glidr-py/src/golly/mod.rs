//! What `glidr.golly` must do quickly: Golly's lists of cells, and a universe that is edited a cell at a time.

mod cell_list;
mod universe;

use pyo3::prelude::*;

pub fn add_to(module: &Bound<PyModule>) -> PyResult<()> {
    module.add_class::<universe::Universe>()?;
    module.add_function(wrap_pyfunction!(cell_list::join_cells, module)?)?;
    module.add_function(wrap_pyfunction!(cell_list::parse_cells, module)?)?;
    module.add_function(wrap_pyfunction!(cell_list::transform_cells, module)?)
}
