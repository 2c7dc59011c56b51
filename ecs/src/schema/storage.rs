use super::Sealed;

/// How a component's values are stored, as a type. All else that tells the storages apart is
/// derived from this.
pub trait Storage: Sealed {
    const SPARSE: bool;
}

/// Dense storage: a page of 64 values for each block. A tag is the same with pages of no size.
#[doc(hidden)]
pub enum Paged {}

impl Sealed for Paged {}

impl Storage for Paged {
    const SPARSE: bool = false;
}

/// Sparse storage: the values side by side, in an order of their own.
#[doc(hidden)]
pub enum Packed {}

impl Sealed for Packed {}

impl Storage for Packed {
    const SPARSE: bool = true;
}
