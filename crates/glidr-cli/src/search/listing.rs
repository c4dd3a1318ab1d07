//! A census for people, as JSON or as CSV.

use std::cmp::Reverse;
use std::io;

use glidr::{Census, Rule};
use serde_json::{Map, json};

use crate::report::{grouped, object_name, object_table, spreadsheet_text};

/// The most entries in each part of the table.
const SHOWN: usize = 20;

pub fn as_json(census: &Census, rule: &Rule) -> String {
    let mut counts = Map::new();
    let mut names = Map::new();
    let mut samples = Map::new();
    for (apgcode, count) in census.counts() {
        counts.insert(apgcode.into(), count.into());
        samples.insert(apgcode.into(), census.samples(apgcode).into());
        if let Some(name) = object_name(rule, apgcode) {
            names.insert(apgcode.into(), name.into());
        }
    }
    let mut classes = Map::new();
    for (class, count) in census.classes() {
        classes.insert(class.into(), json!({ "count": count, "samples": census.samples(class) }));
    }
    let mut longest_lived = Vec::new();
    for (seed, lifespan) in census.longest_lived() {
        longest_lived.push(json!({ "seed": seed, "lifespan": lifespan }));
    }
    let report = json!({
        "rule": census.rule(),
        "symmetry": census.symmetry(),
        "seed": census.seed(),
        "soups": census.soups(),
        "census": counts,
        "names": names,
        "samples": samples,
        "classes": classes,
        "longest_lived": longest_lived,
        "unsettled": census.unsettled(),
    });
    format!("{report}\n")
}

pub fn as_csv(census: &Census, rule: &Rule) -> io::Result<String> {
    let mut table = csv::Writer::from_writer(Vec::new());
    table.write_record(["apgcode", "name", "count", "samples"])?;
    for (apgcode, count) in census.counts().into_iter().chain(census.classes()) {
        let name = object_name(rule, apgcode).unwrap_or("");
        table.write_record([apgcode, name, &count.to_string(), &seeds_as_text(&census.samples(apgcode))])?;
    }
    let unsettled = census.unsettled();
    if !unsettled.is_empty() {
        let count = unsettled.len().to_string();
        table.write_record(["", "soups that did not settle", &count, &seeds_as_text(&unsettled)])?;
    }
    let bytes = table.into_inner().map_err(|error| error.into_error())?;
    Ok(String::from_utf8_lossy(&bytes).into())
}

fn seeds_as_text(seeds: &[String]) -> String {
    spreadsheet_text(seeds.join(" "))
}

pub fn as_table(census: &Census, rule: &Rule) -> String {
    let counts = census.counts();
    let (commonest, others) = counts.split_at(counts.len().min(SHOWN));
    let objects = |listed: &[(&str, u64)]| object_table(rule, listed, Some(census));
    [
        headline(census, &counts),
        section("Commonest", &objects(commonest)),
        section("Rarest finds (--csv and --json list all)", &objects(&rarest(others))),
        section("Remarkable soups", &objects(&census.classes())),
        section("Longest-lived", &lifespans(census)),
        unsettled(census),
    ]
    .concat()
}

fn headline(census: &Census, counts: &[(&str, u64)]) -> String {
    let soups = grouped(census.soups());
    let objects = grouped(counts.iter().map(|&(_, count)| u128::from(count)).sum::<u128>());
    let kinds = grouped(counts.len());
    format!("{soups} soups in {}, {}: {objects} objects of {kinds} kinds\n", census.rule(), census.symmetry())
}

/// Nothing, if there are no lines.
fn section(title: &str, lines: &str) -> String {
    if lines.is_empty() { String::new() } else { format!("\n{title}\n{lines}") }
}

/// Objects that grow, move or oscillate come before still lifes, and among equally rare ones the larger first.
fn rarest<'a>(objects: &[(&'a str, u64)]) -> Vec<(&'a str, u64)> {
    let mut objects = objects.to_vec();
    objects.sort_by_key(|&(apgcode, count)| (apgcode.starts_with("xs"), count, Reverse(apgcode.len())));
    objects.truncate(SHOWN);
    objects
}

fn lifespans(census: &Census) -> String {
    let mut lines = String::new();
    for (seed, lifespan) in census.longest_lived() {
        lines += &format!("  {:>9}  {seed}\n", grouped(lifespan));
    }
    lines
}

fn unsettled(census: &Census) -> String {
    let seeds = census.unsettled();
    if seeds.is_empty() {
        return String::new();
    }
    let (shown, others) = seeds.split_at(seeds.len().min(SHOWN));
    let more = if others.is_empty() { "" } else { " ... (--json lists all)" };
    format!("\nDid not settle: {}\n  {}{more}\n", grouped(seeds.len()), shown.join(" "))
}
