//! Whether reading a value can change it.

use chat_template_runtime::ops::Role;

use crate::ir::{Node, Program, makes_generator};

/// Whether a generator may be read later than where it is made. If so, any operation on a value of
/// unknown type may use up its items, and two such operations must keep their order.
pub(crate) fn keeps_generators(program: &Program) -> bool {
    program.bodies().any(|body| {
        body.any(&|parent| {
            let reads_first = matches!(parent, Node::Op(op, ..) if match op.role {
                Role::Filter => !matches!(op.name, "default" | "d"),
                _ => matches!(op.name, "iterate" | "truthy"),
            });
            let mut kept = parent.children().iter().skip(usize::from(reads_first));
            kept.any(|child| matches!(child, Node::Op(op, ..) if makes_generator(op)))
        })
    })
}
