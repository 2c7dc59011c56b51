use super::codec::{Entries, Persistent};
use super::{delta, prefab, save};
use crate::patch::{Delta, Prefab};
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;
use serde::Deserializer;

/// Loads a world with `#[world(serde)]`, as its `Deserialize` does, but can skip the entries that
/// the world no longer has. Its errors also name their cause in formats that drop the text of an
/// error, as postcard does. It needs the feature `serde`.
///
/// The input need not be trusted: it gives a whole, consistent world or an error. No hook runs.
///
/// ```
/// use ecs::{LoadError, Loader, prelude::*};
/// use serde::{Deserialize, Deserializer, Serialize};
///
/// #[derive(Component, Serialize, Deserialize)]
/// struct Health(u32);
///
/// world! {
///     #[world(serde)]
///     struct Game { components { Health } }
/// }
///
/// fn load<'de>(save: impl Deserializer<'de>) -> Result<Game, LoadError> {
///     let mut loader = Loader::new().skip_unknown(true);
///     let world = loader.load(save)?;
///     for name in loader.skipped() {
///         eprintln!("the game no longer has `{name}`");
///     }
///     Ok(world)
/// }
///
/// let mut world = Game::new();
/// let hero = world.spawn(Health(30));
/// let save = serde_json::to_string(&world)?;
/// let loaded = load(&mut serde_json::Deserializer::from_str(&save))?;
/// assert_eq!(loaded.get::<Health>(hero).unwrap().0, 30);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Default, Debug)]
pub struct Loader {
    skip_unknown: bool,
    trust_types: bool,
    skipped: Vec<String>,
}

impl Loader {
    /// A loader for which an unknown entry is an error.
    #[must_use]
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets whether to skip the entries of a save that the world does not declare.
    ///
    /// A format that does not describe itself, such as postcard, can skip only a component or an
    /// event of which the save has none. Any other is an error that names it.
    #[must_use]
    pub fn skip_unknown(mut self, skip: bool) -> Self {
        self.skip_unknown = skip;
        self
    }

    /// Sets whether to read values whose type has changed since they were written, in a format that does not
    /// describe itself. That is right after a field has been renamed, and gives nonsense after most other changes.
    #[must_use]
    pub fn trust_types(mut self, trust: bool) -> Self {
        self.trust_types = trust;
        self
    }

    /// Reads a world that [`save`](crate::save) has written, as [`load`](crate::load) does. It needs the feature `save`.
    ///
    /// # Errors
    /// As for that and for [`Loader::load`].
    #[cfg(feature = "save")]
    pub fn load_saved<W: Persistent>(
        &mut self,
        mut from: impl std::io::Read,
    ) -> Result<W, LoadError> {
        super::file::read(&mut from, |input| self.load(input))
    }

    /// Reads a world. Whether anything may follow it in the input is for the caller to check.
    ///
    /// # Errors
    /// If the input is malformed or inconsistent, is of another format version, has an entry that
    /// is neither declared nor skipped, or lacks a resource that has no default.
    pub fn load<'de, W: Persistent>(
        &mut self,
        deserializer: impl Deserializer<'de>,
    ) -> Result<W, LoadError> {
        self.read(save::Reading::new(), deserializer, save::Reading::finish)
    }

    /// Reads a [`Prefab`], as its `Deserialize` does. With [`skip_unknown`](Self::skip_unknown) it
    /// passes over the components that the world lacks or has as transient, and the fields that their types lack.
    ///
    /// # Errors
    /// If the input is malformed or inconsistent, is of another format version, or has a component
    /// that is neither declared nor skipped. The error names the entity and the component.
    pub fn load_prefab<'de, W: Persistent>(
        &mut self,
        deserializer: impl Deserializer<'de>,
    ) -> Result<Prefab<W>, LoadError> {
        self.read(
            prefab::Reading::new(deserializer.is_human_readable()),
            deserializer,
            prefab::Reading::finish,
        )
    }

    /// Reads a [`Delta`], as its `Deserialize` does. With [`skip_unknown`](Self::skip_unknown) it passes
    /// over the entries that the world lacks or has as transient, in a format that describes itself.
    ///
    /// # Errors
    /// If the input is malformed or inconsistent, is of another format version, or has an entry that
    /// is neither declared nor skipped.
    pub fn load_delta<'de, W: Persistent>(
        &mut self,
        deserializer: impl Deserializer<'de>,
    ) -> Result<Delta<W>, LoadError> {
        self.read(delta::Reading::new(), deserializer, delta::Reading::finish)
    }

    /// Reads a file whole, as the fields of a text may come in any order, and then has `finish` check it.
    fn read<'de, F: Entries<'de>, T>(
        &mut self,
        mut file: F,
        from: impl Deserializer<'de>,
        finish: fn(F) -> Result<T, String>,
    ) -> Result<T, LoadError> {
        self.skipped.clear();
        file.reader().skip_unknown = self.skip_unknown;
        file.reader().trust_types = self.trust_types;
        file.read(from).map_err(|error| LoadError(file.reader().explain(&error)))?;
        let skipped = core::mem::take(&mut file.reader().skipped);
        let loaded = finish(file).map_err(LoadError)?;
        self.skipped = skipped;
        Ok(loaded)
    }

    /// The names of the entries that the last load left out: unknown
    /// ones, and those that are now transient. It is empty after an error.
    #[must_use]
    pub fn skipped(&self) -> &[String] {
        &self.skipped
    }
}

/// Why a [`Loader`] refused a save, a prefab or a delta. Its text names the cause.
///
/// ```
/// # use ecs::prelude::*;
/// # #[derive(Component, serde::Serialize, serde::Deserialize)] struct Mana(u32);
/// world! { #[world(serde)] struct Old { components { Mana } } }
/// world! { #[world(serde)] struct New {} }
///
/// let mut old = Old::new();
/// old.spawn(Mana(3));
/// let save = serde_json::to_string(&old)?;
///
/// let mut input = serde_json::Deserializer::from_str(&save);
/// let loaded: Result<New, ecs::LoadError> = ecs::Loader::new().load(&mut input);
/// assert!(loaded.is_err_and(|error| error.to_string().contains("Mana")));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct LoadError(pub(super) String);

impl fmt::Display for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl core::error::Error for LoadError {}
