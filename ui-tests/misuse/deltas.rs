use ecs::prelude::*;

#[derive(Component, Clone, PartialEq)]
struct Health(u32);
#[derive(Component, Clone)]
struct Plan;
#[derive(Component, Clone, PartialEq)]
struct Stranger;
#[derive(Default, Clone, PartialEq)]
struct Score(u32);

world! { struct Game { components { Health, Plan } resources { Score } } }

fn lists(now: &Game, earlier: &Game) {
    _ = now.delta::<(Health, Plan)>(earlier); //~ E0277 `Plan` cannot be listed in a delta
    _ = now.delta::<Stranger>(earlier); //~ E0277 `Stranger` cannot be listed in a delta
    _ = now.delta::<Score>(earlier); //~ E0277 `Score` cannot be listed in a delta
}

world! { struct Client { components { #[transient] Health } resources { #[transient] Score } } }

fn transient(now: &Client, earlier: &Client) {
    _ = now.delta::<Health>(earlier); //~ E0277 `Health` is transient, so a delta cannot list it
    _ = now.delta::<Res<Score>>(earlier); //~ E0277 `Score` is transient, so a delta cannot list it
}

fn generic<W: ecs::Deltas + HasComponent<Health>>(now: &W, earlier: &W) {
    _ = now.delta::<(Health,)>(earlier); //~ E0277 `Health` cannot be listed in a delta of the world `W`
}

fn reading(delta: &Delta<Game>) {
    _ = delta.changed::<Stranger>(); //~ E0277 `Stranger` is not a component of the world `Game`
}

fn main() {}
