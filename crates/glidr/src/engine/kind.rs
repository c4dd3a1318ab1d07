//! The engines by name, and what the time of each depends on.

/// An algorithm. They differ in speed and in what they can run, never in the result.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum EngineKind {
    /// Measures as it runs, and moves the pattern to whichever engine is fastest.
    #[default]
    Auto,
    /// A list of the live cells: O(n) a generation, and easy to follow.
    Sparse,
    /// Tiles that sleep when nothing happens in them.
    Tiles,
    /// Every cell of a bounded grid, or of a rectangle around a pattern on a tube or with a long range.
    Grid,
    /// A quadtree that remembers the future of every square it has seen; the unbounded plane only.
    HashLife,
    /// Every cell of a bounded plane or torus under a B/S rule, on a graphics card. It needs the `gpu` feature.
    Gpu,
    /// HashLife with the pattern in two layers, for long glider streams that pass each other; B/S rules without
    /// B0 or B1, on the unbounded plane.
    StreamLife,
    /// Only the cells next to those that have just changed; rule tables on the unbounded plane.
    Changes,
}

/// What an engine's time depends on, which is all that `auto` needs to know about it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum CostFollows {
    /// The live cells, one by one.
    Population,
    /// The places where something changes.
    Activity,
    /// The cells that change, one by one.
    ChangedCells,
    /// The whole grid.
    Area,
    /// The same, on a device that is slow to find and to read.
    AreaOnDevice,
    /// What it has not seen before.
    Novelty,
    /// The same, but two streams side by side are no news.
    NoveltyOfEachStream,
}

impl CostFollows {
    pub fn is_novelty(self) -> bool {
        matches!(self, Self::Novelty | Self::NoveltyOfEachStream)
    }
}

/// How many times as long each of so many busy tiles takes, once they no longer fit the cache.
pub(super) fn slowdown_of_tiles(tiles: f64) -> f64 {
    const TILES_IN_CACHE: f64 = 4096.0;
    const PER_DOUBLING: f64 = 0.3;
    if tiles > TILES_IN_CACHE { 1.0 + PER_DOUBLING * (tiles / TILES_IN_CACHE).log2() } else { 1.0 }
}
