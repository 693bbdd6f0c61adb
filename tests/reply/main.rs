//! The reply parsers, through their public API.

mod allocation;
mod cases;
mod client;
mod properties;
mod round_trip;
mod setup;
mod streaming;
mod writer;
