//! A box with nothing but a limit on the population, by the search [cell by cell](crate::find::periodic::cells).
//!
//! A SAT solver is slow to prove that too few cells are allowed, since it is bad at counting.

use super::answer::answer;
use crate::base::error::Result;
use crate::base::platform::{Allowance, Deadline, GoesOn, Workers};
use crate::find::constraints::{Constraints, WantedSymmetry};
use crate::find::periodic::backtrack::{Backtracker, Turn};
use crate::find::periodic::cells;
use crate::find::periodic::question::{Answer, Question};
use crate::find::periodic::room::{self, Room};
use crate::find::portfolio::{Method, TurnEnd};

/// A node is about a unit of work.
const NODES_IN_TURN: u64 = 20_000;
const REMEMBERED_BYTES: usize = 8 << 20;

pub(super) struct CellSearch<'a> {
    question: &'a Question,
    room: Room,
    size: [usize; 2],
    most_cells: usize,
    search: Option<Backtracker>,
}

impl<'a> CellSearch<'a> {
    /// `None` if there is no box, or more is asked than a population.
    pub fn new(question: &'a Question, constraints: &Constraints) -> Option<Self> {
        let Constraints { symmetry: WantedSymmetry::Any, most_cells: Some(most_cells), like: None } =
            *constraints
        else {
            return None;
        };
        let room = *room::whole_rooms(question).first()?;
        Some(Self { question, room, size: [room.width, room.height?], most_cells, search: None })
    }
}

impl Method<Answer> for CellSearch<'_> {
    fn take_turn(&mut self, work: &mut u64, _: GoesOn) -> Result<TurnEnd<Answer>> {
        let search = match &mut self.search {
            Some(search) => search,
            // The portfolio has counted its bytes.
            unbegun => unbegun.insert(cells::search(
                &self.question.map,
                self.room.motion(self.question),
                self.size,
                false,
                Some(self.most_cells),
                Allowance::new(usize::MAX),
            )?),
        };
        let turn = Turn {
            nodes: NODES_IN_TURN,
            deadline: Deadline::NEVER,
            bytes: REMEMBERED_BYTES,
            longest_rows: usize::MAX,
        };
        for mut harvest in search.take_turn(turn, &Workers::new(Some(1)))? {
            *work += harvest.nodes;
            if let Some(cells) = harvest.goals.pop() {
                let cells = self.room.oriented(cells);
                return answer(self.question, &cells, Some(self.most_cells), false).map(TurnEnd::Found);
            }
        }
        Ok(if search.is_exhausted() { TurnEnd::AllPartsExhausted } else { TurnEnd::Unfinished })
    }

    fn bytes(&self) -> usize {
        let remembered = if self.search.is_some() { REMEMBERED_BYTES } else { 0 };
        cells::bytes(self.room.motion(self.question), self.size) + remembered
    }
}
