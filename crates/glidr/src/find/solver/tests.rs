//! The solver against brute force, and on problems that take it through all its housekeeping.

use super::*;
use crate::Rule;
use crate::find::transitions::{SUCCESSOR, map_of};

fn solve(solver: &mut SatSolver) -> bool {
    solver.solve(u64::MAX, &mut || true).unwrap()
}

#[test]
fn it_finds_as_many_solutions_as_brute_force_does() {
    const VARIABLES: i32 = 12;
    let mut random = fastrand::Rng::with_seed(1);
    let mut counts = Vec::new();
    for rule in ["B3/S23", "B2n3-q/S234k", "B1e/S0"] {
        let map = map_of(&rule.parse::<Rule>().unwrap()).unwrap();
        let table = Arc::new(CubeTable::new(&map));
        for seed in 0..40 {
            let cells: Vec<[Literal; CELLS]> =
                (0..5).map(|_| std::array::from_fn(|_| random.i32(0..=VARIABLES))).collect();
            let mut literal = || random.i32(1..=VARIABLES) * if random.bool() { 1 } else { -1 };
            let clauses: Vec<[Literal; 3]> = (0..15).map(|_| std::array::from_fn(|_| literal())).collect();
            let most = random.usize(3..10);
            let is_solution = |states: &u32| {
                let is_true = |literal: Literal| ((states << 1) >> literal.abs() & 1 == 1) == (literal >= 0);
                let case =
                    |cell: &[Literal; CELLS]| (0..9).map(|bit| usize::from(is_true(cell[bit])) << bit).sum();
                cells.iter().all(|cell| map.lives(case(cell)) == is_true(cell[SUCCESSOR]))
                    && clauses.iter().all(|clause| clause.iter().copied().any(is_true))
                    && states.count_ones() as usize <= most
            };

            let mut solver = SatSolver::new(&table, VARIABLES as usize, seed);
            cells.iter().for_each(|&cell| solver.add_cell(cell, 0));
            clauses.iter().for_each(|clause| solver.add(clause));
            solver.add_limit(&Vec::from_iter(1..=VARIABLES), most);
            let mut count = 0;
            while solve(&mut solver) {
                assert!(is_solution(
                    &(1..=VARIABLES)
                        .map(|variable| u32::from(solver.is_true(variable)) << (variable - 1))
                        .sum()
                ));
                let other = Vec::from_iter(
                    (1..=VARIABLES)
                        .map(|variable| if solver.is_true(variable) { -variable } else { variable }),
                );
                solver.add(&other);
                count += 1;
            }
            assert_eq!(count, (0..1 << VARIABLES).filter(is_solution).count());
            counts.push(count);
        }
    }
    assert!(counts.contains(&0) && counts.iter().any(|&count| count > 20));
}

#[test]
fn nine_pigeons_do_not_fit_into_eight_holes() {
    const HOLES: i32 = 8;
    let sits = |pigeon: i32, hole: i32| 1 + pigeon * HOLES + hole;
    let mut solver = SatSolver::new(&Arc::default(), sits(HOLES, HOLES - 1) as usize, 0);
    for pigeon in 0..=HOLES {
        assert!(solve(&mut solver));
        solver.add(&Vec::from_iter((0..HOLES).map(|hole| sits(pigeon, hole))));
        for (other, hole) in (0..pigeon).flat_map(|other| (0..HOLES).map(move |hole| (other, hole))) {
            solver.add(&[-sits(pigeon, hole), -sits(other, hole)]);
        }
    }
    assert!(!solve(&mut solver));
    assert!(solver.conflicts() > 2 * CLEARANCE_UNIT);
}
