fn main() -> std::process::ExitCode {
    harness::main(peers::rows())
}
