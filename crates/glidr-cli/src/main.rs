//! The `glidr` binary.

fn main() -> std::process::ExitCode {
    glidr_cli::main(std::env::args_os()).into()
}
