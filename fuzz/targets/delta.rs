#![no_main]

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    ecs_fuzz::load_delta(&mut postcard::Deserializer::from_bytes(file));
    ecs_fuzz::load_delta(&mut serde_json::Deserializer::from_slice(file));
    if let Ok(mut ron) = ron::Deserializer::from_bytes(file) {
        ecs_fuzz::load_delta(&mut ron);
    }
});
