//! A glider that has been taken out of a soup.

/// The four phases of a glider bound for the south-east: an octal digit for each row, the top one lowest.
pub(super) const PHASES: [u32; 4] = [0o742, 0o265, 0o654, 0o361];

/// Each part is 1 or -1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Heading {
    pub(super) x: i64,
    pub(super) y: i64,
}

impl Heading {
    /// Of 3x3 cells, written as in [`PHASES`], if they are a glider.
    pub(super) fn of(cells: u32) -> Option<Self> {
        let flip_x = |cells: u32| cells & 0o222 | (cells & 0o111) << 2 | (cells & 0o444) >> 2;
        let flip_y = |cells: u32| cells & 0o070 | (cells & 0o007) << 6 | cells >> 6;
        let views = [
            (cells, Self { x: 1, y: 1 }),
            (flip_x(cells), Self { x: -1, y: 1 }),
            (flip_y(cells), Self { x: 1, y: -1 }),
            (flip_x(flip_y(cells)), Self { x: -1, y: -1 }),
        ];
        views.into_iter().find(|(view, _)| PHASES.contains(view)).map(|(_, heading)| heading)
    }
}

pub(super) struct Glider {
    pub(super) slot: usize,
    pub(super) heading: Heading,
    /// How far its hindmost cell lies along its heading.
    pub(super) tail: i64,
    pub(super) column: usize,
    pub(super) top: usize,
    pub(super) rows: [u32; 3],
}
