//! The module that `run.mjs` loads.

#[unsafe(no_mangle)]
pub extern "C" fn checksum_after(ticks: u32) -> u64 {
    portable::checksum_after(ticks)
}
