//! Rewrites that keep a program's meaning and make it faster.
//!
//! [`optimise`] leaves a program that is easy to analyse. [`finish`] then adds what only the
//! evaluator and the emitter need.

mod dead_code;
mod early_exit;
mod globals;
mod inline;
mod namespaces;
mod propagate;
mod reuse;
mod select;
mod simplify;
mod sink;
mod sites;
mod strings;

use crate::analysis::{Flow, Typing};
use crate::diagnostic::Finding;
use crate::ir::{Node, Program};

/// Later rounds would only make the code a little smaller.
const MAX_ROUNDS: usize = 6;

/// What is known of a program. It stays true while passes rewrite the program.
struct Facts {
    typing: Typing,
    flow: Flow,
}

impl Facts {
    fn new(program: &Program) -> Self {
        Self { typing: Typing::new(program), flow: Flow::new(program) }
    }
}

pub(crate) fn optimise(program: &mut Program) {
    tidy(program);
    if inline::run(program) {
        tidy(program);
    }
    if globals::run(program) | namespaces::run(program) {
        tidy(program);
    }
    early_exit::run(program);
}

/// Returns its advice, each with the number of its source.
pub(crate) fn finish(program: &mut Program) -> Vec<(usize, Finding)> {
    if sink::run(program) {
        tidy(program);
    }
    let advice = sites::run(program);
    reuse::run(program);
    select::run(program);
    advice
}

/// Folds and prunes until that changes nothing.
fn tidy(program: &mut Program) {
    let size = |program: &Program| program.bodies().map(Node::size).sum::<usize>();
    dead_code::run(program, &Facts::new(program));
    for _ in 0..MAX_ROUNDS {
        let (before, facts) = (size(program), Facts::new(program));
        propagate::run(program, &facts);
        dead_code::run(program, &Facts { flow: Flow::new(program), ..facts });
        if size(program) == before {
            break;
        }
    }
}
