//! Generates the page's types, and checks that the file which holds them is up to date.

use std::{env, fs};

use ts_rs::{Config, TS};

use super::{Done, about, frame, gallery, identify, save, status};
use crate::document::Safety;
use crate::edition::{Edition, Revision};
use crate::script::{Label, Looks, View};
use crate::speed::Pace;

const FILE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../web/page/protocol.d.ts");
const HOW_TO_UPDATE: &str = "UPDATE_TYPES=1 cargo test --lib -p glidr-viewer";

fn declaration<T: TS>() -> String {
    format!("export {}\n", T::decl(&Config::new().with_large_int("number")))
}

#[test]
fn the_page_has_the_present_types() {
    let declarations = [
        format!("// Generated from the viewer's protocol by `{HOW_TO_UPDATE}`.\n"),
        declaration::<Edition>(),
        declaration::<Revision>(),
        declaration::<Safety>(),
        declaration::<status::Status>(),
        declaration::<Pace>(),
        declaration::<View>(),
        declaration::<Looks>(),
        declaration::<Label>(),
        declaration::<Done>(),
        declaration::<about::About>(),
        declaration::<about::LatticeName>(),
        declaration::<about::Palettes>(),
        declaration::<about::PagePalette>(),
        declaration::<frame::FrameAnswer>(),
        declaration::<frame::Placement>(),
        declaration::<gallery::GalleryEntry>(),
        declaration::<identify::IdentifyAnswer>(),
        declaration::<identify::CountedObject>(),
        declaration::<save::SaveAnswer>(),
    ];
    let text = declarations.join("\n");
    if env::var_os("UPDATE_TYPES").is_some() {
        fs::write(FILE, &text).unwrap();
    }
    let stored = fs::read_to_string(FILE).unwrap();
    assert!(stored.lines().eq(text.lines()), "the types have changed; run {HOW_TO_UPDATE}");
}
