//! The plain array board: the simplest Life there is, and so the judge of every faster one.

use std::fmt;
use std::io::{self, BufRead, Write};
use std::ops::Range;

use glidr_kernel::Parity;

use crate::base::error::{Error, Result};
use crate::rule::{Lattice, Rule};

/// A rectangle of cells, each 1 (alive) or 0 (dead), with nothing alive beyond its edges.
///
/// Rows come before columns in every call, as they do in the array.
///
/// ```
/// let mut board = glidr::Board::new(3, 3)?;
/// for x in 0..3 {
///     board.toggle(1, x);
/// }
/// board.update();
/// assert_eq!(board.to_string(), "| |*| |\n| |*| |\n| |*| |\n");
/// # Ok::<(), glidr::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Board {
    width: usize,
    height: usize,
    /// One row after another, so what C would call `board[y][x]` is at `y * width + x`.
    cells: Vec<u8>,
    /// Conway's, except in the tests that compare an engine with this board.
    rule: Rule,
    parity: Parity,
}

const LONGEST_SIDE: usize = 4096;

/// What the user types in place of a coordinate when the board is ready.
const STOP: i64 = -1;

/// What the user may type at any question to leave.
const QUIT: [&str; 3] = ["q", "quit", "exit"];

impl Board {
    /// An empty board under Conway's rule. Each side is from 1 to 4,096 cells.
    pub fn new(width: usize, height: usize) -> Result<Self> {
        if ![width, height].iter().all(|side| (1..=LONGEST_SIDE).contains(side)) {
            return Err(Error::invalid(format!(
                "a board of {width}x{height} is not possible: each side is from 1 to {LONGEST_SIDE}"
            )));
        }
        Ok(Self {
            width,
            height,
            cells: vec![0; width * height],
            rule: Rule::default(),
            parity: Parity::Steady,
        })
    }

    /// Writes the board, live cells as asterisks, and then a blank line.
    #[doc(alias = "print_board")]
    pub fn print(&self, output: &mut impl Write) -> io::Result<()> {
        writeln!(output, "{self}")
    }

    /// Kills every cell.
    #[doc(alias = "clear_board")]
    pub fn clear(&mut self) {
        self.cells.fill(0);
    }

    /// Makes a dead cell live or a live cell dead. Returns false if the cell is off the board.
    pub fn toggle(&mut self, y: i64, x: i64) -> bool {
        let Some(index) = self.index(y, x) else { return false };
        self.cells[index] ^= 1;
        true
    }

    /// Shows the board and toggles the cells that the user names, until they answer -1. A cell is a y and
    /// then an x, on one line or on two.
    /// Returns false if the input ended first, or the user has quit.
    #[doc(alias = "user_init_board")]
    pub fn toggle_from_user(
        &mut self,
        input: &mut impl BufRead,
        output: &mut impl Write,
    ) -> io::Result<bool> {
        loop {
            writeln!(output, "Here's the current board:")?;
            self.print(output)?;
            let y_help = format!("a whole number from 0 to {}, or {STOP} to stop", self.height - 1);
            let x_help = format!("a whole number from 0 to {}, or {STOP} to stop", self.width - 1);
            let question = |axis| format!("Enter a {axis} coordinate to be toggled, or {STOP} to stop: ");
            let ranges = [STOP..self.height as i64, STOP..self.width as i64];

            // The first answer may give x too.
            let Some(mut place) = ask(input, output, &question('y'), &ranges, &y_help)? else {
                return Ok(false);
            };
            if place.len() == 1 && place[0] != STOP {
                let Some(x) = ask(input, output, &question('x'), &ranges[1..], &x_help)? else {
                    return Ok(false);
                };
                place.extend(x);
            }
            if place.contains(&STOP) {
                return Ok(true);
            }
            self.toggle(place[0], place[1]);
        }
    }

    /// The whole game: the user sets the board up, chooses a number of steps, and sees each of them.
    pub fn play(&mut self, input: &mut impl BufRead, output: &mut impl Write) -> io::Result<()> {
        if !self.toggle_from_user(input, output)? {
            return Ok(());
        }
        write!(output, "\n\n")?;
        let question = "How many time steps would you like to see? ";
        let Some(steps) =
            ask(input, output, question, std::slice::from_ref(&(0..i64::MAX)), "a whole number, 0 or more")?
        else {
            return Ok(());
        };
        writeln!(output)?;
        for time in 0..=steps[0] {
            if time > 0 {
                self.update();
            }
            writeln!(output, "Board at time {time}:")?;
            self.print(output)?;
        }
        output.flush()
    }

    /// The next value of a cell that has `neighbours` live neighbours and is now `old_value`. With fewer than two it
    /// dies of isolation, and with more than three of overpopulation.
    pub fn new_value(&self, neighbours: u8, old_value: u8) -> u8 {
        match neighbours {
            2 => u8::from(old_value != 0),
            3 => 1,
            _ => 0,
        }
    }

    /// The value of a cell; 0 off the board.
    pub fn value_of_cell(&self, y: i64, x: i64) -> u8 {
        self.index(y, x).map_or(0, |index| self.cells[index])
    }

    /// Makes this board a copy of `source`.
    #[doc(alias = "copy_board")]
    pub fn copy_from(&mut self, source: &Board) {
        self.clone_from(source);
    }

    /// How many of the eight cells around this one are alive.
    #[doc(alias("number_neighbors", "num_neighbors", "count_neighbors"))]
    pub fn number_of_neighbours(&self, y: i64, x: i64) -> u8 {
        let mut count = 0;
        for (dx, dy) in NEIGHBOURS {
            count += self.value_of_cell(y.saturating_add(dy), x.saturating_add(dx));
        }
        count
    }

    /// Advances the board by one time step.
    #[doc(alias("update_board", "next_generation"))]
    pub fn update(&mut self) {
        // Every cell must see its neighbours as they were, so the new values go on another board.
        let mut next = self.clone();
        for y in 0..self.height {
            for x in 0..self.width {
                next.cells[y * self.width + x] = self.next_value_of_cell(y as i64, x as i64);
            }
        }
        next.parity = self.parity.after(1);
        self.copy_from(&next);
    }

    fn next_value_of_cell(&self, y: i64, x: i64) -> u8 {
        if self.rule.is_life() {
            return self.new_value(self.number_of_neighbours(y, x), self.value_of_cell(y, x));
        }
        let is_upside_down = self.rule.lattice() == Lattice::Triangular && (x + y) % 2 == 0;
        let down = if is_upside_down { -1 } else { 1 };
        self.rule.next_state(self.parity, |dx, dy| self.value_of_cell(y + down * dy, x + dx))
    }

    /// Where a cell is in the array, if it is on the board.
    fn index(&self, y: i64, x: i64) -> Option<usize> {
        let (x, y) = self.rule.topology().locate(x, y)?;
        let on_board = (0..self.height as i64).contains(&y) && (0..self.width as i64).contains(&x);
        on_board.then(|| y as usize * self.width + x as usize)
    }

    /// A board whose edges, if the rule has a bounded grid of this size, are joined as that grid's are.
    #[cfg(test)]
    pub(crate) fn with_cells(width: usize, rule: &Rule, cells: Vec<u8>) -> Self {
        Self { width, height: cells.len() / width, cells, rule: rule.clone(), parity: rule.first_parity() }
    }

    #[cfg(test)]
    pub(crate) fn cells(&self) -> &[u8] {
        &self.cells
    }
}

/// The dx and dy of the eight cells around a cell.
pub(crate) const NEIGHBOURS: [(i64, i64); 8] =
    [(-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1)];

impl fmt::Display for Board {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        for row in self.cells.chunks(self.width) {
            let cells: String = row.iter().map(|&cell| if cell == 0 { " |" } else { "*|" }).collect();
            writeln!(out, "|{cells}")?;
        }
        Ok(())
    }
}

/// Repeats the question until the answer is one or more numbers, each in its range. `None` is the end of the
/// input, or a wish to quit.
fn ask(
    input: &mut impl BufRead,
    output: &mut impl Write,
    question: &str,
    allowed: &[Range<i64>],
    help: &str,
) -> io::Result<Option<Vec<i64>>> {
    loop {
        output.write_all(question.as_bytes())?;
        output.flush()?;
        let mut line = Vec::new();
        if input.read_until(b'\n', &mut line)? == 0 {
            writeln!(output)?;
            return Ok(None);
        }
        let line = String::from_utf8_lossy(&line);
        if QUIT.iter().any(|word| line.trim().eq_ignore_ascii_case(word)) {
            return Ok(None);
        }
        let words = line.split(|symbol: char| symbol.is_whitespace() || ",()\u{feff}".contains(symbol));
        let numbers: Option<Vec<i64>> =
            words.filter(|word| !word.is_empty()).map(|word| word.parse().ok()).collect();
        let Some(numbers) = numbers.filter(|numbers| (1..=allowed.len()).contains(&numbers.len())) else {
            writeln!(output, "Please enter {help}. To quit, enter q.")?;
            continue;
        };
        match numbers.iter().zip(allowed).find(|(number, range)| !range.contains(number)) {
            Some((number, _)) => writeln!(output, "{number} is out of range. Please enter {help}.")?,
            None => return Ok(Some(numbers)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn board(picture: &[&str]) -> Board {
        let mut board = Board::new(picture[0].len(), picture.len()).unwrap();
        board.cells = picture.concat().bytes().map(|cell| (cell == b'*').into()).collect();
        board
    }

    fn played(typed: &str) -> String {
        let mut screen = Vec::new();
        Board::new(3, 2).unwrap().play(&mut typed.as_bytes(), &mut screen).unwrap();
        String::from_utf8(screen).unwrap()
    }

    #[test]
    fn q_quits_at_any_question() {
        for (typed, last_words) in
            [("q\n0\n", "stop: "), ("1\nQuit\n0\n", "stop: "), ("-1\nexit\n0\n", "see? ")]
        {
            assert!(played(typed).ends_with(last_words), "{typed}");
        }
    }

    #[test]
    fn impossible_sizes_are_refused() {
        assert!(Board::new(0, 6).is_err());
        assert!(Board::new(6, usize::MAX).is_err());
    }

    #[test]
    fn print_draws_bars_and_a_blank_line() {
        let mut screen = Vec::new();
        board(&["*.", ".*"]).print(&mut screen).unwrap();
        assert_eq!(screen, b"|*| |\n| |*|\n\n");
    }

    #[test]
    fn clear_kills_everything() {
        let mut full = board(&["**", "**"]);
        full.clear();
        assert_eq!(full, board(&["..", ".."]));
    }

    #[test]
    fn toggle_flips_cells_on_the_board_only() {
        let mut row = board(&["*.."]);
        let were_on_board = [(0, 0), (0, 2), (1, 0), (0, -1)].map(|(y, x)| row.toggle(y, x));
        assert_eq!(were_on_board, [true, true, false, false]);
        assert_eq!(row, board(&["..*"]));
    }

    #[test]
    fn the_user_toggles_row_then_column_and_is_asked_again_after_a_mistake() {
        let mut cells = board(&["...", "..."]);
        let mut screen = Vec::new();
        let typed = b"one\n2\n\xff\n1\n3\n2\n0\n-1\n";
        assert!(cells.toggle_from_user(&mut &typed[..], &mut screen).unwrap());
        assert_eq!(cells, board(&["...", "..*"]));
        assert_eq!(String::from_utf8(screen).unwrap().matches("Please enter").count(), 4);
    }

    #[test]
    fn a_cell_may_be_typed_on_one_line() {
        let mut cells = board(&["...", "..."]);
        let mut screen = Vec::new();
        let typed = b"1 2\n(0, 1)\n1 3\n0 0 0\n-1\n";
        assert!(cells.toggle_from_user(&mut &typed[..], &mut screen).unwrap());
        assert_eq!(cells, board(&[".*.", "..*"]));
        assert!(String::from_utf8(screen).unwrap().contains("3 is out of range"));
    }

    #[test]
    fn play_shows_each_step_and_ends_with_its_input() {
        assert!(played("0\n1\n-1\n1\n").ends_with(
            "\n\nHow many time steps would you like to see? \n\
             Board at time 0:\n| |*| |\n| | | |\n\nBoard at time 1:\n| | | |\n| | | |\n\n"
        ));
        assert!(!played("0\n").contains("How many"));
        assert!(!played("-1\n").contains("Board at"));
    }

    #[test]
    fn new_value_is_conways_rule() {
        let board = board(&["."]);
        let outcomes = |old| (0..=8).map(|neighbours| board.new_value(neighbours, old)).collect::<Vec<_>>();
        assert_eq!(outcomes(0), [0, 0, 0, 1, 0, 0, 0, 0, 0]);
        assert_eq!(outcomes(1), [0, 0, 1, 1, 0, 0, 0, 0, 0]);
    }

    #[test]
    fn cells_off_the_board_are_dead() {
        let board = board(&["**", ".*"]);
        assert_eq!(
            [(0, 1), (1, 0), (-1, 0), (0, 2), (2, 1)].map(|(y, x)| board.value_of_cell(y, x)),
            [1, 0, 0, 0, 0]
        );
    }

    #[test]
    fn copy_replaces_every_cell() {
        let mut target = board(&["*."]);
        target.copy_from(&board(&[".*"]));
        assert_eq!(target, board(&[".*"]));
    }

    #[test]
    fn corners_and_edges_have_fewer_neighbours() {
        let full = board(&["***", "***", "***"]);
        let places = [(1, 1), (0, 1), (0, 0), (i64::MIN, i64::MAX)];
        assert_eq!(places.map(|(y, x)| full.number_of_neighbours(y, x)), [8, 5, 3, 0]);
    }

    #[test]
    fn update_moves_a_glider_and_does_not_wrap() {
        let mut glider = board(&[".*..", "..*.", "***.", "...."]);
        for _ in 0..4 {
            glider.update();
        }
        assert_eq!(glider, board(&["....", "..*.", "...*", ".***"]));
        for _ in 0..4 {
            glider.update();
        }
        assert_eq!(glider, board(&["....", "....", "..**", "..**"]));
    }
}
