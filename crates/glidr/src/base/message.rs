//! Putting places and users' text into messages.

/// What stands before a message, such as `gun.rle, line 3: `.
pub(super) fn place(file: Option<&str>, line: Option<usize>) -> String {
    match (file, line) {
        (Some(file), Some(line)) => format!("{file}, line {line}: "),
        (Some(file), None) => format!("{file}: "),
        (None, Some(line)) => format!("line {line}: "),
        (None, None) => String::new(),
    }
}

/// A piece of the user's text, short and printable enough to stand in a message.
pub(crate) fn quoted(text: &str) -> String {
    const MOST: usize = 60;
    let mut shown = printable(&text[..text.char_indices().nth(MOST).map_or(text.len(), |(end, _)| end)]);
    if text.chars().nth(MOST).is_some() {
        shown.push_str("...");
    }
    format!("`{shown}`")
}

/// The text without what could steer a terminal.
pub(crate) fn printable(text: &str) -> String {
    text.replace('\t', " ").replace(char::is_control, "\u{fffd}")
}
