//! B/S notation in its many spellings: `B3/S23`, `23/3`, `B2-a/S12`, `B2o/S2m34H`, `345/2/4`, `g4b2s345`.

use std::fmt;

use glidr_kernel::logic::{CENTRE, Map};

use super::Neighbours;
use super::letters::{letter_index, letters};
use super::written::{Written, state_count};

pub(super) fn parse(text: &str) -> Result<Written, String> {
    check_no_number_of_states(text)?;
    let mut text = text.to_ascii_lowercase();
    let neighbours = take_neighbours(&mut text);
    let parts = RuleParts::read(&text)?;
    let birth = Conditions::read(parts.birth.unwrap_or(""), neighbours)?;
    let survival = Conditions::read(parts.survival.unwrap_or(""), neighbours)?;
    let states = parts.states.map(state_count).transpose()?;

    let map = Map::new(|case| {
        let conditions = if case & CENTRE == 0 { &birth } else { &survival };
        conditions.include(case)
    });
    let suffix = neighbours.suffix();
    let name = match states {
        None => format!("B{birth}/S{survival}{suffix}"),
        Some(states) => format!("{survival}/{birth}/{states}{suffix}"),
    };
    Ok(Written { name, map, neighbours, states })
}

/// The name of the isotropic rule in which a cell is alive after just these cases and their images.
pub(in crate::rule) fn rule_with_only(cases: impl Iterator<Item = usize>) -> String {
    let [birth, survival] = Conditions::of_cases(cases);
    format!("B{birth}/S{survival}")
}

/// The name of the isotropic rule in which a cell is dead after just these cases and their images.
pub(in crate::rule) fn rule_with_all_but(cases: impl Iterator<Item = usize>) -> String {
    let [birth, survival] = Conditions::of_cases(cases).map(Conditions::opposite);
    format!("B{birth}/S{survival}")
}

/// `b2s345c4` is Hensel's notation for 3, 4, 5c and 4 again, but nobody writes counts out of order.
fn check_no_number_of_states(text: &str) -> Result<(), String> {
    let Some((counts, number)) = text.rsplit_once(['c', 'C']) else { return Ok(()) };
    let is_totalistic = counts.chars().all(|symbol| symbol.is_ascii_digit() || "BSbs/".contains(symbol));
    let (Some(last_count @ '0'..='8'), Ok(states @ 2..)) =
        (counts.chars().next_back(), number.parse::<u32>())
    else {
        return Ok(());
    };
    let is_out_of_order = number.starts_with(|next: char| next <= last_count);
    if is_totalistic && counts.matches('/').count() < 2 && (is_out_of_order || text.contains('C')) {
        return Err(format!("its `c` could be a Hensel letter; for {states} states write {counts}/{states}"));
    }
    Ok(())
}

/// Removes the neighbourhood's letter, which ends the rule or the part before the number of states.
fn take_neighbours(text: &mut String) -> Neighbours {
    let Some(place) = text.rfind(['h', 'v']) else { return Neighbours::Moore };
    if !matches!(text.as_bytes().get(place + 1), None | Some(b'/')) {
        return Neighbours::Moore;
    }
    if text.remove(place) == 'h' { Neighbours::Hexagonal } else { Neighbours::VonNeumann }
}

#[derive(Default)]
struct RuleParts<'a> {
    birth: Option<&'a str>,
    survival: Option<&'a str>,
    states: Option<&'a str>,
}

impl<'a> RuleParts<'a> {
    /// `text` is in lower case.
    fn read(text: &'a str) -> Result<Self, String> {
        let pieces = pieces(text);
        let mut parts = Self::default();
        let mut bare = Vec::new();
        for &piece in &pieces {
            let part = match piece.bytes().next() {
                Some(b'b') => &mut parts.birth,
                Some(b's') => &mut parts.survival,
                Some(b'c' | b'g') => &mut parts.states,
                _ => {
                    bare.push(piece);
                    continue;
                }
            };
            if part.replace(&piece[1..]).is_some() {
                return Err("it has two parts of one kind".into());
            }
        }
        let has_letter = parts.birth.is_some() || parts.survival.is_some();
        if pieces.len() > 3 || (pieces.len() == 1 && !has_letter) {
            return Err("it needs a birth part and a survival part".into());
        }
        // With no letters, survival comes first.
        let mut bare = bare.into_iter();
        for part in [&mut parts.survival, &mut parts.birth, &mut parts.states] {
            if part.is_none() {
                *part = bare.next();
            }
        }
        Ok(parts)
    }
}

/// `g4b2s345` and `b3s23` need no slashes. A `c` cannot do without, since it is also one of Hensel's letters.
fn pieces(text: &str) -> Vec<&str> {
    let mut pieces = Vec::new();
    for between_slashes in text.split(['/', '_']) {
        let mut start = 0;
        for (end, _) in between_slashes.match_indices(['b', 's', 'g']) {
            if end > 0 {
                pieces.push(&between_slashes[start..end]);
                start = end;
            }
        }
        pieces.push(&between_slashes[start..]);
    }
    pieces
}

/// When a cell is born, or when it survives.
struct Conditions {
    /// For each count, a bit for each of its letters that is included. A count without letters has one bit.
    letters: [u16; 9],
    neighbours: Neighbours,
}

impl Conditions {
    /// Counts, each perhaps with letters or with a minus and letters: `2-a34ce`.
    fn read(text: &str, neighbours: Neighbours) -> Result<Self, String> {
        let mut letters = [0; 9];
        let mut rest = text;
        while let Some(digit) = rest.chars().next() {
            let count = read_count(digit, neighbours)?;
            rest = &rest[1..];
            let (marks, later) =
                rest.split_at(rest.find(|next: char| next.is_ascii_digit()).unwrap_or(rest.len()));
            if !marks.is_empty() && neighbours == Neighbours::VonNeumann {
                return Err("von Neumann rules take no letters".into());
            }
            // To Golly `1-5` is all of 1, and 5.
            if marks == "-"
                && later.chars().next().and_then(|next| next.to_digit(10)) > Some(count as u32 + 1)
            {
                return Err(
                    "it has a range of counts, which B/S notation lacks; write each count, as in S12345"
                        .into(),
                );
            }
            let all = all_letters(neighbours, count);
            letters[count] |= match marks.strip_prefix('-') {
                Some(excluded) => all & !read_letters(excluded, neighbours, count)?,
                None if marks.is_empty() => all,
                None => read_letters(marks, neighbours, count)?,
            };
            rest = later;
        }
        Ok(Self { letters, neighbours })
    }

    /// Those of birth and those of survival.
    fn of_cases(cases: impl Iterator<Item = usize>) -> [Self; 2] {
        let neighbours = Neighbours::Moore;
        let mut letters = [[0; 9]; 2];
        for case in cases {
            let count = (case & neighbours.mask()).count_ones() as usize;
            letters[usize::from(case & CENTRE != 0)][count] |= 1 << letter_index(neighbours, case);
        }
        letters.map(|letters| Self { letters, neighbours })
    }

    fn opposite(self) -> Self {
        let letters = std::array::from_fn(|count| all_letters(self.neighbours, count) & !self.letters[count]);
        Self { letters, ..self }
    }

    fn include(&self, case: usize) -> bool {
        let count = (case & self.neighbours.mask()).count_ones() as usize;
        self.letters[count] >> letter_index(self.neighbours, case) & 1 == 1
    }
}

/// Golly's spelling: the letters that are in or those that are out, whichever is shorter.
impl fmt::Display for Conditions {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        for (count, &set) in self.letters.iter().enumerate() {
            if set == 0 {
                continue;
            }
            let included = spelled(set, self.neighbours, count);
            let excluded = spelled(!set, self.neighbours, count);
            if excluded.is_empty() {
                write!(out, "{count}")?;
            } else if included.len() <= excluded.len() + 1 {
                write!(out, "{count}{included}")?;
            } else {
                write!(out, "{count}-{excluded}")?;
            }
        }
        Ok(())
    }
}

fn read_count(digit: char, neighbours: Neighbours) -> Result<usize, String> {
    let most = neighbours.mask().count_ones();
    match digit.to_digit(10) {
        Some(count) if count <= most => Ok(count as usize),
        Some(count) => Err(format!("a cell cannot have {count} neighbours, only up to {most}")),
        None => Err(format!("`{digit}` stands where a number of neighbours should")),
    }
}

fn all_letters(neighbours: Neighbours, count: usize) -> u16 {
    (1 << letters(neighbours, count).len().max(1)) - 1
}

fn read_letters(text: &str, neighbours: Neighbours, count: usize) -> Result<u16, String> {
    let mut set = 0;
    for letter in text.chars() {
        let Some(index) = letters(neighbours, count).position(|known| known == letter) else {
            return Err(format!("`{letter}` is not a letter that {count} neighbours can have"));
        };
        set |= 1 << index;
    }
    Ok(set)
}

fn spelled(set: u16, neighbours: Neighbours, count: usize) -> String {
    let members = letters(neighbours, count).enumerate().filter(|(index, _)| set >> index & 1 == 1);
    members.map(|(_, letter)| letter).collect()
}
