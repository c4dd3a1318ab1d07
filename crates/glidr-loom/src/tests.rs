//! Two threads at one table.

use std::sync::Arc;

use loom::thread;

use crate::ids::SquareId;
use crate::results::{FullResult, PartialResult, StepTag};
use crate::table::{Access, CHUNK, ConsTable, Cursor, Item};

/// Every record has this hash, so all compete for one slot, and their tags match.
const HASH: u64 = 0xABCD_0000;

impl Item for u32 {
    fn hash(record: &[u32]) -> Option<u64> {
        if record == [0] { None } else { Some(HASH) }
    }
}

/// With ids for two threads.
fn new_table() -> Arc<ConsTable<u32>> {
    Arc::new(ConsTable::new(1, 1 + 2 * CHUNK, 4 * CHUNK).unwrap())
}

fn read(table: &ConsTable<u32>, id: u32) -> u32 {
    // SAFETY: the id came from the table. Whether its record was published in time is what loom checks.
    unsafe { *table.get_single(id) }
}

fn intern(table: &ConsTable<u32>, value: u32) -> u32 {
    let matches = |id| read(table, id) == value;
    // SAFETY: the cursor is new.
    unsafe { table.intern(HASH, &mut Cursor::default(), Access::Shared, matches, |record| record[0] = value) }
}

/// Interns two values at once, and returns their ids.
fn race(table: &Arc<ConsTable<u32>>, first: u32, second: u32) -> [u32; 2] {
    let threads = [first, second].map(|value| {
        let table = table.clone();
        thread::spawn(move || {
            let id = intern(&table, value);
            assert_eq!(read(&table, id), value);
            id
        })
    });
    threads.map(|thread| thread.join().unwrap())
}

#[test]
fn equal_records_get_one_id_and_the_loser_leaves_no_copy() {
    loom::model(|| {
        let table = new_table();
        let [first, second] = race(&table, 7, 7);
        assert_eq!(first, second);
        let copies = (0..table.len() as u32).filter(|&id| read(&table, id) == 7).count();
        assert_eq!(copies, 1);
    });
}

#[test]
fn colliding_records_get_two_ids_and_are_found_again() {
    loom::model(|| {
        let table = new_table();
        let ids = race(&table, 7, 8);
        assert_ne!(ids[0], ids[1]);
        assert_eq!([intern(&table, 7), intern(&table, 8)], ids);
    });
}

/// One thread interns a record and sets it as a result. The other reads it, if it finds the result.
fn pass_a_result<Slot: Default + 'static>(set: fn(&Slot, SquareId), get: fn(&Slot) -> Option<SquareId>) {
    loom::model(move || {
        let table = new_table();
        let slot = Arc::new(Slot::default());
        let solver = thread::spawn({
            let table = table.clone();
            let slot = slot.clone();
            move || set(&slot, SquareId(intern(&table, 7)))
        });
        let reader = thread::spawn(move || {
            if let Some(result) = get(&slot) {
                assert_eq!(read(&table, result.0), 7);
            }
        });
        solver.join().unwrap();
        reader.join().unwrap();
    });
}

#[test]
fn a_full_result_names_a_record_that_can_be_read() {
    pass_a_result(FullResult::set, FullResult::get);
}

#[test]
fn a_partial_result_names_a_record_that_can_be_read() {
    pass_a_result::<PartialResult>(
        |slot, result| slot.set(StepTag::default(), result),
        |slot| slot.get(StepTag::default()),
    );
}
