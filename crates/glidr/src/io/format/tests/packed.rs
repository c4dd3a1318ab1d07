use std::io::Write;

use super::*;

fn gzipped(text: &[u8]) -> Vec<u8> {
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    packer.write_all(text).unwrap();
    packer.finish().unwrap()
}

fn zipped(members: &[(&str, &str)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, text) in members {
        archive.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(text.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

#[test]
fn gzip_is_unpacked_within_its_limit() {
    let joined = [gzipped(b"bo$2b"), gzipped(b"o$3o!")].concat();
    assert_eq!(body_of(&load(&joined).pattern), GLIDER);
    assert_refused(&joined[..joined.len() - 9], None, "cut short");
    assert_refused(gzipped(&[b' '; 1 << 20]).repeat(200), None, "limit");
}

const DRIFT: &str =
    "@RULE Drift\n@TABLE\nn_states:3\nneighborhood:oneDimensional\nsymmetries:none\n0202\n2000\n";

#[test]
fn a_rule_that_comes_with_a_pattern_stays_with_it() {
    let text = "x = 1, y = 1, rule = Drift\nB!\n";
    let archive = zipped(&[
        ("__MACOSX/._a.rle", "?"),
        ("read me.txt", "Hello"),
        ("a.rle", text),
        ("rules/Drift.rule", DRIFT),
    ]);
    for pattern in [load(archive).pattern, load(format!("{text}{DRIFT}")).pattern] {
        for format in [Format::Rle, Format::Macrocell] {
            let again = load(written(format, &pattern)).pattern;
            assert_eq!(corner(&again.advance(5).unwrap()), (5, 0));
            assert!(again.comments().is_empty());
        }
    }
    assert_refused(format!("{text}{DRIFT}0,3,0,1"), Some(10), "`3`");
    assert_refused(zipped(&[("a.rle", GLIDER), ("b.mc", "[M2]")]), None, "2 patterns");
    assert_refused(zipped(&[("a.lua", "")]), None, "no pattern");
}
