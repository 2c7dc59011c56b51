// No lifetime can be stretched, by an implementation of one's own, by a signature or by subtyping.
use ecs::prelude::*;
use ecs::__private::Part;
use std::cell::Cell;

#[derive(Component)] #[component(hooks)] struct Depth(u32);
#[derive(Component)] #[component(track)] struct Holder<T>(T);
#[derive(Default)] struct Clock;

world! { struct Game { components { Depth } resources { Clock } } }

thread_local!(static KEPT: Cell<Option<&'static Depth>> = const { Cell::new(None) });

impl Hooks<Game> for Depth {
    fn dependants(world: &Game, e: Entity, _: &mut Vec<Entity>) {
        KEPT.set(world.get::<Depth>(e)); //~ E0521
    }
}

struct Term;

impl QueryData for Term {
    type Item<'w> = &'static Depth;
    type ReadOnly = Self;
    type Terms = <&'static Depth as QueryData>::Terms;
    fn shape<'w>(item: <&'static Depth as QueryData>::Item<'w>) -> Self::Item<'w> { item } //~ on lifetime may not live long enough
    fn lend<'b>(item: &'b mut Self::Item<'_>) -> Self::Item<'b> { item }
}

struct Param(&'static Clock);

impl SystemParam for Param {
    type Item<'w> = Self;
    type Parts = <Res<'static, Clock> as SystemParam>::Parts;
    fn reborrow(&mut self) -> Self { Self(self.0) }
    fn assemble<'w>(clock: <Self::Parts as Part>::Borrowed<'w>) -> Self::Item<'w> { Self(clock) } //~ on lifetime may not live long enough
}

fn ask_for_static(tick: &mut Schedule<Game>) {
    fn keep(_: Res<'static, Clock>) {}
    tick.add(keep); //~ on implementation of `FnOnce` is not general enough
}

// A sort sees each item read-only before it gives it out mutably.
fn escape_a_key(mut depths: Query<&mut Depth>) {
    let mut kept = None;
    depths.iter_mut().sorted_by_key(|depth| kept = Some(depth)).count(); //~ E0521
}

fn escape_a_comparison(mut depths: Query<&mut Depth>) {
    let mut kept = None;
    depths.iter_mut().sorted_by(|a, _| { kept = Some(a); a.0.cmp(&0) }).count(); //~ E0521
}

fn escape_retain(mut numbers: Edit<Holder<u8>>) {
    let mut kept = None;
    numbers.retain(|_, number| { kept = Some(number); false }); //~ E0521
}

fn outlive_the_world(mut world: Game) {
    let runs = world.query_mut::<&mut Depth>().into_iter().slices();
    drop(world); //~ E0505
    runs.count();
}

// Either could then write a function that takes less than its column's type promises.
type General = Holder<fn(&u8)>;
type Special = Holder<fn(&'static u8)>;

fn weaken_a_query<'w>(query: Query<'w, &'static mut General>) -> Query<'w, &'static mut Special> { query } //~ E0308
fn weaken_an_edit(edit: Edit<General>) -> Edit<Special> { edit } //~ E0308

// A subtype may be declared with another key.
#[derive(Component)] #[component(index = 0)] struct Keyed<T>(u8, T);

fn weaken_an_index(index: ecs::IndexRef<Keyed<fn(&u8)>>) -> ecs::IndexRef<Keyed<fn(&'static u8)>> { index } //~ E0308

fn main() {}
