use super::World;
use crate::access::types::Claims;
use crate::entity::{Entity, Slot};
use crate::patch::EntityMap;
use crate::patch::delta::Comparison;
use crate::patch::{Delta, DeltaError, DeltaList};
use crate::query::{Query, QueryFilter};
use crate::raw::{Bind, Schema, WorldState, state, state_mut, uses_any};
use crate::schema::View;
use crate::system::{Allows, Cursorless};
use alloc::vec;
use alloc::vec::Vec;

/// The methods with which every world finds what has changed since a copy of it was made, and takes on
/// such changes from another. Code that is generic over the world asks for `W: Deltas`.
///
/// ```
/// use ecs::prelude::*;
///
/// #[derive(Component, Clone, PartialEq)] struct Health(u32);
/// #[derive(Component, Clone)] struct Plan(&'static str);
/// world! { #[derive(Clone)] struct Game { components { Health, Plan } } }
///
/// let (mut server, mut replica, mut ids) = (Game::new(), Game::new(), EntityMap::new());
/// let earlier = server.clone();
/// let orc = server.spawn((Health(7), Plan("ambush")));
///
/// replica.apply(server.delta::<Health>(&earlier), &mut ids)?;
/// assert!(replica.has::<Health>(ids[orc]) && !replica.has::<Plan>(ids[orc]));
/// # Ok::<(), ecs::DeltaError>(())
/// ```
pub trait Deltas: World {
    /// What would turn `earlier` into this world, as far as the entities and the entries of `L` go.
    ///
    /// `L` is a [list](crate::bounds::DeltaList) such as `(Position, Tree<Scene>, Res<Score>)`, or
    /// [`AllEntries`](crate::AllEntries). No other entry is in the delta, but every spawn and despawn is, and whether each entity is disabled.
    /// The worlds are compared by id and by value, so either may have been compacted or rolled back,
    /// and `earlier` may just as well be the later of the two.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # #[derive(Component, Clone, PartialEq, Debug)] struct Health(u32);
    /// # world! { #[derive(Clone)] struct Game { components { Health } } }
    /// # let mut world = Game::new();
    /// let [orc, _] = [10, 20].map(|health| world.spawn(Health(health)));
    /// let earlier = world.clone();
    /// world.insert(orc, Health(7))?;
    /// assert!(world.delta::<Health>(&earlier).changed::<Health>().eq([(orc, &Health(7))]));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[must_use]
    fn delta<L: DeltaList<Self>>(&self, earlier: &Self) -> Delta<Self> {
        Delta::between(
            View { world: self, shown: None },
            View { world: earlier, shown: None },
            L::compare,
        )
    }

    /// The same for only the entities that match the filter `F`, such as those that one client may see.
    /// One that comes to match counts as spawned, and one that ceases to as despawned. A link counts
    /// only if both its ends match.
    ///
    /// ```
    /// use ecs::prelude::*;
    ///
    /// #[derive(Component, Clone)] struct Hidden;
    /// world! { #[derive(Clone)] struct Game { components { Hidden } } }
    ///
    /// let mut world = Game::new();
    /// let thief = world.spawn(());
    /// let earlier = world.clone();
    /// world.insert(thief, Hidden)?;
    /// assert!(world.delta_filtered::<(), Without<Hidden>>(&earlier).despawned().eq([thief]));
    /// # Ok::<(), ecs::NoSuchEntity>(())
    /// ```
    ///
    /// The filter cannot name a transient component, since a clone would match otherwise than its
    /// original. This fails `cargo build`:
    ///
    /// ```compile_fail,E0080
    /// # use ecs::prelude::*;
    /// # #[derive(Component)] struct Visible;
    /// world! { struct Game { components { #[transient] Visible } } }
    /// _ = Game::new().delta_filtered::<(), With<Visible>>(&Game::new());
    /// ```
    #[must_use]
    fn delta_filtered<L: DeltaList<Self>, F: QueryFilter>(&self, earlier: &Self) -> Delta<Self>
    where
        Self: Allows<Query<'static, (), F>>,
        Query<'static, (), F>: Cursorless,
    {
        const {
            let filter = <Request<Self, F> as Bind<Self>>::Claims::ACCESS;
            assert!(
                !uses_any::<Self>(filter, true),
                "a delta's filter cannot name a transient component, as no clone has one"
            );
        }
        let matching = |world: &Self| {
            masks(state(world), &mut world.query_filtered::<(), F>().matches.slots())
        };
        between_shown([self, earlier], [self, earlier].map(matching), L::compare)
    }

    /// The same for only the entities for which `shows` is true. It is asked about each entity of each of
    /// the two worlds, and must give for `earlier` what it did when that was the later one. So it must not
    /// look at a transient entry, which a clone lacks.
    ///
    /// ```
    /// use ecs::prelude::*;
    ///
    /// #[derive(Component, Clone, PartialEq)] struct X(f32);
    /// world! { struct Game { components { X } } }
    ///
    /// let mut world = Game::new();
    /// let [near, _] = [1.0, 90.0].map(|x| world.spawn(X(x)));
    /// let in_range = |world: &Game, e| world.get::<X>(e).is_some_and(|x| x.0 < 10.0);
    /// assert!(world.delta_where::<X>(&Game::new(), in_range).spawned().eq([near]));
    /// ```
    #[must_use]
    fn delta_where<L: DeltaList<Self>>(
        &self,
        earlier: &Self,
        mut shows: impl FnMut(&Self, Entity) -> bool,
    ) -> Delta<Self> {
        let shown = |world: &Self| {
            let entities = &state(world).entities;
            masks(
                state(world),
                &mut entities.slots().filter(|&slot| shows(world, entities.id(slot))),
            )
        };
        between_shown([self, earlier], [self, earlier].map(shown), L::compare)
    }

    /// A delta for each of several views, such as those of a server's clients. The values are compared once for all.
    ///
    /// A view is the entities that it showed of `earlier`, and those that it shows now. One that is new has `None` for the
    /// former, and gets every listed resource. Ids that are not alive are passed over.
    ///
    /// ```
    /// use ecs::prelude::*;
    ///
    /// #[derive(Component, Clone, PartialEq)] struct X(f32);
    /// world! { #[derive(Clone)] struct Game { components { X } } }
    ///
    /// let mut world = Game::new();
    /// let [west, east] = [1.0, 90.0].map(|x| world.spawn(X(x)));
    /// let deltas = world.deltas_for::<X>(&world.clone(), &[(Some(&[west]), &[east]), (None, &[west])]);
    /// assert!(deltas[0].spawned().eq([east]) && deltas[0].left_view().eq([west]));
    /// assert!(deltas[1].spawned().eq([west]));
    /// ```
    #[must_use]
    fn deltas_for<L: DeltaList<Self>>(
        &self,
        earlier: &Self,
        views: &[(Option<&[Entity]>, &[Entity])],
    ) -> Vec<Delta<Self>> {
        let shown = |world: &Self, ids: &[Entity]| {
            let entities = &state(world).entities;
            masks(state(world), &mut ids.iter().filter_map(|&id| entities.slot(id).ok()))
        };
        let views = views
            .iter()
            .map(|&(before, now)| (shown(self, now), before.map(|ids| shown(earlier, ids))));
        Delta::for_each_view([self, earlier], &Vec::from_iter(views), L::compare)
    }

    /// Makes the changes of a delta. `ids` says which of this world's entities stands for each of the
    /// delta's, and is brought up to date. This world must be as the earlier one was, through that map.
    ///
    /// The [ids in values](crate::MapEntities) are replaced, and one that the map lacks becomes
    /// [`Entity::PLACEHOLDER`] until a later delta brings its entity. Changes are marked as for any despawn,
    /// removal, insert and write. Only `hooks(always)` run, and `on_insert` finds all of the delta in place. A
    /// resource that is in the delta ends with that value, whatever hooks do to it.
    ///
    /// What the delta says of an entity that this world has despawned by itself is passed over. A spawn that
    /// it has [predicted](EntityMap::insert) is not made twice.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # #[derive(Component, Clone, PartialEq, Debug)] struct Health(u32);
    /// # world! { #[derive(Clone)] struct Game { components { Health } } }
    /// let (mut server, mut replica, mut ids) = (Game::new(), Game::new(), EntityMap::new());
    /// let orc = server.spawn(Health(10));
    /// replica.apply(server.delta::<Health>(&Game::new()), &mut ids)?;
    /// assert_eq!(replica.get(ids[orc]), Some(&Health(10)));
    ///
    /// let sent = server.clone();
    /// server.despawn(orc)?;
    /// replica.apply(server.delta::<Health>(&sent), &mut ids)?;
    /// assert!(replica.is_empty());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the delta does not fit this world and the map. Nothing is changed.
    fn apply(&mut self, delta: Delta<Self>, ids: &mut EntityMap) -> Result<(), DeltaError> {
        delta.apply_to(state_mut(self), ids, false)
    }

    /// As [`apply`](Self::apply), but no hook or observer of yours is told. It is for a scratch copy, on which to try whether
    /// several deltas fit. A clone lacks the transient entries, so hooks that keep books there would find them wrong.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # #[derive(Component, Clone, PartialEq)] struct Health(u32);
    /// # world! { #[derive(Clone)] struct Game { components { Health } } }
    /// let (mut server, replica, mut ids) = (Game::new(), Game::new(), EntityMap::new());
    /// server.spawn(Health(10));
    /// let (delta, mut scratch) = (server.delta::<Health>(&Game::new()), replica.clone());
    /// assert!(scratch.apply_without_hooks(delta.clone(), &mut ids).is_ok());
    /// assert!(scratch.apply_without_hooks(delta, &mut ids).is_err());
    /// ```
    ///
    /// # Errors
    /// As for `apply`.
    fn apply_without_hooks(
        &mut self,
        delta: Delta<Self>,
        ids: &mut EntityMap,
    ) -> Result<(), DeltaError> {
        delta.apply_to(state_mut(self), ids, true)
    }
}

impl<W: World> Deltas for W {}

type Request<W, F> = <W as Allows<Query<'static, (), F>>>::ParamParts;

/// A mask for each block, with the bits of these living slots.
fn masks<W: Schema>(state: &WorldState<W>, slots: &mut dyn Iterator<Item = Slot>) -> Vec<u64> {
    let mut masks = vec![0; state.entities.reach()];
    slots.for_each(|slot| masks[slot.block()] |= slot.bit());
    masks
}

fn between_shown<W: Schema>(
    worlds: [&W; 2],
    shown: [Vec<u64>; 2],
    compare: fn(&mut Comparison<'_, W>),
) -> Delta<W> {
    let view = |side: usize| View { world: worlds[side], shown: Some(&shown[side]) };
    Delta::between(view(0), view(1), compare)
}
