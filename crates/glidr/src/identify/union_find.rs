//! Union-find: numbered items, and sets of them that only ever merge.

/// Each item points to an earlier one of its set, or to itself if it is the first: the set's *root*.
#[derive(Clone)]
pub(crate) struct UnionFind {
    parents: Vec<usize>,
}

/// Items sorted into sets, which are numbered from 0 in the order of their first items.
pub(crate) struct Labels {
    pub of_item: Vec<usize>,
    pub set_count: usize,
}

impl UnionFind {
    /// Each item starts in a set of its own.
    pub fn new(items: usize) -> Self {
        Self { parents: (0..items).collect() }
    }

    pub fn root(&mut self, mut item: usize) -> usize {
        while self.parents[item] != item {
            // Halving the path on the way keeps later searches short.
            let grandparent = self.parents[self.parents[item]];
            self.parents[item] = grandparent;
            item = grandparent;
        }
        item
    }

    pub fn union(&mut self, one: usize, other: usize) {
        let one = self.root(one);
        let other = self.root(other);
        self.parents[one.max(other)] = one.min(other);
    }

    pub fn into_labels(self) -> Labels {
        // Labels overwrite parents. A parent is an earlier item, so it has its label already.
        let mut labels = self.parents;
        let mut set_count = 0;
        for item in 0..labels.len() {
            let parent = labels[item];
            let is_root = parent == item;
            labels[item] = if is_root { set_count } else { labels[parent] };
            set_count += usize::from(is_root);
        }
        Labels { of_item: labels, set_count }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sets_are_numbered_in_the_order_of_their_first_items() {
        let mut sets = UnionFind::new(6);
        sets.union(5, 3);
        sets.union(4, 0);
        sets.union(1, 5);
        let labels = sets.into_labels();
        assert_eq!(labels.of_item, [0, 1, 2, 1, 0, 1]);
        assert_eq!(labels.set_count, 3);
    }
}
