//! What a script asks the page to paint.

use std::collections::BTreeMap;

use serde::Serialize;

#[derive(Clone, Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub(crate) struct Looks {
    /// All that stands between the brackets.
    pub source: String,
    pub autostart: bool,
    pub autofit: bool,
    /// Whether there are lines between the cells, if the script says.
    pub grid: Option<bool>,
    /// Colours of CSS, by a state's number or by LifeViewer's name for what they paint, such as `BACKGROUND`.
    pub colours: BTreeMap<String, String>,
    pub labels: Vec<Label>,
    /// The cell from which labels count: the top-left corner of the pattern as it was opened.
    pub corner: [String; 2],
}

#[derive(Clone, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub(crate) struct Label {
    pub text: String,
    pub place: [f64; 2],
    /// The zoom at which it has its size, as a power of two.
    pub zoom: f64,
    pub size: f64,
    pub is_fixed_size: bool,
    pub colour: Option<String>,
    /// The first and the last generation in which it is shown.
    pub times: Option<[f64; 2]>,
    /// In cells a generation.
    pub velocity: [f64; 2],
}
