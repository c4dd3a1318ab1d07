//! What every layer uses, and what is not about Life: errors, text, counts, budgets, and the machine.

pub(crate) mod budget;
pub(crate) mod count;
pub(crate) mod cycle;
pub(crate) mod error;
pub(crate) mod message;
pub(crate) mod platform;
pub(crate) mod problem;
pub(crate) mod text;
pub(crate) mod warning;
