#![no_main]

libfuzzer_sys::fuzz_target!(|save: &[u8]| {
    ecs_fuzz::load(&mut postcard::Deserializer::from_bytes(save));
    ecs_fuzz::load_related(&mut postcard::Deserializer::from_bytes(save));
});
