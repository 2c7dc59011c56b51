//! Finding out that a format without names or types, such as postcard, has read one type's bytes as another's.
//!
//! A binary file has a number for each entry with values: a hash of its name and of the [form](super::survey) of those
//! values. The values that have been read must give one of those numbers again.

use super::containers::Seq;
use super::survey::{Losses, form, mix, mix_name};
use super::values::{Persistent, WriteValue};
use crate::raw::{List, ValueRef};
use crate::snapshot::Unhashed;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use serde::de::IgnoredAny;
use serde::ser::{Error as _, SerializeStruct};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// Gives its argument every value of a file, in which those of one entry come together.
pub type EachValue<'a, W> = &'a dyn Fn(&mut dyn FnMut(ValueRef<'_, W>));

/// Each entry that has values, with the sum of their forms.
fn sums<W: Persistent>(
    each: EachValue<'_, W>,
    losses: Losses,
) -> Result<Vec<(usize, u64)>, String> {
    let (mut sums, mut failure) = (Vec::<(usize, u64)>::new(), None);
    each(&mut |value| match (form(&WriteValue(value), losses), sums.last_mut()) {
        (Ok(form), Some((entry, sum))) if *entry == value.entry() => *sum = sum.wrapping_add(form),
        (Ok(form), _) => sums.push((value.entry(), form)),
        (Err(error), _) => failure = Some(format!("`{}`: {error}", W::ENTRIES[value.entry()].name)),
    });
    failure.map_or(Ok(sums), Err)
}

fn number(name: &str, sum: u64) -> u32 {
    (mix(mix_name(0, name), sum) >> 32) as u32
}

/// In ascending order.
fn numbers(sums: Vec<(usize, u64)>, name: fn(usize) -> &'static str) -> Vec<u32> {
    let mut numbers = Vec::from_iter(sums.into_iter().map(|(entry, sum)| number(name(entry), sum)));
    numbers.sort_unstable();
    numbers
}

/// Whether one of those is for this sum, under an entry's name or one of its aliases.
fn is_among(numbers: &[u32], sum: u64, name: &str, aliases: &[&str]) -> bool {
    aliases.iter().chain([&name]).any(|name| numbers.binary_search(&number(name, sum)).is_ok())
}

/// Gives `visit` the values of a list.
pub fn each_in<W: Persistent>(list: &List<W>, visit: &mut dyn FnMut(ValueRef<'_, W>)) {
    for place in 0..list.len() {
        visit(list.get(place));
    }
}

/// The field `forms` of a file that has these values.
struct WriteForms<'a, W>(pub EachValue<'a, W>);

impl<W: Persistent> Serialize for WriteForms<'_, W> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let sums = sums(self.0, Losses::of_fields::<S>()).map_err(S::Error::custom)?;
        ([(); 0], numbers(sums, |entry| W::ENTRIES[entry].name)).serialize(to)
    }
}

/// That field, as it is read.
#[derive(Deserialize)]
pub struct Forms(DescribesItself, Seq<u32>);

/// An empty tuple. In a format that does not describe itself it takes no bytes, and to ask what it is fails.
struct DescribesItself(bool);

impl<'de> Deserialize<'de> for DescribesItself {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        Ok(Self(from.deserialize_any(IgnoredAny).is_ok()))
    }
}

impl Forms {
    /// Checks the values that have been read, unless their format would have noticed a changed type by itself.
    pub fn check<W: Persistent>(self, each: EachValue<'_, W>) -> Result<(), String> {
        let Self(DescribesItself(false), Seq(numbers)) = self else { return Ok(()) };
        for (entry, sum) in sums(each, Losses::default())? {
            let info = &W::ENTRIES[entry];
            if !is_among(&numbers, sum, info.name, info.aliases) {
                return Err(format!(
                    "the type of `{}` has changed since the file was written, and this format cannot tell how; if \
                     the bytes mean what they did, as when a field has been renamed, load with `Loader::trust_types`",
                    info.name
                ));
            }
        }
        Ok(())
    }
}

/// Writes the field `forms`, unless the format is text.
pub fn write_forms<W: Persistent, S: SerializeStruct>(
    file: &mut S,
    is_text: bool,
    each: EachValue<'_, W>,
) -> Result<(), S::Error> {
    if is_text {
        file.skip_field("forms")
    } else {
        file.serialize_field("forms", &Unhashed(WriteForms(each)))
    }
}
