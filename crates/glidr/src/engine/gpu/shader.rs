//! Writes the shaders for one shape and one rule.

use std::collections::BTreeMap;

use super::circuit;
use super::shape::Shape;
use crate::pattern::Soup;
use crate::rule::Totalistic;

/// The rows that one thread counts.
pub(super) const SURVEY_ROWS: usize = 128;

fn constants(shape: &Shape) -> String {
    let constants = [
        ("HEIGHT", shape.height),
        ("BLOCKS", shape.blocks()),
        ("STRIDE", shape.stride()),
        ("WORDS", shape.words),
        ("GROUP", shape.group()),
        ("SURVEY_ROWS", SURVEY_ROWS),
        ("PLACES", Soup::PLACES as usize),
    ];
    constants.map(|(name, value)| format!("const {name} = {value}u;\n")).concat()
        + include_str!("common.wgsl")
}

pub(super) fn chores(shape: &Shape) -> String {
    constants(shape) + include_str!("chores.wgsl")
}

/// `rules` are those of the pass's first generation and of its second; they take turns.
pub(super) fn step(shape: &Shape, depth: usize, rules: [Totalistic; 2]) -> String {
    let (last, cells) = (shape.words - 1, |at: usize| word(shape, "cells", at));
    let left = block(shape, |at| {
        if at == 0 { format!("({} << 1u) | (before >> 31u)", cells(last)) } else { cells(at - 1) }
    });
    let right = block(shape, |at| {
        if at == last { format!("({} >> 1u) | (after << 31u)", cells(0)) } else { cells(at + 1) }
    });
    let (builtins, team, board) = match shape.subgroups {
        Some([least, most]) => (
            "@builtin(subgroup_invocation_id) lane: u32, @builtin(subgroup_id) own: u32, @builtin(subgroup_size) size: u32",
            format!(
                "let lanes = {};\nlet team = group_number(id, groups) * (GROUP / lanes) + own;",
                if least == most { format!("{least}u") } else { "size".into() }
            ),
            "",
        ),
        None => (
            "@builtin(local_invocation_index) lane: u32",
            "let lanes = GROUP;\nlet team = group_number(id, groups);".into(),
            "var<workgroup> edges: array<array<vec4<u32>, GROUP>, 2>;",
        ),
    };
    let kind = if shape.words == 1 { "u32".into() } else { format!("vec{}<u32>", shape.words) };
    let last_block = mask(shape, 0..shape.width - (shape.blocks() - 1) * shape.block_cells());
    let head = format!("alias Block = {kind};\nconst DEPTH = {depth}i;\nconst LAST_BLOCK = {last_block};\n");
    let parts = [
        ("$LEFT", left),
        ("$RIGHT", right),
        ("$SEAMS", seams(shape, depth)),
        (
            "$DECLARATIONS",
            [board, &circuit::functions(rules[0], 0), &circuit::functions(rules[1], 1)].concat(),
        ),
        ("$BUILTINS", builtins.into()),
        ("$TEAM", team),
        ("$STAGES", (0..depth).map(|stage| format!("var stage{stage} = Stage();\n")).collect()),
        // With two pairs in the loop, what a stage remembers needs no moving between registers.
        ("$PAIRS", pair(shape, depth, 0) + &pair(shape, depth, 1)),
    ];
    let body = parts
        .iter()
        .fold(include_str!("step.wgsl").to_owned(), |text, (name, part)| text.replace(name, part));
    constants(shape) + &head + &body
}

fn word(shape: &Shape, block: &str, at: usize) -> String {
    if shape.words == 1 { block.into() } else { format!("{block}[{at}]") }
}

fn block(shape: &Shape, word: impl Fn(usize) -> String) -> String {
    format!("Block({})", (0..shape.words).map(word).collect::<Vec<_>>().join(", "))
}

/// A block with just these cells.
fn mask(shape: &Shape, cells: impl Iterator<Item = usize> + Clone) -> String {
    block(shape, |at| {
        let bits =
            cells.clone().filter(|cell| cell % shape.words == at).map(|cell| 1u32 << (cell / shape.words));
        format!("{:#x}u", bits.sum::<u32>())
    })
}

/// Takes rows c and d through every generation. Each one gives the two rows that lie one higher.
fn pair(shape: &Shape, depth: usize, turn: usize) -> String {
    let edges = |at: usize| format!("vec2({}, {})", word(shape, "c", at), word(shape, "d", at));
    let (firsts, lasts) = (edges(0), edges(shape.words - 1));
    let mut text = "{\nvar c = coming_c; var d = coming_d;\ncoming_c = load(&row, column); coming_d = load(&row, column);\n".to_owned();
    for stage in 0..depth {
        let (y, parity) = (format!("y + {} - {stage}", 2 * turn), stage % 2);
        let walls = if shape.wraps {
            String::new()
        } else {
            format!("c = walled(c, inside, {y}); d = walled(d, inside, {y} + 1);")
        };
        // Two boards take turns, so that one barrier is enough.
        let board = format!("edges[{}]", (turn * depth + stage) % 2);
        let exchange = match shape.subgroups {
            Some(_) => format!(
                "let before = subgroupShuffle({lasts}, west); let after = subgroupShuffle({firsts}, east);"
            ),
            None => format!(
                "{board}[lane] = vec4({firsts}, {lasts}); workgroupBarrier();
                let before = {board}[west].zw; let after = {board}[east].xy;"
            ),
        };
        text += &format!(
            "{{
                {walls}
                {exchange}
                let old = stage{stage};
                let now = Stage(sums(c, before.x, after.x), sums(d, before.y, after.y), d);
                let both = pair_{parity}(old.b, now.a);
                d = next_{parity}(c, old.b, now.a, both, now.b);
                c = next_{parity}(old.cells, old.b, now.a, both, old.a);
                stage{stage} = now;
            }}\n"
        );
    }
    let clipped = if shape.width.is_multiple_of(shape.block_cells()) { "" } else { " & inside" };
    for (cells, offset) in [("c", 2 * turn), ("d", 2 * turn + 1)] {
        let y = format!("y + {offset} - DEPTH");
        text += &format!(
            "if writes && {y} >= top && {y} < end {{
                destination[(job.first + u32({y})) * STRIDE + u32(column)] = {cells}{clipped};
            }}\n"
        );
    }
    text + "}\n"
}

/// Where a torus does not end with a block, the blocks at its seam are pieced together as they are loaded.
fn seams(shape: &Shape, depth: usize) -> String {
    if !shape.wraps || shape.width.is_multiple_of(shape.block_cells()) {
        return String::new();
    }
    let [width, size, blocks, words, depth] =
        [shape.width, shape.block_cells(), shape.blocks(), shape.words, depth].map(|n| n as i64);
    let seam = |column: i64| {
        // By the block that they come from, and by how far they move.
        let mut pieces = BTreeMap::<_, Vec<usize>>::new();
        for cell in (0..size).filter(|cell| (-depth..width + depth).contains(&(column * size + cell))) {
            let x = (column * size + cell).rem_euclid(width);
            pieces.entry((x / size, cell - x % size)).or_default().push(cell as usize);
        }
        let piece = |((from, distance), cells): ((i64, i64), Vec<usize>)| {
            let moved = block(shape, |at| {
                let (bits, source) =
                    ((at as i64 - distance).div_euclid(words), (at as i64 - distance).rem_euclid(words));
                let source = word(shape, &format!("source[start + {from}u]"), source as usize);
                if bits.abs() > 31 {
                    "0u".into()
                } else {
                    format!("{source} {} {}u", if bits > 0 { ">>" } else { "<<" }, bits.abs())
                }
            });
            format!(" | ({moved} & {})", mask(shape, cells.into_iter()))
        };
        format!(
            "if column == {column} {{ return Block(){}; }}\n",
            pieces.into_iter().map(piece).collect::<String>()
        )
    };
    [-1, blocks - 1, blocks].map(seam).concat()
}
