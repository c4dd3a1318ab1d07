//! How a pattern looks: the colours of a [`Theme`], and pictures in those colours.

#[cfg(feature = "pictures")]
pub(crate) mod picture;
mod theme;

pub use theme::{Palette, Theme};
