//! CSS as plain data and functions, for the stages to use.

mod declaration;
mod properties;
mod selector;
mod syntax;
mod transform;
mod values;

pub use declaration::{Declaration, Meaning};
pub use properties::{Display, Geometry, Ink, LocalTransform, Opacity, Value};
pub use selector::{LINK_TARGETS, Selector, Step};
pub use syntax::{Rule, parse_block, parse_sheet};
pub use values::{Length, Paint};
