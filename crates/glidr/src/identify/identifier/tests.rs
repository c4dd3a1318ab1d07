//! The quick way against the slow one, and many patterns against one at a time.

use super::*;
use crate::{Loader, Rule};

/// All that an identity says, but for how far it has looked.
fn facts(identity: &Identity) -> (String, &Pattern, &BigUint) {
    let json = Identity { generations: 0, ..identity.clone() }.to_json();
    (json, &identity.outcome, identity.outcome.generation())
}

fn soups(rule: &str, side: u32, count: u64) -> impl Iterator<Item = Pattern> {
    let soup = move |seed| {
        Loader::new().rule(rule).seed(seed).load(format!("random:{side}x{side}")).unwrap().pattern
    };
    (0..count).map(soup)
}

#[test]
fn the_quick_way_says_what_the_slow_way_says() {
    let identifier = Identifier::new().generations(6000).time(Duration::MAX);
    let in_life = soups("Life", 5, 600).chain(soups("Life", 16, 100));
    let in_others = ["B36/S23", "B3/S2-i34q", "B2/S34H", "B38/S238"].map(|rule| soups(rule, 7, 40));
    let mut compared = 0;
    for soup in in_life.chain(in_others.into_iter().flatten()) {
        let Some(quick) = identifier.quickly(std::slice::from_ref(&soup), &mut identifier.budget()).remove(0)
        else {
            continue;
        };
        let slow = identifier.slowly(&soup, identifier.budget()).unwrap();
        if slow.kind != Kind::Unknown {
            assert_eq!(facts(&quick), facts(&slow), "{}", soup.to_rle().unwrap());
            compared += 1;
        }
    }
    assert!(compared > 750, "{compared}");
}

#[test]
fn a_batch_gives_what_each_pattern_gives_alone() {
    let named = ["glider", "gosper-gun", "pulsar", "acorn"].map(|name| Pattern::load(name).unwrap());
    let mut patterns: Vec<_> = soups("Life", 16, 150).chain(named).chain(soups("B36/S23", 6, 20)).collect();
    patterns.insert(7, Pattern::empty(&Rule::default()));
    let identifier = Identifier::new().generations(6000).time(Duration::MAX);
    let alone: Vec<_> =
        patterns.iter().map(|pattern| identifier.identify(pattern).unwrap().to_json()).collect();
    for threads in [1, 3] {
        let together = identifier.clone().options(Options::new().threads(threads)).identify_all(&patterns);
        assert_eq!(
            Vec::from_iter(together.iter().map(|identity| identity.as_ref().unwrap().to_json())),
            alone
        );
    }
}

#[test]
fn a_batch_that_is_stopped_still_answers_for_each_pattern() {
    let patterns: Vec<_> = soups("Life", 16, 100).collect();
    let identifier = Identifier::new().options(Options::new().threads(1));
    let identities = identifier.identify_all_while(&patterns, |done| done < 10);
    let limits: Vec<_> = identities.iter().map(|identity| identity.as_ref().unwrap().limit).collect();
    assert_eq!((limits.len(), limits[0], limits[99]), (100, None, Some(Limit::Stopped)));
}
