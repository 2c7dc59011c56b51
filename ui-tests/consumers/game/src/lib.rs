//! Every macro, in a crate without a prelude that reaches `ecs` only through another.
#![no_implicit_prelude]
#![forbid(unsafe_code)]
#![deny(warnings, missing_docs, clippy::pedantic)]

use ::engine::ecs;

/// Marks the player.
#[derive(ecs::Component)]
#[component(crate = ecs, require(::engine::Mass))]
pub struct Player;

/// The player's components.
#[derive(ecs::Bundle)]
#[bundle(crate = ::engine::ecs)]
pub struct Hero(pub Player, pub ::engine::Body);

/// The player's mass.
#[derive(ecs::QueryData)]
#[query_data(crate = ecs)]
pub struct Weight<'a>(pub &'a Player, pub &'a ::engine::Mass);

/// A query for that.
#[derive(ecs::SystemParam)]
#[system_param(crate = ecs)]
pub struct Weights<'w>(pub ecs::Query<'w, Weight<'static>>);

ecs::library! {
    struct Own { components { Player } }
}

ecs::world! {
    /// The game.
    pub struct Game { include { ::engine::Physics, Own } }
}

ecs::world! {
    /// What is kept between games.
    #[derive(Clone, PartialEq, Debug)]
    #[world(serde)]
    pub struct Profile { include { ::engine::Settings } }
}
