// What stands for a value that may not cross threads may not cross them either.
use ecs::prelude::*;
use std::cell::Cell;
use std::rc::Rc;

#[derive(Component)] #[component(sparse, track)] struct Shared(Rc<u32>);
#[derive(Component)] struct Counter(Cell<u32>);

fn send(_: impl Send) {}

// Its items are `Send`, but making one touches the `Rc`.
struct Count;

impl QueryData for Count {
    type Item<'w> = usize;
    type ReadOnly = Self;
    type Terms = <&'static Shared as QueryData>::Terms;
    fn shape<'w>(item: <&'static Shared as QueryData>::Item<'w>) -> Self::Item<'w> { Rc::strong_count(&item.0.clone()) }
    fn lend<'b>(item: &'b mut Self::Item<'_>) -> Self::Item<'b> { *item }
}

fn a_term(counts: Query<Count>) {
    send(counts); //~ E0277 on `Rc<u32>`
}

fn adaptors(shared: Query<&Shared>) {
    send(shared.iter().slices()); //~ E0277 on `Rc<u32>`
    send(shared.iter().in_column_order()); //~ E0277 on `Rc<u32>`
    send(shared.iter().sorted_by_key(|_| 0)); //~ E0277 on `Rc<u32>`
}

fn guards(shared: Mut<Shared>, mut edit: Edit<Shared>) {
    send(shared); //~ E0277 on `Rc<u32>`
    send(edit.drain()); //~ E0277 on `Rc<u32>`
}

// Sole access to a `Cell` may move to another thread, but may not be shared with one.
fn sharing(mut counters: Query<&mut Counter>, edit: Edit<Counter>) {
    send(counters.reborrow());
    send(&counters); //~ E0277 on `Cell<u32>`
    send(counters.as_read_only()); //~ E0277 on `Cell<u32>`
    send(&edit); //~ E0277 on `Cell<u32>`
}

fn main() {}
