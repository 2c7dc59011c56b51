// What a component's hooks and requirements need is checked where a world lists it.
use ecs::prelude::*;

#[derive(Component, Default)] struct Mass;
#[derive(Component)] #[component(require(Mass))] struct Body;

world! { struct Massless { components { Body } } } //~ E0277 `Mass` is not a component of the world `Massless`

#[derive(Component)] struct Shape;
#[derive(Component)] #[component(require(Shape))] struct Collider; //~ E0277 on `Shape: Default`

#[derive(Component)] #[component(hooks)] struct Name;

world! { struct Unhooked { components { Name } } } //~ E0277 `Name` is declared with `hooks`, but has none for the world `Unhooked`

#[derive(Default)] struct Kills;
#[derive(Component)] #[component(hooks)] struct Enemy;
impl<W: World + HasResource<Kills>> Hooks<W> for Enemy {}

world! { struct Uncounted { components { Enemy } } } //~ E0277 `Kills` is not a resource of the world `Uncounted`

// Without the option these hooks would never run.
#[derive(Component)] struct Label;
impl<W: World> Hooks<W> for Label {} //~ E0277 the hooks of `Label` would never run

fn main() {}
