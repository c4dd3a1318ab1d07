//! Which of a grid's symbols are alive.

use std::collections::BTreeMap;

use super::symbols::Symbol;
use crate::base::error::{Error, Result};
use crate::base::message::quoted;
use crate::base::problem::Choice;
use crate::io::format::runs::state_beyond_rule;
use crate::io::format::symbols::{ALIVE, DEAD};
use crate::io::format::unmarked::reading::Sheet;

/// Besides those of pictures.
const ALSO_ALIVE: &str = "+TtYyAa";
const ALSO_DEAD: &str = "FfNnDd~";

/// White, in an image that was saved as numbers.
const BRIGHTEST: u32 = 255;

/// Of two symbols, one that ranks below `Unknown` is dead beside any that ranks higher. So a 0 is dead,
/// except among dots.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Liveliness {
    Dead,
    Zero,
    Unknown,
    Alive,
}

fn liveliness(symbol: Symbol) -> Liveliness {
    match symbol {
        Symbol::Blank => Liveliness::Dead,
        Symbol::Number(0) => Liveliness::Zero,
        Symbol::Number(_) => Liveliness::Alive,
        Symbol::Character(sign) if DEAD.contains(sign) || ALSO_DEAD.contains(sign) => Liveliness::Dead,
        Symbol::Character(sign) if ALIVE.contains(sign) || ALSO_ALIVE.contains(sign) => Liveliness::Alive,
        Symbol::Character(_) => Liveliness::Unknown,
    }
}

/// The symbols of a grid, without the blank.
#[derive(Default)]
pub(super) struct Alphabet(BTreeMap<Symbol, Use>);

struct Use {
    count: usize,
    first_line: usize,
}

/// The state that each symbol stands for.
pub(super) enum Meaning {
    States,
    Alive(Vec<Symbol>),
}

impl Meaning {
    pub fn state_of(&self, symbol: Symbol) -> u8 {
        match (self, symbol) {
            (Self::Alive(alive), _) => alive.contains(&symbol).into(),
            (Self::States, Symbol::Number(state)) => state as u8,
            (Self::States, _) => 0,
        }
    }
}

impl Alphabet {
    pub fn add(&mut self, cells: &[Symbol], line: usize) {
        for run in cells.chunk_by(Symbol::eq).filter(|run| run[0] != Symbol::Blank) {
            self.0.entry(run[0]).or_insert(Use { count: 0, first_line: line }).count += run.len();
        }
    }

    pub fn symbols(&self) -> impl Iterator<Item = Symbol> {
        self.0.keys().copied()
    }

    pub fn contains(&self, symbol: Symbol) -> bool {
        self.0.contains_key(&symbol)
    }

    pub fn is_numeric(&self) -> bool {
        self.symbols().all(Symbol::is_number)
    }

    /// Whether each symbol is one that pictures are known to use.
    pub fn is_known(&self) -> bool {
        self.symbols().all(|symbol| matches!(symbol, Symbol::Character(sign) if is_of_pictures(sign)))
    }

    /// Whether dead cells have a symbol of their own, so that blanks are not needed for them.
    pub fn draws_dead_cells(&self, meaning: &Meaning) -> bool {
        self.symbols().any(|symbol| meaning.state_of(symbol) == 0)
    }

    /// `has_blanks` says whether there are blanks before or between the symbols.
    pub fn meaning(&self, has_blanks: bool, sheet: &Sheet) -> Result<Meaning> {
        if let Some(chosen) = sheet.alive {
            let symbol = Symbol::of_field(chosen).filter(|&symbol| self.contains(symbol));
            let symbol =
                symbol.ok_or_else(|| Error::invalid(format!("no cell of the grid is {}", quoted(chosen))))?;
            return Ok(Meaning::Alive(vec![symbol]));
        }
        let is_state =
            |symbol| matches!(symbol, Symbol::Number(state) if (state as usize) < sheet.rule.states());
        let is_below = |dead, alive| liveliness(dead) < liveliness(alive).min(Liveliness::Unknown);
        let symbols: Vec<Symbol> = self.symbols().collect();
        match symbols[..] {
            [only] if liveliness(only) < Liveliness::Unknown && has_blanks => Err(Error::ambiguous(
                format!("`{only}` is usually dead, but here blanks seem to be"),
                alive([only]),
            )),
            _ if symbols.iter().all(|&symbol| is_state(symbol)) => Ok(Meaning::States),
            [Symbol::Number(0), only @ Symbol::Number(BRIGHTEST)] | [only @ Symbol::Number(BRIGHTEST)] => {
                Ok(Meaning::Alive(vec![only]))
            }
            [Symbol::Number(0), only @ Symbol::Number(_)] if self.0[&only].count > 1 => {
                Ok(Meaning::Alive(vec![only]))
            }
            _ if self.is_numeric() => Err(self.beyond_rule(sheet.rule.states())),
            [only] if liveliness(only) < Liveliness::Unknown => Ok(Meaning::Alive(Vec::new())),
            [only] => Ok(Meaning::Alive(vec![only])),
            [dead, live] | [live, dead] if is_below(dead, live) => Ok(Meaning::Alive(vec![live])),
            [one, other] => {
                let cause =
                    format!("its cells are {} and {}, and either could be alive", named(one), named(other));
                Err(Error::ambiguous(cause, alive([one, other])))
            }
            _ if self.is_known() => Ok(Meaning::Alive(
                self.symbols().filter(|&symbol| liveliness(symbol) == Liveliness::Alive).collect(),
            )),
            _ => Err(self.stray()),
        }
    }

    fn beyond_rule(&self, states: usize) -> Error {
        let beyond = self.0.iter().filter_map(|(symbol, used)| match *symbol {
            Symbol::Number(state) if state as usize >= states => Some((used.first_line, state)),
            _ => None,
        });
        let (line, state) = beyond.min().unwrap_or_default();
        state_beyond_rule(state.into(), states).at_line(line)
    }

    /// The rarest symbol is taken for the slip.
    fn stray(&self) -> Error {
        let mut by_count: Vec<_> = self.0.iter().collect();
        by_count.sort_by_key(|(_, used)| std::cmp::Reverse(used.count));
        let (&stray, used) = by_count[by_count.len() - 1];
        let [one, other] = [0, 1].map(|place| named(*by_count[place].0));
        Error::invalid(format!("{} does not belong in a grid of {one} and {other}", named(stray)))
            .at_line(used.first_line)
    }
}

fn is_of_pictures(sign: char) -> bool {
    ALIVE.contains(sign) || DEAD.contains(sign)
}

fn named(symbol: Symbol) -> String {
    quoted(&symbol.to_string())
}

fn alive(symbols: impl IntoIterator<Item = Symbol>) -> impl Iterator<Item = Choice> {
    symbols.into_iter().map(|symbol| Choice::Alive(symbol.to_string()))
}
