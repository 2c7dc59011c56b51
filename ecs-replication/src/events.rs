//! Taking the listed events from one world, and sending them in another.

use crate::Error;
use crate::packet::{bytes_of_event, whole};
use ecs::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;

/// The events that are replicated: a tuple of up to 12 of the world's. Each must derive `Clone`, `MapEntities`,
/// `Serialize` and `Deserialize`. Both sides list them in the same order. It is not for other types to implement.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a list of events that the world `{W}` can replicate",
    note = "write a tuple, such as `(Hit,)`, of events that derive `Clone`, `MapEntities`, `Serialize` and `Deserialize`"
)]
pub trait EventList<W: 'static> {
    #[doc(hidden)]
    const KINDS: &'static [Kind<W>];
}

/// What can be done with the events of one type.
#[doc(hidden)]
pub struct Kind<W> {
    /// Gives those that are new to the cursor of this name.
    pub(crate) take: fn(&mut W, &str) -> Result<Vec<Outgoing>, Error>,
    pub(crate) read: fn(&[u8]) -> Result<Incoming<W>, Error>,
}

pub struct Outgoing {
    pub bytes: Vec<u8>,
    /// The entities that it names.
    pub about: Vec<Entity>,
}

/// Sends an event, with its ids replaced.
pub type Incoming<W> = Box<dyn FnOnce(&mut W, &mut dyn FnMut(Entity) -> Entity)>;

fn take<W, T>(world: &mut W, cursor: &str) -> Result<Vec<Outgoing>, Error>
where
    W: World + Allows<EventReader<'static, T>>,
    T: Clone + MapEntities + Serialize + 'static,
{
    let write = |event: &T| {
        let mut about = Vec::new();
        event.clone().map_entities(&mut |id| {
            about.extend((id != Entity::PLACEHOLDER).then_some(id));
            id
        });
        Ok(Outgoing { bytes: bytes_of_event(event)?, about })
    };
    world.run_as(cursor, |mut events: EventReader<T>| events.read().map(write).collect())
}

fn read<W, T>(bytes: &[u8]) -> Result<Incoming<W>, Error>
where
    W: World + HasEvent<T>,
    T: MapEntities + DeserializeOwned + 'static,
{
    let mut event: T = whole(bytes)?;
    Ok(Box::new(move |world, map| {
        event.map_entities(map);
        world.send(event);
    }))
}

macro_rules! tuples {
    () => {
        impl<W: 'static> EventList<W> for () {
            const KINDS: &'static [Kind<W>] = &[];
        }
    };
    ($First:ident $($Rest:ident)*) => {
        tuples!(@one $First $($Rest)*);
        tuples!($($Rest)*);
    };
    (@one $($T:ident)*) => {
        impl<W: World, $($T: Clone + MapEntities + Serialize + DeserializeOwned + 'static),*> EventList<W> for ($($T,)*)
        where
            $(W: HasEvent<$T> + Allows<EventReader<'static, $T>>,)*
        {
            const KINDS: &'static [Kind<W>] = &[$(Kind { take: take::<W, $T>, read: read::<W, $T> }),*];
        }
    };
}

tuples!(A B C D E F G H I J K L);
