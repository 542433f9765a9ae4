//! What C cannot test. The rest is in `tests/embedding`.

use std::ffi::CStr;
use std::{env, fs, ptr};

use crate::status::{Status, hand_over, phrasemark_last_error};

#[test]
fn the_header_is_what_cbindgen_makes_of_the_source() {
    let config = cbindgen::Config::from_file("cbindgen.toml").unwrap();
    let builder = cbindgen::Builder::new().with_config(config);
    let mut header = Vec::new();
    builder
        .with_src("src/lib.rs")
        .generate()
        .unwrap()
        .write(&mut header);
    // cbindgen puts the types' prefix on constants too.
    let header = String::from_utf8(header)
        .unwrap()
        .replace("PhrasemarkPHRASEMARK_", "PHRASEMARK_");
    if env::var_os("WRITE_HEADER").is_some() {
        fs::write("include/phrasemark.h", &header).unwrap();
    }
    let committed = fs::read_to_string("include/phrasemark.h").unwrap();
    assert!(committed == header, "run `just header`");
}

#[test]
fn a_panic_becomes_a_status_with_a_message() {
    let mut handle: *mut u8 = ptr::dangling_mut();
    // SAFETY: the pointer is to a local.
    let status = unsafe { hand_over(&mut handle, || panic!("on purpose")) };
    assert_eq!((status, handle), (Status::Internal, ptr::null_mut()));
    // SAFETY: nothing fails while it is read.
    let message = unsafe { CStr::from_ptr(phrasemark_last_error()) };
    assert!(message.to_str().unwrap().contains("report it"));
}
