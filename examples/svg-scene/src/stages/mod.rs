//! The stages of rendering, one to a file.
//!
//! Each asks for the elements whose inputs have `Changed`, and writes its result with `set_if_neq`.
//! So an edit travels down this list only for as long as it makes a difference.

mod authored;
mod cascade;
mod computed;
mod matching;
mod order;
mod outline;
mod paint;
mod stylesheet;
mod transform;
mod viewport;

pub use authored::AuthoredStyle;
pub use cascade::{CascadedStyle, Ignored};
pub use matching::{MatchedRules, Selectable};
pub use order::DrawOrder;
pub use outline::Outline;
pub use paint::Canvas;
pub use stylesheet::{Stylesheet, StylesheetChanged};
pub use transform::GlobalTransform;
pub use viewport::{Viewport, ViewportChanged, Zoom};

use crate::scene::Scene;
use ecs::prelude::*;

pub fn schedule() -> Schedule<Scene> {
    let mut stages = Schedule::new("render");
    stages.add(authored::parse_attributes);
    stages.add(stylesheet::collect).run_if(stylesheet::is_stale);
    stages.add(matching::note_selectable).add(matching::match_rules);
    stages.add(cascade::cascade);
    stages.add(computed::compute);
    stages.add(viewport::fit);
    stages.add(outline::build);
    stages.add(transform::place);
    stages.add(order::sort).run_if(order::is_stale);
    stages.add(paint::paint).run_if(paint::is_stale);
    stages
}
