//! How a pattern looks: the colours of a [`Theme`], and pictures as PNG, SVG or animated GIF.
//!
//! A [`Picture`] holds the user's choices. They become a [`Layout`], which takes samples of the pattern, and
//! [`SampleColours`] for those samples. A writer for each format does the rest.

#[cfg(feature = "pictures")]
mod animation;
#[cfg(feature = "pictures")]
mod layout;
#[cfg(feature = "pictures")]
mod period_map;
#[cfg(feature = "pictures")]
mod picture;
#[cfg(feature = "pictures")]
mod raster;
#[cfg(feature = "pictures")]
mod svg;
#[cfg(test)]
mod tests;
mod theme;
#[cfg(feature = "pictures")]
mod tiling;
#[cfg(feature = "pictures")]
mod write;

#[cfg(feature = "pictures")]
pub use period_map::PeriodMap;
#[cfg(feature = "pictures")]
pub use picture::Picture;
pub use theme::{Palette, Theme};
#[cfg(feature = "pictures")]
pub use write::ImageFormat;
