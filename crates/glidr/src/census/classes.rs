//! Catagolue's classes of remarkable soups.

const LEAST_METHUSELAH: u64 = 25_000;
const LEAST_MESSLESS: u64 = 500;
const LEAST_MEGASIZED: u64 = 3000;

/// Of a soup that takes long to settle, or to die: in thousands or hundreds of generations.
pub(super) fn of_lifespan(generations: u64, dies: bool) -> Option<String> {
    match (generations, dies) {
        (LEAST_MESSLESS.., true) => Some(format!("messless_{}h", generations / 100)),
        (LEAST_METHUSELAH.., false) => Some(format!("methuselah_{}k", generations / 1000)),
        _ => None,
    }
}

/// Of a soup that leaves much ash: in hundreds of cells.
pub(super) fn of_population(cells: u64) -> Option<String> {
    (cells >= LEAST_MEGASIZED).then(|| format!("megasized_{}h", cells / 100))
}
