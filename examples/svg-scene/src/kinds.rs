//! The types that [`ElementMut::cast`] takes, each of which adds the setters of one tag.

use crate::ElementMut;

/// Any element.
pub enum Any {}

/// The elements with one tag.
pub trait ElementKind {
    /// The tag's name.
    const NAME: &str;
}

macro_rules! kinds {
    ($($kind:ident $tag:literal { $($setter:ident($($attribute:ident: $type:ty),+))* })*) => {$(
        #[doc = concat!("A `<", $tag, ">`.")]
        pub enum $kind {}

        impl ElementKind for $kind {
            const NAME: &str = $tag;
        }

        impl ElementMut<'_, $kind> {$(
            /// Sets the attributes that the parameters are named after.
            pub fn $setter(&mut self, $($attribute: $type),+) -> &mut Self {
                self$(.set_attribute(stringify!($attribute), $attribute))+
            }
        )*}
    )*};
}

kinds! {
    Circle "circle" { set_centre(cx: f32, cy: f32) set_radius(r: f32) }
    Ellipse "ellipse" { set_centre(cx: f32, cy: f32) set_radii(rx: f32, ry: f32) }
    Line "line" { set_start(x1: f32, y1: f32) set_end(x2: f32, y2: f32) }
    Path "path" { set_data(d: &str) }
    Polygon "polygon" { set_points(points: &str) }
    Polyline "polyline" { set_points(points: &str) }
    Rect "rect" {
        set_position(x: f32, y: f32) set_size(width: f32, height: f32) set_radii(rx: f32, ry: f32)
    }
    Style "style" {}
}
