//! The names and types that the parts of the shader share.

use super::layout::SlabLayout;

/// One word of a block.
pub(super) fn word(layout: &SlabLayout, block: &str, index: usize) -> String {
    if layout.words == 1 { block.into() } else { format!("{block}[{index}]") }
}

/// A block of the words that `word_at` gives.
pub(super) fn block(layout: &SlabLayout, word_at: impl Fn(usize) -> String) -> String {
    let words: Vec<_> = (0..layout.words).map(word_at).collect();
    format!("Block({})", words.join(", "))
}

/// A block with just these cells.
pub(super) fn mask(layout: &SlabLayout, cells: impl IntoIterator<Item = usize>) -> String {
    let mut words = vec![0u32; layout.words];
    for cell in cells {
        words[cell % layout.words] |= 1 << (cell / layout.words);
    }
    block(layout, |index| format!("{:#x}u", words[index]))
}
