//! Entities, storage, queries and systems.
