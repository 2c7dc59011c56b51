// A clone lacks transient entries, so none may decide what the game does.
use ecs::{DespawnOnExit, State, prelude::*};

#[derive(Default, PartialEq)] struct Mode;
struct Ui;
struct Click;

world! { struct Scoped { components { #[transient] DespawnOnExit<Mode> } resources { State<Mode> } } } //~ E0080 `DespawnOnExit<Mode>` decides which entities
world! { struct Moody { components { DespawnOnExit<Mode> } resources { #[transient] State<Mode> } } } //~ E0080 `State<Mode>` decides which entities
world! { struct Menu { components { #[transient] Tree<Ui> } events { #[climbs(Ui)] Click } } } //~ E0080 `Tree<Ui>` decides which entities

world! { struct Fine { components { #[transient] Tree<Ui> } resources { #[transient] State<Mode> } events { #[transient] #[climbs(Ui)] Click } } }

fn main() {}
