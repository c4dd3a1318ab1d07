//! Frames against a count of single cells.

use proptest::prelude::*;

use crate::pattern::frame::Frame;
use crate::pattern::tests::{as_tree, cells_of, scattered, seeded};
use crate::{BigInt, Bounds, Pattern};

/// For each sample of a frame, its cell's state at scale 0, and otherwise the number of its live cells.
fn counted_one_by_one(pattern: &Pattern, frame: &Frame, scale: u32, width: usize, height: usize) -> Vec<u32> {
    let mut counts = vec![0; width * height];
    for ([x, y], state) in cells_of(pattern) {
        let Ok(column) = usize::try_from((x - &frame.x) >> scale) else { continue };
        let Ok(row) = usize::try_from((y - &frame.y) >> scale) else { continue };
        if column < width && row < height {
            counts[row * width + column] += if scale == 0 { u32::from(state) } else { 1 };
        }
    }
    counts
}

/// States and empty squares are exact. A shade may be rounded either way.
fn agrees(sample: u8, count: u32, greatest_count: u32, scale: u32) -> bool {
    if scale == 0 || count == 0 {
        return u32::from(sample) == count;
    }
    let shade = 1.0 + 254.0 * (f64::from(count) / f64::from(greatest_count)).sqrt();
    (f64::from(sample) - shade).abs() <= 1.01
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn frames_of_rows_and_trees_follow_the_cells(
        pattern in scattered(),
        scale in prop_oneof![8 => 0..9u32, 1 => 60..70u32, 1 => Just(200)],
        [samples_right, samples_down] in [-9..3i64, -9..3i64],
        [width, height] in [1..70usize, 1..70usize],
    ) {
        let bounds = pattern.bounds().unwrap_or(Bounds::new(0, 0, 0u32, 0u32));
        let x = bounds.x + (BigInt::from(samples_right) << scale);
        let y = bounds.y + (BigInt::from(samples_down) << scale);
        let frame = pattern.frame(&x, &y, scale, width, height).unwrap();
        let tree_frame = as_tree(&pattern).frame(&frame.x, &frame.y, scale, width, height).unwrap();

        // The first sample holds the cell that was asked for.
        prop_assert_eq!((x - &frame.x) >> scale, BigInt::ZERO);
        prop_assert_eq!((y - &frame.y) >> scale, BigInt::ZERO);

        let counts = counted_one_by_one(&pattern, &frame, scale, width, height);
        let greatest_count = *counts.iter().max().unwrap();
        for samples in [frame.samples, tree_frame.samples] {
            for (&sample, &count) in samples.iter().zip(&counts) {
                prop_assert!(agrees(sample, count, greatest_count, scale), "{} for {}", sample, count);
            }
        }
    }
}
