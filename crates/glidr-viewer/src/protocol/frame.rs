//! The cells that the page paints.

use glidr::{BigInt, BigUint, Bounds, Frame, Pattern};
use num_traits::ToPrimitive;
use serde::{Deserialize, Serialize};

use super::counts::{self, neighbour_counts};
use super::packet::packet;
use super::status::Status;
use crate::command::Coordinate;
use crate::edition::Revision;
use crate::error::Result;
use crate::host::Host;

/// A span of cells may begin and end in the middle of a sample.
const PARTIAL_SAMPLES: usize = 2;

/// A rectangle of samples, each of which stands for a square of 2^`scale` cells on a side.
#[derive(Deserialize)]
pub struct Viewport {
    x: Coordinate,
    y: Coordinate,
    scale: u16,
    width: u16,
    height: u16,
    /// The revision of which the page has this very viewport.
    known: Option<Revision>,
    /// Whether it is to be centred on the pattern, which may have gone far since the page last heard.
    #[serde(default)]
    follows: bool,
    /// Whether the neighbours of its cells are to be counted.
    #[serde(default)]
    counts: bool,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct FrameAnswer {
    status: Status,
    /// There is none if the page's own is still true.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    frame: Option<Placement>,
}

/// Where the samples after the JSON belong.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Placement {
    x: String,
    y: String,
    scale: u16,
    width: usize,
    height: usize,
    /// Otherwise they are densities.
    states: bool,
    /// Whether eight samples share a byte, the first in its lowest bit.
    packed: bool,
    /// If there are counts of neighbours, the first cell of the whole viewport. They are the last bytes, one for each of its cells.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    counted: Option<[String; 2]>,
}

/// The columns or the rows of a frame.
struct Span {
    first_cell: BigInt,
    samples: usize,
}

/// The status, and that part of the viewport in which there can be cells.
pub(super) fn answer(host: &impl Host, viewport: &Viewport) -> Result<Vec<u8>> {
    let session = host.session();
    let status = Status::of(&session, host);
    let present = session.present();
    drop(session);

    if viewport.known == Some(status.revision) {
        return Ok(packet(&FrameAnswer { status, frame: None }, &[]));
    }

    let scale = viewport.scale;
    let bounds = present.bounds.clone().unwrap_or_else(|| Bounds::new(0, 0, 0u32, 0u32));
    let start = |Coordinate(own): &Coordinate, samples: u16, first: &BigInt, length: &BigUint| {
        let spare = (BigInt::from(samples) << scale) - BigInt::from(length.clone());
        if viewport.follows { first - spare / 2 } else { own.clone() }
    };
    let left = start(&viewport.x, viewport.width, &bounds.x, &bounds.width);
    let top = start(&viewport.y, viewport.height, &bounds.y, &bounds.height);
    let columns = overlap(&left, viewport.width, scale, bounds.x, bounds.width);
    let rows = overlap(&top, viewport.height, scale, bounds.y, bounds.height);
    let width = columns.samples;
    let height = rows.samples;
    let mut frame =
        present.pattern.frame(&columns.first_cell, &rows.first_cell, scale.into(), width, height)?;
    let states = scale == 0 || show_states(&present.pattern, scale, &mut frame)?;

    let packed = scale == 0 && present.pattern.rule().states() == 2;
    let mut bytes = if packed { pack(frame.samples) } else { frame.samples };

    let [all_columns, all_rows] = [viewport.width, viewport.height].map(usize::from);
    let counted = (viewport.counts && packed && all_columns * all_rows <= counts::MOST_CELLS)
        .then(|| [&left, &top].map(ToString::to_string));
    if counted.is_some() {
        bytes.extend(neighbour_counts(&present.pattern, &left, &top, all_columns, all_rows)?);
    }

    let placement = Placement {
        x: frame.x.to_string(),
        y: frame.y.to_string(),
        scale,
        width,
        height,
        states,
        packed,
        counted,
    };
    Ok(packet(&FrameAnswer { status, frame: Some(placement) }, &bytes))
}

/// A bit for each sample of 0 or 1. A browser cannot receive a byte for each pixel 60 times a second.
fn pack(mut samples: Vec<u8>) -> Vec<u8> {
    /// The product with this has the low bit of each of eight bytes in its top byte.
    const GATHER: u64 = 0x0102_0408_1020_4080;
    samples.resize(samples.len().next_multiple_of(8), 0);
    let (octets, _) = samples.as_chunks::<8>();
    octets.iter().map(|&octet| (u64::from_le_bytes(octet).wrapping_mul(GATHER) >> 56) as u8).collect()
}

/// Gives each sample the lowest state in its square that is not dead, which in most rules is the liveliest.
/// Says whether the rule has such states and the cells in view were few enough.
fn show_states(pattern: &Pattern, scale: u16, frame: &mut Frame) -> Result<bool> {
    const MOST_CELLS: usize = 1 << 23;
    const FURTHEST_SCALE: u16 = 4;
    if pattern.rule().states() == 2
        || scale > FURTHEST_SCALE
        || frame.samples.len() > MOST_CELLS >> (2 * scale)
    {
        return Ok(false);
    }
    let columns = frame.width << scale;
    let states = pattern.states(&frame.x, &frame.y, columns, frame.height << scale)?;
    frame.samples.fill(0);
    for (y, row) in states.chunks(columns.max(1)).enumerate() {
        let samples = &mut frame.samples[(y >> scale) * frame.width..];
        for (sample, cells) in samples.iter_mut().zip(row.chunks(1 << scale)) {
            // Less one, the dead state is the highest.
            let lowest =
                cells.iter().fold(sample.wrapping_sub(1), |lowest, state| lowest.min(state.wrapping_sub(1)));
            *sample = lowest.wrapping_add(1);
        }
    }
    Ok(true)
}

/// What the viewport and the pattern's bounds have in common along one axis.
fn overlap(
    view_start: &BigInt,
    view_samples: u16,
    scale: u16,
    pattern_start: BigInt,
    pattern_length: BigUint,
) -> Span {
    let view_end = view_start + (BigInt::from(view_samples) << scale);
    let pattern_end = &pattern_start + BigInt::from(pattern_length);
    let first_cell = pattern_start.max(view_start.clone());
    let length = pattern_end.min(view_end) - &first_cell;
    let samples = match (length >> scale).to_usize() {
        Some(whole_samples) => whole_samples + PARTIAL_SAMPLES,
        None => 0,
    };
    Span { first_cell, samples }
}
