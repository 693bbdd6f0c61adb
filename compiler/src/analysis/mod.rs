//! Facts about a program. Nothing here changes it.

mod cost;
mod flow;
mod history;
mod types;

pub(crate) use cost::is_quick;
pub(crate) use flow::{Flow, VarSet};
pub(crate) use history::History;
pub(crate) use types::Typing;
