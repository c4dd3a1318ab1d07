//! The form of every answer.

use serde::Serialize;

pub(super) fn packet(answer: &impl Serialize, bytes: &[u8]) -> Vec<u8> {
    let json = serde_json::to_vec(answer).expect("answers are plain structs, which always have a JSON form");
    let length = (json.len() as u32).to_le_bytes();
    [&length, json.as_slice(), bytes].concat()
}
