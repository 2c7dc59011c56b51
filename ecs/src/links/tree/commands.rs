use super::{Tree, TreeError, TreeMut};
use crate::command::Commands;
use crate::entity::Entity;
use crate::raw::{Applied, HasComponent, Schema};

/// A dead id skips the command, as it does any other.
fn outcome(result: Result<(), TreeError>) -> Applied {
    match result {
        Ok(()) | Err(TreeError::NoSuchEntity(_)) => Applied::Done,
        Err(error) => Applied::Refused(error.into()),
    }
}

macro_rules! attach {
    ($($verb:ident $anchor:ident;)*) => {$(
        #[doc = concat!("Queues [`TreeMut::", stringify!($verb), "`] in the tree marked `M`.")]
        ///
        /// If the tree refuses, it stays unchanged, and a schedule stops with the [`TreeError`].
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
            self.try_record(move |state| outcome(TreeMut::<M>::new(state).$verb($anchor, child)));
        }
    )*};
}

impl<W: Schema> Commands<'_, W> {
    attach! {
        append parent;
        prepend parent;
        insert_before sibling;
        insert_after sibling;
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
