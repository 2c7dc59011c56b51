//! What all the formats share: values of any entry, rows of them, and maps from the names of entries.
//!
//! Only [`values`] knows a value's type. What is read goes into a [`List`](crate::raw::List), and what is
//! written comes from a [`ValueRef`](crate::raw::ValueRef).

mod containers;
mod entries;
mod forms;
mod names;
mod survey;
mod units;
mod values;

pub use containers::{Each, Item, Named, NamedMap, ReadStruct, Seq, Streamed, Struct};
pub use entries::{Entries, Label, Reader};
pub use forms::{each_in, write_forms};
pub use names::{Kind, find_entry, nearest_name};
pub use values::{
    Persistent, ReadRows, ReadStrictly, ReadValue, WithType, WriteValue, fingerprint, hash_values,
};
