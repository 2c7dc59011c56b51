#![no_main]

libfuzzer_sys::fuzz_target!(|save: &[u8]| {
    ecs_fuzz::load(&mut serde_json::Deserializer::from_slice(save));
    ecs_fuzz::load_related(&mut serde_json::Deserializer::from_slice(save));
    if let Ok(mut ron) = ron::Deserializer::from_bytes(save) {
        ecs_fuzz::load(&mut ron);
    }
});
