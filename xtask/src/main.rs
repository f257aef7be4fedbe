//! The `tooldef` program.

fn main() -> std::process::ExitCode {
    tooldef_xtask::run()
}
