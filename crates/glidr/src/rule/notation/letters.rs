//! Letters that name each way that some neighbours can lie, up to turns and reflections: Alan Hensel's for
//! the square grid, and Paul Callahan's for the hexagonal one.

use std::sync::LazyLock;

use glidr_kernel::logic::Map;

use super::Neighbours;

/// For each count up to half of the neighbours: each letter with one of its arrangements, as places on the
/// ring. A higher count has the letter of the places that it leaves empty.
type Arrangements = &'static [&'static [(char, &'static [usize])]];

struct LetterTable {
    /// The bits of a case, clockwise from north.
    ring: &'static [usize],
    /// The places that the least turn moves the ring by.
    turn: usize,
    arrangements: Arrangements,
}

const HENSEL: LetterTable =
    LetterTable { ring: &[7, 6, 3, 0, 1, 2, 5, 8], turn: 2, arrangements: ON_SQUARES };
const CALLAHAN: LetterTable = LetterTable { ring: &[7, 3, 0, 1, 5, 8], turn: 1, arrangements: ON_HEXAGONS };

/// Ortho, meta and para, as in chemistry.
const ON_HEXAGONS: Arrangements = &[
    &[],
    &[],
    &[('o', &[0, 1]), ('m', &[0, 2]), ('p', &[0, 3])],
    &[('o', &[0, 1, 2]), ('m', &[0, 1, 3]), ('p', &[0, 2, 4])],
];

const ON_SQUARES: Arrangements = &[
    &[],
    &[('c', &[1]), ('e', &[0])],
    &[('a', &[0, 1]), ('c', &[1, 3]), ('e', &[0, 2]), ('i', &[0, 4]), ('k', &[0, 3]), ('n', &[1, 5])],
    &[
        ('a', &[0, 1, 2]),
        ('c', &[1, 3, 5]),
        ('e', &[0, 2, 4]),
        ('i', &[0, 1, 7]),
        ('j', &[0, 1, 6]),
        ('k', &[0, 2, 5]),
        ('n', &[0, 1, 3]),
        ('q', &[0, 1, 5]),
        ('r', &[0, 1, 4]),
        ('y', &[0, 3, 5]),
    ],
    &[
        ('a', &[0, 1, 2, 3]),
        ('c', &[1, 3, 5, 7]),
        ('e', &[0, 2, 4, 6]),
        ('i', &[0, 1, 3, 4]),
        ('j', &[0, 1, 4, 6]),
        ('k', &[0, 1, 3, 6]),
        ('n', &[0, 1, 3, 7]),
        ('q', &[0, 1, 2, 5]),
        ('r', &[0, 1, 2, 4]),
        ('t', &[0, 1, 4, 7]),
        ('w', &[0, 1, 5, 6]),
        ('y', &[0, 1, 3, 5]),
        ('z', &[0, 1, 4, 5]),
    ],
];

/// The letters that so many neighbours can have, in order.
pub(super) fn letters(neighbours: Neighbours, count: usize) -> impl ExactSizeIterator<Item = char> {
    let arrangements = match neighbours {
        Neighbours::Moore => HENSEL.arrangements_of(count),
        Neighbours::Hexagonal => CALLAHAN.arrangements_of(count),
        Neighbours::VonNeumann => &[],
    };
    arrangements.iter().map(|&(letter, _)| letter)
}

/// Where a case's letter stands among the [`letters`] of its count.
pub(super) fn letter_index(neighbours: Neighbours, case: usize) -> u8 {
    static OF_SQUARES: LazyLock<[u8; Map::CASES]> = LazyLock::new(|| HENSEL.index_of_each_case());
    static OF_HEXAGONS: LazyLock<[u8; Map::CASES]> = LazyLock::new(|| CALLAHAN.index_of_each_case());
    match neighbours {
        Neighbours::Moore => OF_SQUARES[case & neighbours.mask()],
        Neighbours::Hexagonal => OF_HEXAGONS[case & neighbours.mask()],
        Neighbours::VonNeumann => 0,
    }
}

impl LetterTable {
    fn arrangements_of(&self, count: usize) -> &'static [(char, &'static [usize])] {
        self.arrangements[count.min(self.ring.len() - count)]
    }

    fn index_of_each_case(&self) -> [u8; Map::CASES] {
        let whole_ring: usize = self.ring.iter().map(|bit| 1 << bit).sum();
        let mut indices = [0; Map::CASES];
        for (count, arrangements) in self.arrangements.iter().enumerate() {
            for (index, (_, places)) in (0..).zip(*arrangements) {
                for case in self.turned_and_reflected(places) {
                    indices[case] = index;
                    if 2 * count < self.ring.len() {
                        indices[case ^ whole_ring] = index;
                    }
                }
            }
        }
        indices
    }

    /// The cases of an arrangement.
    fn turned_and_reflected(&self, places: &[usize]) -> Vec<usize> {
        let length = self.ring.len();
        let mut cases = Vec::new();
        for turn in (0..length).step_by(self.turn) {
            cases.push(places.iter().map(|place| 1 << self.ring[(turn + place) % length]).sum());
            cases.push(places.iter().map(|place| 1 << self.ring[(turn + length - place) % length]).sum());
        }
        cases
    }
}
