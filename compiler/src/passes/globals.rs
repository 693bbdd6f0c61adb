//! Lets a macro use a top-level variable directly, if every call passes it that variable.
//!
//! A namespace that was only handed to macros can then be split into its fields.

use std::collections::BTreeMap;

use chat_template_runtime::ops::Role;

use crate::analysis::{Flow, VarSet};
use crate::ir::{Node, Program, Var};

/// A round for each link in a chain of calls would be quadratic.
const MAX_ROUNDS: usize = 24;

/// Returns whether anything changed.
pub(super) fn run(program: &mut Program) -> bool {
    let mut written = VarSet::default();
    program.functions.iter().for_each(|it| _ = written.add(&Flow::own_writes(&it.body)));
    // For each variable, the one top-level namespace that it can be, or `None` if there are others.
    let mut origins: BTreeMap<Var, Option<Var>> = BTreeMap::new();
    program.body.visit(&mut |node| match node {
        Node::Set(var, value)
            if value.applied(Role::Function, "namespace").is_some() && !written.contains(*var) =>
        {
            origins.insert(*var, Some(*var));
        }
        _ => {}
    });
    if origins.is_empty() {
        return false;
    }
    let parameters: VarSet =
        program.functions.iter().flat_map(|it| it.parameters.clone()).collect();
    for round in 0.. {
        if round == MAX_ROUNDS {
            return false;
        }
        let before = origins.clone();
        for body in program.bodies() {
            body.visit(&mut |node| {
                let Node::Call(function, arguments, _) = node else { return };
                for (&var, argument) in
                    program.functions[*function].parameters.iter().zip(arguments)
                {
                    let origin = match argument {
                        _ if written.contains(var) => None,
                        Node::Get(given) if origins.contains_key(given) => origins[given],
                        // Nothing is known of it yet.
                        Node::Get(given) if parameters.contains(*given) => continue,
                        _ => None,
                    };
                    let known = origins.entry(var).or_insert(origin);
                    *known = origin.filter(|_| *known == origin);
                }
            });
        }
        if origins == before {
            break;
        }
    }
    let global = |var: Var| origins.get(&var).copied().flatten().filter(|&origin| origin != var);
    let signatures: Vec<_> = program.functions.iter().map(|it| it.parameters.clone()).collect();
    program.change_bodies(|body, _| {
        body.rewrite(&mut |node| match node {
            Node::Get(var) => *var = global(*var).unwrap_or(*var),
            Node::Call(function, arguments, _) => {
                let given = signatures[*function].iter().zip(arguments);
                given.filter(|it| global(*it.0).is_some()).for_each(|it| *it.1 = Node::NONE);
            }
            _ => {}
        });
    });
    parameters.iter().any(|var| global(var).is_some())
}
