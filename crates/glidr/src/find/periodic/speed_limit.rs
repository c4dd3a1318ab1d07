//! Speeds that a rule forbids, however large the room.
//!
//! Nothing moves more than one cell in a generation. Many rules also obey Conway's limit for Life: a pattern
//! needs two generations to gain one diagonal, so |dx| + |dy| is at most half of the period. That holds if no
//! choice of the cells marked `?`, with all others dead, brings `X` to life two generations later:
//!
//! ```text
//! ? ? ?
//! ? ? .
//! ? . X
//! ```

use std::collections::BTreeSet;

use glidr_kernel::bits::ones;

use crate::find::{Motion, Place, plain_step};
use crate::rule::Rule;

/// The cells within two of the origin that lie two or more diagonals behind it.
const BEHIND: [Place; 6] = [[-2, -2], [-1, -2], [0, -2], [-2, -1], [-1, -1], [-2, 0]];

/// The rule must be isotropic, since only one direction is tried.
pub(super) fn is_too_fast(rule: &Rule, Motion { period, dx, dy }: Motion) -> bool {
    let outruns_light = dx.max(dy) > period;
    let outruns_life = 2 * (dx + dy) > period;
    outruns_light || (outruns_life && !can_gain_two_diagonals(rule))
}

fn can_gain_two_diagonals(rule: &Rule) -> bool {
    (0..1 << BEHIND.len()).any(|choice| {
        let cells: BTreeSet<Place> = ones(choice).map(|index| BEHIND[index]).collect();
        plain_step(rule, &plain_step(rule, &cells)).contains(&[0, 0])
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_known_speeds_are_allowed_and_those_past_the_limit_are_not() {
        for (rule, speed, is_forbidden) in [
            ("B3/S23", "c/2", false),
            ("B3/S23", "c/4d", false),
            ("B3/S23", "(2,1)c/6", false),
            ("B3/S23", "2c/3", true),
            ("B3/S23", "c/3d", true),
            ("B3/S23", "(2,1)c/5", true),
            ("B34/S34", "c/3d", false),
            ("B2/S", "c/1", false),
            ("B2/S", "2c/1", true),
        ] {
            let motion = speed.parse().unwrap();
            assert_eq!(is_too_fast(&rule.parse().unwrap(), motion), is_forbidden, "{speed} in {rule}");
        }
    }
}
