//! `ecs::load`, on the bytes as they are, and then with the length and the CRC put right.
#![no_main]

use ecs_fuzz::{load_file, seed_files, with_right_crc};

const HEADER: usize = 16;

libfuzzer_sys::fuzz_target!(init: seed_files(), |file: &[u8]| {
    load_file(file);
    if let Some(length) = file.len().checked_sub(HEADER + 4) {
        let length = (length as u64).to_le_bytes();
        load_file(&with_right_crc(&[&file[..8], &length, &file[HEADER..]].concat()));
    }
});
