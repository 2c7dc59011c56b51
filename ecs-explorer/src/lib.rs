//! Looks into a running [`ecs`] world from a browser, steps it, and goes back in time.
//!
//! It takes two lines, and prints the address of its page:
//!
//! ```
//! # use ecs::prelude::*;
//! # world! { struct Game {} }
//! # let (mut world, mut frame) = (Game::new(), Schedule::new("frame"));
//! let mut explorer = ecs_explorer::start!(Game)?;
//! # for _ in 0..3 {
//! explorer.run(&mut frame, &mut world)?; // in place of `frame.run(&mut world)?`
//! # }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`Explorer`] has the rest, and [`desync`] finds where two runs of a game part, without a browser.
//! The page "The explorer" in the manual of `ecs` describes the views.
//
// The world never leaves the game's thread. The `server` has threads of its own, which check each request and hand it over as
// a `request::Ask`. The `session` answers those between frames, from the `views`, and `past` keeps the recorded frames.

#![warn(missing_docs)]

mod abilities;
mod explorer;
mod past;
mod request;
mod server;
mod session;
mod timing;
mod values;
mod views;

pub use explorer::Explorer;
pub use past::{Desync, Recording, desync};

/// What [`start!`] uses. It is not part of the API.
#[doc(hidden)]
pub mod __private {
    pub use crate::abilities::{Abilities, Lacks, Probe};
}

/// Starts an [`Explorer`] for a type of world, and prints the address of its page. It gives an `io::Result`.
///
/// Any world will do. This is a macro so that it can find out whether the world is `Clone`, `PartialEq` and `#[world(serde)]`,
/// which the views of the past need. So name the world itself, and not a type parameter.
#[macro_export]
macro_rules! start {
    ($World:ty) => {{
        #[allow(unused_imports)]
        use $crate::__private::Lacks as _;
        $crate::Explorer::<$World>::start($crate::__private::Abilities {
            cloning: $crate::__private::Probe::<$World>::CLONING,
            diff: $crate::__private::Probe::<$World>::DIFF,
            saving: $crate::__private::Probe::<$World>::SAVING,
        })
    }};
}
