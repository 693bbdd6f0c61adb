//! The Jinja front end, analyses and Rust emitter of chat-template.
