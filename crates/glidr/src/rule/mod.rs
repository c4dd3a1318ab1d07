//! Rules: how a cell's next state follows from its neighbourhood, and on what grid.
//!
//! A [`Rule`] is a name, a member of a [family], and a [topology]. Other modules ask the rule what they
//! need to know, and never which family it is of.
//!
//! ```text
//!     "B36/S23"  -- a family's notation ------------.
//!     "HighLife" -- library: a well-known name -----+--> dyn Family --> Recipe --> Kernel
//!     "Langton"  -- library: a .rule file -> file --'
//! ```

mod ageing;
mod colours;
mod empty_space;
mod family;
mod file;
mod isotropic;
mod lattice;
mod library;
mod notation;
mod states;
mod symmetry;
#[cfg(test)]
mod tests;
mod topology;

use std::fmt;
use std::hash::{Hash, Hasher};
use std::str::FromStr;
use std::sync::{Arc, LazyLock, OnceLock};

use glidr_kernel::logic::Neighbourhood;
pub(crate) use glidr_kernel::logic::Totalistic;
use glidr_kernel::{Kernel, Level, Parity, Recipe};
use num_bigint::BigUint;

use crate::base::error::{Error, Result};
use crate::base::platform::Machine;
pub(crate) use colours::{Colour, Colours, blend};
use empty_space::EmptySpace;
pub(crate) use family::history::BOUNDARY;
use family::{Family, Named};
#[cfg(test)]
pub(crate) use file::tests::random_table;
pub use lattice::Lattice;
pub use library::built_in_rules;
pub(crate) use library::{Bundled, Library};
use notation::LIFE_NAME;
pub use notation::Transition;
use states::planes_for;
pub(crate) use symmetry::{SQUARE, Transform, transformed};
pub(crate) use topology::{Join, Topology};

/// A rule and the grid that it runs on. The default is Conway's, `B3/S23`, on the unbounded plane.
///
/// It is read from any usual spelling or a well-known name, and prints as Golly's canonical name.
///
/// ```
/// use glidr::Rule;
///
/// assert_eq!("23/36:t100".parse::<Rule>()?.to_string(), "B36/S23:T100,100");
/// assert_eq!("Brian's Brain".parse::<Rule>()?.states(), 3);
/// # Ok::<(), glidr::Error>(())
/// ```
#[derive(Clone)]
pub struct Rule {
    definition: Arc<Definition>,
    topology: Topology,
}

/// A rule without its grid. It keeps the answers of its family that are asked often or take long.
struct Definition {
    name: String,
    family: Box<dyn Family>,
    states: usize,
    range: usize,
    empty_space: EmptySpace,
    totalistic: Option<Totalistic>,
    colours: Colours,
    symmetries: OnceLock<Vec<Transform>>,
    kernel: OnceLock<Arc<Kernel>>,
}

/// Most patterns are in Conway's rule, and all of those share this, and so one kernel.
static LIFE: LazyLock<Arc<Definition>> = LazyLock::new(|| {
    let life = family::parse(LIFE_NAME).expect("it is a rule string");
    Arc::new(Definition::new(life))
});

impl Definition {
    fn new(Named { name, family }: Named) -> Self {
        let empty_space = family.empty_space();
        let totalistic = match empty_space {
            EmptySpace::Strobing => None,
            steady => family.totalistic(steady.at(Parity::Steady)),
        };
        Self {
            name,
            states: family.states(),
            range: family.neighbourhood().range(),
            empty_space,
            totalistic,
            colours: family.colours(),
            symmetries: OnceLock::new(),
            kernel: OnceLock::new(),
            family,
        }
    }
}

impl Rule {
    /// How many states a cell can have, the dead state included.
    pub fn states(&self) -> usize {
        self.definition.states
    }

    /// Whether it is Conway's rule, on whatever grid.
    pub fn is_life(&self) -> bool {
        self.totalistic() == Some(Totalistic::LIFE) && self.definition.empty_space == EmptySpace::Dead
    }

    /// Whether empty space comes alive. A pattern is then [inverted](crate::Pattern::is_inverted) in every
    /// generation, or in every odd one.
    pub fn has_b0(&self) -> bool {
        self.definition.empty_space != EmptySpace::Dead
    }

    /// The width and the height of its grid, each `None` if it is infinite.
    pub fn grid_size(&self) -> [Option<u64>; 2] {
        self.topology.sides.map(|side| side.map(i64::unsigned_abs))
    }

    /// The cell of its grid that is seen at (x, y), which is at most one cell off that grid. `None` is behind a wall.
    pub fn cell_seen_at(&self, x: i64, y: i64) -> Option<(i64, i64)> {
        let [left, top] = self.topology.corner();
        self.topology.locate(x - left, y - top).map(|(x, y)| (x + left, y + top))
    }

    /// The same rule with no bounded grid.
    #[must_use]
    pub fn on_the_plane(&self) -> Self {
        Self { definition: self.definition.clone(), topology: Topology::default() }
    }

    /// Of a History or Super rule, the two-state rule that its live cells follow. Any other rule is itself.
    #[must_use]
    pub fn without_marks(&self) -> Self {
        match self.family().unmarked().and_then(|name| family::parse(name).ok()) {
            Some(plain) => Self::new(plain).on_grid_of(self),
            None => self.clone(),
        }
    }

    /// Whether Catagolue has codes for its objects.
    pub(crate) fn has_apgcodes(&self) -> bool {
        self.states() == 2 || self.family().fades()
    }

    pub(crate) fn check_state(&self, state: u8) -> Result<()> {
        if usize::from(state) >= self.states() {
            return Err(Error::invalid(format!("{self} has no state {state}")));
        }
        Ok(())
    }

    /// Only of two states is there an inverse.
    pub(crate) fn check_true_states(&self) -> Result<()> {
        if self.has_b0() && self.states() > 2 {
            return Err(Error::unsupported(format!(
                "{self} has B0 and more than two states, so it has no true states"
            )));
        }
        Ok(())
    }

    /// The same rule on a grid that is spelled as after a colon.
    pub(crate) fn on_grid(&self, grid: &str) -> Result<Self> {
        let topology = self.family().read_grid(grid, &self.definition.name)?;
        Ok(Self { definition: self.definition.clone(), topology })
    }

    /// A rule string or a name, perhaps with a colon and a grid.
    pub(crate) fn read(text: &str, library: &Library) -> Result<Self> {
        let (name, grid) = text.split_once(':').unwrap_or((text, ""));
        let mut rule = Self::new(library.find(name.trim())?);
        let grid: String = grid.split_whitespace().collect();
        if !grid.is_empty() {
            rule.topology = rule.family().read_grid(&grid, text)?;
        }
        Ok(rule)
    }

    fn new(named: Named) -> Self {
        if named.name == LIFE_NAME && named.family.equals(Self::default().family()) {
            return Self::default();
        }
        Self { definition: Arc::new(Definition::new(named)), topology: Topology::default() }
    }

    fn family(&self) -> &dyn Family {
        self.definition.family.as_ref()
    }

    pub(crate) fn topology(&self) -> &Topology {
        &self.topology
    }

    /// How many bits hold a cell's state.
    pub(crate) fn planes(&self) -> usize {
        planes_for(self.states())
    }

    /// The shape of its cells.
    pub fn lattice(&self) -> Lattice {
        self.family().lattice()
    }

    /// Whether its kernel steps nothing but rectangles, which only wide tiles use.
    pub(crate) fn needs_rectangles(&self) -> bool {
        self.family().needs_rectangles()
    }

    /// If its states are live and dead cells with marks that `other` lacks: the state there for each of them.
    pub(crate) fn translation_to(&self, other: &Self) -> Option<Vec<u8>> {
        let loses_marks = self.family().unmarked().is_some() && other.states() < self.states();
        let translate = match other.states() {
            _ if !loses_marks => return None,
            2 => |state| state % 2,
            _ if other.family().unmarked().is_some() => family::superset::state_in_history,
            _ => return None,
        };
        Some((0..self.states() as u8).map(translate).collect())
    }

    /// The same rule on the grid of another.
    pub(crate) fn on_grid_of(&self, other: &Self) -> Self {
        Self { definition: self.definition.clone(), topology: other.topology }
    }

    /// The cells that a cell's next state may depend on.
    #[cfg_attr(not(test), allow(dead_code, reason = "only tests need more of it than its range"))]
    pub(crate) fn neighbourhood(&self) -> &Neighbourhood {
        self.family().neighbourhood()
    }

    /// Whether a cell's next state can depend on the one at this dx and dy.
    pub(crate) fn sees(&self, dx: i64, dy: i64) -> bool {
        (dx, dy) == (0, 0) || self.neighbourhood().weight_at(dx, dy) != 0
    }

    /// Whether it sees the whole square of its range.
    pub(crate) fn sees_its_square(&self) -> bool {
        let others = self.neighbourhood().area() - usize::from(self.neighbourhood().weight_at(0, 0) != 0);
        others + 1 == (2 * self.range() + 1).pow(2)
    }

    /// How far a cell sees.
    pub(crate) fn range(&self) -> usize {
        self.definition.range
    }

    /// Turns and reflections that leave the rule as it is: 8 for Life, 12 for a hexagonal rule, and at
    /// least the identity. The grid plays no part.
    pub(crate) fn symmetries(&self) -> &[Transform] {
        if self.totalistic().is_some() {
            return &SQUARE;
        }
        let find = || symmetry::group(|transform| self.family().is_symmetric_under(transform));
        self.definition.symmetries.get_or_init(find)
    }

    /// What the rule does to stored cells, if it only counts the eight neighbours and does not strobe.
    pub(crate) fn totalistic(&self) -> Option<Totalistic> {
        self.definition.totalistic
    }

    /// What the rule does to stored cells at one parity, if it only counts the eight neighbours.
    #[cfg_attr(not(feature = "gpu"), allow(dead_code))]
    pub(crate) fn totalistic_at(&self, parity: Parity) -> Option<Totalistic> {
        self.family().totalistic(self.definition.empty_space.at(parity))
    }

    /// Whether empty space is alive, as under B0. What is stored is the difference from it.
    pub(crate) fn background(&self, parity: Parity) -> bool {
        self.definition.empty_space.at(parity).before
    }

    /// Whether the background flips every generation, so that stored cells follow two rules in turn.
    pub(crate) fn strobes(&self) -> bool {
        self.definition.empty_space == EmptySpace::Strobing
    }

    /// Which form the rule takes at a generation.
    pub(crate) fn parity(&self, generation: &BigUint) -> Parity {
        self.first_parity().after(generation.bit(0).into())
    }

    /// Which form the rule takes at generation 0.
    pub(crate) fn first_parity(&self) -> Parity {
        if self.strobes() { Parity::Even } else { Parity::Steady }
    }

    /// A stored cell's next state, spelled out from the rule's definition. Kernels are tested against it.
    /// A triangle that points down must be shown its surroundings upside down.
    pub(crate) fn next_state(&self, parity: Parity, state_at: impl Fn(i64, i64) -> u8) -> u8 {
        self.family().next_state(self.definition.empty_space.at(parity), &state_at)
    }

    /// The rule as a function on blocks of cells, for this machine. It is built once.
    pub(crate) fn kernel(&self) -> Result<Arc<Kernel>> {
        let level = Machine::simd_level()?;
        Ok(self.definition.kernel.get_or_init(|| Arc::new(self.kernel_for(level))).clone())
    }

    pub(crate) fn kernel_for(&self, level: Level) -> Kernel {
        Kernel::new(self.recipe(), self.planes(), self.range(), level)
    }

    fn recipe(&self) -> Recipe {
        match self.totalistic() {
            Some(counts) => Recipe::Totalistic(counts),
            None => self.family().recipe(),
        }
    }

    /// Whether stepping some cells in vain costs less than the bookkeeping that would avoid it.
    pub(crate) fn is_cheap_to_step(&self) -> bool {
        self.totalistic().is_some() || self.family().is_cheap_to_step()
    }

    /// The red, green and blue that the rule gives a state, as a `.rule` file does under `@COLORS`.
    pub fn colour_of(&self, state: u8) -> Option<[u8; 3]> {
        self.colours().get(&state.into()).copied()
    }

    pub(crate) fn colours(&self) -> &Colours {
        &self.definition.colours
    }

    /// Whether Golly expects this rule's macrocell files to have 8x8 leaves.
    pub(crate) fn has_picture_leaves(&self) -> bool {
        self.family().has_picture_leaves()
    }

    /// Whether Golly cannot run it by this name.
    pub(crate) fn is_unknown_to_golly(&self) -> bool {
        self.lattice() == Lattice::Hexagonal && notation::has_hexagonal_letters(&self.definition.name)
    }

    /// Whether Golly has a hashing algorithm for it, and so reads its macrocell files.
    pub(crate) fn has_macrocell_in_golly(&self) -> bool {
        self.family().has_macrocell_in_golly() && !self.strobes()
    }

    /// The lines of a `.rule` file that must be saved with a pattern for it to open elsewhere.
    pub(crate) fn lines_to_carry(&self) -> Vec<String> {
        self.family().lines_to_carry(&self.definition.name)
    }
}

impl Default for Rule {
    fn default() -> Self {
        Self { definition: LIFE.clone(), topology: Topology::default() }
    }
}

/// A rule string is read with no look at the environment or the disk. A name is sought as a `.rule` file in
/// `GLIDR_RULES`, among the built-in names, and in an installed Golly; a [`Loader`](crate::Loader) looks further.
impl FromStr for Rule {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::read(text, &Library::default())
    }
}

/// Two files of one name may define different rules, so the meaning is compared as well as the name.
impl PartialEq for Rule {
    fn eq(&self, other: &Self) -> bool {
        if self.topology != other.topology {
            return false;
        }
        Arc::ptr_eq(&self.definition, &other.definition)
            || (self.definition.name == other.definition.name && self.family().equals(other.family()))
    }
}

impl Eq for Rule {}

impl Hash for Rule {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.definition.name.hash(state);
        self.topology.hash(state);
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}{}", self.definition.name, self.topology)
    }
}

impl fmt::Debug for Rule {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "Rule({self})")
    }
}
