//! Reading a `@TABLE` section into plain transitions, with symmetries and repeated variables spelled out.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::error::{Error, Result, quoted};

const MOST_TRANSITIONS: usize = 1 << 20;

pub(super) type Set = [u64; 4];

pub(super) fn contains(set: &Set, state: usize) -> bool {
    set[state / 64] >> (state % 64) & 1 == 1
}

/// The states that the cell and each neighbour may have, as places in `Table::sets`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Transition {
    pub inputs: [u32; 9],
    pub result: u8,
}

#[derive(Default)]
pub(super) struct Table {
    pub states: usize,
    /// The cell, then its neighbours clockwise.
    pub cells: Vec<(i64, i64)>,
    /// Whether the neighbours may come in any order.
    pub permute: bool,
    /// First each state alone, then all of them, then the variables' sets.
    pub sets: Vec<Set>,
    /// The first that matches wins.
    pub transitions: Vec<Transition>,
    /// For each symmetry, which input goes to each cell.
    symmetries: Vec<Vec<usize>>,
    variables: FxHashMap<String, u32>,
    places: FxHashMap<Set, u32>,
    seen: FxHashSet<[u32; 9]>,
    spelled_out: usize,
}

impl Table {
    pub fn read<'a>(lines: impl Iterator<Item = (usize, &'a str)>) -> Result<Self> {
        let mut table = Self::default();
        for (number, line) in lines {
            table.read_line(line).map_err(|error| error.at_line(number))?;
        }
        table.check_settings()?;
        // A cell that nothing matches stays as it is.
        for state in 0..table.states {
            let mut inputs = [table.states as u32; 9];
            inputs[0] = state as u32;
            table.transitions.push(Transition { inputs, result: state as u8 });
        }
        Ok(table)
    }

    fn check_settings(&self) -> Result<()> {
        let is_set = self.states > 0 && !self.symmetries.is_empty();
        is_set
            .then_some(())
            .ok_or_else(|| Error::invalid("a table must open with n_states, neighborhood and symmetries"))
    }

    fn read_line(&mut self, line: &str) -> Result<()> {
        if let Some((key, value)) = line.split_once(':') {
            return self.read_setting(&key.trim().to_ascii_lowercase(), &value.trim().to_ascii_lowercase());
        }
        self.check_settings()?;
        let mut words: Vec<&str> = line
            .split(|c: char| c.is_whitespace() || ",={}".contains(c))
            .filter(|word| !word.is_empty())
            .collect();
        if let ["var", name, members @ ..] = &words[..]
            && line.contains('=')
        {
            let mut set = [0; 4];
            for member in members {
                set.iter_mut()
                    .zip(self.sets[self.term(member)? as usize])
                    .for_each(|(all, more)| *all |= more);
            }
            if set == [0; 4] {
                return Err(Error::invalid(format!("the variable {} has no states", quoted(name))));
            }
            let place = self.place_of(set);
            self.variables.insert((*name).into(), place);
            return Ok(());
        }
        if words.len() <= self.cells.len()
            && words.concat().bytes().all(|byte| byte.is_ascii_digit())
            && !line.contains(',')
            && self.states <= 10
        {
            words = line.matches(|c: char| c.is_ascii_digit()).collect();
        }
        let count = self.cells.len() + 1;
        self.read_transition(words.get(..count).ok_or_else(|| {
            Error::invalid(format!(
                "a transition has {count} entries: the cell, its neighbours and the result"
            ))
        })?)
    }

    fn read_setting(&mut self, key: &str, value: &str) -> Result<()> {
        let refuse =
            |expected: &str| Error::invalid(format!("{key} is {}, but must be {expected}", quoted(value)));
        let ring = [(0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)];
        match key {
            "n_states" if self.states == 0 => {
                self.states = value
                    .parse()
                    .ok()
                    .filter(|states| (2..=256).contains(states))
                    .ok_or_else(|| refuse("from 2 to 256"))?;
                let mut all = [0; 4];
                for state in 0..self.states {
                    all[state / 64] |= 1 << (state % 64);
                    self.place_of(std::array::from_fn(|word| u64::from(word == state / 64) << (state % 64)));
                }
                self.place_of(all);
            }
            "neighborhood" | "neighbourhood" if self.cells.is_empty() => {
                let places: &[usize] = match value {
                    "moore" => &[0, 1, 2, 3, 4, 5, 6, 7],
                    "vonneumann" => &[0, 2, 4, 6],
                    "hexagonal" => &[0, 2, 3, 4, 6, 7],
                    "onedimensional" => &[6, 2],
                    _ => return Err(refuse("Moore, vonNeumann, hexagonal or oneDimensional")),
                };
                self.cells = [(0, 0)].into_iter().chain(places.iter().map(|&place| ring[place])).collect();
            }
            "symmetries" if !self.cells.is_empty() && self.transitions.is_empty() => {
                let sides = self.cells.len() - 1;
                let (turns, mirrored) = match (value, sides) {
                    ("none" | "permute", _) => (1, false),
                    ("reflect" | "reflect_horizontal", 2) => (2, false),
                    ("reflect" | "reflect_horizontal", 4 | 8) => (1, true),
                    ("rotate2", 4 | 6 | 8) => (2, false),
                    ("rotate3", 6) => (3, false),
                    ("rotate4" | "rotate4reflect", 4 | 8) => (4, value.ends_with("reflect")),
                    ("rotate6" | "rotate6reflect", 6) | ("rotate8" | "rotate8reflect", 8) => {
                        (sides, value.ends_with("reflect"))
                    }
                    _ => {
                        return Err(refuse(
                            "one that the neighbourhood has, such as none, rotate4, rotate4reflect or permute",
                        ));
                    }
                };
                let symmetry = |turn: usize, mirror: bool| {
                    let neighbours = (0..sides).map(|side| {
                        1 + (turn * sides / turns + if mirror { sides - side } else { side }) % sides
                    });
                    [0].into_iter().chain(neighbours).collect()
                };
                self.permute = value == "permute";
                self.symmetries = (0..turns * (1 + usize::from(mirrored)))
                    .map(|index| symmetry(index % turns, index >= turns))
                    .collect();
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

    fn place_of(&mut self, set: Set) -> u32 {
        *self.places.entry(set).or_insert_with(|| {
            self.sets.push(set);
            self.sets.len() as u32 - 1
        })
    }

    /// The set that a variable or a state stands for.
    fn term(&self, word: &str) -> Result<u32> {
        let state = || word.parse().ok().filter(|&state| (state as usize) < self.states);
        let unknown = || {
            Error::invalid(format!(
                "{} is neither a variable nor a state up to {}",
                quoted(word),
                self.states - 1
            ))
        };
        self.variables.get(word).copied().or_else(state).ok_or_else(unknown)
    }

    /// A variable that appears twice has one value throughout, so each value makes a transition.
    fn read_transition(&mut self, words: &[&str]) -> Result<()> {
        let mut terms = words.iter().map(|word| self.term(word)).collect::<Result<Vec<_>>>()?;
        let is_open = |index: usize| terms[index] as usize >= self.states;
        let (last, is_first) = (words.len() - 1, |index: usize| !words[..index].contains(&words[index]));
        if is_open(last) && is_first(last) {
            return Err(Error::invalid(format!(
                "the result {} must also be an input, or have just one state",
                quoted(words[last])
            )));
        }
        let repeated = (0..last)
            .filter(|&index| is_open(index) && is_first(index) && words[index + 1..].contains(&words[index]));
        let values = |index: usize| {
            (0..self.states as u32)
                .filter(|&state| contains(&self.sets[terms[index] as usize], state as usize))
                .collect()
        };
        let mut bound: Vec<(&str, Vec<u32>)> = repeated.map(|index| (words[index], values(index))).collect();
        // Golly's order, which matters where symmetries make a line match in two ways: the first name changes fastest.
        bound.sort();
        let choices = bound.iter().fold(1usize, |product, (_, values)| product.saturating_mul(values.len()));
        self.spelled_out = self.spelled_out.saturating_add(choices.saturating_mul(self.symmetries.len()));
        if self.spelled_out > MOST_TRANSITIONS {
            return Err(Error::too_large(
                "with its repeated variables and symmetries, the table has more than 2^20 transitions, which is the limit",
            ));
        }
        for mut choice in 0..choices {
            for (name, values) in &bound {
                terms
                    .iter_mut()
                    .zip(words)
                    .filter(|(_, word)| *word == name)
                    .for_each(|(term, _)| *term = values[choice % values.len()]);
                choice /= values.len();
            }
            for symmetry in &self.symmetries {
                let mut inputs = [self.states as u32; 9];
                inputs.iter_mut().zip(symmetry).for_each(|(input, &from)| *input = terms[from]);
                if self.permute {
                    inputs[1..last].sort_unstable();
                }
                if self.seen.insert(inputs) {
                    self.transitions.push(Transition { inputs, result: terms[last] as u8 });
                }
            }
        }
        Ok(())
    }
}
