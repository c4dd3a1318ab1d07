//! Writing a picture, in the format that is asked for.

use std::io::Write;
use std::path::Path;

use super::animation::Animation;
use super::layout::Pan;
use super::settings::{Picture, write_error};
use super::{raster, svg};
use crate::base::error::{Error, Result};
use crate::base::message::quoted;
use crate::pattern::Pattern;

/// A format for a [`Picture`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ImageFormat {
    /// A still image.
    Png,
    /// A still drawing.
    Svg,
    /// An animation.
    Gif,
}

impl ImageFormat {
    /// The format that a file's extension names.
    pub fn of(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        match extension.as_str() {
            "png" => Ok(Self::Png),
            "svg" => Ok(Self::Svg),
            "gif" => Ok(Self::Gif),
            other => {
                let cause = format!(
                    "the extension {} names no kind of picture; use .png, .svg or .gif",
                    quoted(other)
                );
                Err(Error::unsupported(cause).in_file(path.display()))
            }
        }
    }
}

impl Picture {
    /// Draws the pattern.
    pub fn write(&self, pattern: &Pattern, format: ImageFormat, out: impl Write) -> Result<()> {
        self.write_while(pattern, format, out, |_| true)?;
        Ok(())
    }

    /// The same, but often calls `go_on` with the share done, and gives up if it says no. Says whether it finished.
    pub fn write_while(
        &self,
        pattern: &Pattern,
        format: ImageFormat,
        out: impl Write,
        mut go_on: impl FnMut(f64) -> bool,
    ) -> Result<bool> {
        if format == ImageFormat::Gif {
            return Animation::plan(self, pattern)?.write(out, &mut go_on);
        }
        let layout = self.layout(pattern, pattern.bounds())?;
        let samples = layout.sample(&self.visible_part(pattern)?, Pan::default())?;
        let colours = self.colours(pattern, &layout);
        if format == ImageFormat::Png {
            raster::write_png(&layout, &samples, &colours, out).map_err(write_error)?;
        } else {
            svg::write(&layout, &samples, &colours, pattern.name(), out).map_err(write_error)?;
        }
        Ok(true)
    }
}
