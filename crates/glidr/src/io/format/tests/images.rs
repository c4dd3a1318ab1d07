//! Pictures of patterns.

use image::{ImageFormat, Luma, LumaA};

use super::*;

fn is_in_glider(x: u32, y: u32) -> bool {
    [(2, 1), (3, 2), (1, 3), (2, 3), (3, 3)].contains(&(x, y))
}

fn encoded(image: impl Into<image::DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut file = std::io::Cursor::new(Vec::new());
    image.into().write_to(&mut file, format).unwrap();
    file.into_inner()
}

#[test]
fn dark_pixels_are_alive_unless_an_image_is_plainly_light_on_dark() {
    let drawn = |ink, ground| {
        image::GrayImage::from_fn(5, 5, |x, y| Luma([if is_in_glider(x, y) { ink } else { ground }]))
    };
    for format in [ImageFormat::Png, ImageFormat::Bmp, ImageFormat::Gif] {
        for (ink, ground) in [(0, 255), (150, 220), (255, 0)] {
            let loaded = load(encoded(image::DynamicImage::from(drawn(ink, ground)).into_rgb8(), format));
            assert_eq!((body_of(&loaded.pattern).as_str(), corner(&loaded.pattern)), (GLIDER, (1, 1)));
            assert!(loaded.warnings.is_empty(), "{format:?}");
        }
    }
    let night = encoded(drawn(255, 0), ImageFormat::Png);
    assert_eq!(Loader::new().alive("dark").read(&night).unwrap().pattern.population(), 20u32.into());

    let cropped =
        image::GrayImage::from_fn(3, 3, |x, y| Luma([if is_in_glider(x + 1, y + 1) { 0 } else { 255 }]));
    assert_eq!(body_of(&load(encoded(cropped, ImageFormat::Png)).pattern), GLIDER);
    let two_thirds_dark = image::GrayImage::from_fn(3, 3, |x, y| Luma([if x == y { 255 } else { 0 }]));
    assert_eq!(choices_for(encoded(two_thirds_dark, ImageFormat::Png)), ["b2o$obo$2o!", "o$bo$2bo!"]);

    let on_glass =
        image::GrayAlphaImage::from_fn(5, 5, |x, y| LumaA([255, 255 * u8::from(is_in_glider(x, y))]));
    assert_eq!(body_of(&load(encoded(on_glass, ImageFormat::Png)).pattern), GLIDER);
}

#[test]
fn a_vast_or_foreign_image_is_refused() {
    assert_refused("P4\n100000 100000\n", None, "2^26");
    assert_refused(b"\xff\xd8\xff\xe0\0\x10JFIF\0", None, "save it as PNG");
}
