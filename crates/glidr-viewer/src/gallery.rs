//! What the gallery offers: the built-in patterns, and a scene in each of several other rules.

use glidr::{Loader, Pattern};

use crate::error::Result;

pub(crate) struct Scene {
    pub name: &'static str,
    input: &'static str,
    rule: &'static str,
    density: f64,
}

pub(crate) const SCENES: [Scene; 13] = [
    Scene { name: "Glider on a torus", input: "glider", rule: "B3/S23:T20,20", density: 0.5 },
    Scene { name: "Soup on a torus", input: "random:120x80", rule: "B3/S23:T120,80", density: 0.4 },
    Scene { name: "Soup on hexagons", input: "random:24x24", rule: "B2/S34H", density: 0.4 },
    Scene { name: "Brian's Brain", input: "random:160x120", rule: "Brian's Brain:T160,120", density: 0.2 },
    Scene { name: "Star Wars", input: "random:160x120", rule: "Star Wars:T160,120", density: 0.3 },
    Scene { name: "Day & Night", input: "random:160x120", rule: "Day & Night:T160,120", density: 0.5 },
    Scene { name: "Anneal", input: "random:160x120", rule: "Anneal:T160,120", density: 0.5 },
    Scene { name: "Maze", input: "random:12x12", rule: "Maze:P160,120", density: 0.5 },
    Scene { name: "Bosco's bugs", input: "random:256x192", rule: "Bosco:T256,192", density: 0.5 },
    Scene { name: "WireWorld clock", input: ".BA4C$C6.18C$.6C!", rule: "WireWorld", density: 0.5 },
    Scene { name: "Trail of the R-pentomino", input: "r-pentomino", rule: "LifeHistory", density: 0.5 },
    Scene { name: "Snowflake on hexagons", input: "o!", rule: "B1/S0123456H", density: 0.5 },
    Scene {
        name: "Soup on triangles",
        input: "random:80x40",
        rule: "R1,C2,S3-5,B4,NL:T80,40",
        density: 0.35,
    },
];

pub(crate) fn pattern(name: &str) -> Result<Pattern> {
    let Some(scene) = SCENES.iter().find(|scene| scene.name == name) else { return Ok(name.parse()?) };
    Ok(Loader::new().rule(scene.rule).density(scene.density).parse(scene.input)?.pattern.with_name(name))
}
