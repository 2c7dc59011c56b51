//! Random operations, checked against plain models.
