//! Facts about a program. Nothing here changes it.

mod cost;
mod flow;
mod generators;
mod history;
mod types;

pub(crate) use cost::is_quick;
pub(crate) use flow::{Flow, VarSet};
pub(crate) use generators::keeps_generators;
pub(crate) use history::History;
pub(crate) use types::Typing;
