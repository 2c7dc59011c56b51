use super::LinkKind;
use crate::entity::Entity;

/// One change to the links of a tree, a grouping or a relation, as a delta or a prefab has it.
#[derive(Clone, Copy, PartialEq, Debug)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename = "Relink", rename_all = "lowercase", deny_unknown_fields)
)]
pub enum LinkEdit {
    /// The child becomes a root.
    Detach {
        child: Entity,
    },
    /// The child goes just after a sibling, or without one first.
    Attach {
        child: Entity,
        parent: Entity,
        after: Option<Entity>,
    },
    /// The member leaves, and is then a group of one.
    Leave {
        member: Entity,
    },
    /// The member leaves its group for that of another.
    Join {
        member: Entity,
        with: Entity,
    },
    Unlink {
        source: Entity,
        target: Entity,
    },
    /// The rank says where the link comes among the others of each end. With 0 it comes last.
    Link {
        source: Entity,
        target: Entity,
        #[cfg_attr(feature = "serde", serde(rename = "stamp"))]
        rank: u64,
    },
}

impl LinkEdit {
    #[cfg_attr(not(feature = "serde"), allow(dead_code))]
    pub fn kind(self) -> LinkKind {
        match self {
            Self::Detach { .. } | Self::Attach { .. } => LinkKind::Children,
            Self::Leave { .. } | Self::Join { .. } => LinkKind::Groups,
            Self::Unlink { .. } | Self::Link { .. } => LinkKind::Targets,
        }
    }

    /// The entity whose place, group or targets it changes.
    pub fn subject(self) -> Entity {
        match self {
            Self::Detach { child } | Self::Attach { child, .. } => child,
            Self::Leave { member } | Self::Join { member, .. } => member,
            Self::Unlink { source, .. } | Self::Link { source, .. } => source,
        }
    }

    /// The edits that make links of this kind from one entity to some others, in order.
    pub fn making(
        kind: LinkKind,
        from: Entity,
        others: impl Iterator<Item = Entity>,
    ) -> impl Iterator<Item = Self> {
        let mut previous = None;
        others.map(move |to| match kind {
            LinkKind::Children => {
                Self::Attach { child: to, parent: from, after: previous.replace(to) }
            }
            LinkKind::Groups => Self::Join { member: to, with: from },
            LinkKind::Targets => Self::Link { source: from, target: to, rank: 0 },
        })
    }

    /// The reverse of [`making`](Self::making): from and to which entity it makes a link, if it does.
    #[cfg(feature = "serde")]
    pub fn made(self) -> Option<(Entity, Entity)> {
        match self {
            Self::Attach { parent: from, child: to, .. }
            | Self::Join { with: from, member: to }
            | Self::Link { source: from, target: to, .. } => Some((from, to)),
            _ => None,
        }
    }

    /// The same change, with other ids.
    pub fn try_map<E>(self, mut map: impl FnMut(Entity) -> Result<Entity, E>) -> Result<Self, E> {
        let first = map(self.subject())?;
        Ok(match self {
            Self::Detach { .. } => Self::Detach { child: first },
            Self::Attach { parent, after, .. } => Self::Attach {
                child: first,
                parent: map(parent)?,
                after: after.map(map).transpose()?,
            },
            Self::Leave { .. } => Self::Leave { member: first },
            Self::Join { with, .. } => Self::Join { member: first, with: map(with)? },
            Self::Unlink { target, .. } => Self::Unlink { source: first, target: map(target)? },
            Self::Link { target, rank, .. } => {
                Self::Link { source: first, target: map(target)?, rank }
            }
        })
    }
}
