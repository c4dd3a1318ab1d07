//! How many states a cell can have, and how many bits they take.

/// A state is a byte.
pub(super) const MOST_STATES: usize = 256;

pub(super) fn planes_for(states: usize) -> usize {
    (states - 1).ilog2() as usize + 1
}
