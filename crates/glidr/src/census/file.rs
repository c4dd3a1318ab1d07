//! A census as a file of JSON.
//!
//! Version 2 added the [setting](Setting) and the classes. In a file of version 1, a soup that grows is unsettled.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::tally::{Census, Results, Setting};
use crate::base::error::{Error, Result};
use crate::base::platform::files::{self, SizeLimit};

const FORMAT: &str = "glidr-census";
const VERSION: u64 = 2;
const FILE_LIMIT: SizeLimit = SizeLimit { bytes: 4 << 30, in_words: "4 GiB, the limit for a census" };

#[derive(Serialize, Deserialize)]
struct CensusHead {
    format: String,
    version: u64,
}

#[derive(Serialize)]
struct CensusFile<'a> {
    #[serde(flatten)]
    head: CensusHead,
    #[serde(flatten)]
    setting: &'a Setting,
    #[serde(flatten)]
    results: &'a Results,
}

impl Census {
    /// The versioned JSON that a census is stored as.
    pub fn to_json(&self) -> String {
        let head = CensusHead { format: FORMAT.into(), version: VERSION };
        let file = CensusFile { head, setting: &self.setting, results: &self.results };
        serde_json::to_string(&file).expect("strings and integers can always be written")
    }

    /// Reads a file that holds what [`to_json`](Self::to_json) gave.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let census = files::read(path, FILE_LIMIT).and_then(|bytes| Self::from_json(&bytes));
        census.map_err(|error| error.in_file(path.display()))
    }

    /// Reads what [`to_json`](Self::to_json) gave, in this release or an earlier one.
    pub fn from_json(bytes: &[u8]) -> Result<Self> {
        let damaged = |error| Error::invalid(format!("it is not a whole census file: {error}"));
        let CensusHead { format, version } = serde_json::from_slice(bytes).map_err(damaged)?;
        if format != FORMAT || !(1..=VERSION).contains(&version) {
            return Err(Error::unsupported(format!(
                "it is version {version} of {format}, but this glidr reads {FORMAT} up to version {VERSION}"
            )));
        }
        let results: Results = serde_json::from_slice(bytes).map_err(damaged)?;
        let setting: Setting = serde_json::from_slice(bytes).map_err(damaged)?;
        if !results.ranges.as_flattened().is_sorted_by(|earlier, later| earlier < later) {
            return Err(Error::invalid("its ranges of soups overlap or are out of order"));
        }
        let was_run = |soup: &u64| results.ranges.iter().any(|[first, end]| (first..end).contains(&soup));
        if !results.unsettled.iter().all(was_run) {
            return Err(Error::invalid("it lists an unsettled soup that it has not run"));
        }
        Ok(Self { setting, results })
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::{Loader, Options, Search};

    /// A file as the first release wrote it. Every later one must read it.
    const VERSION_1: &str = concat!(
        r#"{"format":"glidr-census","version":1,"seed":"k","rule":"B3/S23","symmetry":"C1","#,
        r#""ranges":[[0,2],[5,6]],"objects":{"xs4_33":{"count":7,"soups":[0,5]}},"#,
        r#""unsettled":[1],"longest":[[5,300],[0,90]]}"#,
    );

    /// That release's census of a soup that makes a switch engine.
    const VERSION_1_GROWING: &str = concat!(
        r#"{"format":"glidr-census","version":1,"seed":"k_user","rule":"B3/S23","symmetry":"C1","#,
        r#""ranges":[[71220,71221]],"objects":{},"unsettled":[71220],"longest":[]}"#,
    );

    fn read(text: &str) -> Census {
        Census::from_json(text.as_bytes()).unwrap()
    }

    fn search_of(census: &Census) -> Search {
        let rule = census.parse_rule(&Loader::new()).unwrap();
        Search::new(census.seed(), &rule, census.symmetry().parse().unwrap(), &Options::new()).unwrap()
    }

    #[test]
    fn version_1_opens_whole() {
        let census = read(VERSION_1);
        assert_eq!(census.soups(), 3);
        assert_eq!(census.counts(), [("xs4_33", 7)]);
        assert_eq!(census.samples("xs4_33"), ["k0", "k5"]);
        assert_eq!(census.unsettled(), ["k1"]);
        assert_eq!(census.longest_lived()[0], ("k5".into(), 300));
        let missing = [0..9, 3..4, 5..9, 0..2].map(|wanted| census.first_missing(wanted));
        assert_eq!(missing, [Some(2..5), Some(3..4), Some(6..9), None]);
        assert_eq!(read(&census.to_json()), census);
    }

    #[test]
    fn a_search_of_version_1_goes_on_and_keeps_its_unsettled_soups() {
        // Saving it in between loses nothing.
        let mut census = read(&read(VERSION_1_GROWING).to_json());
        let mut search = search_of(&census);
        while !search.extend(&mut census, 71218..71223, Duration::MAX).unwrap() {}
        assert_eq!((census.soups(), census.unsettled()), (5, vec!["k_user71220".into()]));
    }

    #[test]
    fn a_hexagonal_census_of_version_1_opens_but_takes_no_new_soups() {
        let old = read(&VERSION_1.replace("B3/S23", "B2/S34H"));
        let mut search = search_of(&old);
        let mut opened = search.empty_census();
        opened.merge(&old).unwrap();
        assert!(search.extend(&mut opened, 0..0, Duration::MAX).unwrap());
        for mut census in [old.clone(), read(&opened.to_json())] {
            let error = search.extend(&mut census, 0..9, Duration::MAX).unwrap_err();
            assert!(error.to_string().contains("mirror"), "{error}");
            assert_eq!(census, old);
        }
    }

    #[test]
    fn damaged_and_future_files_are_refused() {
        let cut_short = VERSION_1[..90].to_owned();
        let from_the_future = VERSION_1.replace(":1,", ":3,");
        let overlapping = VERSION_1.replace("[5,6]", "[1,6]");
        let never_run = VERSION_1.replace("[1],", "[3],");
        for text in [cut_short, from_the_future, overlapping, never_run] {
            assert!(Census::from_json(text.as_bytes()).is_err(), "{text}");
        }
    }
}
