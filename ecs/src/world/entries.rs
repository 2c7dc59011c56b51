//! What `world!` calls to describe its entries.

use super::Probe;
use super::observe::{is_observed, observers_of};
use super::probe::check_ids;
use crate::access::number::Number;
use crate::layout::Shape;
use crate::raw::{
    Column, ComponentOf, Cue, EntryInfo, EventOf, Field, HasEvent, HasResource, IsCopy,
    IsThreadSafe, Log, Resource, ResourceOf, Schema, Through, Typed, set_of,
};
use crate::schema::{Behaviour, Chosen, Lifecycle, LinkRules, Refuse, Role, Storage};

impl<W: Schema> EntryInfo<W> {
    const fn new(name: &'static str, number: usize, field: Field<W>) -> Self {
        Self {
            field,
            name,
            aliases: &[],
            transient: false,
            expires: false,
            watched: false,
            role: Role::None,
            shape_part: None,
            behaviour: Behaviour::NONE,
            rules: LinkRules::NONE,
            default: None,
            on_exit: None,
            parent: None,
            observers: observers_of::<W>(number),
        }
    }

    pub const fn component<T: ComponentOf<W>>(
        name: &'static str,
        is_copy: IsCopy<T>,
        rules: LinkRules,
    ) -> Self {
        let number = <T::Number as Number>::VALUE;
        let behaviour = Behaviour {
            immutable: !T::Options::MUTABLE,
            ..<T::Lifecycle as Lifecycle<W>>::BEHAVIOUR
        };
        Self {
            shape_part: if T::ColumnStorage::SPARSE { None } else { Some(Shape::part(name)) },
            behaviour: behaviour.observed(
                is_observed::<W>(number, Cue::Added),
                is_observed::<W>(number, Cue::Removed),
            ),
            rules,
            ..Self::new(name, number, Field::component(is_copy))
        }
    }

    /// The mildest check of a component's fields that is known to be enough.
    pub const fn id_check<T: ComponentOf<W>>(plain: Option<fn()>, generic: Option<fn()>) -> fn() {
        match (plain, generic) {
            (Some(check), _) | (_, Some(check)) => check,
            _ => check_ids::<T, Refuse<3>>,
        }
    }

    pub const fn resource<T>(name: &'static str, default: Option<fn(&mut W)>, role: Role<W>) -> Self
    where
        W: HasResource<T>,
    {
        let watched = W::FUNCTIONS.tick.is_some();
        Self { default, watched, role, ..Self::new(name, W::INDEX, Field::resource::<T>()) }
    }

    /// A clone or a loaded world makes its own transient resources, so these must have a default.
    pub const fn transient_resource<T: Default>(
        name: &'static str,
        role: Role<W>,
        is_thread_safe: IsThreadSafe<T>,
    ) -> Self
    where
        W: HasResource<T>,
    {
        let field = Field::transient_resource(is_thread_safe);
        Self { field, ..Self::resource::<T>(name, Probe::<W, T>::DEFAULT, role).transient() }
    }

    pub const fn event<T>(name: &'static str, is_copy: IsCopy<T>) -> Self
    where
        W: HasEvent<T>,
    {
        Self::new(name, W::INDEX, Field::event(is_copy))
    }

    #[must_use]
    pub const fn transient(self) -> Self {
        // Which entities share a block decides their ids, and what is transient must not.
        Self { transient: true, shape_part: None, ..self }
    }

    #[must_use]
    pub const fn on_exit(self, on_exit: Option<Through<fn(&mut W)>>) -> Self {
        Self { on_exit, ..self }
    }

    /// Whether this entry decides which entities a state despawns, or which a lasting event climbs to. A clone lacks a
    /// transient entry, and so would not go on as its original does. `world!` asserts that none is such.
    pub const fn steers_game(entry: usize) -> bool {
        let mut others = W::ENTRIES;
        while let [other, rest @ ..] = others {
            if matches!(other.parent, Some(tree) if tree.column == entry && !other.transient)
                || matches!(other.on_exit, Some(scope) if scope.column == entry)
            {
                return true;
            }
            others = rest;
        }
        W::ENTRIES[entry].on_exit.is_some()
    }

    #[must_use]
    pub const fn expires(self) -> Self {
        Self { expires: true, ..self }
    }

    #[must_use]
    pub const fn aliases(self, aliases: &'static [&'static str]) -> Self {
        Self { aliases, ..self }
    }
}

/// The type of a field of the world `W`. It says which entry is meant where a type could be both a
/// component and a resource, so that a table for cloning or saving treats all entries alike.
#[doc(hidden)]
pub trait EntryOf<W> {
    type Value: 'static;
    const TYPED: Typed<W, Self::Value>;
}

impl<W: Schema, T: ComponentOf<W>> EntryOf<W> for Column<T> {
    type Value = T;
    const TYPED: Typed<W, T> = Typed::COMPONENT;
}

impl<W: Schema, T: ResourceOf<W>> EntryOf<W> for Resource<T> {
    type Value = T;
    const TYPED: Typed<W, T> = Typed::RESOURCE;
}

impl<W: Schema, T: EventOf<W>> EntryOf<W> for Log<T> {
    type Value = T;
    const TYPED: Typed<W, T> = Typed::EVENT;
}

/// Lets `world!` name a type in a `where` clause. The associated type of a public world could not
/// mention the private types of its entries directly.
#[doc(hidden)]
pub trait Is {
    type Same;
}

impl<T> Is for T {
    type Same = T;
}

/// The rules for a member of a set, which `world!` asserts of each.
#[doc(hidden)]
pub enum SetRules {}

impl SetRules {
    pub const fn is_listed_once<W: Schema>(column: usize) -> bool {
        let (mut sets, mut times) = (W::EXCLUSIVE_SETS, 0);
        while let [set, rest @ ..] = sets {
            let mut members = *set;
            while let [member, others @ ..] = members {
                (times, members) = (times + (*member == column) as usize, others);
            }
            sets = rest;
        }
        times == 1
    }

    /// Otherwise work on a transient component could remove a lasting one.
    pub const fn lasts_as_the_first<W: Schema>(column: usize) -> bool {
        W::ENTRIES[column].transient == W::ENTRIES[set_of::<W>(column)[0]].transient
    }

    /// Links give an entity their component without running any hook.
    pub const fn is_no_link<W: Schema>(column: usize) -> bool {
        !W::ENTRIES[column].behaviour.is_link()
    }
}
