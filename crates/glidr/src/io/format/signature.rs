//! Knowing a file that is not text by its first bytes. That works whether or not its feature is on.

pub(super) const GZIP: &[u8] = b"\x1f\x8b";
/// With members, and without.
const ZIP: [&[u8]; 2] = [b"PK\x03\x04", b"PK\x05\x06"];
const NUMPY: &[u8] = b"\x93NUMPY";
/// PNG, GIF and BMP, and then those that are known only to be refused: JPEG, WebP and TIFF.
const BINARY_IMAGES: [&[u8]; 7] = [b"\x89PNG", b"GIF8", b"BM", b"\xff\xd8\xff", b"RIFF", b"II*\0", b"MM\0*"];
/// An image's header lies within so many bytes.
const HEADER_BYTES: usize = 1024;

pub(super) fn is_zip(bytes: &[u8]) -> bool {
    ZIP.iter().any(|mark| bytes.starts_with(mark))
}

pub(super) fn is_packed(bytes: &[u8]) -> bool {
    is_zip(bytes) || bytes.starts_with(GZIP)
}

pub(super) fn is_array(bytes: &[u8]) -> bool {
    bytes.starts_with(NUMPY)
}

/// The marks of BMP and PBM are letters, which could start a title too.
pub(super) fn is_image(bytes: &[u8]) -> bool {
    let start = &bytes[..bytes.len().min(HEADER_BYTES)];
    if let [b'P', b'1'..=b'7', header @ ..] = start {
        let header = String::from_utf8_lossy(header);
        let mut words =
            header.lines().flat_map(|line| line.split('#').next()).flat_map(str::split_whitespace);
        let has_size = (0..2).all(|_| words.next().is_some_and(|word| word.parse::<u64>().is_ok()));
        return header.starts_with(char::is_whitespace) && has_size;
    }
    BINARY_IMAGES.iter().any(|mark| start.starts_with(mark)) && start.contains(&0)
}
