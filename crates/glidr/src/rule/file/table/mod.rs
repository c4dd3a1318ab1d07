//! Reading a `@TABLE` section into plain transitions, with symmetries and repeated variables spelled out.
//!
//! ```text
//!     n_states:3
//!     neighborhood:vonNeumann
//!     symmetries:rotate4
//!     var a = {1,2}
//!     0,a,0,0,0,a         # the cell, north, east, south, west, and the result
//! ```
//!
//! The last line becomes eight transitions: two values of `a`, each in four turns.

mod sets;
mod settings;

use rustc_hash::{FxHashMap, FxHashSet};

use super::line::Line;
use crate::base::error::{Error, Result};
use crate::base::message::quoted;
use crate::rule::states::MOST_STATES;
pub(super) use sets::StateSet;
use sets::{SetId, Sets};
use settings::Arrangement;

const MOST_TRANSITIONS: usize = 1 << 20;

/// The cell and eight neighbours. With fewer neighbours, the last inputs are wildcards.
pub(super) const INPUTS: usize = 9;

pub(super) struct TableEntry {
    /// The states that each cell may have. Under `permute` those of the neighbours are sorted.
    pub inputs: [SetId; INPUTS],
    pub result: u8,
}

#[derive(Default)]
pub(super) struct Table {
    pub states: usize,
    /// The dx and dy of the cell, and then of its neighbours.
    pub cells: Vec<(i64, i64)>,
    /// Whether the neighbours may come in any order.
    pub permute: bool,
    pub sets: Sets,
    /// The first that matches wins, and one always does.
    pub transitions: Vec<TableEntry>,
}

pub(super) fn read(lines: &[Line]) -> Result<Table> {
    let mut reader = TableReader::default();
    for line in lines {
        reader.read_line(line.text).map_err(|error| error.at_line(line.number))?;
    }
    reader.check_settings()?;

    // A cell that nothing matches stays as it is.
    let mut table = reader.table;
    for state in 0..table.states {
        let mut inputs = [table.sets.wildcard(); INPUTS];
        inputs[0] = SetId::of_state(state);
        table.transitions.push(TableEntry { inputs, result: state as u8 });
    }
    Ok(table)
}

#[derive(Default)]
struct TableReader<'a> {
    table: Table,
    arrangements: Vec<Arrangement>,
    variables: FxHashMap<&'a str, TableVariable>,
    /// The inputs of the transitions so far. A later one with the same could never win.
    seen: FxHashSet<[SetId; INPUTS]>,
    /// How many transitions there would be with those included.
    spelled_out: usize,
}

struct TableVariable {
    set: SetId,
    /// In the order in which they are written.
    values: Vec<SetId>,
}

/// A variable that appears more than once in a transition, and so has one value throughout.
struct BoundVariable<'a> {
    name: &'a str,
    values: Vec<SetId>,
}

impl<'a> TableReader<'a> {
    fn check_settings(&self) -> Result<()> {
        if self.table.states == 0 || self.arrangements.is_empty() {
            return Err(Error::invalid("a table must open with n_states, neighborhood and symmetries"));
        }
        Ok(())
    }

    fn read_line(&mut self, line: &'a str) -> Result<()> {
        if let Some((key, value)) = line.split_once(':') {
            return self.read_setting(&key.trim().to_ascii_lowercase(), &value.trim().to_ascii_lowercase());
        }
        self.check_settings()?;
        let is_separator = |symbol: char| symbol.is_whitespace() || ",={}".contains(symbol);
        let words: Vec<&str> = line.split(is_separator).filter(|word| !word.is_empty()).collect();
        match words[..] {
            ["var", name, ref members @ ..] if line.contains('=') => self.read_variable(name, members),
            _ if self.has_packed_digits(line, &words) => self
                .read_transition(&line.matches(|symbol: char| symbol.is_ascii_digit()).collect::<Vec<_>>()),
            _ => self.read_transition(&words),
        }
    }

    /// With at most ten states, a transition may be a row of digits with no commas.
    fn has_packed_digits(&self, line: &str, words: &[&str]) -> bool {
        self.table.states <= 10
            && words.len() <= self.table.cells.len()
            && !line.contains(',')
            && words.iter().all(|word| word.bytes().all(|byte| byte.is_ascii_digit()))
    }

    fn read_setting(&mut self, key: &str, value: &str) -> Result<()> {
        let refusal =
            |expected: &str| Error::invalid(format!("{key} is {}, but must be {expected}", quoted(value)));
        let table = &mut self.table;
        match key {
            "n_states" if table.states == 0 => {
                let Ok(states @ 2..=MOST_STATES) = value.parse() else {
                    return Err(refusal("from 2 to 256"));
                };
                table.states = states;
                table.sets = Sets::new(states);
            }
            "neighborhood" | "neighbourhood" if table.cells.is_empty() => {
                table.cells = settings::cells(value)
                    .ok_or_else(|| refusal("Moore, vonNeumann, hexagonal or oneDimensional"))?;
            }
            "symmetries" if !table.cells.is_empty() && table.transitions.is_empty() => {
                self.arrangements = settings::arrangements(value, table.cells.len() - 1).ok_or_else(|| {
                    refusal("one that the neighbourhood has, such as none, rotate4, rotate4reflect or permute")
                })?;
                table.permute = value == "permute";
            }
            _ => {
                return Err(Error::invalid(format!(
                    "{} is not expected here: a table opens with n_states, neighborhood and symmetries, once each",
                    quoted(key)
                )));
            }
        }
        Ok(())
    }

    fn read_variable(&mut self, name: &'a str, members: &[&str]) -> Result<()> {
        if members.is_empty() {
            return Err(Error::invalid(format!("the variable {} has no states", quoted(name))));
        }
        let mut set = StateSet::default();
        let mut values = Vec::new();
        for member in members {
            let of_member = self.set_of(member)?;
            set = set.union(&self.table.sets[of_member]);
            for &value in self.variables.get(member).map_or(&[of_member][..], |variable| &variable.values) {
                if !values.contains(&value) {
                    values.push(value);
                }
            }
        }
        self.variables.insert(name, TableVariable { set: self.table.sets.id_of(set), values });
        Ok(())
    }

    /// The set that a variable or a state stands for.
    fn set_of(&self, word: &str) -> Result<SetId> {
        if let Some(variable) = self.variables.get(word) {
            return Ok(variable.set);
        }
        match word.parse() {
            Ok(state) if state < self.table.states => Ok(SetId::of_state(state)),
            _ => Err(Error::invalid(format!(
                "{} is neither a variable nor a state up to {}",
                quoted(word),
                self.table.states - 1
            ))),
        }
    }

    /// Makes a transition for each choice of values for the bound variables. Surplus words are ignored.
    fn read_transition(&mut self, words: &[&str]) -> Result<()> {
        let count = self.table.cells.len() + 1;
        let Some(words) = words.get(..count) else {
            return Err(Error::invalid(format!(
                "a transition has {count} entries: the cell, its neighbours and the result"
            )));
        };
        let mut entries = words.iter().map(|word| self.set_of(word)).collect::<Result<Vec<_>>>()?;
        let bound = self.bound_variables(words, &entries);
        let choices = bound.iter().map(|variable| variable.values.len()).fold(1, usize::saturating_mul);

        let result = words[count - 1];
        let is_result_bound = bound.iter().any(|variable| variable.name == result);
        if !is_result_bound && self.table.sets.only_state(entries[count - 1]).is_none() {
            return Err(Error::invalid(format!(
                "the result {} must also be an input, or have just one state",
                quoted(result)
            )));
        }
        self.count_spelled_out(choices)?;

        for choice in 0..choices {
            // The choice is a number with a digit for each variable.
            let mut digits = choice;
            for BoundVariable { name, values } in &bound {
                for (entry, word) in entries.iter_mut().zip(words) {
                    if word == name {
                        *entry = values[digits % values.len()];
                    }
                }
                digits /= values.len();
            }
            self.add_in_every_arrangement(&entries);
        }
        Ok(())
    }

    /// Sorted by name, of which the first changes fastest. That is Golly's order, and it matters where
    /// symmetries make a line match in two ways.
    fn bound_variables<'w>(&self, words: &[&'w str], entries: &[SetId]) -> Vec<BoundVariable<'w>> {
        let mut bound = Vec::new();
        for (place, (&name, &set)) in words.iter().zip(entries).enumerate() {
            let is_first_of_several = !words[..place].contains(&name) && words[place + 1..].contains(&name);
            if is_first_of_several && self.table.sets.only_state(set).is_none() {
                bound.push(BoundVariable { name, values: self.variables[name].values.clone() });
            }
        }
        bound.sort_by_key(|variable| variable.name);
        bound
    }

    fn count_spelled_out(&mut self, choices: usize) -> Result<()> {
        self.spelled_out = self.spelled_out.saturating_add(choices.saturating_mul(self.arrangements.len()));
        if self.spelled_out > MOST_TRANSITIONS {
            return Err(Error::too_large(
                "with its repeated variables and symmetries, the table has more than 2^20 transitions, which is the limit",
            ));
        }
        Ok(())
    }

    /// `entries` are the inputs and then the result, which is one state.
    fn add_in_every_arrangement(&mut self, entries: &[SetId]) {
        let table = &mut self.table;
        let cells = table.cells.len();
        let result = table.sets.only_state(entries[cells]).expect("the result is a state or is bound");
        for arrangement in &self.arrangements {
            let mut inputs = [table.sets.wildcard(); INPUTS];
            for (input, &source) in inputs.iter_mut().zip(arrangement) {
                *input = entries[source];
            }
            if table.permute {
                inputs[1..cells].sort_unstable();
            }
            if self.seen.insert(inputs) {
                table.transitions.push(TableEntry { inputs, result });
            }
        }
    }
}
