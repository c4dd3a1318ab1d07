use std::fs;
use std::path::Path;
use std::process::Command;

use crate::{glidr, glidr_in};

#[test]
fn nothing_is_lost_through_the_full_formats_and_the_others_warn() {
    let folder = tempfile::tempdir().unwrap();
    let text = "#CXRLE Pos=-40,7 Gen=9\n#N Name\n#C Note\nx = 3, y = 3, rule = B36/S23\nbo$2bo$3o!\n";
    glidr_in(folder.path(), "convert - a.mc.gz", text).succeeds();
    glidr_in(folder.path(), "convert a.mc.gz b.rle", "").succeeds();
    assert_eq!(fs::read_to_string(folder.path().join("b.rle")).unwrap(), text);
    let warned = glidr_in(folder.path(), "convert b.rle c.cells", "").errors;
    assert!(
        warned.contains("c.cells: this format does not keep the generation (9), nor the position"),
        "{warned}"
    );
}

#[test]
fn rule_files_are_found_beside_the_pattern_and_in_a_named_folder() {
    let folder = tempfile::tempdir().unwrap();
    let rules = folder.path().join("rules");
    fs::create_dir(&rules).unwrap();
    fs::write(
        rules.join("Fade.rule"),
        "@RULE Fade\n@TABLE\nn_states:2\nneighborhood:vonNeumann\nsymmetries:none\n100000",
    )
    .unwrap();
    fs::write(rules.join("dot.rle"), "x = 1, y = 1, rule = Fade\no!").unwrap();
    assert!(glidr_in(folder.path(), "run rules/dot.rle -g 1", "").succeeds().contains("population 0"));
    glidr_in(folder.path(), "run block --rule Fade", "").fails(1, "--rules-dir");
    assert!(
        glidr_in(folder.path(), "run block --rule Fade --rules-dir rules -g 1", "")
            .succeeds()
            .contains("population 4")
    );
}

#[test]
fn a_live_background_is_reported() {
    let folder = tempfile::tempdir().unwrap();
    let reports = glidr_in(folder.path(), "run block --rule B03/S23 -g 1 --every 1 --json", "").succeeds();
    assert_eq!(
        reports.lines().map(|line| line.contains("\"inverted\":true")).collect::<Vec<_>>(),
        [false, true]
    );
}

/// Golly runs what glidr wrote, and glidr reads what Golly wrote.
#[test]
#[ignore = "needs bgolly"]
fn golly_and_glidr_read_each_others_files() {
    let folder = tempfile::tempdir().unwrap();
    let glidr = |arguments: String| glidr_in(folder.path(), &arguments, "").succeeds();
    for (rule, algorithm, extensions) in [
        ("B3/S23", "HashLife", &["rle", "mc", "lif", "rle.gz"][..]),
        ("B2-a/S12", "HashLife", &["rle", "mc"]),
        ("345/2/4", "Generations", &["rle", "mc"]),
        ("23/3/2", "Generations", &["mc"]),
    ] {
        let expected = glidr(format!("run random:40x30 --rule {rule} -g 30 --engine tiles"));
        for extension in extensions {
            glidr(format!("run random:40x30 --rule {rule} -o ours.{extension}"));
            let arguments = ["-a", algorithm, "-m", "30", "-o", "theirs.mc", &format!("ours.{extension}")];
            let golly = Command::new("bgolly").args(arguments).current_dir(&folder).output().unwrap();
            assert!(golly.status.success());
            assert_eq!(glidr("run theirs.mc --engine tiles".into()), expected, "{rule} through .{extension}");
        }
    }
}

#[test]
fn a_pattern_is_edited_on_its_way_through_a_pipe() {
    let printed = glidr("convert glider - --crop 0,1,3,2 --rotate 90 --flip x --shift -5,7").succeeds();
    assert!(printed.starts_with("#CXRLE Pos=-5,8\n") && printed.ends_with("\nbo$bo$2o!\n"), "{printed}");
    let later = glidr_in(Path::new("."), "run - -g 4 -o - --json", "3o!");
    assert!(later.errors.contains(r#""generation":4"#));
    assert_eq!(later.succeeds(), "#CXRLE Pos=0,0 Gen=4\nx = 3, y = 1, rule = B3/S23\n3o!\n");
}

/// A random soup has every neighbourhood that matters many times over.
#[test]
#[ignore = "needs bgolly"]
fn the_von_neumann_rules_are_those_of_golly() {
    let folder = tempfile::tempdir().unwrap();
    for rule in ["JvN29", "Nobili32", "Hutton32"] {
        let rule: glidr::Rule = rule.parse().unwrap();
        let scrambled =
            |index: u64| (index.pow(2).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 40) % rule.states() as u64;
        let states: Vec<u8> = (0..300 * 300).map(|index| scrambled(index) as u8).collect();
        let soup = glidr::Pattern::from_states(&states, 300, &rule).unwrap();
        glidr::Output::new(folder.path().join("soup.mc")).unwrap().save(&soup).unwrap();
        let arguments = ["-a", "JvN", "-m", "4", "-o", "later.mc", "soup.mc"];
        assert!(
            Command::new("bgolly").args(arguments).current_dir(&folder).output().unwrap().status.success()
        );
        assert!(
            glidr::Pattern::load(folder.path().join("later.mc")).unwrap() == soup.advance(4).unwrap(),
            "{rule}"
        );
    }
}
