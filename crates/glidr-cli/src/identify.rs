//! `glidr identify`

use std::io::{self, Write};
use std::time::Duration;

use clap::Args;
use glidr::{BigUint, Identifier, Identity, Kind, parse_count};
use serde_json::{Value, json};

use crate::arguments::{Machine, Source, duration};
use crate::failure::Failure;
use crate::progress::Bar;
use crate::report::{grouped, integer, object_table, printable};

const EXAMPLES: &str = "\
Examples:
  glidr identify acorn
  glidr identify 'bo$2bo$3o!' --json
  glidr identify soup:k_demo12 --timeout 1m";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Identify {
    /// Look at most N generations ahead
    #[arg(short, long, value_name = "N", value_parser = parse_count)]
    generations: Option<BigUint>,

    /// Look for at most this long
    #[arg(long, value_name = "TIME", default_value = "20s", value_parser = duration)]
    timeout: Duration,

    /// Print one JSON object
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    source: Source,

    #[command(flatten)]
    machine: Machine,
}

impl Identify {
    pub fn execute(self) -> Result<(), Failure> {
        let (pattern, most) =
            (self.source.load()?.pattern, self.generations.and_then(|most| most.try_into().ok()));
        let identifier = Identifier::new()
            .generations(most.unwrap_or(u64::MAX))
            .time(self.timeout)
            .options(self.machine.options());
        let mut bar = Bar::new();
        let identity = identifier.identify_while(&pattern, |generation| {
            bar.update(|elapsed| {
                (elapsed.div_duration_f64(self.timeout), format!("gen {}", grouped(generation)))
            });
            true
        })?;
        bar.hide();
        let text = if self.json { format!("{}\n", as_json(&identity)) } else { in_words(&identity) };
        Ok(io::stdout().write_all(text.as_bytes())?)
    }
}

fn as_json(identity: &Identity) -> Value {
    let mut object = json!({
        "kind": identity.kind.to_string(),
        "rule": identity.outcome.rule().to_string(),
        "name": identity.name,
        "apgcode": identity.apgcode,
        "period": identity.period,
        "displacement": identity.displacement,
        "speed": identity.speed(),
        "heat": identity.heat,
        "symmetry": identity.symmetry,
        "lifespan": identity.lifespan,
        "final_population": identity.lifespan.map(|_| integer(identity.outcome.population())),
        "census": identity.census,
        "generations": identity.generations,
    });
    object.as_object_mut().into_iter().for_each(|fields| fields.retain(|_, value| !value.is_null()));
    object
}

pub fn verdict(identity: &Identity) -> String {
    let (period, lifespan) = (grouped(identity.period.unwrap_or(0)), grouped(identity.lifespan.unwrap_or(0)));
    match identity.kind {
        Kind::Empty => "an empty pattern".into(),
        Kind::StillLife => "a still life".into(),
        Kind::Oscillator => format!("an oscillator of period {period}"),
        Kind::Spaceship => {
            format!("a spaceship of period {period}, {}", identity.speed().unwrap_or_default())
        }
        Kind::Dies => format!("dies after {lifespan} generations"),
        Kind::Settles => format!(
            "settles after {lifespan} generations, with population {}",
            grouped(identity.outcome.population())
        ),
        Kind::Grows => format!("grows for ever: a gun or a puffer of period {period}"),
        _ => format!("unknown after {} generations", grouped(identity.generations)),
    }
}

/// Each with its label.
pub fn facts(identity: &Identity) -> Vec<(&'static str, String)> {
    let facts = [
        ("apgcode", identity.apgcode.clone()),
        ("displacement", identity.displacement.map(|[x, y]| format!("({x}, {y})"))),
        ("heat", identity.heat.filter(|&heat| heat > 0.0).map(|heat| format!("{heat:.2}"))),
        ("symmetry", identity.symmetry.map(Into::into)),
        ("final period", identity.period.filter(|_| identity.kind == Kind::Settles).map(grouped)),
    ];
    facts.into_iter().filter_map(|(label, value)| Some((label, value?))).collect()
}

pub fn in_words(identity: &Identity) -> String {
    let name = printable(identity.name.or(identity.outcome.name()).unwrap_or("Pattern"));
    let advice = if identity.kind == Kind::Unknown { "; --timeout and -g set how far to look" } else { "" };
    let mut text = format!("{name}: {}{advice}\n", verdict(identity));
    text.extend(facts(identity).iter().map(|(label, value)| format!("  {label:<13}{value}\n")));
    let mut census: Vec<_> =
        identity.census.iter().flatten().map(|(code, &count)| (code.as_str(), count)).collect();
    census.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    if census.iter().any(|&(code, _)| Some(code) != identity.apgcode.as_deref()) {
        text += &format!("\n{}", object_table(identity.outcome.rule(), &census, None));
    }
    text
}
