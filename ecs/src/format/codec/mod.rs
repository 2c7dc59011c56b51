//! What all the formats share: values of any entry, rows of them, and maps from the names of entries.
//!
//! Only [`values`] knows a value's type. What is read goes into a [`List`](crate::raw::List), and what is
//! written comes from a [`ValueRef`](crate::raw::ValueRef).

mod containers;
mod entries;
mod names;
mod units;
mod values;

pub use containers::{Each, Item, Named, NamedMap, ReadStruct, Seq, Streamed, Struct};
pub use entries::{Entries, Label, Reader};
pub use names::{Kind, find_entry, nearest_name};
pub use values::{Persistent, ReadRows, ReadValue, WithType, WriteValue};
