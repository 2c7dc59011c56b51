//! Whether queries of various shapes stay on the tuned loop.
//!
//! Each is timed against the same arithmetic on bare slices, compiled for AVX2 where the processor
//! has it, which is the best that a query could do. The same query in a `for` loop shows what
//! leaving the tuned loop would cost.

use ecs::prelude::*;
use harness::{Contender, Row, steady};
use scenarios::{SMALL, Value, newtypes};

newtypes!(#[derive(Component)] f32: A B C D E F G H);

#[derive(Component)]
struct Wanted;
#[derive(Component)]
struct Unwanted;

struct Step(f32);

impl Default for Step {
    fn default() -> Self {
        Self(0.01)
    }
}

world! {
    struct Floats {
        components { A, B, C, D, E, F, G, H, Wanted, Unwanted }
        resources { Step }
    }
}

/// The greatest ratio to bare slices that counts as being on the tuned loop.
const TUNED: f64 = 2.0;

type Inputs = [Vec<f32>; 7];

/// `row!(name, about, world, <terms, filter> |item| body, |outputs, inputs| kernel)`
macro_rules! row {
    ($name:literal, $about:literal, $world:expr,
     <$terms:ty, $filter:ty> |$item:pat_param| $body:expr, $kernel:expr) => {{
        let for_each = |world: &mut Floats| {
            world.query_filtered_mut::<$terms, $filter>().for_each(|$item| $body);
        };
        let for_loop = |world: &mut Floats| {
            for $item in world.query_filtered_mut::<$terms, $filter>() {
                $body;
            }
        };
        let contenders = [
            querying("for_each", $world, for_each),
            on_slices($kernel),
            querying("`for` loop", $world, for_loop).aside(),
        ];
        Row::new(concat!("loops/", $name), $about, contenders).at_most(TUNED).batch(20)
    }};
}

pub fn rows() -> Vec<Row> {
    vec![
        row!("terms_1", "1 term", batched,
            <&mut A, ()> |a| a.0 += 1.0,
            |a, _| a.iter_mut().for_each(|a| *a += 1.0)),
        row!("terms_4", "4 terms", batched,
            <(&mut A, &B, &C, &D), ()> |(a, b, c, d)| a.0 += b.0 * c.0 + d.0,
            four_terms),
        row!("terms_8", "8 terms", batched,
            <(&mut A, &B, &C, &D, &E, &F, &G, &H), ()>
            |(a, b, c, d, e, f, g, h)| a.0 += b.0 * c.0 + d.0 * e.0 + f.0 * g.0 + h.0,
            eight_terms),
        row!("filters", "4 terms, `With` and `Without`; a third match", in_three_kinds,
            <(&mut A, &B, &C, &D), (With<Wanted>, Without<Unwanted>)>
            |(a, b, c, d)| a.0 += b.0 * c.0 + d.0,
            |a, inputs| four_terms(&mut a[..THIRD], inputs)),
        row!("option", "2 terms and an `Option`, which a third have", in_three_kinds,
            <(&mut A, &B, Option<&E>), ()> |(a, b, e)| a.0 += e.map_or(b.0, |e| b.0 * e.0),
            optional_term),
        row!("inserted", "4 terms; built by `spawn(())` and an insert for each", by_inserts,
            <(&mut A, &B, &C, &D), ()> |(a, b, c, d)| a.0 += b.0 * c.0 + d.0,
            four_terms),
        writes(),
    ]
}

/// The optimiser vectorises this only if it knows that neither the columns nor the resource overlap.
fn writes() -> Row {
    fn system(mut all: Query<(&mut A, &mut B, &mut C, &D)>, step: Res<Step>) {
        all.for_each(|(a, b, c, d)| integrate([&mut a.0, &mut b.0, &mut c.0], d.0, step.0));
    }

    #[inline(always)]
    fn integrate([a, b, c]: [&mut f32; 3], d: f32, step: f32) {
        *c += d * step;
        *b += *c * step;
        *a += *b * step;
    }

    #[inline(always)]
    fn kernel(a: &mut [f32], [b, c, d, ..]: &mut Inputs) {
        let step = std::hint::black_box(Step::default()).0;
        let rows = a.iter_mut().zip(b).zip(c).zip(d);
        rows.for_each(|(((a, b), c), d)| integrate([a, b, c], *d, step));
    }

    let contenders = [querying("for_each", batched, |world| world.run(system)), on_slices(kernel)];
    Row::new("loops/writes", "4 terms, 3 of them written, and a resource", contenders)
        .at_most(TUNED)
        .batch(20)
}

fn first_four(i: usize) -> (A, B, C, D) {
    (A::of(i), B::of(i), C::of(i), D::of(i))
}

fn batched() -> Floats {
    let mut world = Floats::new();
    world.spawn_batch((0..SMALL).map(|i| (first_four(i), E::of(i), F::of(i), G::of(i), H::of(i))));
    world
}

const THIRD: usize = SMALL / 3;

fn in_three_kinds() -> Floats {
    let mut world = Floats::new();
    world.spawn_batch((0..THIRD).map(|i| (first_four(i), E::of(i), Wanted)));
    world.spawn_batch((THIRD..2 * THIRD).map(|i| (first_four(i), Wanted, Unwanted)));
    world.spawn_batch((2 * THIRD..SMALL).map(first_four));
    world
}

fn by_inserts() -> Floats {
    let mut world = Floats::new();
    for (a, b, c, d) in (0..SMALL).map(first_four) {
        let id = world.spawn(());
        world.insert(id, a).unwrap();
        world.insert(id, b).unwrap();
        world.insert(id, c).unwrap();
        world.insert(id, d).unwrap();
    }
    world
}

fn querying(name: &str, make: fn() -> Floats, run: fn(&mut Floats)) -> Contender {
    let checksum = |world: &mut Floats| world.query::<&A>().iter().map(A::mark).sum();
    Contender::new(name, move || steady(make(), run, checksum))
}

fn on_slices(kernel: impl Fn(&mut [f32], &mut Inputs) + Copy + 'static) -> Contender {
    let column = || (0..SMALL).map(f32::of).collect::<Vec<_>>();
    Contender::new("bare slices", move || {
        steady(
            (column(), std::array::from_fn(|_| column())),
            move |(outputs, inputs)| with_avx2(kernel, outputs, inputs),
            |(outputs, _)| outputs.iter().map(f32::mark).sum(),
        )
    })
}

#[allow(unsafe_code)]
fn with_avx2(kernel: impl Fn(&mut [f32], &mut Inputs), outputs: &mut [f32], inputs: &mut Inputs) {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") {
        #[target_feature(enable = "avx2")]
        fn avx2(
            kernel: impl Fn(&mut [f32], &mut Inputs),
            outputs: &mut [f32],
            inputs: &mut Inputs,
        ) {
            kernel(outputs, inputs);
        }
        // SAFETY: the processor has the feature.
        return unsafe { avx2(kernel, outputs, inputs) };
    }
    kernel(outputs, inputs);
}

/// The inputs cut to one length, so that indexing them needs no checks.
#[inline(always)]
fn cut(inputs: &Inputs, len: usize) -> [&[f32]; 7] {
    let [b, c, d, e, f, g, h] = inputs;
    [&b[..len], &c[..len], &d[..len], &e[..len], &f[..len], &g[..len], &h[..len]]
}

#[inline(always)]
fn four_terms(a: &mut [f32], inputs: &mut Inputs) {
    let [b, c, d, ..] = cut(inputs, a.len());
    for i in 0..a.len() {
        a[i] += b[i] * c[i] + d[i];
    }
}

#[inline(always)]
fn eight_terms(a: &mut [f32], inputs: &mut Inputs) {
    let [b, c, d, e, f, g, h] = cut(inputs, a.len());
    for i in 0..a.len() {
        a[i] += b[i] * c[i] + d[i] * e[i] + f[i] * g[i] + h[i];
    }
}

#[inline(always)]
fn optional_term(a: &mut [f32], [b, _, _, e, ..]: &mut Inputs) {
    let (with, without) = a.split_at_mut(THIRD);
    with.iter_mut().zip(&*b).zip(&*e).for_each(|((a, b), e)| *a += b * e);
    without.iter_mut().zip(&b[THIRD..]).for_each(|(a, b)| *a += b);
}
