//! `|`, `&`, `-` and `^` between patterns.

use std::ops::{BitAnd, BitOr, BitXor, Sub};

use super::Pattern;
use super::transform::SetOperation;

macro_rules! operator {
    ($name:ident, $method:ident, $operation:ident, $named:literal) => {
        #[doc = concat!("[`Pattern::", $named, "`], but cells that lie off a bounded grid are left out.")]
        impl $name for &Pattern {
            type Output = Pattern;

            fn $method(self, other: Self) -> Pattern {
                let cells = self.cells.combined(&other.cells, SetOperation::$operation, &self.rule);
                self.under(&self.rule, cells).derived_from(self)
            }
        }

        impl $name for Pattern {
            type Output = Self;

            fn $method(self, other: Self) -> Self {
                (&self).$method(&other)
            }
        }
    };
}

operator!(BitOr, bitor, Union, "union");
operator!(BitAnd, bitand, Intersection, "intersection");
operator!(Sub, sub, Difference, "difference");
operator!(BitXor, bitxor, SymmetricDifference, "symmetric_difference");
