//! One soup as it grows: in the dish while it fits there, and after that on the unbounded plane.

use crate::engine::{Dish, Setup, Stepper};
use crate::error::Result;
use crate::pattern::Rows;

pub(super) struct Culture {
    dish: Option<Dish>,
    is_in_dish: bool,
    pub stepper: Stepper,
    /// The gliders that have been taken out.
    pub escaped: u64,
}

impl Culture {
    pub fn new(setup: &Setup) -> Result<Self> {
        Ok(Self { dish: Dish::new(setup), is_in_dish: false, stepper: Stepper::new(setup)?, escaped: 0 })
    }

    fn dish(&self) -> Option<&Dish> {
        self.dish.as_ref().filter(|_| self.is_in_dish)
    }

    /// Takes up a fresh soup, which may lose gliders that escape.
    pub fn sow(&mut self, soup: &Rows) -> Result<()> {
        let Some(dish) = &mut self.dish else { return self.load(soup) };
        dish.load(soup);
        (self.is_in_dish, self.escaped) = (true, 0);
        Ok(())
    }

    /// Takes up any cells of an even generation, and loses none.
    pub fn load(&mut self, cells: &Rows) -> Result<()> {
        (self.is_in_dish, self.escaped) = (false, 0);
        self.stepper.load(cells, false)
    }

    /// By an even count.
    pub fn advance(&mut self, mut generations: u64) -> Result<()> {
        if let Some(dish) = self.dish.as_mut().filter(|_| self.is_in_dish) {
            generations = dish.advance(generations);
            if generations == 0 {
                self.escaped += if self.stepper.rule().is_life() { dish.remove_escaped_gliders() } else { 0 };
                return Ok(());
            }
            self.is_in_dish = false;
            self.stepper.load(&dish.rows(), false)?;
        }
        self.stepper.advance(generations)
    }

    pub fn is_asleep(&self) -> bool {
        self.dish().map_or_else(|| self.stepper.is_asleep(), Dish::is_asleep)
    }

    /// With the gliders that were taken out.
    pub fn population(&self) -> u64 {
        self.dish().map_or_else(|| self.stepper.population(), Dish::population) + 5 * self.escaped
    }

    pub fn rows(&self) -> Rows {
        self.dish().map_or_else(|| self.stepper.rows(), Dish::rows)
    }
}
