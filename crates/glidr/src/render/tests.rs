//! Frames against a count of single cells, and pictures decoded again.

use proptest::prelude::*;

use super::*;
use crate::pattern::tests::{as_tree, cells_of, scattered, seeded};
use crate::{BigInt, Bounds, Pattern};

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn frames_of_rows_and_trees_follow_the_cells(
        pattern in scattered(), scale in prop_oneof![8 => 0..9u32, 1 => 60..70u32, 1 => Just(200)],
        [x, y] in [-9..3i64, -9..3i64], [width, height] in [1..70usize, 1..70usize],
    ) {
        let corner = pattern.bounds().unwrap_or(Bounds::new(0, 0, 0u32, 0u32));
        let (x, y) = (corner.x + (BigInt::from(x) << scale), corner.y + (BigInt::from(y) << scale));
        let frame = pattern.frame(&x, &y, scale, width, height).unwrap();
        prop_assert_eq!([(x - &frame.x) >> scale, (y - &frame.y) >> scale], [BigInt::ZERO; 2]);
        let mut counts = vec![0u32; width * height];
        for ([x, y], state) in cells_of(&pattern) {
            if let [Ok(x), Ok(y)] = [x - &frame.x, y - &frame.y].map(|at| usize::try_from(at >> scale)) && x < width && y < height {
                counts[y * width + x] += if scale == 0 { state.into() } else { 1 };
            }
        }
        let most = f64::from(*counts.iter().max().unwrap());
        for seen in [&frame, &as_tree(&pattern).frame(&frame.x, &frame.y, scale, width, height).unwrap()] {
            for (&sample, &count) in seen.samples.iter().zip(&counts) {
                let (expected, slack) = if scale == 0 || count == 0 { (count.into(), 0.0) } else { (1.0 + 254.0 * (f64::from(count) / most).sqrt(), 1.01) };
                prop_assert!((f64::from(sample) - expected).abs() <= slack, "{} for {}", sample, count);
            }
        }
    }
}

fn written(picture: Picture, input: &str, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Vec::new();
    picture.write(&Pattern::load(input).unwrap(), format, &mut bytes).unwrap();
    bytes
}

fn png_pixels(picture: Picture, input: &str) -> (u32, Vec<u8>) {
    let bytes = std::io::Cursor::new(written(picture, input, ImageFormat::Png));
    let mut reader = png::Decoder::new(bytes).read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    (reader.next_frame(&mut pixels).unwrap().width, pixels)
}

fn gif_frames(picture: Picture, input: &str) -> Vec<Vec<u8>> {
    let bytes = written(picture, input, ImageFormat::Gif);
    gif::Decoder::new(&bytes[..]).unwrap().into_iter().map(|frame| frame.unwrap().buffer.into()).collect()
}

#[test]
fn a_png_has_the_cells_at_the_size_asked_for() {
    let region = Picture::new().region(Bounds::new(1, 1, 2u32, 2u32));
    assert_eq!(
        png_pixels(region.clone().cell_size(2), "glider"),
        (4, vec![0, 0, 1, 1, 0, 0, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1])
    );
    assert_eq!(png_pixels(region.size(4, 2), "glider"), (4, vec![0, 0, 1, 0, 0, 1, 1, 0]));
    let lined = Picture::new().region(Bounds::new(0, 0, 1u32, 1u32)).cell_size(3).grid_lines(true);
    assert_eq!(png_pixels(lined, "block").1, [2, 2, 2, 2, 1, 1, 2, 1, 1]);
}

#[test]
fn vast_patterns_are_scaled_down_and_vast_pictures_refused() {
    let (width, pixels) = png_pixels(Picture::new(), "o1000000000000$1000000000000bo!");
    assert!((400..=800).contains(&width) && pixels.iter().filter(|&&pixel| pixel != 0).count() == 2);
    for picture in [Picture::new().cell_size(100_000), Picture::new().size(0, 5), Picture::new().frames(0)] {
        assert!(picture.write(&Pattern::load("glider").unwrap(), ImageFormat::Gif, Vec::new()).is_err());
    }
}

#[test]
fn an_animation_loops_one_period() {
    let lengths = ["block", "pulsar", "glider", "acorn"].map(|name| gif_frames(Picture::new(), name).len());
    assert_eq!(lengths, [1, 3, 4, 100]);
    assert_eq!(gif_frames(Picture::new().step(6u32), "pentadecathlon").len(), 5);
    // With a step of three periods and a half, two frames span seven periods, and the ship is still whole in both.
    let ship = gif_frames(Picture::new().step(14u32).cell_size(2), "lwss");
    assert_eq!(
        ship.iter().map(|frame| frame.iter().filter(|&&pixel| pixel == 1).count()).collect::<Vec<_>>(),
        [36, 36]
    );
}

#[test]
fn a_name_stays_text_in_an_svg() {
    let svg = String::from_utf8(written(Picture::new().cell_size(10), "#N <b>&\u{1}\n2o!", ImageFormat::Svg))
        .unwrap();
    assert!(svg.contains("<title>&lt;b&gt;&amp;</title>") && svg.contains("M10 10h20v10h-20z"), "{svg}");
}

#[test]
fn a_rule_keeps_its_own_colours_in_both_themes() {
    let [wires, life] = ["WireWorld", "Life"]
        .map(|rule| [Theme::Light, Theme::Dark].map(|theme| theme.palette(&rule.parse().unwrap())));
    assert!(wires[0] == wires[1] && wires[0].states.len() == 4 && life[0] != life[1]);
}
