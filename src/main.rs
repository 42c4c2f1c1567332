//! The `autodidact` command.

fn main() -> std::process::ExitCode {
    autodidact::cli::main()
}
