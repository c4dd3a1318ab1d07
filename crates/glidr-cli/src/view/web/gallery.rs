//! The built-in patterns, each with its cells and what it is.

use std::sync::OnceLock;

use glidr::{Identifier, Kind};
use num_traits::ToPrimitive;
use serde_json::{Value, json};

use super::answers::Answer;
use crate::failure::Failure;
use crate::identify::verdict;
use crate::view::session::Session;

/// The liveliest come first.
const ORDER: [Kind; 6] =
    [Kind::Grows, Kind::Settles, Kind::Dies, Kind::Spaceship, Kind::Oscillator, Kind::StillLife];

fn entry(name: &str) -> Result<(usize, Value), glidr::Error> {
    let pattern: glidr::Pattern = name.parse()?;
    let identity = Identifier::new().generations(40_000).identify(&pattern)?;
    let bounds = pattern.bounds().unwrap_or_else(|| glidr::Bounds::new(0, 0, 1u32, 1u32));
    let [width, height] = [&bounds.width, &bounds.height].map(|side| side.to_usize().unwrap_or(0));
    let cells = pattern.states(&bounds.x, &bounds.y, width, height)?;
    let entry = json!({ "name": name, "about": verdict(&identity), "author": pattern.author(), "width": width, "cells": cells });
    Ok((ORDER.iter().position(|&kind| kind == identity.kind).unwrap_or(0), entry))
}

pub fn answer(_: &Session, (): ()) -> Result<Answer, Failure> {
    static GALLERY: OnceLock<Result<Value, glidr::Error>> = OnceLock::new();
    let list = || {
        let mut entries = glidr::built_in_names().map(entry).collect::<Result<Vec<_>, _>>()?;
        entries.sort_by_key(|&(rank, _)| rank);
        Ok(entries.into_iter().map(|(_, entry)| entry).collect())
    };
    Ok(Answer(GALLERY.get_or_init(list).clone()?, Vec::new()))
}
