//! Random templates and hostile input. See `docs/testing.md`.

mod agreement;
mod checks;
mod mutations;
mod reference;
mod search;
mod sizes;
