//! What the reader and the writer must agree on.

/// The level of a picture, whose cells fill a word with a byte for each row.
pub(super) const PICTURE_LEVEL: usize = 3;
pub(super) const PICTURE_SIDE: usize = 1 << PICTURE_LEVEL;
/// The x and y of each child within its parent, in sides of the child.
pub(super) const QUARTERS: [[usize; 2]; 4] = [[0, 0], [1, 0], [0, 1], [1, 1]];
/// Starts each line of a rule file that travels with the pattern. Other programs take it for a comment.
pub(super) const RULE_FILE_MARK: &str = "#@";
