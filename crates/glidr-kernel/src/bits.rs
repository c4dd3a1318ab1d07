//! Words as sets of bits.

/// The places of the bits that are set, from the lowest.
#[inline(always)]
pub fn ones(word: u64) -> Ones {
    Ones(word)
}

/// See [`ones`].
#[derive(Clone, Copy, Debug)]
pub struct Ones(u64);

impl Iterator for Ones {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        if self.0 == 0 {
            return None;
        }
        let lowest = self.0.trailing_zeros();
        self.0 &= self.0 - 1;
        Some(lowest as usize)
    }

    #[inline(always)]
    fn size_hint(&self) -> (usize, Option<usize>) {
        let count = self.0.count_ones() as usize;
        (count, Some(count))
    }
}

impl ExactSizeIterator for Ones {}

/// A word whose lowest `count` bits are set. Any count will do: it is clamped to between 0 and 64.
#[inline]
pub fn low_bits(count: i64) -> u64 {
    if count >= 64 { !0 } else { (1 << count.max(0)) - 1 }
}

/// The side of a window.
pub const WINDOW: usize = 32;

/// One plane of a window.
pub(crate) type Window = [u32; WINDOW];

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ones_are_listed_from_the_lowest() {
        assert_eq!(ones(1 << 63 | 0b101).collect::<Vec<_>>(), [0, 2, 63]);
        assert_eq!(ones(0).len(), 0);
    }

    #[test]
    fn low_bits_clamps_its_count() {
        assert_eq!([-5, 0, 3, 64, 99].map(low_bits), [0, 0, 7, !0, !0]);
    }
}
