//! What the targets share. The worlds are the tests' own, so that a finding can become a test.

#[allow(dead_code)]
#[path = "../../tests/src/deltas/sample.rs"]
mod deltas;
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

/// A changed byte mostly changes a value's form too, and that check would hide all those after it.
fn loader() -> ecs::Loader {
    ecs::Loader::new().skip_unknown(true).trust_types(true)
}
