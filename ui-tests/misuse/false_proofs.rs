// What unsafe code believes of an entry is proved by the compiler, whatever names `world!` has found.
use ecs::__private::{ComponentOf, EntryInfo, Fallback, Nothing, Probe};
use ecs::prelude::*;

#[derive(Component, Clone, Copy)] struct Position(u64);
#[derive(Component, Clone)] struct Name(String);
#[derive(Component)] struct Stranger(String);

world! { struct Game { components { Position, Name } } }

type OfName = Probe<Game, Name>;

// Neither a word nor another type's proof says that `Name` is `Copy`.
const SAID: EntryInfo<Game> = EntryInfo::component::<Name>("Name", true, OfName::RULES); //~ E0308
const BORROWED: EntryInfo<Game> =
    EntryInfo::component::<Name>("Name", Probe::<Game, Position>::COPY, OfName::RULES); //~ E0308

// The column that has this number is not for that type.
impl ComponentOf<Game> for Stranger {
    type Number = <Position as ComponentOf<Game>>::Number; //~ E0271
    type Key = Nothing;
    type Transient = Nothing;
}

fn main() {}
