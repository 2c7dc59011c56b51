use super::{Query, QueryData, QueryFilter, QueryIter};
use alloc::vec::Vec;
use rayon::iter::{IntoParallelIterator, ParallelIterator};

/// About how many pieces a fold is cut into. It decides how floats round, so it must depend on
/// nothing, and to change it changes results.
const FOLD_PIECES: usize = 128;

impl<'w, D: QueryData, F: QueryFilter> Query<'w, D, F> {
    /// As [`for_each`](Self::for_each), on the threads of the current rayon pool. Each thread
    /// takes whole blocks of 64 entities, and runs the same vectorised loop over them.
    ///
    /// The order of the calls varies from run to run. For a deterministic result, `f` should write
    /// only to its item.
    ///
    /// Under [`run_parallel`](crate::Schedule::run_parallel), hold no lock across this call. A thread
    /// that waits here may start another system, and deadlocks if that takes the same lock.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # #[derive(Component)] struct Position(f32);
    /// # #[derive(Component)] struct Velocity(f32);
    /// # world! { struct Game { components { Position, Velocity } } }
    /// # let mut world = Game::new();
    /// world.spawn_batch((0..1000).map(|_| (Position(0.0), Velocity(2.0))));
    /// let mut movers = world.query_mut::<(&mut Position, &Velocity)>();
    /// movers.par_for_each(|(position, velocity)| position.0 += velocity.0);
    /// assert!(movers.iter().all(|(position, _)| position.0 == 2.0));
    /// ```
    pub fn par_for_each<'a>(&'a mut self, f: impl Fn(D::Item<'a>) + Sync)
    where
        QueryIter<'a, D, F>: Send,
    {
        self.reborrow().into_par_for_each(f);
    }

    /// Folds the matches on the threads of the current rayon pool, and gives the same bits on any
    /// number of them.
    ///
    /// The matches are cut into pieces, at places that depend only on which entities match. Each
    /// piece is folded in order from an `init()` of its own, and the results are merged from the
    /// first to the last. So `init` should give a value that `merge` ignores, such as 0 for a sum. A
    /// sum of floats may round otherwise than a serial one. Hold no lock across this call.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # #[derive(Component)] struct Mass(f32);
    /// # world! { struct Game { components { Mass } } }
    /// # let mut world = Game::new();
    /// world.spawn_batch((0..1000).map(|_| Mass(0.5)));
    /// let mass = world.query::<&Mass>().par_fold(|| 0.0, |sum, mass| sum + mass.0, |a, b| a + b);
    /// assert_eq!(mass, 500.0);
    /// ```
    pub fn par_fold<'a, B: Send>(
        &'a mut self,
        init: impl Fn() -> B + Sync,
        fold: impl Fn(B, D::Item<'a>) -> B + Sync,
        merge: impl FnMut(B, B) -> B,
    ) -> B
    where
        QueryIter<'a, D, F>: Send,
    {
        self.reborrow().into_par_fold(init, fold, merge)
    }

    /// Calls `f` for each match on the threads of the current rayon pool, and returns what it has
    /// given, in the order of a serial loop. So a parallel loop can decide what to spawn, despawn
    /// or send. Hold no lock across this call.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # #[derive(Component)] struct Health(u32);
    /// # world! { struct Game { components { Health } } }
    /// # let mut world = Game::new();
    /// fn bury(query: Query<(Entity, &Health)>, mut commands: Commands<Game>) {
    ///     for dead in query.par_filter_map(|(e, health)| (health.0 == 0).then_some(e)) {
    ///         commands.despawn(dead);
    ///     }
    /// }
    ///
    /// world.spawn_batch((0..1000).map(|i| Health(i % 2)));
    /// world.run(bury);
    /// assert_eq!(world.len(), 500);
    /// ```
    pub fn par_filter_map<'a, B: Send>(
        &'a mut self,
        f: impl Fn(D::Item<'a>) -> Option<B> + Sync,
    ) -> Vec<B>
    where
        QueryIter<'a, D, F>: Send,
    {
        self.reborrow().into_par_filter_map(f)
    }
}

impl<'w, D: QueryData, F: QueryFilter> Query<'w, D, F>
where
    QueryIter<'w, D, F>: Send,
{
    pub(super) fn into_par_for_each(self, f: impl Fn(D::Item<'w>) + Sync) {
        self.shares().for_each(|piece| piece.for_each(&f));
    }

    pub(super) fn into_par_fold<B: Send>(
        self,
        init: impl Fn() -> B + Sync,
        fold: impl Fn(B, D::Item<'w>) -> B + Sync,
        merge: impl FnMut(B, B) -> B,
    ) -> B {
        let pieces = self.pieces(FOLD_PIECES, true);
        let results: Vec<B> = pieces.map(|piece| piece.fold(init(), &fold)).collect();
        results.into_iter().reduce(merge).unwrap_or_else(init)
    }

    pub(super) fn into_par_filter_map<B: Send>(
        self,
        f: impl Fn(D::Item<'w>) -> Option<B> + Sync,
    ) -> Vec<B> {
        let collect = |piece: QueryIter<'w, D, F>| {
            let mut found = Vec::new();
            piece.filter_map(&f).for_each(|value| found.push(value));
            found
        };
        let lists: Vec<Vec<B>> = self.shares().map(collect).collect();
        let mut all = Vec::with_capacity(lists.iter().map(Vec::len).sum());
        lists.into_iter().for_each(|list| all.extend(list));
        all
    }

    /// Several pieces for each thread, so that uneven work evens out.
    fn shares(self) -> rayon::vec::IntoIter<QueryIter<'w, D, F>> {
        self.pieces(rayon::current_num_threads() * 16, false)
    }

    fn pieces(self, count: usize, exact: bool) -> rayon::vec::IntoIter<QueryIter<'w, D, F>> {
        let pieces = self.matches.into_pieces(count, exact).map(|items| QueryIter { items });
        pieces.collect::<Vec<_>>().into_par_iter()
    }
}
