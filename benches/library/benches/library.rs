fn main() {
    harness::criterion_main(library::rows());
}
