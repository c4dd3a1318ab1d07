//! The same problem for another solver, and that solver's answer.

use std::fmt::Write;

use rustc_hash::FxHashSet;

use super::formula::Formula;
use super::question::{Region, SatQuestion, Watch};
use super::shrink::Shrinker;
use crate::base::budget::Halt;
use crate::base::error::{Error, Result};
use crate::base::message::quoted;
use crate::base::platform::Allowance;
use crate::find::solver::{BYTES_PER_CELL, Literal};
use crate::find::transitions::forbidden_cubes;
use crate::find::{Finding, Means};

/// The room, and the formula for it.
fn problem<'a>(
    question: &'a SatQuestion,
    history: &'a [Region],
    margin: Option<u32>,
    memory: Allowance,
) -> Result<(Region, Formula<'a>)> {
    /// As text, with some two hundred clauses.
    const BYTES_OF_CELL: usize = 8000;
    if question.is_restricted() {
        return Err(Error::unsupported(
            "the problem for another solver has no symmetry, picture or limit on the population",
        ));
    }
    let watch: Watch = &mut |bytes| Ok(memory.check("the formula", bytes / BYTES_PER_CELL * BYTES_OF_CELL)?);
    let margin = margin.map_or(question.steps() + 1, |cells| cells as usize);
    let room = question.within_margin(margin, watch).map_err(Halt::into_failure)?;
    let formula = Formula::closed(question, history, &room, usize::MAX, watch).map_err(Halt::into_failure)?;
    Ok((room, formula))
}

pub(in crate::find) fn to_dimacs(
    question: &SatQuestion,
    margin: Option<u32>,
    memory: Allowance,
) -> Result<String> {
    let history = question.bare_history();
    let (_, formula) = problem(question, &history, margin, memory)?;
    let mut clauses = String::new();
    let mut count = 0;
    let forbidden = forbidden_cubes(&question.map);
    for &cell in &formula.checked {
        formula.clauses_of(cell, &forbidden, |clause| {
            for literal in clause {
                write!(clauses, "{literal} ").expect("a string takes any text");
            }
            clauses.push_str("0\n");
            count += 1;
        });
    }
    let first = formula.first_places.len();
    let head =
        format!("c From glidr. Variables 1 to {first} are the free cells of generation 0, column by column.");
    Ok(format!("{head}\np cnf {} {count}\n{clauses}", formula.variables))
}

pub(in crate::find) fn read_solution(
    question: &SatQuestion,
    margin: Option<u32>,
    output: &str,
    means: &mut Means,
) -> Result<Finding> {
    let Some(true_literals) = parse(output)? else { return Ok(Finding::new(Vec::new(), true)) };
    let mut history = question.bare_history();
    let (room, formula) = problem(question, &history, margin, means.memory)?;
    let is_true = |literal: Literal| true_literals.contains(&literal.abs()) == (literal > 0);
    let mut is_solution = true;
    let forbidden = forbidden_cubes(&question.map);
    for &cell in &formula.checked {
        formula.clauses_of(cell, &forbidden, |clause| is_solution &= clause.iter().copied().any(is_true));
    }
    if !is_solution {
        return Err(Error::invalid(
            "it does not solve this problem; the pattern and the options must be the same",
        ));
    }
    for setting in formula.read(is_true) {
        setting.apply(&mut history);
    }
    Shrinker { question, room: &room, earlier: &[] }.shrink(&mut history, means)?;
    Ok(Finding::new(vec![question.answer(&history[0])?], false))
}

/// The variables that are true, or `None` if there is no solution. Solvers print `s` and `v` lines, or MiniSat's
/// bare ones.
fn parse(output: &str) -> Result<Option<FxHashSet<Literal>>> {
    let mut true_literals = FxHashSet::default();
    let mut is_solved = false;
    for (number, line) in (1..).zip(output.lines()).filter(|(_, line)| !line.starts_with('c')) {
        for word in line.split_whitespace() {
            match (word, word.parse::<Literal>()) {
                ("UNSAT" | "UNSATISFIABLE", _) => return Ok(None),
                ("SAT" | "SATISFIABLE", _) => is_solved = true,
                ("s" | "v", _) | (_, Ok(..=0)) => {}
                (_, Ok(literal)) => drop(true_literals.insert(literal)),
                _ => {
                    return Err(
                        Error::invalid(format!("{} is no part of a solution", quoted(word))).at_line(number)
                    );
                }
            }
        }
    }
    if !is_solved {
        return Err(Error::invalid("it says neither SATISFIABLE nor UNSATISFIABLE"));
    }
    Ok(Some(true_literals))
}
