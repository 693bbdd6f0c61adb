//! Compiles LLM chat templates into native, allocation-free, incremental renderers.

#[cfg(feature = "reply")]
pub mod reply;
