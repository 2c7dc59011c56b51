//! The file of [`save`] and [`load`]: a header, a value in CBOR, and a checksum.
//!
//! `minicbor` encodes and decodes. The way from serde to it is here, in [`encode`] and [`decode`], since the published
//! ones turn `Some(None)` into `None`, and have no limit on nesting that holds for writing as for reading.

mod decode;
mod encode;

use super::LoadError;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt;
use decode::Input;
use minicbor::data::Tag;
use serde::de::DeserializeOwned;
use serde::{Serialize, de, ser};
use std::io::{self, Read, Write};

/// As in PNG, its first and last bytes show whether the file has been treated as text.
const MAGIC: [u8; 8] = *b"\x89ECS\r\n\x1a\n";
/// The magic, and the length of the value as 8 bytes.
const HEADER: usize = 16;

/// How deep values may be nested, so that no file can exhaust the stack.
const DEEPEST: usize = 256;

/// It marks a `Some` whose content would otherwise be read as `None`. CBOR leaves numbers this high to applications.
const SOME: Tag = Tag::new(0x536f_6d65);
/// CBOR's tags for integers that need more than 64 bits.
const POSITIVE: Tag = Tag::new(2);
const NEGATIVE: Tag = Tag::new(3);

/// Writes a world, a [`Prefab`](crate::Prefab), a [`Delta`](crate::Delta) or a type of your own that holds those, for
/// [`load`] to read. It needs the feature `save`.
///
/// Every value comes back exactly. The file names its entries, fields and variants, so they may be reordered later, and
/// added to. It is written in one call, and so needs no buffer.
///
/// ```
/// use ecs::prelude::*;
///
/// #[derive(Component, serde::Serialize, serde::Deserialize)] struct Range(Option<f32>);
/// world! { #[world(serde)] struct Game { components { Range } } }
///
/// let mut world = Game::new();
/// let tower = world.spawn(Range(Some(f32::INFINITY)));
/// let mut file = Vec::new();
/// ecs::save(&world, &mut file)?;
///
/// let loaded: Game = ecs::load(&mut file.as_slice())?;
/// assert_eq!(loaded.get::<Range>(tower).unwrap().0, Some(f32::INFINITY));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// If the writer fails. If a value cannot be serialised or is nested more than 256 deep, nothing is written.
pub fn save<T: Serialize + ?Sized>(value: &T, mut to: impl Write) -> io::Result<()> {
    let mut output = encode::Output::after(alloc::vec![0; HEADER]);
    value
        .serialize(&mut output)
        .map_err(|error| io::Error::new(io::ErrorKind::InvalidData, error))?;
    write(output.into_bytes(), &mut to)
}

fn write(mut file: Vec<u8>, to: &mut dyn Write) -> io::Result<()> {
    let len = (file.len() - HEADER) as u64;
    file[..HEADER].copy_from_slice([MAGIC, len.to_le_bytes()].as_flattened());
    file.extend(crc32fast::hash(&file).to_le_bytes());
    to.write_all(&file)?;
    to.flush()
}

/// Reads what [`save`] has written, and not a byte more. It needs the feature `save`.
///
/// The input need not be trusted. A field that has been added since needs to be an `Option`, or to have
/// `#[serde(default)]`. To pass over entries that the world no longer has, use
/// [`Loader::load_saved`](crate::Loader::load_saved).
///
/// ```
/// # use ecs::prelude::*;
/// # world! { #[world(serde)] struct Game {} }
/// let mut file = Vec::new();
/// ecs::save(&Game::new(), &mut file)?;
/// file[20] ^= 1;
/// assert!(ecs::load::<Game>(&mut file.as_slice()).is_err_and(|error| error.to_string().contains("damaged")));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// If the reader fails, or the file is of another kind, damaged or cut short, or holds no `T`.
pub fn load<T: DeserializeOwned>(mut from: impl Read) -> Result<T, LoadError> {
    read(&mut from, |input| T::deserialize(input).map_err(|error| LoadError(error.to_string())))
}

/// Checks a file, and has `parse` read its value.
pub(super) fn read<T>(
    from: &mut dyn Read,
    parse: impl FnOnce(&mut Input<'_>) -> Result<T, LoadError>,
) -> Result<T, LoadError> {
    let file = checked(from).map_err(LoadError)?;
    let mut input = Input::new(&file[HEADER..]);
    let value = parse(&mut input)?;
    if input.is_at_end() {
        Ok(value)
    } else {
        Err(LoadError("the file holds more than one value".into()))
    }
}

/// The header and the value of a file that is whole.
fn checked(from: &mut dyn Read) -> Result<Vec<u8>, String> {
    // The memory grows with what has been read, and never by the length that the file claims.
    let mut more = |file: &mut Vec<u8>, len: u64| match from.take(len).read_to_end(file) {
        Ok(read) => Ok(read as u64 == len),
        Err(error) => Err(format!("cannot read the file: {error}")),
    };
    let mut file = Vec::new();
    let has_header = more(&mut file, HEADER as u64)?;
    if file.is_empty() {
        return Err("the file is empty".into());
    } else if file.iter().zip(MAGIC).any(|(&byte, magic)| byte != magic) {
        return Err(
            "the file is not from `ecs::save`, or has been changed as if it were text".into()
        );
    }
    let len = file.last_chunk().map_or(0, |&len| u64::from_le_bytes(len));
    if !has_header || !more(&mut file, len.saturating_add(4))? {
        return Err(format!(
            "the file is truncated or damaged: it ends too soon, after {} bytes",
            file.len()
        ));
    }
    let sum = file.split_off(file.len() - 4);
    if sum != crc32fast::hash(&file).to_le_bytes() {
        return Err("the file is truncated or damaged: its checksum is wrong".into());
    }
    Ok(file)
}

/// Why a value could not be encoded or decoded. It is boxed to keep results small.
#[derive(Debug)]
pub struct Error(alloc::boxed::Box<Failure>);

#[derive(Debug)]
struct Failure {
    message: String,
    /// The keys that lead to the value, from the innermost.
    keys: Vec<String>,
}

impl Error {
    #[cold]
    fn new(message: impl fmt::Display) -> Self {
        Self(Failure { message: message.to_string(), keys: Vec::new() }.into())
    }

    fn too_deep() -> Self {
        Self::new(format_args!("a value is nested more than {DEEPEST} deep"))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let keys = Vec::from_iter(self.0.keys.iter().rev().take(8).map(String::as_str));
        match keys.join(".").as_str() {
            "" => f.write_str(&self.0.message),
            place => write!(f, "{}, at `{place}`", self.0.message),
        }
    }
}

impl core::error::Error for Error {}

impl ser::Error for Error {
    fn custom<T: fmt::Display>(message: T) -> Self {
        Self::new(message)
    }
}

impl de::Error for Error {
    fn custom<T: fmt::Display>(message: T) -> Self {
        Self::new(message)
    }
}

impl From<minicbor::decode::Error> for Error {
    fn from(error: minicbor::decode::Error) -> Self {
        Self::new(error)
    }
}

impl From<minicbor::encode::Error<core::convert::Infallible>> for Error {
    fn from(error: minicbor::encode::Error<core::convert::Infallible>) -> Self {
        Self::new(error)
    }
}
