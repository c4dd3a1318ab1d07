//! Compressed files: gzip, and zip archives with one pattern and perhaps its rules.

use std::borrow::Cow;
use std::io::{Cursor, Read};

use flate2::read::MultiGzDecoder;
use zip::ZipArchive;
use zip::result::ZipError;

use super::draft::Draft;
use super::signature::{GZIP, is_zip};
use super::spec::FileFormat;
use crate::base::error::{Error, Result};
use crate::base::message::quoted;
use crate::base::text;
use crate::rule::Bundled;

const RULE_EXTENSIONS: [&str; 3] = ["rule", "table", "tree"];

/// Members of an archive that are never its pattern.
const OTHER_EXTENSIONS: [&str; 12] =
    ["lua", "py", "pl", "html", "htm", "md", "pdf", "png", "gif", "jpg", "colors", "icons"];

const MOST_NAMES_IN_MESSAGE: usize = 5;

pub(super) struct Unpacked<'a> {
    pub bytes: Cow<'a, [u8]>,
    /// The pattern's name, if it comes from an archive.
    pub member: Option<String>,
}

/// A file that is not compressed is returned as it is. An archive's rules go to the draft.
pub(super) fn unpack<'a>(bytes: &'a [u8], draft: &mut Draft, formats: &[FileFormat]) -> Result<Unpacked<'a>> {
    let mut inflater = Inflater::for_file_of(bytes.len());
    let mut unpacked = if is_zip(bytes) {
        unzip(bytes, &mut inflater, draft, formats)?
    } else {
        Unpacked { bytes: bytes.into(), member: None }
    };
    if unpacked.bytes.starts_with(GZIP) {
        unpacked.bytes = inflater.inflate(MultiGzDecoder::new(&unpacked.bytes[..]))?.into();
    }
    Ok(unpacked)
}

fn unzip(
    bytes: &[u8],
    inflater: &mut Inflater,
    draft: &mut Draft,
    formats: &[FileFormat],
) -> Result<Unpacked<'static>> {
    let damaged = |error: ZipError| Error::invalid(format!("the zip archive cannot be read: {error}"));
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    let members: Vec<_> = archive.file_names().filter(|path| !is_hidden(path)).map(Member::new).collect();
    let mut contents = |member: &Member| inflater.inflate(archive.by_name(&member.path).map_err(damaged)?);
    let mut candidates = Vec::new();
    for member in &members {
        if RULE_EXTENSIONS.contains(&member.extension.as_str()) {
            draft.bundle(member.as_rule(&contents(member)?));
        } else if !OTHER_EXTENSIONS.contains(&member.extension.as_str()) {
            candidates.push(member);
        }
    }
    let pattern = likeliest(candidates, formats)?;
    Ok(Unpacked { bytes: contents(pattern)?.into(), member: Some(pattern.path.clone()) })
}

/// A folder, or something that a file manager left behind.
fn is_hidden(path: &str) -> bool {
    path.split('/').any(|part| part == "__MACOSX" || part.starts_with('.') || part.is_empty())
}

/// The likeliest members have a pattern's extension and lie least deep. There must be just one.
fn likeliest<'a>(mut candidates: Vec<&'a Member>, formats: &[FileFormat]) -> Result<&'a Member> {
    let rank = |member: &Member| (!member.has_pattern_extension(formats), member.path.matches('/').count());
    candidates.sort_by_key(|&member| (rank(member), &member.path));
    match candidates.chunk_by(|one, other| rank(one) == rank(other)).next() {
        None => Err(Error::invalid("the archive holds no pattern")),
        Some([only]) => Ok(only),
        Some(several) => {
            let shown = several.iter().take(MOST_NAMES_IN_MESSAGE);
            let names: Vec<_> = shown.map(|member| quoted(&member.path)).collect();
            Err(Error::invalid(format!(
                "the archive holds {} patterns, among them {}; unpack it and choose one",
                several.len(),
                names.join(", ")
            )))
        }
    }
}

struct Member {
    path: String,
    stem: String,
    /// In small letters.
    extension: String,
}

impl Member {
    fn new(path: &str) -> Self {
        let name = path.rsplit('/').next().unwrap_or(path);
        let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
        Self { path: path.into(), stem: stem.into(), extension: extension.to_lowercase() }
    }

    fn has_pattern_extension(&self, formats: &[FileFormat]) -> bool {
        match self.extension.as_str() {
            "gz" => true,
            // More often notes than a pattern.
            "txt" | "json" => false,
            extension => formats.iter().any(|format| format.extensions.contains(&extension)),
        }
    }

    fn as_rule(&self, contents: &[u8]) -> Bundled {
        Bundled {
            name: self.stem.clone(),
            text: text::decode(contents).into(),
            file: Some(format!("{} in the archive", self.path)),
            lines_before: 0,
        }
    }
}

/// Keeps a small file from unpacking to a vast one.
struct Inflater {
    bytes_left: u64,
}

impl Inflater {
    const FIXED_ALLOWANCE: u64 = 128 << 20;
    const ALLOWANCE_PER_BYTE: u64 = 64;

    fn for_file_of(bytes: usize) -> Self {
        Self { bytes_left: Self::FIXED_ALLOWANCE + Self::ALLOWANCE_PER_BYTE * bytes as u64 }
    }

    fn inflate(&mut self, decoder: impl Read) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        if let Err(error) = decoder.take(self.bytes_left + 1).read_to_end(&mut bytes) {
            return Err(Error::invalid(format!("the compressed data is damaged or cut short: {error}")));
        }
        if bytes.len() as u64 > self.bytes_left {
            let cause = "it unpacks to more than 128 MiB plus 64 times its size, which is the limit";
            return Err(Error::too_large(cause));
        }
        self.bytes_left -= bytes.len() as u64;
        Ok(bytes)
    }
}
