//! The Jinja front end, analyses and Rust emitter of `chat-template`.
//!
//! Depend on `chat-template` rather than on this crate: only what that re-exports is stable.

mod syntax;
