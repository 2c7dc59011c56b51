use crate::entity::{Entity, EntityTable, IdList};
use alloc::collections::BTreeSet;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::ops::Index;
use core::{fmt, mem};

/// Which entity of one world stands for each id from elsewhere: from a [`Prefab`](crate::Prefab), or
/// from the world that [deltas](crate::Deltas) come from.
///
/// `map[id]` gives the new id of one that has been put in the map, and panics on any other.
///
/// ```
/// use ecs::prelude::*;
///
/// world! { #[derive(Clone)] struct Game {} }
///
/// let mut world = Game::new();
/// let [ship, stranger] = [(); 2].map(|()| world.spawn(()));
/// let new = world.instantiate(&world.extract([ship]));
/// assert!(world.contains(new[ship]) && new[ship] != ship);
/// assert_eq!(new.get(stranger), None);
/// ```
#[derive(Clone, Default)]
pub struct EntityMap {
    pub(super) old: Arc<IdList>,
    /// By the row of the old id.
    pub(super) new: Vec<Entity>,
    /// Whether an id that is not listed stands for itself.
    identity: bool,
    /// The new ids in a form that can be searched, once that has been asked for.
    images: Option<IdList>,
    /// The old ids that a user has put in, and that no delta has spawned yet.
    offers: BTreeSet<Entity>,
}

impl crate::schema::Cells for EntityMap {}

impl EntityMap {
    /// An empty map, for a world that has yet to get its first delta.
    #[must_use]
    pub fn new() -> Self {
        Self::default()
    }

    /// A map in which each id stands for itself, to apply a world's deltas to that same world. An
    /// entity that a delta brings back gets a new id, and the map then leads to that from all its
    /// earlier ones.
    ///
    /// A world that is rolled back or loaded issues ids again, so take a new map then. To replay deltas
    /// from before that, collect an ordinary map of each living id to itself. An identity becomes such a
    /// map if a delta spawns an id that the world has yet to issue, but cannot tell once the world has.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # world! { #[derive(Clone)] struct Game {} }
    /// # let mut world = Game::new();
    /// let saved = world.clone();
    /// let orc = world.spawn(());
    /// let step = world.delta::<()>(&saved);
    ///
    /// world.clone_from(&saved);
    /// let all = world.query_filtered::<Entity, ecs::AlsoDisabled>();
    /// let mut ids: EntityMap = all.iter().map(|id| (id, id)).collect();
    /// let elf = world.spawn(()); // has the id that the orc had
    /// world.apply(step, &mut ids)?;
    /// assert!(elf == orc && ids[orc] != elf);
    /// # Ok::<(), ecs::DeltaError>(())
    /// ```
    #[must_use]
    pub fn identity() -> Self {
        Self { identity: true, ..Self::default() }
    }

    /// A map from these ids, whose new ones are yet to be pushed.
    #[inline]
    pub(super) fn from_ids(old: Arc<IdList>) -> Self {
        let new = Vec::with_capacity(old.as_slice().len());
        Self { old, new, identity: false, images: None, offers: BTreeSet::new() }
    }

    /// The new id for an old one.
    #[inline]
    #[must_use]
    pub fn get(&self, old: Entity) -> Option<Entity> {
        if self.identity { Some(self.follow(old)) } else { self.listed(old).copied() }
    }

    #[inline]
    fn listed(&self, old: Entity) -> Option<&Entity> {
        Some(&self.new[self.old.row(old)? as usize])
    }

    /// The last of the ids that an entity has had. The bound ends a cycle, which `insert` can make.
    fn latest(&self, id: Entity) -> Option<&Entity> {
        let later = core::iter::successors(self.listed(id), |&&id| self.listed(id));
        later.take(self.len()).last()
    }

    /// What `id` stands for in an identity.
    fn follow(&self, id: Entity) -> Entity {
        self.latest(id).copied().unwrap_or(id)
    }

    /// Says which entity stands for `old`, such as a part of a level that both sides have loaded, or a bullet
    /// that this side has predicted. If a delta spawns `old`, it gives its components to that entity.
    pub fn insert(&mut self, old: Entity, new: Entity) {
        self.offers.insert(old);
        self.record(old, new);
    }

    /// The entity that is to be taken for `old` if a delta spawns that.
    pub(crate) fn offered(&self, old: Entity) -> Option<Entity> {
        self.offers.get(&old).and_then(|&old| self.get(old))
    }

    /// Notes that a delta has spawned `old`, so that to spawn it again is an error.
    pub(crate) fn withdraw(&mut self, old: Entity) {
        self.offers.remove(&old);
    }

    pub(crate) fn is_identity(&self) -> bool {
        self.identity
    }

    pub(crate) fn record(&mut self, old: Entity, new: Entity) {
        if self.identity {
            // The entity's other ids lead to its latest one. This one gets a shortcut.
            self.set(self.follow(old), new);
        }
        self.set(old, new);
    }

    fn set(&mut self, old: Entity, new: Entity) {
        let row = Arc::make_mut(&mut self.old).add(old) as usize;
        match self.new.get_mut(row) {
            Some(place) => (*place, self.images) = (new, None),
            None => self.new.push(new),
        }
        self.images.iter_mut().for_each(|images| _ = images.add(new));
    }

    /// Makes an identity an ordinary map, if any of `spawned` is an id that its world has yet to issue.
    /// The world may give that id to another entity, and an identity could not tell the two apart.
    pub(crate) fn prepare_for(&mut self, spawned: &[Entity], entities: &EntityTable) {
        if self.identity && !spawned.iter().all(|&id| entities.has_issued(id)) {
            let identity = mem::take(self);
            let known = identity.old.as_slice().iter().copied().chain(entities.iter());
            *self = known.map(|id| (id, identity.follow(id))).collect();
            self.offers = identity.offers;
        }
    }

    /// Forgets an entity that has been despawned. An identity keeps the way to it, as it may come back.
    pub(crate) fn forget(&mut self, old: Entity) {
        self.withdraw(old);
        if !self.identity
            && let Some(row) = Arc::make_mut(&mut self.old).swap_remove(old)
        {
            let new = self.new.swap_remove(row as usize);
            self.images.iter_mut().for_each(|images| _ = images.swap_remove(new));
        }
    }

    /// Whether a living entity stands for some id. After the first call it takes constant time.
    pub(crate) fn has_image(&mut self, entity: Entity) -> bool {
        let all = || {
            let mut images = IdList::default();
            self.new.iter().for_each(|&new| _ = images.add(new));
            images
        };
        self.identity || self.images.get_or_insert_with(all).row(entity).is_some()
    }

    /// The new ids. Those of an instance are in the order of its [prefab's](crate::Prefab::entities).
    #[must_use]
    pub fn entities(&self) -> &[Entity] {
        &self.new
    }

    /// Each old id with its new one, in that order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (Entity, Entity)> + Clone {
        self.old.as_slice().iter().copied().zip(self.new.iter().copied())
    }

    /// The number of ids that have been put in the map.
    #[must_use]
    pub fn len(&self) -> usize {
        self.new.len()
    }

    /// Whether there is none.
    #[must_use]
    pub fn is_empty(&self) -> bool {
        self.new.is_empty()
    }
}

/// An ordinary map, from each old id to its new one.
impl FromIterator<(Entity, Entity)> for EntityMap {
    fn from_iter<I: IntoIterator<Item = (Entity, Entity)>>(pairs: I) -> Self {
        let mut map = Self::new();
        pairs.into_iter().for_each(|(old, new)| map.set(old, new));
        map
    }
}

impl PartialEq for EntityMap {
    fn eq(&self, other: &Self) -> bool {
        (self.identity, self.len()) == (other.identity, other.len())
            && self.iter().all(|(old, new)| other.listed(old) == Some(&new))
    }
}

impl Eq for EntityMap {}

/// As [`get`](EntityMap::get), but it panics for an id that is not listed, even in an identity.
impl Index<Entity> for EntityMap {
    type Output = Entity;

    #[track_caller]
    fn index(&self, old: Entity) -> &Entity {
        let found = if self.identity { self.latest(old) } else { self.listed(old) };
        let Some(new) = found else { panic!("entity {old} is not in the map") };
        new
    }
}

impl fmt::Debug for EntityMap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.iter()).finish()
    }
}
