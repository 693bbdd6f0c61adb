//! Moves `strftime_now` out of the statements that use it, so that its text is an input to them.

use chat_template_runtime::ops::Role;

use super::{each_statement, own_part};
use crate::analysis::{Flow, VarSet};
use crate::eval::constant_value;
use crate::ir::{Node, Program, declare};

pub(super) fn run(program: &mut Program) {
    let Program { body, functions, names, .. } = program;
    let mut hoist = |node: &mut Node| {
        let mut setup = Vec::new();
        node.rewrite(&mut |node| {
            if is_clock(node) && node.children()[0].as_str().is_some() && cannot_fail(node) {
                let var = declare(names, "now");
                setup.push(Node::set(var, std::mem::replace(node, Node::Get(var))));
            }
        });
        setup
    };
    each_statement(body, &mut |statement| hoist(own_part(statement)));
    let setup: Vec<_> = functions.iter_mut().flat_map(|it| hoist(&mut it.body)).collect();
    *body = Node::seq(setup.into_iter().chain([body.take()]));
}

fn is_clock(node: &Node) -> bool {
    node.applied(Role::Function, "strftime_now").is_some()
}

/// A format that works at one time works at all times.
fn cannot_fail(clock: &Node) -> bool {
    constant_value(clock).is_some()
}

/// The functions that still read the clock.
pub(super) fn readers(program: &Program) -> VarSet {
    let functions = program.functions.iter().enumerate();
    functions.filter(|(_, it)| it.body.any(&is_clock)).map(|(index, _)| index).collect()
}

pub(super) fn is_read_by(node: &Node, readers: &VarSet, flow: &Flow) -> bool {
    node.any(&is_clock) || flow.calls(node).iter().any(|function| readers.contains(function))
}
