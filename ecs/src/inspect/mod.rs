//! Looking into a world without naming its entries: reports, printing, and a user's visitors.

mod debug;
mod report;
mod visit;

pub use debug::{Described, debug, printer};
pub use report::{EntryReport, MemoryReport, entries, memory};
pub use visit::{ColumnVisitor, ResourceVisitor, VisitColumns, VisitResources};
