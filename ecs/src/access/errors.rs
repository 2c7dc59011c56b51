//! The bounds that fail, each with its message.
//!
//! A check computes the offending type, or [`Nothing`], and asks for one of these traits of it.
//! They are not exported, so no other crate can implement one.

use super::types::Nothing;

macro_rules! errors {
    ($($name:ident { $($message:tt)* })*) => {$(
        #[diagnostic::on_unimplemented($($message)*)]
        pub trait $name {}

        #[diagnostic::do_not_recommend]
        impl $name for Nothing {}
    )*};
}

errors! {
    NotAliased {
        message = "`{Self}` is borrowed mutably and borrowed again",
        label = "conflicting access to `{Self}`",
        note = "borrow it once, or keep two queries apart with `With<T>` in one and `Without<T>` in the other"
    }
    NotEdited {
        message = "`{Self}` is changed through `Edit` while another parameter uses it",
        label = "conflicting access to `{Self}`",
        note = "read it through the same `Edit`, or insert and remove it through `Commands`"
    }
    NotTaken {
        message = "`{Self}` is taken exclusively by one parameter and used by another",
        label = "conflicting access to `{Self}`",
        note = "take it once, and lend it to helpers with `reborrow`"
    }
    NotRepeated {
        message = "`{Self}` is given twice",
        label = "holds `{Self}` more than once",
        note = "remove one of them; nested bundles count too"
    }
    NotWritten {
        message = "`{Self}` is borrowed mutably in a read-only query",
        label = "needs mutable access to `{Self}`",
        note = "use `query_mut` or `query_filtered_mut`, or borrow it as `&{Self}`"
    }
    NotReader {
        message = "`{Self}` needs a cursor to remember what it has seen",
        label = "there is no cursor here",
        note = "add the system to a `Schedule`, or name a cursor: `world.run_as(\"name\", system)`"
    }
    NotDeferred {
        message = "`{Self}` cannot be used here, as nothing would apply the commands",
        label = "takes `Commands`",
        note = "take `Commands` in a system that is given to `world.run` or `Schedule::add`"
    }
}
