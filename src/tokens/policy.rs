//! Decides whether a control token in a prompt becomes its id, by who wrote it.

use std::ops::Range;

use super::AddedToken;
use super::written::KNOWN_ROLES;
use crate::{Origin, Request, Spans};

/// The place in [`KNOWN_ROLES`] of a message's role.
pub(super) type Role = Option<u8>;

const ASSISTANT: &str = "assistant";

/// A decision that read a message's role, which can change while the prompt's bytes stay.
#[derive(Clone, Copy)]
pub(super) struct RoleRead {
    /// Where the control token starts in the prompt.
    pub(super) at: usize,
    message: usize,
    role: Role,
}

impl RoleRead {
    pub(super) fn holds(&self, request: &Request) -> bool {
        role_of(request, self.message) == self.role
    }
}

fn known(role: &str) -> Role {
    KNOWN_ROLES.iter().position(|known| *known == role).map(|at| at as u8)
}

fn role_of(request: &Request, message: usize) -> Role {
    known(request.role(message)?)
}

/// Whether the control token at `range` becomes its id. Notes the roles that this rests on.
pub(super) fn admits(
    token: &AddedToken,
    range: Range<usize>,
    spans: Spans<'_>,
    request: &Request,
    reads: &mut Vec<RoleRead>,
) -> bool {
    spans.within(range.clone()).all(|span| match span.origin {
        Origin::Template => true,
        Origin::Request => false,
        Origin::Message(message) => {
            let is_name = span.range != range;
            if token.special && !is_name {
                return false;
            }
            let role = role_of(request, message);
            reads.push(RoleRead { at: range.start, message, role });
            let Some(role) = role.map(|role| KNOWN_ROLES[usize::from(role)]) else { return false };
            !token.special && role == ASSISTANT
                || is_name && names_role(&spans.prompt()[span.range], role)
        }
    })
}

/// Whether `text` is the role `sent`, or one that a repair puts in its place.
fn names_role(text: &str, sent: &str) -> bool {
    let repaired: &[&str] = match sent {
        "system" => &["user"],
        "developer" => &["system", "user"],
        "function" => &["tool"],
        _ => &[],
    };
    repaired.iter().chain([&sent]).any(|role| role.eq_ignore_ascii_case(text))
}
