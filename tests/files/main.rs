//! The files that come with a model.

mod attribute;
mod reading;
