// A mistake in `world!` gives one error, and the world still exists, with all its other entries.
use ecs::prelude::*;

#[derive(Component)] struct A;
#[derive(Component)] struct B;
library! { struct Base { components { A } } }

world! { struct NoComma { components { A B } } } //~ `B` follows another entry without a comma
world! { struct Section { components { A } resource { u32 } } } //~ `Section` has no section `resource`
world! { struct Sections { components { A } components { B } } } //~ `Sections` has `components` twice
world! { struct NoSection { A, B } } //~ `NoSection` has `A` outside a section
world! { struct Colon { components: { A } } } //~ `components` in `Colon` needs a list in braces
world! { struct Brackets { components [A] } } //~ `components` in `Brackets` needs a list in braces
world! { struct Attribute { components { #[sparse] A } } } //~ `A` has the unknown attribute `sparse`
world! { struct Alias { components { #[alias = Old] A } } } //~ `A` has a malformed `alias`
world! { #[world(json)] struct Format { components { A } } } //~ `Format` has an unknown option
world! { struct Generic<T> { components { A } } } //~ `Generic` cannot be generic
world! { struct NoBody; } //~ `NoBody` has no body
world! { NoStruct { components { A } } } //~ `NoStruct` is not declared as a struct
world! { struct First { components { A } } struct Second {} } //~ something follows `First`
world! {} //~ `world!` declares nothing
library! { struct Nested {} struct Extra; } //~ something follows `Nested`

fn main() {
    NoComma::new().spawn((A, B));
    Section::new().spawn(A);
    Sections::new().spawn((A, B));
    NoSection::new().spawn(());
    Colon::new().spawn(A);
    Brackets::new().spawn(A);
    Attribute::new().spawn(A);
    Alias::new().spawn(A);
    Format::new().spawn(A);
    Generic::new().spawn(A);
    NoBody::new().spawn(());
    NoStruct::new().spawn(A);
    First::new().spawn(A);
}
