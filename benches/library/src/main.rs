fn main() -> std::process::ExitCode {
    harness::main(library::rows())
}
