//! Pictures, decoded again.

use std::io::Cursor;
use std::time::Duration;

use super::*;
use crate::pattern::{Bounds, Pattern};

struct Png {
    width: u32,
    /// Indices into the colour table, row by row.
    pixels: Vec<u8>,
}

fn written(picture: Picture, input: &str, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Vec::new();
    picture.write(&Pattern::load(input).unwrap(), format, &mut bytes).unwrap();
    bytes
}

fn png_of(picture: Picture, input: &str) -> Png {
    let bytes = written(picture, input, ImageFormat::Png);
    let mut reader = png::Decoder::new(Cursor::new(bytes)).read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    let width = reader.next_frame(&mut pixels).unwrap().width;
    Png { width, pixels }
}

fn gif_frames(picture: Picture, input: &str) -> Vec<Vec<u8>> {
    let bytes = written(picture, input, ImageFormat::Gif);
    let decoder = gif::Decoder::new(bytes.as_slice()).unwrap();
    decoder.into_iter().map(|frame| frame.unwrap().buffer.into()).collect()
}

#[test]
fn a_png_has_the_cells_at_the_size_asked_for() {
    let corner = Picture::new().region(Bounds::new(1, 1, 2u32, 2u32));

    let magnified = png_of(corner.clone().cell_size(2), "glider");
    assert_eq!(magnified.width, 4);
    assert_eq!(magnified.pixels, [[0, 0, 1, 1], [0, 0, 1, 1], [1, 1, 1, 1], [1, 1, 1, 1]].concat());

    let centred = png_of(corner.size(4, 2), "glider");
    assert_eq!(centred.width, 4);
    assert_eq!(centred.pixels, [[0, 0, 1, 0], [0, 1, 1, 0]].concat());
}

#[test]
fn lines_take_the_first_row_and_column_of_a_cell() {
    let lined = Picture::new().region(Bounds::new(0, 0, 1u32, 1u32)).cell_size(3).grid_lines(true);
    assert_eq!(png_of(lined, "block").pixels, [[2, 2, 2], [2, 1, 1], [2, 1, 1]].concat());
}

#[test]
fn vast_patterns_are_scaled_down() {
    let png = png_of(Picture::new(), "o1000000000000$1000000000000bo!");
    assert!((400..=800).contains(&png.width), "{}", png.width);
    assert_eq!(png.pixels.iter().filter(|&&pixel| pixel != 0).count(), 2);
}

#[test]
fn vast_and_empty_pictures_are_refused() {
    let glider = Pattern::load("glider").unwrap();
    for picture in [Picture::new().cell_size(100_000), Picture::new().size(0, 5), Picture::new().frames(0)] {
        assert!(picture.write(&glider, ImageFormat::Gif, Vec::new()).is_err(), "{picture:?}");
    }
}

#[test]
fn an_animation_loops_one_period() {
    for (name, frames) in [("block", 1), ("pulsar", 3), ("glider", 4), ("acorn", 100)] {
        assert_eq!(gif_frames(Picture::new(), name).len(), frames, "{name}");
    }
    assert_eq!(gif_frames(Picture::new().step(6u32), "pentadecathlon").len(), 5);
}

#[test]
fn the_camera_keeps_pace_with_a_spaceship() {
    // With a step of three periods and a half, two frames span seven periods.
    let frames = gif_frames(Picture::new().step(14u32).cell_size(2), "lwss");
    assert_eq!(frames.len(), 2);
    for frame in frames {
        let live_pixels = frame.iter().filter(|&&pixel| pixel == 1).count();
        assert_eq!(live_pixels, 36);
    }
}

#[test]
fn a_name_stays_text_in_an_svg() {
    let bytes = written(Picture::new().cell_size(10), "#N <b>&\u{1}\n2o!", ImageFormat::Svg);
    let svg = String::from_utf8(bytes).unwrap();
    assert!(svg.contains("<title>&lt;b&gt;&amp;</title>"), "{svg}");
    assert!(svg.contains("M10 10h20v10h-20z"), "{svg}");
}

#[test]
fn a_delay_is_kept_on_average_or_refused() {
    let with_delay = |milliseconds| Picture::new().frames(3).delay(Duration::from_millis(milliseconds));
    let mut gif = gif::DecodeOptions::new()
        .read_info(Cursor::new(written(with_delay(33), "glider", ImageFormat::Gif)))
        .unwrap();
    let delays: Vec<u16> = std::iter::from_fn(|| Some(gif.read_next_frame().unwrap()?.delay)).collect();
    assert_eq!(delays, [3, 4, 3]);
    for milliseconds in [5, 700_000] {
        assert!(
            with_delay(milliseconds)
                .write(&Pattern::load("glider").unwrap(), ImageFormat::Gif, Vec::new())
                .is_err()
        );
    }
}
