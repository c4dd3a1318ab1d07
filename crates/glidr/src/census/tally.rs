//! What a search has found. It depends only on which soups were run, so censuses merge exactly.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::base::error::{Error, Result};
use crate::io::load::Loader;
use crate::pattern::Pattern;
use crate::rule::{Lattice, Rule};

/// How many of the soups that made an object are kept.
const SAMPLES: usize = 3;
/// How many of the longest lifespans are kept.
pub(super) const LONGEST_KEPT: usize = 10;

/// Stands for the symmetry in a census of supplied soups, as in Catagolue.
pub(super) const SUPPLIED: &str = "stdin";

/// The objects that some soups of one [`Search`](super::Search) settled into.
#[derive(Clone, Debug)]
pub struct Census {
    pub(super) setting: Setting,
    pub(super) results: Results,
}

/// How a census was taken.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Setting {
    #[serde(default)]
    pub method: CountingMethod,
    #[serde(default)]
    pub hexagonal: bool,
    /// The lines of its `.rule` file, if the name is not enough.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rule_file: Vec<String>,
    /// The soups that were last asked for: a first and one past the last.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub goal: Option<[u64; 2]>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub last_supplied: Option<LastSupplied>,
    /// Whether its rule sees less than a square, and its objects were told apart by just what it sees.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub by_own_neighbours: bool,
}

/// The last soup that was supplied, and a digest of all up to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct LastSupplied {
    pub soup: u64,
    pub digest: u64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum CountingMethod {
    /// A soup that grows is unsettled, there are no classes, and hexagonal soups are the mirror image of Catagolue's.
    #[default]
    SettledOnly,
    WithGrowth,
}

/// Which soups were run, and what came of them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Results {
    seed: String,
    rule: String,
    symmetry: String,
    /// A first soup and one past the last, rising and apart.
    pub ranges: Vec<[u64; 2]>,
    objects: BTreeMap<String, Finds>,
    #[serde(default)]
    classes: BTreeMap<String, Finds>,
    pub unsettled: Vec<u64>,
    /// Longest first.
    longest: Vec<Lifespan>,
    /// The number and the RLE of each supplied soup that is named above, by rising numbers.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    cells: Vec<(u64, String)>,
}

/// The results are compared, and not how they were reached.
impl PartialEq for Census {
    fn eq(&self, other: &Self) -> bool {
        self.results == other.results
    }
}

impl Eq for Census {}

/// How often an object was found.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Finds {
    count: u64,
    /// The first soups that made it.
    soups: Vec<u64>,
}

impl Finds {
    /// Soups may come in any order, and again.
    #[inline]
    pub fn add_one(&mut self, soup: u64) {
        self.count += 1;
        let is_among_first = self.soups.get(SAMPLES - 1).is_none_or(|&last| soup < last);
        if is_among_first && let Err(place) = self.soups.binary_search(&soup) {
            self.soups.insert(place, soup);
            self.soups.truncate(SAMPLES);
        }
    }

    /// The others must be from other soups.
    fn add_all(&mut self, others: &Self) {
        self.count = self.count.saturating_add(others.count);
        self.soups.extend(&others.soups);
        self.soups.sort_unstable();
        self.soups.truncate(SAMPLES);
    }
}

/// It is stored as a pair.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "[u64; 2]", into = "[u64; 2]")]
pub(super) struct Lifespan {
    pub soup: u64,
    pub generations: u64,
}

impl From<[u64; 2]> for Lifespan {
    fn from([soup, generations]: [u64; 2]) -> Self {
        Self { soup, generations }
    }
}

impl From<Lifespan> for [u64; 2] {
    fn from(lifespan: Lifespan) -> Self {
        [lifespan.soup, lifespan.generations]
    }
}

impl Census {
    /// What the seeds of its soups begin with.
    pub fn seed(&self) -> &str {
        &self.results.seed
    }

    /// The rule, as [`Rule`](crate::Rule) spells it.
    pub fn rule(&self) -> &str {
        &self.results.rule
    }

    /// The soups' symmetry, as [`Symmetry`](crate::Symmetry) spells it.
    pub fn symmetry(&self) -> &str {
        &self.results.symmetry
    }

    /// How many soups were run, settled or not.
    pub fn soups(&self) -> u64 {
        self.results.ranges.iter().map(|[first, end]| end - first).sum()
    }

    /// The first stretch of `wanted` that has not been run.
    pub fn first_missing(&self, mut wanted: Range<u64>) -> Option<Range<u64>> {
        for &[first, end] in &self.results.ranges {
            if first > wanted.start {
                wanted.end = wanted.end.min(first);
                break;
            }
            wanted.start = wanted.start.max(end);
        }
        if wanted.is_empty() { None } else { Some(wanted) }
    }

    /// Each apgcode with its count, commonest first.
    pub fn counts(&self) -> Vec<(&str, u64)> {
        let objects = self.results.objects.iter();
        let mut counts: Vec<_> = objects.map(|(apgcode, finds)| (apgcode.as_str(), finds.count)).collect();
        counts.sort_by_key(|&(_, count)| Reverse(count));
        counts
    }

    /// Each class of remarkable soups with its count: `methuselah_25k` and so on for those that take so many
    /// thousand generations to settle, `messless_5h` for those that die after so many hundred, and
    /// `megasized_30h` for those that leave so many hundred cells.
    pub fn classes(&self) -> Vec<(&str, u64)> {
        self.results.classes.iter().map(|(class, finds)| (class.as_str(), finds.count)).collect()
    }

    /// The soups that its search was last asked for, if it knows.
    pub fn goal(&self) -> Option<Range<u64>> {
        self.setting.goal.map(|[first, end]| first..end)
    }

    /// The seeds of the first few soups that made an object, or that are in a class.
    pub fn samples(&self, apgcode: &str) -> Vec<String> {
        let Results { objects, classes, .. } = &self.results;
        let Some(finds) = objects.get(apgcode).or(classes.get(apgcode)) else { return Vec::new() };
        finds.soups.iter().map(|&soup| self.seed_of(soup)).collect()
    }

    /// The seeds of all the soups that neither settled nor were shown to grow. Their objects are not counted.
    pub fn unsettled(&self) -> Vec<String> {
        self.results.unsettled.iter().map(|&soup| self.seed_of(soup)).collect()
    }

    /// The seeds and exact lifespans of the ten soups that took longest to settle.
    pub fn longest_lived(&self) -> Vec<(String, u64)> {
        self.lifespans().iter().map(|lifespan| (self.seed_of(lifespan.soup), lifespan.generations)).collect()
    }

    /// Adds another census of the same search. Fails, changing nothing, if any soup is in both.
    pub fn merge(&mut self, other: &Self) -> Result<()> {
        self.check_belongs_with(other)?;
        let ranges = join_ranges(&self.results.ranges, &other.results.ranges)?;

        let methods = [&*self, other]
            .into_iter()
            .filter(|census| census.soups() > 0)
            .map(|census| census.setting.method);
        self.setting.method = methods.max().unwrap_or(self.setting.method);
        if self.soups() == 0 && other.soups() > 0 {
            self.setting.by_own_neighbours = other.setting.by_own_neighbours;
        }
        self.setting.last_supplied = self.setting.last_supplied.max(other.setting.last_supplied);
        self.setting.hexagonal |= other.setting.hexagonal;
        self.setting.goal = self.setting.goal.or(other.setting.goal);
        if self.setting.rule_file.is_empty() {
            self.setting.rule_file.clone_from(&other.setting.rule_file);
        }
        self.results.ranges = ranges;
        self.add_results(other);
        Ok(())
    }

    pub(super) fn new(seed: &str, rule: &Rule, symmetry: &str) -> Self {
        let setting = Setting {
            method: CountingMethod::WithGrowth,
            hexagonal: rule.lattice() == Lattice::Hexagonal,
            rule_file: rule.lines_to_carry(),
            goal: None,
            last_supplied: None,
            by_own_neighbours: !rule.sees_its_square(),
        };
        let results = Results {
            seed: seed.into(),
            rule: rule.to_string(),
            symmetry: symmetry.into(),
            ..Results::default()
        };
        Self { setting, results }
    }

    /// Whether its soups were [supplied](super::Search::supply), and not made from seeds.
    pub fn has_supplied_soups(&self) -> bool {
        self.symmetry() == SUPPLIED
    }

    /// The rule: from the `.rule` file that the census holds, or else as the loader finds it.
    pub fn parse_rule(&self, loader: &Loader) -> Result<Rule> {
        if self.setting.rule_file.is_empty() {
            return loader.parse_rule(self.rule());
        }
        let text = format!("x = 0, y = 0, rule = {}\n!\n{}", self.rule(), self.setting.rule_file.join("\n"));
        Ok(text.parse::<Pattern>()?.rule().clone())
    }

    pub(crate) fn set_goal(&mut self, soups: &Range<u64>) {
        self.setting.goal = Some([soups.start, soups.end]);
    }

    fn check_belongs_with(&self, other: &Self) -> Result<()> {
        let ours = self.settings();
        let theirs = other.settings();
        if ours != theirs {
            return Err(Error::invalid(format!(
                "a census with {theirs} does not belong to a search with {ours}"
            )));
        }
        let files = [&self.setting.rule_file, &other.setting.rule_file];
        if files.iter().all(|lines| !lines.is_empty()) && files[0] != files[1] {
            return Err(Error::invalid(format!(
                "the two censuses have different rules under the name {}",
                self.rule()
            )));
        }
        let is_hexagonal = self.setting.hexagonal || other.setting.hexagonal;
        if is_hexagonal
            && self.setting.method != other.setting.method
            && self.soups() > 0
            && other.soups() > 0
        {
            return Err(Error::invalid(
                "a census of version 1 in a hexagonal rule has the mirror images of Catagolue's soups, so it takes no \
                 more; start a new one",
            ));
        }
        if self.setting.by_own_neighbours != other.setting.by_own_neighbours
            && self.soups() > 0
            && other.soups() > 0
        {
            return Err(Error::invalid(format!(
                "a census from glidr 0.1 in {} has joined cells that are no neighbours there, so it takes no more; \
                 start a new one",
                self.rule()
            )));
        }
        Ok(())
    }

    fn add_results(&mut self, other: &Self) {
        for (apgcode, finds) in &other.results.objects {
            self.add_finds(apgcode, finds);
        }
        for (class, finds) in &other.results.classes {
            self.results.classes.entry(class.clone()).or_default().add_all(finds);
        }
        self.add_unsettled(&other.results.unsettled);
        self.add_lifespans(other.lifespans());
        if !other.results.cells.is_empty() {
            let named = self.named_soups();
            let cells = &mut self.results.cells;
            cells.extend(other.results.cells.iter().cloned());
            cells.retain(|(soup, _)| named.contains(soup));
            cells.sort();
        }
    }

    fn named_soups(&self) -> BTreeSet<u64> {
        let Results { objects, classes, unsettled, longest, .. } = &self.results;
        let samples = objects.values().chain(classes.values()).flat_map(|finds| &finds.soups);
        samples.chain(unsettled).chain(longest.iter().map(|lifespan| &lifespan.soup)).copied().collect()
    }

    /// The number and the RLE of each supplied soup that it names.
    pub(super) fn kept_cells(&self) -> &[(u64, String)] {
        &self.results.cells
    }

    /// Keeps the RLE of each soup that it names.
    pub(super) fn keep_cells(&mut self, rle_of: impl Fn(u64) -> Result<String>) -> Result<()> {
        let cells = self.named_soups().into_iter().map(|soup| Ok((soup, rle_of(soup)?)));
        self.results.cells = cells.collect::<Result<_>>()?;
        Ok(())
    }

    pub(super) fn add_to_class(&mut self, class: String, soup: u64) {
        self.results.classes.entry(class).or_default().add_one(soup);
    }

    /// Longest first.
    pub(super) fn lifespans(&self) -> &[Lifespan] {
        &self.results.longest
    }

    pub(super) fn set_soups(&mut self, soups: Range<u64>) {
        self.results.ranges = vec![[soups.start, soups.end]];
    }

    pub(super) fn add_finds(&mut self, apgcode: &str, finds: &Finds) {
        self.results.objects.entry(apgcode.into()).or_default().add_all(finds);
    }

    pub(super) fn add_unsettled(&mut self, soups: &[u64]) {
        self.results.unsettled.extend(soups);
        // This sort is the one that is quick on what is mostly in order already.
        self.results.unsettled.sort();
    }

    pub(super) fn add_lifespans(&mut self, lifespans: &[Lifespan]) {
        let longest = &mut self.results.longest;
        longest.extend(lifespans);
        longest.sort_unstable_by_key(|lifespan| (Reverse(lifespan.generations), lifespan.soup));
        longest.truncate(LONGEST_KEPT);
    }

    fn seed_of(&self, soup: u64) -> String {
        match self.results.cells.binary_search_by_key(&soup, |&(number, _)| number) {
            Ok(index) => self.results.cells[index].1.clone(),
            Err(_) => format!("{}{soup}", self.seed()),
        }
    }

    /// What two censuses must have in common to be merged, in words.
    fn settings(&self) -> String {
        format!("seed `{}`, rule {}, symmetry {}", self.seed(), self.rule(), self.symmetry())
    }
}

/// Ranges that abut become one. Fails if any overlap.
fn join_ranges(ours: &[[u64; 2]], theirs: &[[u64; 2]]) -> Result<Vec<[u64; 2]>> {
    let mut ranges = [ours, theirs].concat();
    ranges.sort_unstable();
    let mut joined: Vec<[u64; 2]> = Vec::new();
    for [first, end] in ranges {
        match joined.last_mut() {
            Some([_, last_end]) if first < *last_end => {
                return Err(Error::invalid(format!("soup {first} would be counted twice")));
            }
            Some([_, last_end]) if first == *last_end => *last_end = end,
            _ => joined.push([first, end]),
        }
    }
    Ok(joined)
}
