//! Picture files: a pattern as a PNG, an SVG or an animated GIF.
//!
//! A [`Picture`] holds the user's choices. They become a [layout], which takes samples of the pattern, and
//! colours for those samples. A writer for each format does the rest.

mod animation;
mod layout;
mod period_map;
mod raster;
mod settings;
mod svg;
#[cfg(test)]
mod tests;
mod tiling;
mod write;

pub use period_map::PeriodMap;
pub use settings::Picture;
pub use write::ImageFormat;
