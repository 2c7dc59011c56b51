//! The links at one entity that go in one direction.
//!
//! Each link has a rank, which is the same at both its ends and is higher than those of the links
//! that either end had when it was made. So a list is in the order linked and also in the order of
//! its ranks, and one end finds the link at the other by a binary search.

use crate::entity::Entity;
use alloc::boxed::Box;
use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use core::iter::FusedIterator;
use core::{fmt, mem};

/// Stands where a link has been removed, until there are enough such gaps to close them all.
const GAP: Entity = Entity::PLACEHOLDER;
/// The highest rank that a file may have. No program lives long enough to count on to 2^64.
const MAX_RANK: u64 = 1 << 62;
/// The longest list in which it is quicker to look for an entity than to look it up.
const SHORT: usize = 32;

/// The entities at the other ends, in the order linked. If `FINDS`, they can be found by id.
#[derive(Clone, Default)]
pub enum Ends<const FINDS: bool> {
    #[default]
    None,
    One(Entity, u64),
    /// It is never empty.
    Many(Box<Many>),
}

#[derive(Clone, Default)]
pub struct Many {
    /// Neither the one at `first` nor the last is a gap.
    ids: Vec<Entity>,
    ranks: Vec<u64>,
    /// All before this are gaps.
    first: usize,
    /// How many are not gaps.
    len: usize,
    /// The rank of each id. It is empty until a list that `FINDS` grows long.
    lookup: BTreeMap<Entity, u64>,
}

impl<const FINDS: bool> Ends<FINDS> {
    /// The ids and their ranks, with gaps.
    #[inline]
    fn slices(&self) -> (&[Entity], &[u64]) {
        match self {
            Self::None => (&[], &[]),
            Self::One(id, rank) => (core::slice::from_ref(id), core::slice::from_ref(rank)),
            Self::Many(many) => (&many.ids[many.first..], &many.ranks[many.first..]),
        }
    }

    #[inline]
    pub fn ids(&self) -> Ids<'_> {
        match self {
            Self::None => Ids::default(),
            Self::One(id, _) => Ids { ids: core::slice::from_ref(id).iter(), len: 1 },
            Self::Many(many) => Ids { ids: many.ids[many.first..].iter(), len: many.len },
        }
    }

    /// Each id with its rank.
    pub fn iter(&self) -> impl Iterator<Item = (Entity, u64)> {
        let (ids, ranks) = self.slices();
        ids.iter().copied().zip(ranks.iter().copied()).filter(|&(id, _)| id != GAP)
    }

    /// The highest rank, or 0.
    #[inline]
    pub fn last_rank(&self) -> u64 {
        self.slices().1.last().copied().unwrap_or(0)
    }

    /// The entity whose link has this rank.
    pub fn id_at(&self, rank: u64) -> Option<Entity> {
        let (ids, ranks) = self.slices();
        Some(ids[ranks.binary_search(&rank).ok()?]).filter(|&id| id != GAP)
    }

    /// Whether a link may be given this rank, which comes from a delta. Later links count on from it,
    /// so it must leave them room below the highest that a save may have.
    pub fn is_free(&self, rank: u64) -> bool {
        (1..=MAX_RANK / 2).contains(&rank) && self.id_at(rank).is_none()
    }

    /// Adds a link in the place that a free rank gives it. Unless that is at the end, or where a link
    /// was, it moves all the later ones.
    pub fn insert(&mut self, id: Entity, rank: u64) {
        match self {
            Self::One(only, only_rank) if rank < *only_rank => {
                let later = (mem::replace(only, id), mem::replace(only_rank, rank));
                self.push(later.0, later.1);
            }
            Self::Many(many) if Some(&rank) < many.ranks.last() => many.insert::<FINDS>(id, rank),
            _ => self.push(id, rank),
        }
    }

    /// Makes a gap for each of these links to come, which have ranks below the last. Where they are
    /// many, that one pass spares each [`insert`](Self::insert) moving the later links.
    pub fn make_room(&mut self, ranks: impl ExactSizeIterator<Item = u64>) {
        if let Self::Many(many) = self
            && ranks.len() > SHORT
        {
            let links = many.ids.iter().copied().zip(many.ranks.iter().copied());
            let mut all = Vec::from_iter(links.chain(ranks.map(|rank| (GAP, rank))));
            // The sort is stable, so of two with one rank it is the link that stays.
            all.sort_by_key(|&(_, rank)| rank);
            all.dedup_by_key(|&mut (_, rank)| rank);
            (many.ids, many.ranks) = all.into_iter().unzip();
            many.first = many.ids.iter().take_while(|&&id| id == GAP).count();
        }
    }

    /// Adds a link, whose rank is above all the others.
    #[inline]
    pub fn push(&mut self, id: Entity, rank: u64) {
        match self {
            Self::None => *self = Self::One(id, rank),
            Self::One(first, first_rank) => {
                let mut many = Box::<Many>::default();
                many.push::<FINDS>(*first, *first_rank);
                many.push::<FINDS>(id, rank);
                *self = Self::Many(many);
            }
            Self::Many(many) => many.push::<FINDS>(id, rank),
        }
    }

    /// Removes the link that has this rank, if it is there.
    #[inline]
    pub fn remove(&mut self, rank: u64) {
        let is_empty = match self {
            Self::None => false,
            Self::One(_, only) => *only == rank,
            Self::Many(many) => many.remove(rank),
        };
        if is_empty {
            *self = Self::None;
        }
    }
}

impl Ends<true> {
    /// The rank of the link to an entity.
    #[inline]
    pub fn find(&self, wanted: Entity) -> Option<u64> {
        match self {
            Self::Many(many) if !many.lookup.is_empty() => many.lookup.get(&wanted).copied(),
            _ => self.iter().find(|&(id, _)| id == wanted).map(|(_, rank)| rank),
        }
    }
}

impl Many {
    #[inline]
    fn push<const FINDS: bool>(&mut self, id: Entity, rank: u64) {
        self.ids.push(id);
        self.ranks.push(rank);
        self.count::<FINDS>(id, rank);
    }

    fn insert<const FINDS: bool>(&mut self, id: Entity, rank: u64) {
        let place = self.ranks.partition_point(|&other| other < rank);
        if self.ids[place] == GAP {
            (self.ids[place], self.ranks[place]) = (id, rank);
        } else {
            self.ids.insert(place, id);
            self.ranks.insert(place, rank);
        }
        self.first = self.first.min(place);
        self.count::<FINDS>(id, rank);
    }

    /// Takes note of a link that has been added to the lists.
    #[inline]
    fn count<const FINDS: bool>(&mut self, id: Entity, rank: u64) {
        self.len += 1;
        if FINDS && !self.lookup.is_empty() {
            self.lookup.insert(id, rank);
        } else if FINDS && self.len > SHORT {
            let links = self.ids.iter().copied().zip(self.ranks.iter().copied());
            self.lookup.extend(links.filter(|&(id, _)| id != GAP));
        }
    }

    /// Returns whether that was the last.
    fn remove(&mut self, rank: u64) -> bool {
        // Links most often go in the order in which they came.
        let ranks = &self.ranks[self.first..];
        let found = if ranks[0] == rank { Ok(0) } else { ranks.binary_search(&rank) };
        let Some(place) = found.ok().map(|i| self.first + i).filter(|&i| self.ids[i] != GAP) else {
            return false;
        };
        self.lookup.remove(&mem::replace(&mut self.ids[place], GAP));
        self.len -= 1;
        if self.len == 0 {
            return true;
        }
        while self.ids.pop_if(|id| *id == GAP).is_some() {}
        self.ranks.truncate(self.ids.len());
        self.first += self.ids[self.first..].iter().take_while(|&&id| id == GAP).count();
        if self.ids.len() > 2 * self.len + SHORT {
            self.close_gaps();
        }
        false
    }

    fn close_gaps(&mut self) {
        let mut ids = self.ids.iter();
        self.ranks.retain(|_| ids.next() != Some(&GAP));
        self.ids.retain(|&id| id != GAP);
        self.first = 0;
        self.ids.shrink_to(4 * self.len);
        self.ranks.shrink_to(4 * self.len);
    }
}

impl<const FINDS: bool> PartialEq for Ends<FINDS> {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}

impl<const FINDS: bool> fmt::Debug for Ends<FINDS> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.ids()).finish()
    }
}

/// The ids of some [`Ends`], without the gaps.
#[derive(Clone, Default)]
pub struct Ids<'a> {
    ids: core::slice::Iter<'a, Entity>,
    len: usize,
}

impl Iterator for Ids<'_> {
    type Item = Entity;

    #[inline]
    fn next(&mut self) -> Option<Entity> {
        let id = *self.ids.find(|&&id| id != GAP)?;
        self.len -= 1;
        Some(id)
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.len, Some(self.len))
    }

    #[inline]
    fn fold<B, F: FnMut(B, Entity) -> B>(self, init: B, f: F) -> B {
        // Without gaps it is a plain loop over a slice, which can be vectorised.
        if self.len == self.ids.len() {
            self.ids.copied().fold(init, f)
        } else {
            self.ids.copied().filter(|&id| id != GAP).fold(init, f)
        }
    }
}

impl DoubleEndedIterator for Ids<'_> {
    #[inline]
    fn next_back(&mut self) -> Option<Entity> {
        let id = *self.ids.rfind(|&&id| id != GAP)?;
        self.len -= 1;
        Some(id)
    }
}

impl ExactSizeIterator for Ids<'_> {}

impl FusedIterator for Ids<'_> {}

/// A sequence of each id with its rank.
#[cfg(feature = "serde")]
mod saved {
    use super::*;
    use alloc::format;
    use serde::de::Error;
    use serde::ser::SerializeSeq;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    impl<const FINDS: bool> Serialize for Ends<FINDS> {
        fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
            let mut links = to.serialize_seq(Some(self.ids().len()))?;
            self.iter().try_for_each(|link| links.serialize_element(&link))?;
            links.end()
        }
    }

    impl<'de, const FINDS: bool> Deserialize<'de> for Ends<FINDS> {
        fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
            let mut ends = Self::None;
            for (id, rank) in Vec::<(Entity, u64)>::deserialize(from)? {
                if id == GAP || rank <= ends.last_rank() || rank > MAX_RANK {
                    let rule = "each must be to a living entity, with a rank above the last";
                    return Err(Error::custom(format!("the link with {id} is wrong: {rule}")));
                }
                ends.push(id, rank);
            }
            Ok(ends)
        }
    }
}
