use super::SystemParam;
use crate::access::Access;
use crate::raw::{Part, Schema, WriteLocal};
use crate::schema::Role;
use core::fmt;
use core::ops::{Deref, DerefMut};

/// A value that one system keeps from run to run. It starts as `T::default()`.
///
/// List `T` under `locals` in [`world!`](crate::world) or [`library!`](crate::library). Each system that takes a
/// `Local<T>` has a value of its own, which is kept in the world under the name of the system's
/// [cursor](crate::docs::reference::changes#cursors). So unlike what a closure captures, it is cloned, rolled back and saved.
///
/// ```
/// use ecs::{Local, prelude::*};
///
/// #[derive(Clone, Default)] struct Cooldown(u32);
/// world! { #[derive(Clone)] struct Game { locals { Cooldown } } }
///
/// fn hatch(mut cooldown: Local<Cooldown>, mut commands: Commands<Game>) {
///     cooldown.0 = (cooldown.0 + 1) % 2;
///     if cooldown.0 == 0 {
///         commands.spawn(());
///     }
/// }
///
/// let (mut world, mut tick) = (Game::new(), Schedule::new("tick"));
/// tick.add(hatch);
/// tick.run(&mut world)?;
/// let mut saved = world.clone();
/// tick.run(&mut world)?;
/// tick.run(&mut saved)?;
/// assert_eq!((world.len(), saved.len()), (1, 1));
/// # Ok::<(), ecs::ScheduleError>(())
/// ```
///
/// A system takes at most one `Local` of each type, and two systems with the same type do not run at once. The two sides
/// of an `or` count as one system, so this does not build:
///
/// ```compile_fail,E0080
/// # use ecs::{Local, prelude::*};
/// world! { struct Game { locals { u32 } } }
///
/// fn every(n: u32) -> impl FnMut(Local<u32>) -> bool {
///     move |mut runs| { *runs += 1; *runs % n == 0 }
/// }
///
/// Schedule::<Game>::new("tick").add(|| {}).run_if(every(4).or(every(100)));
/// ```
pub struct Local<'w, T>(&'w mut T);

impl<T: Default + 'static> SystemParam for Local<'_, T> {
    type Item<'w> = Local<'w, T>;
    type Parts = WriteLocal<T, Local<'static, T>>;

    #[inline]
    fn reborrow(&mut self) -> Self::Item<'_> {
        Local(self.0)
    }

    #[inline]
    fn assemble<'w>((all, system): <Self::Parts as Part>::Borrowed<'w>) -> Self::Item<'w> {
        Local(all.of(system))
    }
}

impl<T> Deref for Local<'_, T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        self.0
    }
}

impl<T> DerefMut for Local<'_, T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut T {
        self.0
    }
}

impl<T: fmt::Debug> fmt::Debug for Local<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// Whether two parameters that take turns have the same `Local`. They would share one value, as they share a cursor.
const fn shares_a_local<W: Schema>(watched: &Access, all: &Access) -> bool {
    const fn uses(access: &Access, entry: usize) -> usize {
        match *access {
            Access::Both(a, b) | Access::Either(a, b) | Access::Claim(a, b) => {
                uses(a, entry) + uses(b, entry)
            }
            Access::Use(used, ..) => (used == entry) as usize,
            Access::None | Access::Whole => 0,
        }
    }
    match *watched {
        Access::Both(a, b) | Access::Either(a, b) | Access::Claim(a, b) => {
            shares_a_local::<W>(a, all) || shares_a_local::<W>(b, all)
        }
        Access::Use(entry, ..) => {
            matches!(W::ENTRIES[entry].role, Role::Locals(_)) && uses(all, entry) > 1
        }
        Access::None | Access::Whole => false,
    }
}

/// Refuses the parameters of a system or a condition in which a `Local` comes twice.
pub const fn assert_own_locals<W: Schema>(watched: &Access) {
    assert!(
        !shares_a_local::<W>(watched, watched),
        "the two sides of an `or`, an `and` or a `ParamSet` would share one `Local`; give each a type of its own"
    );
}
