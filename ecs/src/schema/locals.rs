//! Where the values of the parameter `Local` are kept.

use super::MapEntities;
use crate::entity::Entity;
use alloc::collections::BTreeMap;
use alloc::string::String;

/// The resource for an entry under `locals`: a value for each system that has taken a `Local<T>`, by the name of its cursor.
#[doc(hidden)]
#[derive(Clone, PartialEq, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
pub struct Locals<T>(BTreeMap<String, T>);

impl<T> Locals<T> {
    pub(crate) fn of(&mut self, system: &str) -> &mut T
    where
        T: Default,
    {
        if !self.0.contains_key(system) {
            self.0.insert(system.into(), T::default());
        }
        self.0.get_mut(system).expect("it has been added")
    }

    /// Follows a cursor that has been given another name, or has been forgotten.
    pub(crate) fn rename(&mut self, old: &str, new: Option<&str>) {
        if let Some((value, new)) = self.0.remove(old).zip(new) {
            self.0.insert(new.into(), value);
        }
    }
}

impl<T> Default for Locals<T> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl<T: MapEntities> MapEntities for Locals<T> {
    fn map_entities(&mut self, map: &mut dyn FnMut(Entity) -> Entity) {
        self.0.values_mut().for_each(|value| value.map_entities(map));
    }
}
