//! Collisions, sorted by what they leave.

use std::cmp::Reverse;
use std::collections::HashMap;

use glidr::Pattern;
use glidr::find::Collision;

use crate::failure::Failure;
use crate::report::{grouped, remains, rle_on_a_line};

/// The commonest outcomes are shown, and no more different ones than the second number are counted.
const MOST_SHOWN: usize = 40;
const MOST_COUNTED: usize = 200_000;

struct Outcome {
    count: u64,
    /// The collision that is over soonest, with its lifespan.
    example: Pattern,
    lifespan: u64,
}

#[derive(Default)]
pub struct Outcomes {
    collisions: u64,
    by_remains: HashMap<String, Outcome>,
}

impl Outcomes {
    pub fn collisions(&self) -> u64 {
        self.collisions
    }

    pub fn add(&mut self, Collision { pattern, identity, .. }: &Collision) {
        self.collisions += 1;
        let remains = remains(identity);
        let lifespan = identity.lifespan.unwrap_or(u64::MAX);
        if let Some(outcome) = self.by_remains.get_mut(&remains) {
            outcome.count += 1;
            if lifespan < outcome.lifespan {
                (outcome.example, outcome.lifespan) = (pattern.clone(), lifespan);
            }
        } else if self.by_remains.len() < MOST_COUNTED {
            self.by_remains.insert(remains, Outcome { count: 1, example: pattern.clone(), lifespan });
        }
    }

    pub fn table(&self, window: Option<u32>, is_complete: bool) -> Result<String, Failure> {
        let mut outcomes = Vec::from_iter(&self.by_remains);
        outcomes.sort_by_key(|&(remains, outcome)| (Reverse(outcome.count), remains.len(), remains));
        let mut rows = Vec::new();
        for &(remains, outcome) in outcomes.iter().take(MOST_SHOWN) {
            rows.push((grouped(outcome.count), rle_on_a_line(&outcome.example)?, remains.as_str()));
        }

        let counted = |count: u64, noun: &str| {
            format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" })
        };
        let mut text = counted(self.collisions, "collision");
        text += &window
            .map(|window| format!(" within {}", counted(window.into(), "generation")))
            .unwrap_or_default();
        text += if is_complete { "" } else { " so far" };
        if rows.is_empty() {
            return Ok(text + "\n");
        }
        let at_least = if outcomes.len() == MOST_COUNTED { "at least " } else { "" };
        text += &format!(", with {at_least}{}\n\n", counted(outcomes.len() as u64, "outcome"));

        rows.insert(0, ("Count".into(), "Example".into(), "Leaves"));
        let count_width = rows.iter().map(|(count, ..)| count.len()).max().unwrap_or(0);
        let example_width = rows.iter().map(|(_, example, _)| example.len()).max().unwrap_or(0);
        for (count, example, remains) in rows {
            text += &format!("{count:>count_width$}  {example:example_width$}  {remains}\n");
        }
        if outcomes.len() > MOST_SHOWN {
            text += "... (--makes keeps those with one product, and --json lists all)\n";
        }
        Ok(text)
    }
}
