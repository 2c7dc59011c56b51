//! Trees, groups, ordering, cloning and inspection.
