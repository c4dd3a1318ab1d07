//! The policies, played against engines that are only cost curves: some made up, and some recorded.

mod made_up;
mod recorded;
mod recorder;
mod simulator;
