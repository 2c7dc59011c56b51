use crate::change::FixedStep;
use crate::entity::Entity;

/// What can be done with a resource, as far as its type has the traits for it.
#[doc(hidden)]
pub struct ResourceFunctions<T> {
    /// The method of `MapEntities`.
    pub map: Option<MapFn<T>>,
    /// Whether the compiler can tell that it holds no id.
    pub has_no_ids: bool,
    pub clone: Option<fn(&T) -> T>,
    /// These stand in for `==` and `=` between two worlds, where a resource also has records that
    /// are of its own world alone.
    pub same: Option<SameFn<T>>,
    pub assign: Option<AssignFn<T>>,
    /// For a resource whose changes are tracked, the way to the tick of the last.
    pub tick: Option<TickFn<T>>,
}

impl<T> ResourceFunctions<T> {
    pub(crate) const NONE: Self =
        Self { map: None, has_no_ids: false, clone: None, same: None, assign: None, tick: None };
}

pub type MapFn<T> = fn(&mut T, &mut dyn FnMut(Entity) -> Entity);
pub type SameFn<T> = fn(&T, &T) -> bool;
pub type AssignFn<T> = fn(&mut T, T);
pub type TickFn<T> = fn(&mut T) -> &mut Option<u64>;

/// What a resource means to a schedule of the world `W`.
#[doc(hidden)]
pub enum Role<W> {
    None,
    /// It is a `State`.
    State,
    /// It is the `FixedStep`, to which this leads.
    Clock(fn(&mut W) -> &mut FixedStep),
    /// It has the values of a `Local`. This tells it that a cursor has a new name, or has been forgotten.
    Locals(fn(&mut W, &str, Option<&str>)),
}
