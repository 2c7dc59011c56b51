//! Editing one field of a value, and keeping the fields that serde skips.
//!
//! Serde can only make a whole value, in which those are reset. So an edit has three: the `live` one, an `unedited` one that
//! has been through serde, and an `edited` one. Only the fields in which the last two differ are moved into the first.
//! So no field is matched by its name, and the type's own `Deserialize` has judged the edit, with whatever attributes it has.

use super::Value;
use super::traits::Traits;
use crate::system::Watched;
use alloc::format;
use core::fmt;
use core::ops::{Deref, DerefMut};

/// A struct whose fields can be reached. The derives of `Component` and `Data` implement it.
#[doc(hidden)]
pub trait Divisible: Sized {
    fn each_field<V: FieldVisitor<Self>>(visitor: &mut V);
}

#[doc(hidden)]
pub trait FieldVisitor<T> {
    /// `is_skipped` says whether the field has one of serde's attributes for that.
    fn field<F>(
        &mut self,
        get: fn(&T) -> &F,
        get_mut: fn(&mut T) -> &mut F,
        traits: Traits<F>,
        is_skipped: bool,
    );
}

impl<T: Divisible> Divisible for Watched<T> {
    fn each_field<V: FieldVisitor<Self>>(visitor: &mut V) {
        let parts = Some(Parts::OF);
        let traits = Traits {
            parts,
            write: None,
            read: None,
            print: None,
            equal: None,
            clone: None,
            default: None,
        };
        visitor.field(Self::deref, Self::deref_mut, traits, false);
    }
}

/// What can be done with the fields of a [`Divisible`].
#[doc(hidden)]
pub struct Parts<T> {
    would_lose: fn(Check<'_, T>) -> bool,
    merge: fn(Merge<'_, T>),
}

impl<T: Divisible> Parts<T> {
    pub(super) const OF: Self = Self {
        would_lose: |mut check| {
            T::each_field(&mut check);
            check.found
        },
        merge: |mut merge| T::each_field(&mut merge),
    };
}

struct Check<'a, T> {
    live: &'a T,
    unedited: &'a T,
    edited: Option<&'a T>,
    found: bool,
}

struct Merge<'a, T> {
    live: &'a mut T,
    unedited: &'a T,
    edited: &'a mut T,
}

impl<T> FieldVisitor<T> for Check<'_, T> {
    fn field<F>(
        &mut self,
        get: fn(&T) -> &F,
        _: fn(&mut T) -> &mut F,
        traits: Traits<F>,
        is_skipped: bool,
    ) {
        let (live, unedited) = (get(self.live), get(self.unedited));
        self.found |= match self.edited {
            None if is_skipped => traits.are_alike(live, unedited) != Some(true),
            edited => !is_skipped && traits.would_lose(live, unedited, edited.map(get)),
        };
    }
}

impl<T> FieldVisitor<T> for Merge<'_, T> {
    fn field<F>(
        &mut self,
        get: fn(&T) -> &F,
        get_mut: fn(&mut T) -> &mut F,
        traits: Traits<F>,
        is_skipped: bool,
    ) {
        if !is_skipped {
            traits.merge(get_mut(self.live), get(self.unedited), get_mut(self.edited));
        }
    }
}

impl<T> Traits<T> {
    /// Whether a [merge](Self::merge) of `edited` may lose something of `live` that serde does not see. Without `edited`,
    /// whether to replace all of `live` may.
    pub(super) fn would_lose(&self, live: &T, unedited: &T, edited: Option<&T>) -> bool {
        if edited.is_some_and(|edited| self.is_untouched(unedited, edited)) {
            return false;
        }
        if let Some(parts) = &self.parts {
            return (parts.would_lose)(Check { live, unedited, edited, found: false });
        }
        // What serialises as a single number or text is taken to be no more than that.
        let is_single = || self.written(live).is_some_and(|value| value.parts().next().is_none());
        !self.are_alike(live, unedited).unwrap_or_else(is_single)
    }

    /// Moves into `live` those parts of `edited` in which it differs from `unedited`.
    pub(super) fn merge(&self, live: &mut T, unedited: &T, edited: &mut T) {
        match &self.parts {
            _ if self.is_untouched(unedited, edited) => {}
            Some(parts) => (parts.merge)(Merge { live, unedited, edited }),
            None => core::mem::swap(live, edited),
        }
    }

    fn is_untouched(&self, unedited: &T, edited: &T) -> bool {
        match self.written(unedited).zip(self.written(edited)) {
            Some((unedited, edited)) => unedited == edited,
            None => self.are_alike(unedited, edited) == Some(true),
        }
    }

    /// Compares all the fields, or returns `None` if the type has no way to.
    fn are_alike(&self, a: &T, b: &T) -> Option<bool> {
        // A value with a NaN is not equal to itself.
        let by_equality = self.equal.filter(|equal| equal(a, a)).map(|equal| equal(a, b));
        by_equality.or_else(|| {
            self.print
                .map(|print| format!("{}", Printed(a, print)) == format!("{}", Printed(b, print)))
        })
    }

    fn written(&self, value: &T) -> Option<Value> {
        self.write?(value, usize::MAX).ok()
    }
}

/// A value and its `Debug`.
pub struct Printed<'a, T>(pub &'a T, pub fn(&T, &mut fmt::Formatter<'_>) -> fmt::Result);

impl<T> fmt::Display for Printed<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.1(self.0, f)
    }
}
