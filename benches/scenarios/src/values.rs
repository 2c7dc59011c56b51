//! The components, and the values that they start with.
//!
//! A checksum is a sum of marks. A mark is a small integer hashed from a component's bits, so the
//! sum is exact and does not depend on the order of iteration.

use crate::Rng;
use std::ops::AddAssign;

#[derive(Clone, Copy, Default, PartialEq, Debug)]
#[repr(C)]
pub struct Vec3 {
    pub x: f32,
    pub y: f32,
    pub z: f32,
}

impl Vec3 {
    /// Adds only one of the other's coordinates.
    #[inline(always)]
    pub fn nudge(&mut self, other: Self) {
        self.y += other.z;
    }
}

impl AddAssign for Vec3 {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        self.x += other.x;
        self.y += other.y;
        self.z += other.z;
    }
}

/// What a component holds.
pub trait Value: Copy {
    /// A deterministic value for entity number `i`.
    fn of(i: usize) -> Self;
    fn mark(&self) -> f64;
}

impl Value for f32 {
    #[inline(always)]
    fn of(i: usize) -> Self {
        (i as i32 + 1) as f32
    }
    fn mark(&self) -> f64 {
        mark(&[*self])
    }
}

impl Value for Vec3 {
    #[inline(always)]
    fn of(i: usize) -> Self {
        Vec3 { x: f32::of(i), y: 1.0, z: 2.0 }
    }
    fn mark(&self) -> f64 {
        mark(&[self.x, self.y, self.z])
    }
}

impl Value for [f32; 16] {
    #[inline(always)]
    fn of(i: usize) -> Self {
        [f32::of(i); 16]
    }
    fn mark(&self) -> f64 {
        mark(self)
    }
}

/// A hash in `1..=2^24`.
fn mark(values: &[f32]) -> f64 {
    let hash = values.iter().fold(0, |h, v| Rng(h ^ u64::from(v.to_bits())).draw());
    ((hash >> 40) + 1) as f64
}

/// Defines newtypes with `of(i)` and `mark()`, each carrying the given attribute.
#[macro_export]
macro_rules! newtypes {
    (#[$attr:meta] $inner:ty: $($name:ident)*) => {$(
        #[derive(Clone, Copy, PartialEq)]
        #[allow(dead_code)]
        #[$attr]
        #[repr(transparent)]
        pub struct $name(pub $inner);

        #[allow(dead_code)]
        impl $name {
            #[inline(always)]
            pub fn of(i: usize) -> Self {
                Self($crate::Value::of(i))
            }
            pub fn mark(&self) -> f64 {
                $crate::Value::mark(&self.0)
            }
        }
    )*};
}

/// Calls `$then!(<prefix> A B .. Z)`.
#[macro_export]
macro_rules! letters {
    ($then:ident $($prefix:tt)*) => {
        $then! { $($prefix)* A B C D E F G H I J K L M N O P Q R S T U V W X Y Z }
    };
}

/// Defines all the components in the calling module: `components!()` or
/// `components!(#[derive(Component)])`. Also defines `body(i)`, the four-component bundle,
/// and `integrate_columns`.
#[macro_export]
macro_rules! components {
    () => { components!(#[derive()]); };
    (#[$attr:meta]) => {
        newtypes!(#[$attr] $crate::Vec3: Position Velocity Rotation);
        newtypes!(#[$attr] [f32; 16]: Transform);
        newtypes!(#[$attr] f32: Health Burning Data);
        letters!(newtypes #[$attr] f32:);

        #[inline(always)]
        pub fn body(i: usize) -> (Transform, Position, Rotation, Velocity) {
            (Transform::of(i), Position::of(i), Rotation::of(i), Velocity::of(i))
        }

        /// For libraries that hand out columns. Slice parameters tell the optimiser that the
        /// columns do not overlap.
        #[allow(dead_code)]
        #[inline(never)]
        pub fn integrate_columns(positions: &mut [Position], velocities: &[Velocity]) {
            positions.iter_mut().zip(velocities).for_each(|(p, v)| p.0 += v.0);
        }
    };
}
