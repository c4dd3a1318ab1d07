//! The threads of a simulation, started only when there is work for them.

use std::sync::OnceLock;

use rayon::{ThreadPool, ThreadPoolBuilder};

pub(crate) struct Workers {
    count: usize,
    pool: OnceLock<Option<ThreadPool>>,
}

impl Workers {
    pub fn new(count: Option<usize>) -> Self {
        let count = count.unwrap_or_else(|| std::thread::available_parallelism().map_or(1, usize::from));
        Self { count, pool: OnceLock::new() }
    }

    pub fn count(&self) -> usize {
        self.count
    }

    /// `None` means that the caller works alone, as it also must where threads cannot be started.
    pub fn pool_if(&self, worthwhile: bool) -> Option<&ThreadPool> {
        if !worthwhile || self.count == 1 {
            return None;
        }
        self.pool.get_or_init(|| ThreadPoolBuilder::new().num_threads(self.count).build().ok()).as_ref()
    }
}
