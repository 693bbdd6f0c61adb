//! Proves what new messages can change in a prompt.
//!
//! The proof is an abstract interpretation of two renders at once: of a conversation, and of the
//! same one with more messages. It knows which values are equal in both, and the point from which
//! the outputs may differ. Whatever the shorter render writes after that point is taken back, and
//! the oldest message whose text can be in there decides the verdict. Paths that fail are dropped.

mod cause;
mod horizon;
mod loops;
mod positions;
mod prover;
mod state;
mod value;

use chat_template_runtime::Verdict;

use self::cause::Rewrite;
use self::horizon::Horizon;
use self::prover::{Outcome, Subject};
use crate::ir::{Node, Place, Program};

/// A verdict, and what keeps it from being append-only.
pub(crate) struct Proof {
    pub(crate) verdict: Verdict,
    pub(crate) cause: Option<(Place, &'static str)>,
    /// False for a program that always fails, which is append-only in name alone.
    pub(crate) can_succeed: bool,
}

/// The verdict of an optimised program.
pub(crate) fn prove(program: &Program) -> Proof {
    let subject = Subject::new(program);
    let Outcome { mut rewrite, can_succeed, assumed } = subject.follow(Horizon::long());
    if rewrite.is_none() && assumed > 1 {
        // In a conversation this short, every message is one of the last.
        let short = subject.follow(Horizon::short()).rewrite;
        rewrite = short.map(|it| Rewrite { verdict: Verdict::RewritesLast, ..it });
    }
    Proof {
        verdict: rewrite.map_or(Verdict::AppendOnly, |it| it.verdict),
        cause: rewrite.map(|it| (it.place, it.reason.describe())),
        can_succeed,
    }
}

/// What a request chooses even if it sets no variable.
pub(crate) const ALWAYS_FREE: [&str; 2] = ["tools", "add_generation_prompt"];

/// Gives every other variable its default.
pub(crate) fn unset_variables(program: &mut Program) {
    program.body.rewrite(&mut |node| {
        let name = node.operands("variable").and_then(|it| it[0].as_str());
        if name.is_some_and(|name| !ALWAYS_FREE.contains(&name)) {
            *node = Node::take(&mut node.children_mut()[1]);
        }
    });
}
