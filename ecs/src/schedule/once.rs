//! What `once` remembers.

use crate::raw::erased_type_id;
use alloc::vec::Vec;
use core::any::TypeId;

/// The functions that a schedule or a viewer has called.
#[derive(Default)]
pub struct Installed(Vec<TypeId>);

impl Installed {
    /// Notes the function, and returns whether this is the first time.
    pub fn is_new<F>(&mut self) -> bool {
        const {
            assert!(
                size_of::<F>() == 0,
                "`once` tells functions apart by their types, so it takes no function pointer and no closure that captures; name the function itself, and keep its settings in a resource"
            );
        }
        let id = erased_type_id::<F>();
        let is_new = !self.0.contains(&id);
        self.0.extend(is_new.then_some(id));
        is_new
    }
}
