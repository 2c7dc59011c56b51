//! Saving, loading and checksums.
