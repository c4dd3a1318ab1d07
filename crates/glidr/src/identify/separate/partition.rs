//! Splitting a few items into as many parts as can be, where only some sets may be parts.
//!
//! It is dynamic programming over subsets. The lowest item of a set must be in some part, so
//!
//! ```text
//! most_parts(nothing) = 0
//! most_parts(set)     = 1 + the greatest most_parts(set without part),
//!                       over the allowed parts within the set that hold its lowest item
//! ```

/// The work grows as 3 to the power of this.
pub(super) const MOST_ITEMS: usize = 14;

/// A bit for each item.
pub(super) type Set = usize;

/// The best split of a set. Between splits with as many parts, the greater first part wins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Split {
    part_count: usize,
    /// The one with the lowest item.
    first_part: Set,
}

/// The parts, in the order of their lowest items. There are none if the items cannot be split at all.
pub(super) fn finest(item_count: usize, allowed_parts: &[Set]) -> Vec<Set> {
    let mut parts_by_lowest = vec![Vec::new(); item_count];
    for &part in allowed_parts {
        parts_by_lowest[part.trailing_zeros() as usize].push(part);
    }

    let everything: Set = (1 << item_count) - 1;
    let mut best = vec![None; everything + 1];
    best[0] = Some(Split { part_count: 0, first_part: 0 });
    // Of the sets that hold item 0, only the whole is ever asked for.
    for set in (2..everything).step_by(2).chain([everything]) {
        let mut best_of_set = None;
        for &part in &parts_by_lowest[set.trailing_zeros() as usize] {
            if part & !set == 0
                && let Some(rest) = best[set ^ part]
            {
                best_of_set =
                    best_of_set.max(Some(Split { part_count: rest.part_count + 1, first_part: part }));
            }
        }
        best[set] = best_of_set;
    }

    let mut parts = Vec::new();
    let mut rest = everything;
    while rest != 0
        && let Some(split) = best[rest]
    {
        parts.push(split.first_part);
        rest ^= split.first_part;
    }
    parts
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_smallest_first_part_need_not_give_the_most_parts() {
        let allowed = [0b0001, 0b1110, 0b0011, 0b0100, 0b1000, 0b1111];
        assert_eq!(finest(4, &allowed), [0b0011, 0b0100, 0b1000]);
        assert_eq!(finest(4, &[0b0001, 0b1111]), [0b1111]);
    }
}
