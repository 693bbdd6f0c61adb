//! What the tests and benchmarks of `chat-template` share.
//!
//! It depends on no other crate of the workspace, so each of them can use it. Its functions panic
//! on broken test data.

#[cfg(feature = "peer")]
pub mod bench;
mod body;
pub mod cases;
pub mod conversations;
pub mod folders;
pub mod growth;
pub mod json;
#[cfg(feature = "peer")]
pub mod peer;
pub mod templates;
pub mod timing;
pub mod vocabulary;
pub mod workloads;

pub use body::Body;
pub use fastrand::Rng;

/// One of `items`, which must not be empty.
fn pick<'a, T>(rng: &mut Rng, items: &'a [T]) -> &'a T {
    &items[rng.usize(..items.len())]
}

/// True with the given probability.
fn chance(rng: &mut Rng, probability: f64) -> bool {
    rng.f64() < probability
}
