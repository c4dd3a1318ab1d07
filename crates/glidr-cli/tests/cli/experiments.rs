use glidr::Pattern;

use crate::{glidr, glidr_in};

#[test]
fn a_bad_file_in_a_folder_gets_its_row_and_the_rest_go_on() {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in [("a.rle", "x = 3, y = 1\n3o?!"), ("b.rle", "3o!"), (".hidden", "?")] {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    let table = glidr_in(folder.path(), "identify . --csv", "").stops(1, "a.rle");
    let [heading, bad, good] = table.lines().collect::<Vec<_>>()[..] else { panic!("{table}") };
    assert!(heading.starts_with("input,kind") && heading.ends_with(",error"));
    assert!(bad.contains("line 2") && good.contains("blinker"), "{table}");
}

#[test]
fn a_stream_is_identified_in_order() {
    let folder = tempfile::tempdir().unwrap();
    let said = glidr_in(folder.path(), "identify -", "3o!\nxq4_153\n2o$2o!\n").succeeds();
    let names: Vec<_> = said.lines().map(|line| line.split([' ', ',']).nth(2).unwrap()).collect();
    assert_eq!(names, ["blinker", "glider", "block"]);
}

#[test]
fn collisions_are_counted_and_saved_as_stamps() {
    let folder = tempfile::tempdir().unwrap();
    let said = glidr_in(folder.path(), "collide --makes block --clean -o blocks.rle", "").succeeds();
    assert!(said.starts_with("6 collisions"), "{said}");
    let stamps = Pattern::load(folder.path().join("blocks.rle")).unwrap();
    assert_eq!(stamps.advance(500).unwrap().population(), 24u32.into());
    glidr("collide --rule B2/S").fails(1, "does not fly");
    assert!(glidr("collide --gliders 4 --timeout 0.1").stops(124, "").contains("so far"));
}

#[test]
fn no_synthesis_names_its_window() {
    assert!(glidr("find synthesis pulsar --gliders 2").succeeds().contains("128 generations"));
}

#[test]
fn a_stream_is_read_as_people_save_it() {
    let folder = tempfile::tempdir().unwrap();
    for typed in ["\u{feff}xp2_7\r\nxs4_33\r\n", "3o!\r2o$2o!\r", "apgcode\nxp2_7\nxs4_33"] {
        let said = glidr_in(folder.path(), "identify - --csv", typed).out;
        assert!(said.contains(",blinker,") && said.contains(",block,"), "{typed:?}: {said}");
    }
}

#[test]
fn a_closed_pipe_does_not_cut_the_file_short() {
    let folder = tempfile::tempdir().unwrap();
    let mut child = crate::command(folder.path(), "collide --json -o all.rle").spawn().unwrap();
    drop(child.stdout.take());
    assert!(child.wait().unwrap().success());
    assert_eq!(Pattern::load(folder.path().join("all.rle")).unwrap().population(), 710u32.into());
}
