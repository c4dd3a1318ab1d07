//! Counts and findings in words. The command prints the same words as the viewers show.

mod rule;

use std::fmt::Display;

use glidr::{Growth, Identity, Kind, Limit, Rule};
pub(crate) use rule::rule_in_words;

/// A count with commas between the thousands.
pub fn grouped(count: impl Display) -> String {
    let digits: Vec<char> = count.to_string().chars().collect();
    let groups: Vec<String> = digits.rchunks(3).rev().map(String::from_iter).collect();
    groups.join(",")
}

/// The common name of an object. Objects have their names only in Conway's Life.
pub fn object_name(rule: &Rule, apgcode: &str) -> Option<&'static str> {
    if rule.without_marks().is_life() { glidr::object_name(apgcode) } else { None }
}

/// What a pattern is, or what becomes of it, as a phrase that can follow its name.
pub fn verdict(identity: &Identity) -> String {
    let period = grouped(identity.period.unwrap_or(0));
    let lifespan = grouped(identity.lifespan.unwrap_or(0));
    match identity.kind {
        Kind::Empty => "an empty pattern".into(),
        Kind::StillLife => "a still life".into(),
        Kind::Oscillator => format!("an oscillator of period {period}"),
        Kind::Spaceship => {
            let speed = identity.speed().unwrap_or_default();
            format!("a spaceship of period {period}, {speed}")
        }
        Kind::Dies => format!("dies after {lifespan} generations"),
        Kind::Settles => {
            let population = grouped(identity.final_population.unwrap_or(0));
            format!("settles after {lifespan} generations, with population {population}")
        }
        Kind::Grows => format!("grows for ever: {}", growth(identity)),
        _ => {
            let reason = match identity.limit {
                Some(Limit::Time) => ", when the time ran out",
                Some(Limit::Memory) => ", when the memory ran out",
                Some(Limit::Size) => ", as it is too large to follow",
                Some(Limit::Generations) => ", which is the limit",
                _ => "",
            };
            format!("unknown after {} generations{reason}", grouped(identity.generations))
        }
    }
}

fn growth(identity: &Identity) -> String {
    let mut words = match identity.growth {
        Some(growth @ (Growth::Linear | Growth::Quadratic)) => format!("{growth} growth"),
        Some(growth) => format!("a {growth}"),
        None => String::new(),
    };
    if let Some(period) = identity.period {
        words += &format!(" of period {}", grouped(period));
    }
    if let Some(speed) = identity.speed() {
        words += &format!(", {speed}");
    }
    words
}

/// What is known beyond the [`verdict`], as pairs of a label and a value.
pub fn facts(identity: &Identity) -> Vec<(&'static str, String)> {
    let mut facts = Vec::new();
    if let Some(apgcode) = &identity.apgcode {
        facts.push(("apgcode", apgcode.clone()));
    }
    if let Some([x, y]) = identity.displacement {
        facts.push(("displacement", format!("({x}, {y})")));
    }
    if let Some(products) = &identity.products {
        let name = |apgcode| object_name(identity.outcome.rule(), apgcode).unwrap_or(apgcode);
        let counted: Vec<String> =
            products.iter().map(|(apgcode, count)| format!("{count} {}", name(apgcode))).collect();
        facts.push(("each period", counted.join(", ")));
    }
    match identity.population_range {
        Some([least, most]) if least == most => facts.push(("population", grouped(least))),
        Some([least, most]) => facts.push(("population", format!("{} to {}", grouped(least), grouped(most)))),
        None => {}
    }
    if let Some(modulus) = identity.modulus
        && identity.kind != Kind::StillLife
    {
        facts.push(("mod", grouped(modulus)));
    }
    if let Some(figures) = &identity.oscillation {
        facts.push(("box", format!("{}x{}", figures.size[0], figures.size[1])));
        facts.push(("rotor", grouped(figures.rotor)));
        facts.push(("stator", grouped(figures.stator)));
        facts.push((
            "volatility",
            format!("{:.2}, strictly {:.2}", figures.volatility, figures.strict_volatility),
        ));
        facts.push(("temperature", format!("{:.2}", figures.temperature)));
    }
    if let Some(heat) = identity.heat
        && heat > 0.0
    {
        facts.push(("heat", format!("{heat:.2}")));
    }
    if let Some(symmetry) = identity.symmetry {
        facts.push(("symmetry", symmetry.into()));
    }
    if let Some([least, most]) = &identity.rule_range {
        facts.push(("rules", format!("{least} to {most}")));
    }
    if let Some(period) = identity.period
        && identity.kind == Kind::Settles
    {
        facts.push(("final period", grouped(period)));
    }
    facts
}

/// The text of each warning.
pub fn sentences(warnings: &[glidr::Warning]) -> Vec<String> {
    warnings.iter().map(ToString::to_string).collect()
}
