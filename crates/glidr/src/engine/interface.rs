//! What an engine must do, and what it is given.

use std::sync::Arc;

use glidr_kernel::{Kernel, Stride};
use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::kind::{CostFollows, EngineKind};
use super::options::Options;
use crate::base::error::Result;
use crate::base::platform::{Allowance, Deadline, Workers};
use crate::base::warning::Warning;
use crate::pattern::frame::Viewport;
use crate::pattern::{Bounds, Cells};
use crate::rule::Rule;

/// A pattern in the form that suits one algorithm.
///
/// After any call, failed or not, an engine holds the whole generation that [`generation`](Self::generation)
/// names. Only an engine on a device ever goes back: if the device fails, to the last state read from it.
pub(crate) trait Engine: Send {
    /// Takes up other cells under the same rule, and keeps whatever memory and knowledge is still of use.
    /// If that fails, the engine must be loaded again before it is used.
    fn load(&mut self, state: &State) -> Result<()>;

    /// Works towards generation `target` until it is there or the deadline has passed. Some work is done
    /// however late it is, and a later call goes on from there.
    fn advance(&mut self, target: &BigUint, deadline: Deadline) -> Result<()>;

    /// Hears that the caller means to go on to this generation, though it may ask for less at a time.
    fn expect(&mut self, _last_generation: &BigUint) {}

    fn generation(&self) -> &BigUint;

    fn population(&self) -> BigUint;

    fn bounds(&self) -> Option<Bounds>;

    fn snapshot(&mut self) -> Result<State>;

    /// What a viewer shows. An engine that can draw itself saves the copy.
    fn samples(&mut self, viewport: &Viewport) -> Result<Vec<u8>> {
        Ok(viewport.samples(&self.snapshot()?.cells))
    }

    /// Whether it is known that nothing will happen but the repeating of a short period.
    fn is_asleep(&self) -> bool {
        false
    }

    /// The work done so far, counted in steps and given in *nominal seconds*: what those steps take on one
    /// core of an ordinary desktop. An engine that is not weighed against HashLife need not count.
    fn effort(&self) -> f64 {
        0.0
    }

    /// The share of its recent work that went into glider streams which pass each other.
    fn share_of_passing_streams(&mut self) -> f64 {
        0.0
    }

    /// Bytes in use.
    fn memory(&self) -> usize;

    /// The algorithm at work.
    fn kind(&self) -> EngineKind;

    /// What the user should know about how it runs.
    fn warnings(&self) -> Vec<Warning> {
        Vec::new()
    }
}

/// Cells at a generation: what engines take and give.
#[derive(Clone)]
pub(crate) struct State {
    pub cells: Arc<Cells>,
    pub generation: BigUint,
}

impl State {
    pub fn new(cells: impl Into<Arc<Cells>>, generation: &BigUint) -> Self {
        Self { cells: cells.into(), generation: generation.clone() }
    }

    pub fn of(pattern: &crate::pattern::Pattern) -> Self {
        Self::new(pattern.cells().clone(), pattern.generation())
    }
}

/// What every engine is given besides the state.
#[derive(Clone)]
pub(crate) struct Setup {
    pub(super) rule: Rule,
    pub(crate) kernel: Arc<Kernel>,
    pub(super) workers: Arc<Workers>,
    pub(super) memory: Allowance,
    /// Whether a GPU that is emulated on the processor will do.
    #[cfg_attr(not(feature = "gpu"), expect(dead_code))]
    pub(super) accepts_software_gpu: bool,
    /// The generation at which the job began, if that may have been on another engine.
    pub(super) start_of_job: Option<BigUint>,
}

impl Setup {
    pub fn new(rule: &Rule, options: &Options) -> Result<Self> {
        Ok(Self {
            rule: rule.clone(),
            kernel: rule.kernel()?,
            workers: Arc::new(Workers::new(options.threads)),
            memory: options.allowance(),
            accepts_software_gpu: true,
            start_of_job: None,
        })
    }

    /// Fails if the engine cannot run the rule; the error says which can.
    pub fn start(&self, kind: EngineKind, state: &State) -> Result<Box<dyn Engine>> {
        (kind.spec_for(&self.rule)?.start)(self, state)
    }

    pub(super) fn with_memory(&self, memory: Allowance) -> Self {
        Self { memory, ..self.clone() }
    }

    /// So many generations from this one on.
    pub(super) fn stride(&self, from: &BigUint, generations: usize) -> Stride {
        Stride { generations, parity: self.rule.parity(from) }
    }
}

/// [`Engine::advance`] for an engine that works in short slices. `slice` does a moment's work, of at most
/// the generations that it is given.
pub(super) fn advance_in_slices<E: Engine>(
    engine: &mut E,
    target: &BigUint,
    deadline: Deadline,
    mut slice: impl FnMut(&mut E, u64) -> Result<()>,
) -> Result<()> {
    while engine.generation() < target {
        let remaining = target - engine.generation();
        slice(engine, remaining.to_u64().unwrap_or(u64::MAX))?;
        if deadline.has_passed() {
            break;
        }
    }
    Ok(())
}

/// What the rest of the library knows about an engine.
pub(super) struct Spec {
    pub kind: EngineKind,
    /// As users write it.
    pub name: &'static str,
    /// `None` keeps it from `auto`.
    pub cost_follows: Option<CostFollows>,
    /// Whether it can run a rule on its grid.
    pub takes: fn(&Rule) -> bool,
    pub start: fn(&Setup, &State) -> Result<Box<dyn Engine>>,
}
