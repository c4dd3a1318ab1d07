//! Checking what a search has found.

use crate::base::error::Result;
use crate::find::periodic::question::{Answer, Question};
use crate::find::{Place, wrong_answer};
use crate::pattern::Pattern;

/// Runs the cells, and shows them in their smallest phase unless a picture has fixed another.
pub(super) fn answer(
    question: &Question,
    cells: &[Place],
    most_cells: Option<usize>,
    is_fixed: bool,
) -> Result<Answer> {
    let phases = question.phases(cells)?;
    let period = &phases[..question.motion.period];
    let smallest = period.iter().min_by_key(|phase| phase.len()).expect("a period has a generation");
    if most_cells.is_some_and(|most| smallest.len() > most) {
        return Err(wrong_answer());
    }
    let pattern = if is_fixed {
        Pattern::from_cells(cells.iter().map(|&[x, y]| (x, y)), &question.rule)?
    } else {
        question.pattern_of(smallest)?
    };
    Ok(Answer::new(pattern, period))
}
