//! Prints the checksum after the number of ticks that it is given.

fn main() {
    let ticks = std::env::args().nth(1).and_then(|ticks| ticks.parse().ok());
    println!("{:016x}", portable::checksum_after(ticks.expect("a number of ticks")));
}
