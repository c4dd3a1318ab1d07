//! NumPy's `.npy` files. An array has the same two meanings as a list of lists, a grid or pairs, so it is read as one.

use std::fmt::{Display, Write};
use std::io;

use npyz::{Deserialize, NpyFile, Order};

use crate::base::error::{Error, Result};

/// The array as text, with a line such as `[0,1,0]` for each row.
pub(super) fn as_text(bytes: &[u8]) -> Result<String> {
    let readers = [
        rows::<bool, u8>,
        rows::<u8, u8>,
        rows::<i8, i8>,
        rows::<u16, u16>,
        rows::<i16, i16>,
        rows::<u32, u32>,
        rows::<i32, i32>,
        rows::<u64, u64>,
        rows::<i64, i64>,
        rows::<f32, f32>,
        rows::<f64, f64>,
    ];
    let text = readers.iter().find_map(|read| read(bytes).transpose());
    text.unwrap_or_else(|| Err(Error::unsupported("this NumPy array holds neither numbers nor booleans")))
}

/// `None` if the array does not hold `Stored`.
fn rows<Stored: Deserialize + Copy, Shown: From<Stored> + Display>(bytes: &[u8]) -> Result<Option<String>> {
    let file = NpyFile::new(bytes).map_err(damaged)?;
    let [height, width] = size_of_board(file.shape(), bytes.len())?;
    let [row_stride, column_stride] = if file.order() == Order::C { [width, 1] } else { [1, height] };
    let Ok(values) = file.data::<Stored>() else { return Ok(None) };
    let values: Vec<Stored> = values.collect::<io::Result<_>>().map_err(damaged)?;

    let mut text = String::new();
    for y in 0..height {
        for x in 0..width {
            text.push(if x == 0 { '[' } else { ',' });
            let value = Shown::from(values[y * row_stride + x * column_stride]);
            write!(text, "{value}").expect("a string takes any text");
        }
        text += "]\n";
    }
    Ok(Some(text))
}

fn size_of_board(shape: &[u64], file_bytes: usize) -> Result<[usize; 2]> {
    match *shape {
        [height, width] if height.saturating_mul(width) > file_bytes as u64 => {
            Err(damaged(io::ErrorKind::UnexpectedEof.into()))
        }
        [height, width] if height.min(width) > 0 => Ok([height as usize, width as usize]),
        _ => Err(Error::invalid(format!(
            "this NumPy array has the shape {shape:?}, and a board has just rows and columns; save one board"
        ))),
    }
}

fn damaged(error: io::Error) -> Error {
    Error::invalid(format!("this NumPy array is damaged or cut short: {error}"))
}
