//! The formats behind one interface.

use serde::Serialize;
use serde::de::DeserializeOwned;

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Format {
    Json,
    Ron,
    Postcard,
    /// With structs as maps.
    MessagePack,
    /// With structs as arrays.
    CompactMessagePack,
    Cbor,
}

impl Format {
    pub const ALL: [Self; 6] = [
        Self::Json,
        Self::Ron,
        Self::Postcard,
        Self::MessagePack,
        Self::CompactMessagePack,
        Self::Cbor,
    ];
    /// Those that a `Loader` can read. ciborium keeps its deserialiser private.
    pub const WITH_LOADER: [Self; 5] =
        [Self::Json, Self::Ron, Self::Postcard, Self::MessagePack, Self::CompactMessagePack];

    pub fn save(self, world: &impl Serialize) -> Vec<u8> {
        match self {
            Self::Json => serde_json::to_vec(world).unwrap(),
            Self::Ron => ron::to_string(world).unwrap().into_bytes(),
            Self::Postcard => postcard::to_stdvec(world).unwrap(),
            Self::MessagePack => rmp_serde::to_vec_named(world).unwrap(),
            Self::CompactMessagePack => rmp_serde::to_vec(world).unwrap(),
            Self::Cbor => {
                let mut save = Vec::new();
                ciborium::into_writer(world, &mut save).unwrap();
                save
            }
        }
    }

    pub fn load<W: DeserializeOwned>(self, save: &[u8]) -> Result<W, String> {
        match self {
            Self::Json => serde_json::from_slice(save).map_err(|error| error.to_string()),
            Self::Ron => ron::de::from_bytes(save).map_err(|error| error.to_string()),
            Self::Postcard => postcard::from_bytes(save).map_err(|error| error.to_string()),
            Self::MessagePack | Self::CompactMessagePack => {
                rmp_serde::from_slice(save).map_err(|error| error.to_string())
            }
            Self::Cbor => ciborium::from_reader(save).map_err(|error| error.to_string()),
        }
    }

    /// Saves one world, and loads it as another.
    #[track_caller]
    pub fn convert<W: DeserializeOwned>(self, world: &impl Serialize) -> W {
        match self.load(&self.save(world)) {
            Ok(world) => world,
            Err(error) => panic!("{self:?}: {error}"),
        }
    }
}

/// Loads bytes of a [`Format`] as a type of world through a `Loader`, with an error as its text.
macro_rules! load_with {
    ($loader:expr, $format:expr, $save:expr => $world:ty) => {{
        let save: &[u8] = $save;
        let result: Result<$world, ecs::LoadError> = match $format {
            Format::Json => $loader.load(&mut serde_json::Deserializer::from_slice(save)),
            Format::Ron => $loader.load(&mut ron::Deserializer::from_bytes(save).unwrap()),
            Format::Postcard => $loader.load(&mut postcard::Deserializer::from_bytes(save)),
            Format::MessagePack | Format::CompactMessagePack => {
                $loader.load(&mut rmp_serde::Deserializer::from_read_ref(save))
            }
            Format::Cbor => panic!("a `Loader` cannot read CBOR"),
        };
        result.map_err(|error| error.to_string())
    }};
}
