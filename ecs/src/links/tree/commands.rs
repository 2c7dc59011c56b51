use super::{Tree, TreeError, TreeMut};
use crate::command::Commands;
use crate::entity::Entity;
use crate::raw::{Applied, HasComponent, Schema, WorldState};

/// What comes of attaching a child, to an anchor that is to be its parent or else its sibling.
pub fn settle<W: Schema>(
    state: &mut WorldState<W>,
    result: Result<(), TreeError>,
    child: Entity,
    to_parent: bool,
) -> Applied {
    match result {
        Ok(()) => {}
        Err(TreeError::NoSuchEntity(_)) if !state.entities.contains(child) => {}
        // Had the parent died a command later, it would have taken the child along.
        Err(TreeError::NoSuchEntity(_)) if to_parent => state.despawn_now(child),
        Err(error) => return Applied::Refused(error.into()),
    }
    Applied::Done
}

macro_rules! attach {
    ($($verb:ident $anchor:ident $to_parent:literal;)*) => {$(
        #[doc = concat!("Queues [`TreeMut::", stringify!($verb), "`] in the tree marked `M`.")]
        ///
        /// A child that is given to a dead parent is despawned, as it would have been with that parent. If the tree
        /// refuses, as for a dead sibling, it stays unchanged, and a schedule stops with the [`TreeError`].
        /// Outside one, see [`World::take_command_error`](crate::World::take_command_error).
        ///
        /// ```
        /// # use ecs::prelude::*;
        /// # struct Scene;
        /// # world! { struct Game { components { Tree<Scene> } } }
        /// # let mut world = Game::new();
        /// let [list, a, b, c, d] = [(); 5].map(|()| world.spawn(()));
        /// world.run(|mut commands: Commands<Game>| {
        ///     commands.append::<Scene>(list, d);
        ///     commands.prepend::<Scene>(list, a);
        ///     commands.insert_before::<Scene>(d, c);
        ///     commands.insert_after::<Scene>(a, b);
        /// });
        /// assert!(world.tree::<Scene>().children(list).eq([a, b, c, d]));
        /// ```
        pub fn $verb<M: 'static>(&mut self, $anchor: Entity, child: Entity)
        where
            W: HasComponent<Tree<M>>,
        {
            self.try_record(move |state| {
                let result = TreeMut::<M>::new(state).$verb($anchor, child);
                settle(state, result, child, $to_parent)
            });
        }
    )*};
}

impl<W: Schema> Commands<'_, W> {
    attach! {
        append parent true;
        prepend parent true;
        insert_before sibling false;
        insert_after sibling false;
    }

    /// Queues [`TreeMut::detach`] in the tree marked `M`.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # struct Scene;
    /// # world! { struct Game { components { Tree<Scene> } } }
    /// # let mut world = Game::new();
    /// let [ship, gun] = [(); 2].map(|()| world.spawn(()));
    /// world.tree_mut::<Scene>().append(ship, gun)?;
    /// world.run(|mut commands: Commands<Game>| commands.detach::<Scene>(gun));
    /// assert_eq!(world.tree::<Scene>().parent(gun), None);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn detach<M: 'static>(&mut self, child: Entity)
    where
        W: HasComponent<Tree<M>>,
    {
        self.record(move |state| _ = TreeMut::<M>::new(state).detach(child));
    }
}
