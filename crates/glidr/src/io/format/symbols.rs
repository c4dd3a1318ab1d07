//! The characters with which people draw cells.

/// In plaintext and in any other picture.
pub(super) const ALIVE: &str = "Oo*Xx#@█■●";
pub(super) const DEAD: &str = ".,-_·□○░";

/// Whether the line could be a row of a picture.
pub(super) fn is_row(line: &str) -> bool {
    // A picture may be drawn with `#`, but `# ----` is a comment.
    if line.trim_start().starts_with('#') {
        return line.chars().all(|symbol| "#. \t".contains(symbol));
    }
    line.chars().all(|symbol| symbol.is_whitespace() || ALIVE.contains(symbol) || DEAD.contains(symbol))
}
