//! Refusing, when the program is built, to copy, move or send an entry that is not ready for it.
//!
//! These are constant assertions and not bounds, so that code which is generic over the world needs none. Each is used
//! as `_ = const { .. }`: the compiler then also looks into the functions that the constant names.

use crate::access::number::{Number, QueueNumber};
use crate::raw::Schema;
use crate::schema::UNSAID_HOOKS;
use crate::world::{Movable, ResourceTransfer, Transfer};

/// A place for the check of each component that a world can have.
type IdChecks = [Option<fn()>; QueueNumber::VALUE];

/// For calls that take entities out of a world, with or without their transient components.
pub const fn to_leave<W: Schema>(with_transient: bool) -> IdChecks {
    let mut column = 0;
    while column < W::COMPONENTS {
        if with_transient || !W::ENTRIES[column].transient {
            to_send::<W>(column);
        }
        column += 1;
    }
    id_checks::<W>(with_transient)
}

/// For calls that bring a prefab in. Its hooks have been asked about where it was made or read.
pub const fn to_enter<W: Schema>() -> IdChecks {
    id_checks::<W>(false)
}

const fn id_checks<W: Schema>(with_transient: bool) -> IdChecks {
    let (mut checks, mut column): (IdChecks, _) = ([None; QueueNumber::VALUE], 0);
    while column < W::COMPONENTS {
        if with_transient || !W::ENTRIES[column].transient {
            checks[column] = Some(W::ID_CHECKS[column]);
        }
        column += 1;
    }
    checks
}

/// For one component.
pub const fn to_send<W: Schema>(column: usize) -> fn() {
    if W::ENTRIES[column].behaviour.has_unsaid_hooks() {
        refuse(W::ENTRIES[column].name, UNSAID_HOOKS);
    }
    W::ID_CHECKS[column]
}

/// For one resource.
pub const fn to_send_resource<W: Schema>(entry: usize, transfer: &Transfer<W>) {
    if let Transfer::Resource(ResourceTransfer { map: None, has_no_ids: false, .. }) = transfer {
        refuse(
            W::ENTRIES[entry].name,
            "may hold an entity id that a delta would not replace; derive or implement `MapEntities` for it",
        );
    }
}

/// For a delta of all entries.
pub const fn to_send_all<W: Movable>() -> IdChecks {
    let mut entry = W::COMPONENTS;
    while entry < W::TRANSFERS.len() {
        if !W::ENTRIES[entry].transient {
            to_send_resource(entry, &W::TRANSFERS[entry]);
        }
        entry += 1;
    }
    to_leave::<W>(false)
}

/// Panics with the name of an entry and a reason. A constant cannot use `format!`.
const fn refuse(name: &str, reason: &str) -> ! {
    let (mut text, mut len) = ([0; 1024], 0);
    let mut parts: &[&str] = &["`", if name.len() < 512 { name } else { ".." }, "` ", reason];
    while let [part, rest @ ..] = parts {
        text.split_at_mut(len).1.split_at_mut(part.len()).0.copy_from_slice(part.as_bytes());
        (len, parts) = (len + part.len(), rest);
    }
    match str::from_utf8(text.split_at(len).0) {
        Ok(text) => panic!("{}", text),
        Err(_) => unreachable!(),
    }
}

/// Plain `hooks` on what is copied, moved or sent:
///
/// ```compile_fail,E0080
/// use ecs::prelude::*;
/// #[derive(Component, Clone, PartialEq)] #[component(hooks)] struct Tank;
/// impl Hooks<Game> for Tank {}
/// world! { #[derive(Clone)] struct Game { components { Tank } } }
/// _ = Game::new().extract([]);
/// ```
///
/// ```compile_fail,E0080
/// use ecs::prelude::*;
/// #[derive(Component, Clone, PartialEq)] #[component(hooks)] struct Tank;
/// impl Hooks<Game> for Tank {}
/// world! { #[derive(Clone)] struct Game { components { Tank } } }
/// _ = Game::new().move_out([]);
/// ```
///
/// ```compile_fail,E0080
/// use ecs::prelude::*;
/// #[derive(Component, Clone, PartialEq)] #[component(hooks)] struct Tank;
/// impl Hooks<Game> for Tank {}
/// world! { #[derive(Clone)] struct Game { components { Tank } } }
/// _ = Game::new().delta::<Tank>(&Game::new());
/// ```
///
/// An id that may hide in a struct, a type parameter, an alias, a lock or a resource:
///
/// ```compile_fail,E0080
/// use ecs::prelude::*;
/// #[derive(Clone, PartialEq)] struct Stack(Entity);
/// #[derive(Component, Clone, PartialEq)] struct Bag(Vec<Stack>);
/// world! { #[derive(Clone)] struct Game { components { Bag } } }
/// _ = Game::new().instantiate(&Prefab::default());
/// ```
///
/// ```compile_fail,E0080
/// use ecs::prelude::*;
/// #[derive(Clone, PartialEq)] struct Stack(Entity);
/// #[derive(Component, Clone, PartialEq)] struct Bag(Vec<Stack>);
/// world! { #[derive(Clone)] struct Game { components { Bag } } }
/// _ = Game::new().delta::<Bag>(&Game::new());
/// ```
///
/// ```compile_fail,E0080
/// use ecs::prelude::*;
/// #[derive(Clone, PartialEq)] struct Stack(Entity);
/// #[derive(Component, Clone, PartialEq)] struct Bag<T>(T);
/// world! { #[derive(Clone)] struct Game { components { Bag<Stack> } } }
/// _ = Game::new().extract([]);
/// ```
///
/// ```compile_fail,E0080
/// use ecs::prelude::*;
/// #[derive(Clone, PartialEq)] struct Stack(Entity);
/// #[derive(Component, Clone, PartialEq)] struct Bag(Stacks); type Stacks = Vec<(Entity, Stack)>;
/// world! { #[derive(Clone)] struct Game { components { Bag } } }
/// _ = Game::new().extract([]);
/// ```
///
/// ```compile_fail,E0080
/// use ecs::prelude::*;
/// #[derive(Component)] struct Shared(std::sync::Arc<std::sync::Mutex<Entity>>);
/// world! { struct Game { components { Shared } } }
/// _ = Game::new().move_out([]);
/// ```
///
/// ```compile_fail,E0080
/// use ecs::prelude::*;
/// #[derive(Clone, Default, PartialEq)] struct Leader(Option<Entity>);
/// world! { struct Game { resources { Leader } } }
/// _ = Game::new().delta::<Res<Leader>>(&Game::new());
/// ```
///
/// ```compile_fail,E0080
/// use ecs::prelude::*;
/// #[derive(Clone, Default, PartialEq)] struct Leader(Option<Entity>);
/// world! { #[derive(Clone, PartialEq)] struct Game { resources { Leader } } }
/// _ = Game::new().delta::<ecs::AllEntries>(&Game::new());
/// ```
#[cfg(doctest)]
struct Refused;
