fn main() {
    harness::criterion_main(peers::rows());
}
