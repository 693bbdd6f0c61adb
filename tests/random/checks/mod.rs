//! Checks that seeded tests and the fuzz targets share.

pub mod rendering;
