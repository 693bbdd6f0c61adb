//! Checks that seeded tests and the fuzz targets share.
//!
//! Each target's module has `check`, which takes any bytes and panics on a fault, and `example`,
//! which draws an input to start from.

pub mod conversation;
pub mod rendering;
pub mod reply;
pub mod request;
pub mod template;
