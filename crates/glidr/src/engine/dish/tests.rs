//! The dish against the other engines, which are tested against the plain board.

use super::*;
use crate::pattern::Cells;
use crate::{Loader, Options, Pattern, kernel};

fn in_dish(dish: &Dish, like: &Pattern) -> Pattern {
    Pattern::new(
        Cells::Rows(Default::default(), dish.rows()),
        like.rule().clone(),
        0u32.into(),
        like.notes().clone(),
    )
}

fn load(dish: &mut Dish, soup: &Pattern) {
    dish.load(&soup.cells().region(&[(-50).into(), (-50).into()], [100; 2]).moved([-50; 2]));
}

#[test]
fn soups_grow_as_on_the_plane_until_they_reach_the_rim() {
    let mut overflows = 0;
    for rule in ["B3/S23", "B36/S23", "B2/S", "B3/S2-i34q", "B013468/S02", "B2/S34H"] {
        for (name, level) in kernel::levels() {
            let soups = ["soup:a", "soup:D8_1:b", "soup:C2_4:c", "xq4_6frc"]
                .map(|soup| Loader::new().rule(rule).parse(soup).unwrap().pattern);
            let setup = Setup::new(&soups[0], &Options::new()).unwrap();
            let mut dish =
                Dish::new(&Setup { kernel: Kernel::new(soups[0].rule(), level).into(), ..setup }).unwrap();
            for soup in &soups {
                load(&mut dish, soup);
                let left = dish.advance(800);
                let expected = soup.advance(800 - left).unwrap();
                assert!(
                    in_dish(&dish, soup) == expected && expected.population() == dish.population().into(),
                    "{rule} with {name}"
                );
                overflows += usize::from(left > 0);
            }
        }
    }
    assert!(overflows > 0);
}

#[test]
fn soups_lose_their_escaped_gliders_and_nothing_else() {
    let (mut dish, mut total) =
        (Dish::new(&Setup::new(&"block".parse().unwrap(), &Options::new()).unwrap()).unwrap(), 0);
    for seed in 0..300 {
        let soup = Pattern::load(format!("soup:escape{seed}")).unwrap();
        load(&mut dish, &soup);
        let (mut time, mut removed) = (0, 0);
        while time < 2000 && dish.advance(2) == 0 {
            (time, removed) = (time + 2, removed + dish.remove_escaped_gliders());
        }
        let difference = soup.advance(time).unwrap().symmetric_difference(&in_dish(&dish, &soup)).unwrap();
        let counts = [&difference, &difference.advance(100).unwrap()].map(Pattern::population);
        assert_eq!(counts, [(5 * removed).into(), (5 * removed).into()], "{seed}");
        total += removed;
    }
    assert!(total > 300);
}
