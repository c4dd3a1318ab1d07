use super::*;
use crate::ErrorKind;

/// Reading a tebibyte, or making room for it, would end in another error or not at all.
#[cfg(unix)]
#[test]
fn a_file_past_the_limit_is_refused_before_it_is_read() {
    let sparse = tempfile::NamedTempFile::new().unwrap();
    for length in [FILE_LIMIT.bytes + 1, 1 << 40] {
        sparse.as_file().set_len(length).unwrap();
        let error = Pattern::load(sparse.path()).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::TooLarge);
        assert_eq!(error.file(), sparse.path().to_str());
        assert!(error.to_string().contains("4 GiB"), "{error}");
    }
}

#[test]
fn what_is_no_input_is_named() {
    let folder = tempfile::tempdir().unwrap();
    for (input, cause) in
        [(folder.path().to_owned(), "a folder"), (folder.path().join("wow!.rle"), "no such file")]
    {
        let error = Pattern::load(input).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Io);
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn a_random_soup_needs_a_size() {
    for input in ["random:0x5", "random:ax5", "random:", "random:9223372036854775808"] {
        let error = Pattern::load(input).unwrap_err();
        assert!(error.to_string().contains("is not a size"), "{error}");
    }
}

#[test]
fn a_slip_in_a_name_gets_a_suggestion() {
    assert!(Pattern::load("gospergnu").unwrap_err().to_string().contains("did you mean `gosper-gun`"));
    assert!(!Pattern::load("notes.rle").unwrap_err().to_string().contains("did you mean"));
    assert!(Pattern::load("soup:D8_2:k").unwrap_err().to_string().contains("did you mean `D8_1`"));
}

#[test]
fn a_symmetry_that_glidr_lacks_is_not_taken_for_part_of_the_seed() {
    let error = Pattern::load("soup:D4_+1_gO1s2:k").unwrap_err();
    assert!(error.to_string().contains("write soup:C1:D4_+1_gO1s2:k"), "{error}");
    assert!(Pattern::load("soup:C1:my:seed").unwrap() != Pattern::load("soup:seed").unwrap());
}
