//! Turns on the checks of `address.rs` in every build that is not for release.
//!
//! `debug_assert!` would need debug assertions, and with those the standard library's own checks are inlined into every
//! unrolled loop, which takes minutes to compile.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(check_contracts)");
    if std::env::var("PROFILE").is_ok_and(|profile| profile == "debug") {
        println!("cargo::rustc-cfg=check_contracts");
    }
}
