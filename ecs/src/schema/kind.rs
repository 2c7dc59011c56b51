/// What an entry of a world is, and how it is stored.
///
/// ```
/// use ecs::{EntryKind, prelude::*};
///
/// #[derive(Component)] struct Health(u32);
/// #[derive(Component)] struct Player;
/// world! { struct Game { components { Health, Player } resources { String } } }
///
/// let kinds: Vec<_> = Game::new().entries().map(|entry| entry.kind).collect();
/// assert_eq!(kinds, [EntryKind::Dense, EntryKind::Tag, EntryKind::Resource]);
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[non_exhaustive]
pub enum EntryKind {
    /// A component stored in pages, by slot.
    Dense,
    /// A component stored packed.
    Sparse,
    /// A component without data.
    Tag,
    /// A resource.
    Resource,
    /// A kind of event.
    Event,
}
