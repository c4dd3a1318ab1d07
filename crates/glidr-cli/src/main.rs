//! The `glidr` binary.

fn main() -> std::process::ExitCode {
    // Where there is no desktop, Mesa's layer for choosing a screen's GPU prints errors about that.
    if cfg!(target_os = "linux") && std::env::var_os("XDG_RUNTIME_DIR").is_none() {
        // SAFETY: there is no other thread yet.
        unsafe { std::env::set_var("NODEVICE_SELECT", "1") };
    }
    glidr_cli::main(std::env::args_os()).into()
}
