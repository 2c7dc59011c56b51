//! An SVG renderer that recomputes only what an edit affects.
//!
//! Each element is an entity in a tree, and each stage of rendering is a system that stores its
//! result in components. Start reading at `scene.rs` and `stages/mod.rs`.
//!
//! ```
//! use svg_scene::{Document, kinds::Circle};
//!
//! let mut document = Document::parse(
//!     r#"<svg width="20" height="20">
//!          <rect width="20" height="20" fill="gold"/>
//!          <circle id="dot" cx="10" cy="10" r="2"/>
//!        </svg>"#,
//! )?;
//! document.render()?;
//!
//! let dot = document.find("dot").unwrap();
//! document.element_mut(dot)?.cast::<Circle>().unwrap().set_radius(8.0);
//! let picture = document.render()?;
//! assert_eq!(picture.pixel(10, 4).unwrap().red(), 0);
//! assert_eq!(document.work().outlined, 1);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![warn(missing_docs)]

mod css;
mod diagnostic;
mod document;
mod element;
pub mod kinds;
mod load;
mod scene;
mod stages;
mod warnings;

pub use diagnostic::{Diagnostic, Position};
pub use document::Document;
pub use element::{EditError, Element, ElementMut};
pub use scene::Work;
