//! What the run-length formats share: letters for states, and a limit on what a count may cost.

use crate::base::error::{Error, Result};
use crate::pattern::{CellRun, Rows};

/// `A` to `X` are the states from 1 to 24, and each step of a prefix letter adds this many.
pub(super) const STATE_LETTERS: u8 = 24;

/// The memory that a file's cells may take: a fixed amount, and more for each of its bytes.
const FIXED_ALLOWANCE: u64 = 256 << 20;
const ALLOWANCE_PER_BYTE: u64 = 64;

/// The state of a letter from `A` to `X`, after the `prefix`th prefix letter, or after none for 0.
#[inline]
pub(super) fn lettered_state(prefix: u8, letter: u8) -> usize {
    usize::from(STATE_LETTERS) * usize::from(prefix) + usize::from(letter - b'A') + 1
}

/// Adds a run, unless a few bytes are asking for a vast amount of memory.
#[inline]
pub(super) fn put_within_limit(rows: &mut Rows, run: CellRun, file_bytes: usize) -> Result<()> {
    let allowed = FIXED_ALLOWANCE + ALLOWANCE_PER_BYTE * file_bytes as u64;
    let needed = rows.bytes() as u64 + run.length as u64 / 8 * rows.planes() as u64;
    if run.state != 0 && needed > allowed {
        return Err(Error::too_large(format!(
            "a run of {} cells takes the pattern past {} MiB, the limit for a file of this size",
            run.length,
            allowed >> 20
        )));
    }
    rows.put_run(run);
    Ok(())
}

#[cold]
pub(super) fn state_beyond_rule(state: u64, states: usize) -> Error {
    Error::invalid(format!("a cell has state {state}, but the rule's highest state is {}", states - 1))
}
