//! The turns and reflections that leave a rule as it is.
//!
//! The candidates are the 8 symmetries of the square grid and the 12 of the hexagonal grid, which is
//! the square one sheared so that NE and SW are no longer neighbours. Each family says which of them
//! it keeps, with the help of the two tests here.

use glidr_kernel::logic::Neighbourhood;

/// A linear map of the plane: the new x and the new y, each from x and y.
pub(crate) type Transform = [[i64; 2]; 2];

const IDENTITY: Transform = [[1, 0], [0, 1]];
const TRANSPOSITION: Transform = [[0, 1], [1, 0]];

/// The four turns, and then the four reflections.
pub(crate) const SQUARE: [Transform; 8] = [
    IDENTITY,
    [[-1, 0], [0, -1]],
    [[0, -1], [1, 0]],
    [[0, 1], [-1, 0]],
    [[-1, 0], [0, 1]],
    [[1, 0], [0, -1]],
    TRANSPOSITION,
    [[0, -1], [-1, 0]],
];

/// The six turns, and then the six reflections.
fn hexagonal() -> Vec<Transform> {
    let mut transforms = Vec::new();
    for mut transform in [IDENTITY, TRANSPOSITION] {
        for _ in 0..6 {
            transforms.push(transform);
            // A sixth of a turn takes (x, y) to (x - y, x).
            let [new_x, new_y] = transform;
            transform = [[new_x[0] - new_y[0], new_x[1] - new_y[1]], new_x];
        }
    }
    transforms
}

pub(crate) fn transformed([new_x, new_y]: Transform, [x, y]: [i64; 2]) -> [i64; 2] {
    [new_x[0] * x + new_x[1] * y, new_y[0] * x + new_y[1] * y]
}

pub(super) fn apply(transform: Transform, x: i64, y: i64) -> (i64, i64) {
    transformed(transform, [x, y]).into()
}

/// Those that `is_kept` accepts, on whichever grid has more of them.
pub(super) fn group(is_kept: impl Fn(Transform) -> bool) -> Vec<Transform> {
    let is_kept = |&transform: &Transform| transform == IDENTITY || is_kept(transform);
    let square: Vec<_> = SQUARE.into_iter().filter(is_kept).collect();
    let hexagonal: Vec<_> = hexagonal().into_iter().filter(is_kept).collect();
    if hexagonal.len() > square.len() { hexagonal } else { square }
}

/// Whether each cell goes to a cell of the same weight. That is enough for a rule that only counts.
pub(super) fn keeps_neighbourhood(transform: Transform, neighbourhood: &Neighbourhood) -> bool {
    neighbourhood.cells().all(|(dx, dy, weight)| {
        let (dx, dy) = apply(transform, dx, dy);
        neighbourhood.weight_at(dx, dy) == weight
    })
}
