//! Writes the shaders for one layout and one rule.
//!
//! The stages of a pass must stay in registers, so they are spelled out one by one rather than looped over.
//! The text does not depend on the height of the grid.

use super::capabilities::Exchange;
use super::circuit::{self, RulePair};
use super::layout::SlabLayout;
use super::names::{block, mask, word};
use super::seams;
use crate::pattern::Soup;

/// The rows that one thread counts.
pub(super) const COUNTED_ROWS: usize = 128;

pub(super) fn chores(layout: &SlabLayout) -> String {
    preamble(layout) + include_str!("wgsl/chores.wgsl") + include_str!("wgsl/fill.wgsl")
}

/// A pass of `depth` generations.
pub(super) fn step(layout: &SlabLayout, depth: usize, rules: RulePair) -> String {
    let team = Team::new(layout.capabilities.exchange);
    let circuit = circuit::functions(rules, layout.capabilities.gates);
    let stages = (0..depth).map(|stage| format!("var stage{stage} = Stage();\n")).collect();
    // With two pairs in the loop, what a stage remembers needs no moving between registers.
    let pairs = pair_of_rows(layout, depth, 0) + &pair_of_rows(layout, depth, 1);
    let parts = [
        ("$LEFT", left_neighbours(layout)),
        ("$RIGHT", right_neighbours(layout)),
        ("$SEAMS", seams::loads(layout, depth)),
        ("$DECLARATIONS", format!("{}\n{circuit}", team.declarations)),
        ("$BUILTINS", team.builtins.into()),
        ("$TEAM", team.numbering),
        ("$STAGES", stages),
        ("$PAIRS", pairs),
    ];
    let mut body = include_str!("wgsl/step.wgsl").to_owned();
    for (placeholder, text) in parts {
        body = body.replace(placeholder, &text);
    }
    preamble(layout) + &step_constants(layout, depth) + &body
}

fn preamble(layout: &SlabLayout) -> String {
    let constants = [
        ("BLOCKS", layout.blocks()),
        ("STRIDE", layout.stride()),
        ("WORDS", layout.words),
        ("WORKGROUP_THREADS", layout.workgroup_threads()),
        ("COUNTED_ROWS", COUNTED_ROWS),
        ("PLACES", Soup::PLACES as usize),
    ];
    let constants = constants.map(|(name, value)| format!("const {name} = {value}u;\n"));
    constants.concat() + include_str!("wgsl/common.wgsl")
}

fn step_constants(layout: &SlabLayout, depth: usize) -> String {
    let block_type = if layout.words == 1 { "u32".into() } else { format!("vec{}<u32>", layout.words) };
    let cells_in_last_block = layout.width - (layout.blocks() - 1) * layout.block_cells();
    let last_block = mask(layout, 0..cells_in_last_block);
    format!("alias Block = {block_type};\nconst DEPTH = {depth}i;\nconst LAST_BLOCK = {last_block};\n")
}

/// The parts of the shader that make threads into teams.
struct Team {
    declarations: &'static str,
    /// Parameters of the entry point, `lane` among them.
    builtins: &'static str,
    /// Defines `lanes` and `team`.
    numbering: String,
}

impl Team {
    fn new(exchange: Exchange) -> Self {
        let Exchange::Subgroups { least, most } = exchange else {
            return Self {
                declarations: "var<workgroup> edges: array<array<vec4<u32>, WORKGROUP_THREADS>, 2>;",
                builtins: "@builtin(local_invocation_index) lane: u32",
                numbering: "let lanes = WORKGROUP_THREADS;
                    let team = workgroup_number(id, workgroups);"
                    .into(),
            };
        };
        let lanes = if least == most { format!("{least}u") } else { "subgroup_size".into() };
        Self {
            declarations: "",
            builtins: "@builtin(subgroup_invocation_id) lane: u32,
                @builtin(subgroup_id) subgroup: u32,
                @builtin(subgroup_size) subgroup_size: u32",
            numbering: format!(
                "let lanes = {lanes};
                let team = workgroup_number(id, workgroups) * (WORKGROUP_THREADS / lanes) + subgroup;"
            ),
        }
    }
}

fn left_neighbours(layout: &SlabLayout) -> String {
    block(layout, |index| {
        if index == 0 {
            format!("({} << 1u) | (before >> 31u)", word(layout, "cells", layout.words - 1))
        } else {
            word(layout, "cells", index - 1)
        }
    })
}

fn right_neighbours(layout: &SlabLayout) -> String {
    block(layout, |index| {
        if index == layout.words - 1 {
            format!("({} >> 1u) | (after << 31u)", word(layout, "cells", 0))
        } else {
            word(layout, "cells", index + 1)
        }
    })
}

/// Takes the rows `upper` and `lower` through every stage. They are the first or the second `pair` of the loop.
fn pair_of_rows(layout: &SlabLayout, depth: usize, pair: usize) -> String {
    let stages: String = (0..depth).map(|number| stage(layout, depth, pair, number)).collect();
    let store_upper = store(layout, "upper", 2 * pair);
    let store_lower = store(layout, "lower", 2 * pair + 1);
    format!(
        "{{
            var upper = coming_upper;
            var lower = coming_lower;
            coming_upper = load(&row, column);
            coming_lower = load(&row, column);
            {stages}
            {store_upper}
            {store_lower}
        }}\n"
    )
}

/// One generation. With the two rows that it remembers, a stage sees four, and gives the middle two:
///
/// ```text
///   old.upper
///   old.lower  ->  upper
///   now.upper  ->  lower
///   now.lower
/// ```
fn stage(layout: &SlabLayout, depth: usize, pair: usize, number: usize) -> String {
    let walls = walls(layout, &format!("y + {} - {number}", 2 * pair));
    let exchange = exchange(layout, pair * depth + number);
    let turn = number % 2;
    format!(
        "{{
            {walls}
            {exchange}
            let old = stage{number};
            let now = Stage(sums(upper, before.x, after.x), sums(lower, before.y, after.y), lower);
            let both = pair_{turn}(old.lower, now.upper);
            lower = next_{turn}(upper, old.lower, now.upper, both, now.lower);
            upper = next_{turn}(old.lower_cells, old.lower, now.upper, both, old.upper);
            stage{number} = now;
        }}\n"
    )
}

fn walls(layout: &SlabLayout, y: &str) -> String {
    if layout.is_torus {
        return String::new();
    }
    format!("upper = walled(upper, inside, {y}); lower = walled(lower, inside, {y} + 1);")
}

/// Defines `before` and `after`: the nearest word of the threads on either side, in each of the two rows.
/// `number` counts the exchanges of the loop.
fn exchange(layout: &SlabLayout, number: usize) -> String {
    let of_both_rows =
        |index| format!("vec2({}, {})", word(layout, "upper", index), word(layout, "lower", index));
    let first_words = of_both_rows(0);
    let last_words = of_both_rows(layout.words - 1);
    match layout.capabilities.exchange {
        Exchange::Subgroups { .. } => format!(
            "let before = subgroupShuffle({last_words}, west);
            let after = subgroupShuffle({first_words}, east);"
        ),
        Exchange::WorkgroupMemory => {
            // Two arrays take turns, so that one barrier is enough.
            let edges = format!("edges[{}]", number % 2);
            format!(
                "{edges}[lane] = vec4({first_words}, {last_words});
                workgroupBarrier();
                let before = {edges}[west].zw;
                let after = {edges}[east].xy;"
            )
        }
    }
}

/// Writes a row that has left the last stage, if it belongs to the band.
fn store(layout: &SlabLayout, cells: &str, row_in_loop: usize) -> String {
    let clip = if layout.has_partial_block() { " & inside" } else { "" };
    let y = format!("y + {row_in_loop} - DEPTH");
    format!(
        "if writes && {y} >= top && {y} < end {{
            destination[(job.first_row + u32({y})) * STRIDE + u32(column)] = {cells}{clip};
        }}"
    )
}
