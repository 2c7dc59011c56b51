//! The entry points for each structural change, so that a test can loop over them.
//!
//! None says whether it had an effect, since a command cannot: tests look at the world.

use ecs::bounds::{Editable, Mutable};
use ecs::prelude::*;

type Spawn<W, B> = fn(&mut W, B) -> Entity;
type Insert<W, B> = fn(&mut W, Entity, B);
type Remove<W> = fn(&mut W, Entity);

/// Prints each name in its turn, so that a failing test shows which it had reached.
fn named<F, const N: usize>(ways: [(&'static str, F); N]) -> impl Iterator<Item = F> {
    ways.into_iter().map(|(name, way)| {
        println!("through {name}");
        way
    })
}

pub trait Commanded: World + Allows<Commands<'static, Self>> {
    /// Runs a system that has nothing but commands.
    fn command<R>(&mut self, system: impl FnOnce(Commands<Self>) -> R) -> R {
        self.run(|commands: Commands<Self>| system(commands))
    }
}

impl<W: World + Allows<Commands<'static, W>>> Commanded for W {}

pub fn spawns<W: Commanded + Accepts<B>, B>() -> impl Iterator<Item = Spawn<W, B>> {
    named::<Spawn<W, B>, 3>([
        ("World::spawn", |w, bundle| w.spawn(bundle)),
        ("World::spawn_batch", |w, bundle| w.spawn_batch([bundle]).next().unwrap()),
        ("Commands::spawn", |w, bundle| w.command(|mut c| c.spawn(bundle))),
    ])
}

/// Those that take any bundle, with hooks or without.
pub fn bundle_inserts<W: Commanded + Accepts<B>, B>() -> impl Iterator<Item = Insert<W, B>> {
    named::<Insert<W, B>, 3>([
        ("World::insert", |w, e, bundle| _ = w.insert(e, bundle)),
        ("EntityMut::insert", |w, e, bundle| _ = w.entity_mut(e).map(|mut e| e.insert(bundle))),
        ("Commands::insert", |w, e, bundle| w.command(|mut c| c.insert(e, bundle))),
    ])
}

pub fn inserts<W, T: Editable>() -> impl Iterator<Item = Insert<W, T>>
where
    W: Commanded + Accepts<T> + Allows<Edit<'static, T>>,
{
    let edit: Insert<W, T> = |w, e, value| _ = w.split::<Edit<T>>().insert(e, value);
    bundle_inserts().chain(named([("Edit::insert", edit)]))
}

/// Those that take any component, with hooks or without.
pub fn hooked_removes<W: Commanded + HasComponent<T>, T: Component>()
-> impl Iterator<Item = Remove<W>> {
    named::<Remove<W>, 3>([
        ("World::remove", |w, e| _ = w.remove::<T>(e)),
        ("EntityMut::remove", |w, e| _ = w.entity_mut(e).map(|mut e| e.remove::<T>())),
        ("Commands::remove", |w, e| w.command(|mut c| c.remove::<T>(e))),
    ])
}

pub fn removes<W, T: Editable + Mutable>() -> impl Iterator<Item = Remove<W>>
where
    W: Commanded + HasComponent<T> + Allows<Edit<'static, T>>,
{
    hooked_removes::<W, T>().chain(named::<Remove<W>, 2>([
        ("Edit::remove", |w, e| _ = w.split::<Edit<T>>().remove(e)),
        ("Edit::retain", |w, e| w.split::<Edit<T>>().retain(|other, _| other != e)),
    ]))
}

pub fn despawns<W: Commanded>() -> impl Iterator<Item = Remove<W>> {
    named::<Remove<W>, 3>([
        ("World::despawn", |w, e| _ = w.despawn(e)),
        ("EntityMut::despawn", |w, e| _ = w.entity_mut(e).map(EntityMut::despawn)),
        ("Commands::despawn", |w, e| w.command(|mut c| c.despawn(e))),
    ])
}

/// Those that take `T` from every entity.
pub fn clears<W, T: Editable>() -> impl Iterator<Item = fn(&mut W)>
where
    W: World + Allows<Edit<'static, T>>,
{
    named::<fn(&mut W), 3>([
        ("World::clear", |w| w.clear()),
        ("Edit::clear", |w| w.split::<Edit<T>>().clear()),
        ("Edit::drain", |w| w.split::<Edit<T>>().drain().for_each(drop)),
    ])
}
