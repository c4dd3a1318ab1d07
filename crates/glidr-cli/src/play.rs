//! `glidr play`

use std::io::{self, BufWriter};

use clap::Args;
use glidr::Board;

use crate::failure::Failure;

#[derive(Args)]
pub struct Play {
    /// The board's size; cells beyond its edges are dead
    #[arg(long, value_name = "N|WxH", default_value = "6", value_parser = empty_board)]
    size: Board,
}

fn empty_board(size: &str) -> Result<Board, String> {
    let (width, height) = size.split_once(['x', 'X']).unwrap_or((size, size));
    let side = |text: &str| text.trim().parse().map_err(|_| "write a size like 8 or 20x10");
    Board::new(side(width)?, side(height)?).map_err(|error| error.to_string())
}

impl Play {
    pub fn execute(mut self) -> Result<(), Failure> {
        Ok(self.size.play(&mut io::stdin().lock(), &mut BufWriter::new(io::stdout().lock()))?)
    }
}
