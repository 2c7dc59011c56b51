//! What the targets share. The worlds are the tests' own, so that a finding can become a test.

#[allow(dead_code)]
#[path = "../../tests/src/deltas/sample.rs"]
pub mod deltas;
#[allow(dead_code)]
#[path = "../../tests/src/data/sample.rs"]
mod prefabs;
#[allow(dead_code)]
#[path = "../../tests/src/relating/sample.rs"]
mod relating;
#[allow(dead_code)]
#[path = "../../tests/src/saving/sample.rs"]
mod sample;
#[path = "../../tests/src/saving/workout.rs"]
mod workout;

/// Loads a save, and uses its world if it is accepted.
pub fn load<'de>(save: impl serde::Deserializer<'de>) {
    match loader().load(save) {
        Ok(world) => workout::work_out(world),
        Err(error) => assert!(!error.to_string().is_empty()),
    }
}

/// The same for the world that has relations, indexes and an exclusive set.
pub fn load_related<'de>(save: impl serde::Deserializer<'de>) {
    if let Ok(world) = loader().load(save) {
        relating::work_out(world);
    }
}

/// The same for a prefab.
pub fn load_prefab<'de>(file: impl serde::Deserializer<'de>) {
    match loader().load_prefab(file) {
        Ok(prefab) => prefabs::work_out(prefab),
        Err(error) => assert!(!error.to_string().is_empty()),
    }
}

/// The same for a delta, which is applied.
pub fn load_delta<'de>(file: impl serde::Deserializer<'de>) {
    match loader().load_delta(file) {
        Ok(delta) => _ = deltas::work_out(delta),
        Err(error) => assert!(!error.to_string().is_empty()),
    }
}

/// Gives a file of `ecs::save` to each reader of such files.
pub fn load_file(file: &[u8]) {
    fn used<T>(loaded: Result<T, ecs::LoadError>, work_out: impl FnOnce(T)) {
        loaded.map_or_else(|error| assert!(!error.to_string().is_empty()), work_out);
    }
    used(ecs::load(file), workout::work_out);
    used(ecs::load(file), relating::work_out);
    used(ecs::load(file), prefabs::work_out);
    used(ecs::load(file), |delta| _ = deltas::work_out(delta));
    used(loader().load_saved(file), workout::work_out);
}

/// A file of each kind, for the target `file` to start from.
pub fn seed_files() {
    fn seed_with(name: &str, value: &impl serde::Serialize) {
        let mut file = Vec::new();
        ecs::save(value, &mut file).unwrap();
        seed("file", name, &file);
    }
    fn golden<T: serde::de::DeserializeOwned>(name: &str) -> T {
        let path = format!("{}/../tests/golden/{name}", env!("CARGO_MANIFEST_DIR"));
        serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap()
    }
    seed_with("relations", &golden::<relating::Game>("v2-relations.json"));
    seed_with("prefab", &golden::<ecs::Prefab<prefabs::Game>>("prefab-v2.json"));
    seed_with("delta", &golden::<ecs::Delta<deltas::Game>>("delta-v2.json"));
}

/// Puts a sound input in a target's corpus.
pub fn seed(target: &str, name: &str, input: &[u8]) {
    let folder = format!("{}/corpus/{target}", env!("CARGO_MANIFEST_DIR"));
    std::fs::create_dir_all(&folder).unwrap();
    std::fs::write(format!("{folder}/{name}"), input).unwrap();
}

/// The bytes with their last four replaced by the CRC-32 of the rest. Otherwise nearly every input would stop at that check.
pub fn with_right_crc(bytes: &[u8]) -> Vec<u8> {
    let body = &bytes[..bytes.len().saturating_sub(4)];
    [body, &crc32fast::hash(body).to_le_bytes()].concat()
}

/// A changed byte mostly changes a value's form too, and that check would hide all those after it.
fn loader() -> ecs::Loader {
    ecs::Loader::new().skip_unknown(true).trust_types(true)
}
