//! Patterns in and out. [`load`] and [`save`] deal with files and other inputs, and [`format`] with their contents.

pub(crate) mod format;
pub(crate) mod load;
pub(crate) mod save;
