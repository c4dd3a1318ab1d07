//! Images, a cell to a pixel: PNG, BMP, GIF, and PBM with its kin.

use std::io::Cursor;

use image::{GrayAlphaImage, ImageError, ImageReader, Limits, LumaA};

use super::draft::{BoardSize, Draft, Loaded};
use crate::base::error::{Error, Result};
use crate::base::message::quoted;
use crate::base::problem::Choice;
use crate::base::warning::WarningKind;
use crate::pattern::{CellRun, Rows};

const MOST_PIXELS: u64 = 1 << 26;
/// Four channels of 16 bits.
const MOST_BYTES_A_PIXEL: u64 = 8;

/// Tones that differ by less than this are one colour.
const LEAST_CONTRAST: u8 = 16;
const HALF: u8 = 128;

/// Shares of dark pixels. Between them only a border of one tone tells the ground from the cells.
const PLAINLY_DARK_ON_LIGHT: f64 = 0.6;
const PLAINLY_LIGHT_ON_DARK: f64 = 0.75;

#[derive(Clone, Copy, PartialEq)]
enum Ink {
    Dark,
    Light,
}

pub(super) fn read(bytes: &[u8], mut draft: Draft) -> Result<Loaded> {
    let image = decoded(bytes)?;
    let tones = tones(&image);
    let darkest = tones.iter().copied().min().unwrap_or(0);
    let lightest = tones.iter().copied().max().unwrap_or(0);
    let threshold = if lightest - darkest < LEAST_CONTRAST { HALF } else { darkest.midpoint(lightest) + 1 };
    if tones.iter().any(|&tone| (tone - darkest).min(lightest - tone) >= LEAST_CONTRAST) {
        draft.warn(WarningKind::ManyTones);
    }

    let is_dark: Vec<bool> = tones.iter().map(|&tone| tone < threshold).collect();
    // In PBM, 1 is black.
    let is_bitmap = bytes.starts_with(b"P1") || bytes.starts_with(b"P4");
    let width = image.width().max(1) as usize;
    let ink = match draft.alive.as_deref() {
        Some("dark") => Ink::Dark,
        Some("light") => Ink::Light,
        Some(other) => {
            return Err(Error::invalid(format!(
                "an image's live cells are dark or light, not {}",
                quoted(other)
            )));
        }
        None if is_bitmap => Ink::Dark,
        None => ink_of(&is_dark, width)?,
    };

    let rule = draft.rule()?;
    let mut rows = Rows::new(rule.planes());
    for (y, row) in (0..).zip(is_dark.chunks(width)) {
        for (x, &is_dark) in (0..).zip(row) {
            rows.put_run(CellRun { x, y, length: 1, state: u8::from(is_dark == (ink == Ink::Dark)) });
        }
    }
    draft.finish_board(
        rule,
        rows,
        BoardSize { size: [image.width().into(), image.height().into()], is_stated: false },
    )
}

/// Dark pixels are alive, unless the image is plainly light on dark.
fn ink_of(is_dark: &[bool], width: usize) -> Result<Ink> {
    let share = is_dark.iter().filter(|&&is_dark| is_dark).count() as f64 / is_dark.len().max(1) as f64;
    let sides = is_dark.chunks(width).flat_map(|row| [&row[0], &row[width - 1]]);
    let mut border = is_dark.iter().take(width).chain(is_dark.iter().rev().take(width)).chain(sides);
    let has_dark_border = border.clone().all(|&is_dark| is_dark);
    if share == 1.0 || border.all(|&is_dark| !is_dark) || (share <= PLAINLY_DARK_ON_LIGHT && !has_dark_border)
    {
        Ok(Ink::Dark)
    } else if share >= PLAINLY_LIGHT_ON_DARK || (share > 0.5 && has_dark_border) {
        Ok(Ink::Light)
    } else {
        let cause = format!("{:.0}% of its pixels are dark, and either tone could be alive", 100.0 * share);
        Err(Error::ambiguous(cause, ["dark", "light"].map(|tone| Choice::Alive(tone.into()))))
    }
}

fn decoded(bytes: &[u8]) -> Result<GrayAlphaImage> {
    let refusal = |error: ImageError| match error {
        ImageError::Unsupported(_) => {
            Error::unsupported("this kind of image is not read; save it as PNG, BMP, GIF or PBM")
        }
        ImageError::Limits(_) => too_large(),
        damaged => Error::invalid(format!("the image is damaged, so it is not a pattern: {damaged}")),
    };
    let format = image::guess_format(bytes).map_err(refusal)?;
    let reader = || {
        let mut limits = Limits::default();
        limits.max_alloc = Some(2 * MOST_BYTES_A_PIXEL * MOST_PIXELS);
        let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
        reader.limits(limits);
        reader
    };
    let (width, height) = reader().into_dimensions().map_err(refusal)?;
    if u64::from(width) * u64::from(height) > MOST_PIXELS {
        return Err(too_large());
    }
    Ok(reader().decode().map_err(refusal)?.into_luma_alpha8())
}

fn too_large() -> Error {
    Error::too_large("an image has at most 2^26 pixels, which is the limit")
}

/// How light each pixel is. Cells of one colour on a transparent ground count as black on white.
fn tones(image: &GrayAlphaImage) -> Vec<u8> {
    let opaque = || image.pixels().filter(|LumaA([_, alpha])| *alpha >= HALF).map(|LumaA([tone, _])| *tone);
    let has_ground = opaque().count() < image.pixels().len();
    let has_one_colour =
        opaque().max().zip(opaque().min()).is_some_and(|(most, least)| most - least < LEAST_CONTRAST);
    let tone_of = |&LumaA([tone, alpha]): &LumaA<u8>| match alpha {
        ..HALF => u8::MAX,
        _ if has_ground && has_one_colour => 0,
        _ => tone,
    };
    image.pixels().map(tone_of).collect()
}
