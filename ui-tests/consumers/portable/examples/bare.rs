//! This compiles only if no dependency links `std`, which has a panic handler of its own.
#![no_std]

pub use portable::checksum_after;

#[panic_handler]
fn halt(_: &core::panic::PanicInfo) -> ! {
    loop {}
}
