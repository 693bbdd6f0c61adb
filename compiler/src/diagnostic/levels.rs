//! Which lints stop the build, which are only shown and which are silent.

use std::collections::BTreeMap;
use std::fmt;

use super::{Group, Lint, closest};

const ALL: &str = "all";

/// The lints that were allowed or denied.
///
/// Whatever their order, a lint's own id overrides its group, and a group overrides `all`.
#[derive(Clone, Debug, Default)]
pub struct Levels {
    denied: BTreeMap<&'static str, bool>,
}

impl Levels {
    /// Silences a lint, a group (`subset`, `legacy`, `advice`) or `all`.
    ///
    /// # Errors
    /// If the id is unknown, or that of a lint which is always an error.
    pub fn allow(&mut self, id: &str) -> Result<(), LevelError> {
        if Lint::ALL.iter().any(|lint| lint.id() == id && lint.group() == Group::Error) {
            return Err(LevelError(format!("`{id}` is always an error and cannot be allowed")));
        }
        self.denied.insert(known(id)?, false);
        Ok(())
    }

    /// Makes a lint, a group or `all` stop the build.
    ///
    /// # Errors
    /// If the id is unknown.
    pub fn deny(&mut self, id: &str) -> Result<(), LevelError> {
        self.denied.insert(known(id)?, true);
        Ok(())
    }

    /// Levels that silence every lint that can be allowed.
    pub fn allow_all() -> Self {
        Self { denied: BTreeMap::from([(ALL, false)]) }
    }

    /// Whether a finding of this kind stops the build.
    pub fn is_denied(&self, lint: Lint) -> bool {
        lint.group() == Group::Error || self.chosen(lint).unwrap_or(lint.group() == Group::Subset)
    }

    pub(super) fn is_shown(&self, lint: Lint) -> bool {
        self.is_denied(lint) || (lint.group() == Group::Advice && self.chosen(lint).is_none())
    }

    fn chosen(&self, lint: Lint) -> Option<bool> {
        [lint.id(), lint.group().id(), ALL].iter().find_map(|id| self.denied.get(id).copied())
    }
}

fn known(id: &str) -> Result<&'static str, LevelError> {
    let groups = [ALL, Group::Subset.id(), Group::Legacy.id(), Group::Advice.id()];
    let ids = groups.into_iter().chain(Lint::ALL.iter().map(|lint| lint.id()));
    ids.clone().find(|&known| known == id).ok_or_else(|| {
        LevelError(match closest(id, ids.clone()) {
            Some(near) => format!("unknown lint `{id}`; did you mean `{near}`?"),
            None => {
                format!("unknown lint `{id}`; the lints are {}", Vec::from_iter(ids).join(", "))
            }
        })
    })
}

/// An id that cannot be allowed or denied.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LevelError(String);

impl fmt::Display for LevelError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for LevelError {}
