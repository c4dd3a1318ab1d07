//! The one table of engines.

use std::fmt;
use std::str::FromStr;

use super::interface::Spec;
use super::kind::{CostFollows, EngineKind};
use crate::base::error::{Error, Result};
use crate::base::message::quoted;
use crate::base::problem::Problem;
use crate::rule::Rule;

const ENGINES: &[Spec] = &[
    super::auto::SPEC,
    super::sparse::SPEC,
    super::tiles::SPEC,
    super::changes::SPEC,
    super::grid::SPEC,
    super::hashlife::SPEC,
    super::hashlife::STREAMLIFE_SPEC,
    GPU,
];

#[cfg(feature = "gpu")]
const GPU: Spec = super::gpu::SPEC;

#[cfg(not(feature = "gpu"))]
const GPU: Spec = Spec {
    kind: EngineKind::Gpu,
    name: "gpu",
    cost_follows: None,
    takes: |_| false,
    start: |_, _| Err(built_without_gpu()),
};

fn built_without_gpu() -> Error {
    Error::new(Problem::MissingFeature("gpu"))
}

fn names<'a>(specs: impl Iterator<Item = &'a Spec>) -> String {
    specs.map(|spec| spec.name).collect::<Vec<_>>().join(", ")
}

impl EngineKind {
    /// The engines that can run a rule.
    pub(super) fn able(rule: &Rule) -> impl Iterator<Item = Self> {
        ENGINES.iter().filter(|spec| (spec.takes)(rule)).map(|spec| spec.kind)
    }

    pub(crate) fn takes(self, rule: &Rule) -> bool {
        (self.spec().takes)(rule)
    }

    pub(super) fn cost_follows(self) -> Option<CostFollows> {
        self.spec().cost_follows
    }

    fn spec(self) -> &'static Spec {
        ENGINES.iter().find(|spec| spec.kind == self).expect("every kind has a line in the table")
    }

    pub(super) fn spec_for(self, rule: &Rule) -> Result<&'static Spec> {
        if self.takes(rule) {
            return Ok(self.spec());
        }
        if self == Self::Gpu && !cfg!(feature = "gpu") {
            return Err(built_without_gpu());
        }
        let able = names(Self::able(rule).map(Self::spec));
        Err(Error::unsupported(format!("the {self} engine cannot run {rule}; these can: {able}")))
    }
}

impl fmt::Display for EngineKind {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.pad(self.spec().name)
    }
}

impl FromStr for EngineKind {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match ENGINES.iter().find(|spec| spec.name.eq_ignore_ascii_case(text)) {
            Some(spec) => Ok(spec.kind),
            None => {
                let known = names(ENGINES.iter());
                Err(Error::invalid(format!("{} is not an engine; choose from {known}", quoted(text))))
            }
        }
    }
}
