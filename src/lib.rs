//! Compiles LLM chat templates into native, allocation-free, incremental renderers.
