//! The depth-first search of one thread.

use std::fmt;
use std::sync::atomic::{AtomicU32, AtomicU64, AtomicUsize, Ordering};

use glidr_kernel::bits::ones;
use glidr_kernel::{Parity, Scratch, Stride, WINDOW};

use super::answers::Answers;
use super::contacts::Contacts;
use super::shape::MIDDLE;
use super::task::{CatalystTask, Placement};
use super::world::UndoableWorld;
use crate::base::error::Result;
use crate::base::platform::GoesOn;
use crate::engine::Stepper;
use crate::find::Place;
use crate::identify::cells::Corners;

/// In cells that are born or die. A try counts as so many too.
const WORK_BETWEEN_LOOKS: usize = 1 << 17;
const WORK_OF_TRY: usize = 32;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum SearchPass {
    /// Each catalyst would come back without those that are touched later.
    Unaided,
    /// All the other answers.
    Rescued,
}

impl fmt::Display for SearchPass {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::Unaided => "catalysts that come back unaided",
            Self::Rescued => "catalysts that save each other",
        })
    }
}

/// How far all the threads have got in a pass.
#[derive(Default)]
pub(super) struct PassProgress {
    /// How many of the first catalysts have been taken. Each thread lists them all, in the same order.
    taken: AtomicUsize,
    pub first_contact: AtomicU32,
    pub tries: AtomicU64,
}

/// A catalyst, and how it has fared.
#[derive(Clone, Copy)]
struct Watched {
    placement: Placement,
    standing_since: Option<u32>,
    has_stood: bool,
}

/// A catalyst that fails unless another is added.
#[derive(Clone, Copy)]
struct Doom {
    /// Its place in the list.
    catalyst: usize,
    generation: u32,
}

pub(super) struct CatalystSearch<'a> {
    task: &'a CatalystTask<'a>,
    pass: SearchPass,
    shared: &'a PassProgress,
    answers: &'a Answers<'a>,
    goes_on: GoesOn<'a>,
    world: UndoableWorld,
    contacts: Contacts<'a>,
    stepper: Stepper,
    scratch: Scratch,
    /// Since the last look at the clock.
    tries: u64,
    work: usize,
    is_stopped: bool,
}

impl<'a> CatalystSearch<'a> {
    pub fn new(
        task: &'a CatalystTask,
        pass: SearchPass,
        shared: &'a PassProgress,
        answers: &'a Answers,
        goes_on: GoesOn<'a>,
    ) -> Result<Self> {
        Ok(Self {
            task,
            pass,
            shared,
            answers,
            goes_on,
            world: UndoableWorld::new(task.arena, &task.map),
            contacts: Contacts::new(&task.contacts, task.arena),
            stepper: Stepper::new(&task.setup)?,
            scratch: Scratch::default(),
            tries: 0,
            work: 0,
            is_stopped: false,
        })
    }

    pub fn run(mut self) -> Result<()> {
        let settings = self.task.settings;
        self.world.add(self.task.reaction.cells.places());
        // No catalyst may start next to the reaction.
        self.contacts.note(self.world.stirred().filter(|&(_, case)| case & MIDDLE != 0));

        let take = || self.shared.taken.fetch_add(1, Ordering::Relaxed);
        let mut own = take();
        let mut listed = 0;
        for contact in 1..=settings.last_return().min(*settings.contact.end()) {
            let mut placements = self.newly_touched();
            placements.retain(|_| settings.contact.contains(&contact));
            while let Some(&placement) = placements.get(own - listed) {
                if self.is_stopped || !(self.goes_on)() {
                    return Ok(());
                }
                self.shared.first_contact.fetch_max(contact, Ordering::Relaxed);
                self.try_adding(placement, &placements[own - listed + 1..], &[], None, false)?;
                own = take();
            }
            listed += placements.len();
            let flips = self.world.step();
            if !self.goes_on_after(flips) {
                break;
            }
        }
        Ok(())
    }

    /// The catalysts whose contact is in the next generation.
    fn newly_touched(&mut self) -> Vec<Placement> {
        let contact = self.world.generation() + 1;
        let mut placements = Vec::new();
        for &(spot, shapes) in self.contacts.note(self.world.stirred()) {
            let corner = self.task.arena.place(spot);
            placements.extend(ones(shapes).map(|shape| Placement { contact, shape, corner }));
        }
        placements
    }

    /// `ties` are the catalysts with the same contact that are still to be tried.
    fn try_adding(
        &mut self,
        new: Placement,
        ties: &[Placement],
        earlier: &[Watched],
        doom: Option<Doom>,
        has_rescue: bool,
    ) -> Result<()> {
        self.tries += 1;
        if !self.goes_on_after(WORK_OF_TRY) {
            return Ok(());
        }
        let is_last = earlier.len() + 1 == self.task.settings.count as usize;
        let watched = Watched { placement: new, standing_since: None, has_stood: false };
        if is_last && doom.is_some_and(|doom| !self.may_rescue(new, &earlier[doom.catalyst], doom.generation))
        {
            return Ok(());
        }
        let is_on_its_own = is_last || self.pass == SearchPass::Unaided;
        if is_on_its_own && !self.may_stand(&watched, self.task.settings.deadline(new.contact), new) {
            return Ok(());
        }

        let catalysts = [earlier, &[watched]].concat();
        let before = (self.world.mark(), self.contacts.mark());
        self.world.add(
            self.task.shapes[new.shape].cells.places().map(|[x, y]| [x + new.corner[0], y + new.corner[1]]),
        );
        if is_last {
            self.finish(catalysts)?;
        } else {
            self.add_more(catalysts, ties, has_rescue)?;
        }
        self.world.rewind(before.0);
        self.contacts.rewind(before.1);
        Ok(())
    }

    fn goes_on_after(&mut self, work: usize) -> bool {
        self.work += work;
        if self.work >= WORK_BETWEEN_LOOKS {
            self.work = 0;
            self.shared.tries.fetch_add(std::mem::take(&mut self.tries), Ordering::Relaxed);
            self.is_stopped = self.is_stopped || !(self.goes_on)();
        }
        !self.is_stopped
    }

    fn add_more(&mut self, mut catalysts: Vec<Watched>, ties: &[Placement], has_rescue: bool) -> Result<()> {
        let CatalystTask { settings, shapes, arena, map, .. } = self.task;
        let now = self.world.mark();
        let doom = self.run_ahead(&mut catalysts.clone());
        self.world.rewind(now);
        let has_rescue = has_rescue || doom.is_some();
        let is_in_this_pass = match self.pass {
            SearchPass::Unaided => !has_rescue,
            SearchPass::Rescued => has_rescue || catalysts.len() + 1 < settings.count as usize,
        };
        if !is_in_this_pass {
            return Ok(());
        }

        // The new catalyst has been there all along, so nothing may lie where it would have touched that.
        let new = catalysts[catalysts.len() - 1].placement;
        let shape = &shapes[new.shape];
        let spot_of = |[x, y]: Place| arena.spot([x + new.corner[0], y + new.corner[1]]);
        self.contacts.note(shape.cases.iter().map(|(&place, &case)| (spot_of(place), case)));
        let is_clear = |tie: &&Placement| {
            !shape.clashes_with(
                &shapes[tie.shape],
                [0, 1].map(|axis| tie.corner[axis] - new.corner[axis]),
                map,
            )
        };
        let mut placements: Vec<_> = ties.iter().filter(is_clear).copied().collect();

        let last_contact = doom.map_or(u32::MAX, |doom| doom.generation).min(settings.last_return());
        while self.world.generation() < last_contact && !self.is_stopped {
            placements.extend(self.newly_touched());
            for (index, &placement) in placements.iter().enumerate() {
                self.try_adding(placement, &placements[index + 1..], &catalysts, doom, has_rescue)?;
            }
            placements.clear();
            self.step(&mut catalysts);
        }
        Ok(())
    }

    /// Hands in the catalysts, unless one fails.
    fn finish(&mut self, mut catalysts: Vec<Watched>) -> Result<()> {
        if self.run_ahead(&mut catalysts).is_some() {
            return Ok(());
        }
        while self.world.generation() < self.task.settings.generations {
            let flips = self.world.step();
            if !self.goes_on_after(flips) {
                return Ok(());
            }
        }
        let placements: Vec<_> = catalysts.iter().map(|catalyst| catalyst.placement).collect();
        self.answers.offer(placements, &self.world, &mut self.stepper, self.goes_on)?;
        self.is_stopped = self.is_stopped || !(self.goes_on)();
        Ok(())
    }

    /// Steps until all the catalysts have stood, or one fails.
    fn run_ahead(&mut self, catalysts: &mut [Watched]) -> Option<Doom> {
        while !catalysts.iter().all(|catalyst| catalyst.has_stood) {
            if let Some(doom) = self.step(catalysts) {
                return Some(doom);
            }
        }
        None
    }

    fn step(&mut self, catalysts: &mut [Watched]) -> Option<Doom> {
        let CatalystTask { settings, shapes, .. } = self.task;
        self.work += self.world.step();
        let generation = self.world.generation();
        let mut doom = None;
        for (index, catalyst) in catalysts.iter_mut().enumerate().filter(|(_, catalyst)| !catalyst.has_stood)
        {
            let Placement { contact, shape, corner } = catalyst.placement;
            if self.world.has_standing(&shapes[shape], corner) {
                let since = *catalyst.standing_since.get_or_insert(generation);
                catalyst.has_stood = generation - since + 1 >= settings.stable;
            } else if generation < settings.deadline(contact) {
                catalyst.standing_since = None;
            } else {
                doom = Some(Doom { catalyst: index, generation });
            }
        }
        doom
    }

    fn box_of(&self, placement: Placement) -> Corners {
        self.task.shapes[placement.shape].box_at(placement.corner)
    }

    /// False if `doomed` still fails in that generation when `new` is added.
    fn may_rescue(&mut self, new: Placement, doomed: &Watched, generation: u32) -> bool {
        let is_in_reach =
            self.box_of(new).distance(self.box_of(doomed.placement)) <= i64::from(generation - new.contact);
        is_in_reach && self.may_stand(doomed, generation, new)
    }

    /// False if the catalyst must stand in that generation, which is its deadline or later, and will not when `new` is
    /// added. It looks at one window, and says yes if that is too small to tell.
    fn may_stand(&mut self, catalyst: &Watched, generation: u32, new: Placement) -> bool {
        let now = self.world.generation();
        let shape = &self.task.shapes[catalyst.placement.shape];
        let generations = (generation - now) as usize;
        let may_have_stood =
            generation - catalyst.standing_since.unwrap_or(now + 1) >= self.task.settings.stable;
        if may_have_stood || shape.size[0].max(shape.size[1]) as usize + 2 * generations > WINDOW {
            return true;
        }

        let corner = catalyst.placement.corner.map(|at| at - generations as i64);
        let mut window = [0; WINDOW];
        for (row, cells) in window.iter_mut().zip(self.world.rows_from(corner)) {
            *row = cells;
        }
        for [x, y] in self.task.shapes[new.shape].cells.places() {
            let [column, row] =
                [x + new.corner[0] - corner[0], y + new.corner[1] - corner[1]].map(|at| at as usize);
            if column < WINDOW && row < WINDOW {
                window[row] |= 1 << column;
            }
        }
        self.task.setup.kernel.step_windows(
            &mut window,
            Stride { generations, parity: Parity::Steady },
            &mut self.scratch,
        );
        shape
            .rows
            .iter()
            .zip(&window[generations..])
            .all(|(row, cells)| (cells >> generations) & row.watched == row.alive)
    }
}
