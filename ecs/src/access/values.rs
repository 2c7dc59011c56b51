use super::number::{Number, QueueNumber};

/// How an entry is used.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Mode {
    /// Looks at which entities have a component, or reads a resource.
    Sees,
    /// Reads a log of events or removals, from a position of its own.
    Follows,
    /// Reads the values of the matching entities.
    Reads,
    /// Writes the values of the matching entities.
    Writes,
    /// Inserts and removes values.
    Edits,
    /// Writes a resource, a log or the command queue.
    Owns,
}

/// What a query demands of a component on the entities that it matches.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Need {
    Any,
    Present,
    Absent,
    /// Present, and so the other members of the exclusive set with this number are absent.
    Member(usize),
}

/// What a list of parameters touches. Its upper levels pair up claims, and each claim holds trees
/// of uses.
#[derive(Debug)]
pub enum Access {
    None,
    Both(&'static Access, &'static Access),
    /// Two lists of parameters, of which only one is in use at a time.
    Either(&'static Access, &'static Access),
    /// The whole world.
    Whole,
    /// One parameter: its data and its filter.
    Claim(&'static Access, &'static Access),
    /// One use of the entry with this number.
    Use(usize, Mode, Need),
}

/// What keeps two parameters from coexisting.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Clash {
    Entry(usize),
    Whole,
}

/// The verdict on two trees of uses, from weakest to strongest.
#[derive(Clone, Copy)]
enum Verdict {
    Fine,
    Aliased(usize),
    Apart,
    Exclusive(usize),
}

impl Verdict {
    const fn join(self, other: Self) -> Self {
        match (self, other) {
            (Self::Exclusive(_), _) | (_, Self::Fine) | (Self::Apart, Self::Aliased(_)) => self,
            _ => other,
        }
    }
}

impl Access {
    /// The number by which a use names the queue of commands.
    pub const QUEUE: usize = QueueNumber::VALUE;
    /// Whether the parameters in this list can all exist at once.
    pub const fn is_sound(&self) -> bool {
        match *self {
            Self::Both(a, b) => a.is_sound() && b.is_sound() && a.clash(b).is_none(),
            Self::Either(a, b) => a.is_sound() && b.is_sound() && !self.takes_world(),
            Self::Claim(data, _) => matches!(data.within(), Verdict::Fine | Verdict::Apart),
            Self::None | Self::Whole | Self::Use(..) => true,
        }
    }

    /// What keeps this list of parameters from running beside another.
    pub const fn clash(&self, other: &Self) -> Option<Clash> {
        self.clash_ignoring(other, None)
    }

    /// The same, if each list has an `ignored` entry of its own.
    pub const fn clash_ignoring(&self, other: &Self, ignored: Option<usize>) -> Option<Clash> {
        match (self, other) {
            (Self::None, _) | (_, Self::None) => None,
            (Self::Both(a, b) | Self::Either(a, b), other)
            | (other, Self::Both(a, b) | Self::Either(a, b)) => {
                match a.clash_ignoring(other, ignored) {
                    None => b.clash_ignoring(other, ignored),
                    found => found,
                }
            }
            (Self::Whole, _) | (_, Self::Whole) => Some(Clash::Whole),
            (&Self::Claim(&Self::Use(entry, ..), Self::None), _) if matches!(ignored, Some(own) if own == entry) => {
                None
            }
            _ => match self.meet(other) {
                Verdict::Fine | Verdict::Apart => None,
                Verdict::Aliased(entry) | Verdict::Exclusive(entry) => Some(Clash::Entry(entry)),
            },
        }
    }

    /// Whether one of the parameters records commands.
    pub const fn has_commands(&self) -> bool {
        match *self {
            Self::Both(a, b) | Self::Either(a, b) | Self::Claim(a, b) => {
                a.has_commands() || b.has_commands()
            }
            Self::Use(entry, ..) => entry == Self::QUEUE,
            Self::None | Self::Whole => false,
        }
    }

    /// The verdict on some uses among themselves. If it is `Apart`, they match no entity.
    const fn within(&self) -> Verdict {
        match *self {
            Self::Both(a, b) => a.within().join(b.within()).join(a.meet(b)),
            _ => Verdict::Fine,
        }
    }

    const fn meet(&self, other: &Self) -> Verdict {
        use {Mode::*, Need::*};
        match (self, other) {
            (Self::Both(a, b) | Self::Claim(a, b), other)
            | (other, Self::Both(a, b) | Self::Claim(a, b)) => a.meet(other).join(b.meet(other)),
            (&Self::Use(entry, m1, n1), &Self::Use(second, m2, n2)) if entry == second => {
                match (m1, m2, n1, n2) {
                    (Edits | Owns, ..) | (_, Edits | Owns, ..) => Verdict::Exclusive(entry),
                    (.., Present | Member(_), Absent) | (.., Absent, Present | Member(_)) => {
                        Verdict::Apart
                    }
                    (Writes, Reads | Writes, ..) | (Reads, Writes, ..) => Verdict::Aliased(entry),
                    _ => Verdict::Fine,
                }
            }
            (&Self::Use(.., Member(set)), &Self::Use(.., Member(other))) if set == other => {
                Verdict::Apart
            }
            _ => Verdict::Fine,
        }
    }

    /// Whether one of the parameters is the whole world.
    pub const fn takes_world(&self) -> bool {
        match *self {
            Self::Both(a, b) | Self::Either(a, b) => a.takes_world() || b.takes_world(),
            Self::Whole => true,
            _ => false,
        }
    }

    /// How many of the uses follow a log.
    pub const fn logs(&self) -> usize {
        match *self {
            Self::Both(a, b) | Self::Either(a, b) | Self::Claim(a, b) => a.logs() + b.logs(),
            Self::Use(_, Mode::Follows, _) => 1,
            Self::None | Self::Whole | Self::Use(..) => 0,
        }
    }

    /// Calls `visit` for each leaf, in the order of the parameters.
    pub fn for_each(&self, visit: &mut dyn FnMut(&Self)) {
        match *self {
            Self::Both(a, b) | Self::Either(a, b) | Self::Claim(a, b) => {
                a.for_each(visit);
                b.for_each(visit);
            }
            _ => visit(self),
        }
    }

    /// Calls `visit` with the number of each entry that is used, in order.
    pub fn for_each_entry(&self, visit: &mut dyn FnMut(usize)) {
        self.for_each(&mut |leaf| {
            if let Self::Use(entry, ..) = *leaf {
                visit(entry);
            }
        });
    }
}
