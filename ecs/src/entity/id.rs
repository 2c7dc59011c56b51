use core::fmt;
use core::marker::PhantomData;
use core::num::NonZeroU32;

/// The id of an entity: an index, and a generation that tells it from the others that have had that index.
///
/// Once its entity is despawned an id stays dead, although the index is used again. There are two
/// exceptions: an id from another world may happen to be alive in this one, and a world that is
/// rolled back issues the same ids again.
///
/// It prints as index and generation, such as `12v1`. It is not `UnwindSafe`, which lets the compiler tell
/// [which types hold one](crate::MapEntities).
///
/// ```
/// # use ecs::prelude::*;
/// # world! { struct Game {} }
/// # let mut world = Game::new();
/// let orc = world.spawn(());
/// assert_eq!(orc.to_string(), "0v1");
/// assert_eq!(Entity::from_bits(orc.to_bits()), Some(orc));
///
/// world.despawn(orc)?;
/// let troll = world.spawn(());
/// assert!(troll != orc && !world.contains(orc));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Entity {
    index: u32,
    generation: NonZeroU32,
    /// It opts out of `UnwindSafe`, and so does every type that holds an id. That is how ids are found where no
    /// derive has looked: see `mapping/search.rs`.
    trace: PhantomData<dyn Send + Sync + Unpin>,
}

impl Entity {
    /// An id that is never alive, in any world. It can stand in a field until the real one is known.
    pub const PLACEHOLDER: Self = Self::new(u32::MAX, NonZeroU32::MIN);

    #[inline(always)]
    pub(crate) const fn new(index: u32, generation: NonZeroU32) -> Self {
        Self { index, generation, trace: PhantomData }
    }

    /// The entity's index, which no other living entity of its world shares.
    #[inline(always)]
    #[must_use]
    pub const fn index(self) -> u32 {
        self.index
    }

    /// A number from 1 that is higher for each later entity with this index.
    #[inline(always)]
    #[must_use]
    pub const fn generation(self) -> NonZeroU32 {
        self.generation
    }

    /// The id as a number: the generation in the high half and the index in the low half.
    #[inline]
    #[must_use]
    pub const fn to_bits(self) -> u64 {
        (self.generation.get() as u64) << 32 | self.index as u64
    }

    /// The reverse of [`to_bits`](Self::to_bits), or `None` if no id gives `bits`.
    #[inline]
    #[must_use]
    pub const fn from_bits(bits: u64) -> Option<Self> {
        match NonZeroU32::new((bits >> 32) as u32) {
            Some(generation) => Some(Self::new(bits as u32, generation)),
            None => None,
        }
    }
}

impl fmt::Display for Entity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}v{}", self.index, self.generation)
    }
}

/// Reads an id as it is printed.
///
/// ```
/// let id: ecs::Entity = "12v3".parse()?;
/// assert_eq!((id.index(), id.generation().get()), (12, 3));
/// assert!("12v0".parse::<ecs::Entity>().is_err());
/// # Ok::<(), ecs::ParseEntityError>(())
/// ```
impl core::str::FromStr for Entity {
    type Err = ParseEntityError;

    fn from_str(text: &str) -> Result<Self, ParseEntityError> {
        let parse = |(index, generation): (&str, &str)| {
            Some(Self::new(index.parse().ok()?, generation.parse().ok()?))
        };
        text.split_once('v').and_then(parse).ok_or(ParseEntityError)
    }
}

/// The error for a text that is not an [`Entity`].
///
/// ```
/// let error = "12".parse::<ecs::Entity>().unwrap_err();
/// assert_eq!(error.to_string(), "not an entity id such as 12v1");
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct ParseEntityError;

impl fmt::Display for ParseEntityError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("not an entity id such as 12v1")
    }
}

impl core::error::Error for ParseEntityError {}

impl fmt::Debug for Entity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// The error for an id that is not alive in this world.
///
/// ```
/// # use ecs::prelude::*;
/// # #[derive(Component)] struct Frozen;
/// # world! { struct Game { components { Frozen } } }
/// # let mut world = Game::new();
/// let orc = world.spawn(());
/// world.despawn(orc)?;
/// assert_eq!(world.insert(orc, Frozen), Err(NoSuchEntity(orc)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct NoSuchEntity(
    /// The id.
    pub Entity,
);

impl fmt::Display for NoSuchEntity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "no such entity: {}", self.0)
    }
}

impl core::error::Error for NoSuchEntity {}
