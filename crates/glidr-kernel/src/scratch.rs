//! Working memory for the kernels.

use crate::strip::VECTOR;

/// Working memory that a thread keeps between calls.
#[derive(Default)]
pub struct Scratch {
    bytes: Vec<u8>,
    list: Vec<usize>,
    pub(crate) words: Vec<u64>,
}

impl Scratch {
    /// The bytes are aligned for any vector. Both hold whatever they held before.
    pub(crate) fn bytes_and_list(&mut self, length: usize) -> (&mut [u8], &mut Vec<usize>) {
        if self.bytes.len() < length + VECTOR {
            self.bytes.resize(length + VECTOR, 0);
        }
        let start = self.bytes.as_ptr().addr().wrapping_neg() % VECTOR;
        (&mut self.bytes[start..][..length], &mut self.list)
    }
}
