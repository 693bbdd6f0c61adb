//! Replaces variables by the constants or other variables that they are known to equal.

use std::collections::BTreeMap;

use super::Facts;
use super::simplify::Simplifier;
use crate::analysis::VarSet;
use crate::ir::{Node, Program, Var};

/// For each variable, a constant or another variable.
pub(super) type Known = BTreeMap<Var, Node>;

pub(super) fn run(program: &mut Program, facts: &Facts) {
    let constants = constants(program);
    program.change_bodies(|body, names| {
        let simplifier = Simplifier { typing: &facts.typing, names };
        Propagator { facts, constants: &constants, simplifier }.fold(body, &mut Known::new());
    });
}

/// Folds one piece of code, given what is `known` when it starts.
pub(super) fn specialise(
    node: &mut Node,
    mut known: Known,
    facts: &Facts,
    names: &mut Vec<String>,
) {
    let simplifier = Simplifier { typing: &facts.typing, names };
    Propagator { facts, constants: &Known::new(), simplifier }.fold(node, &mut known);
}

/// The variables that are only ever set to one constant.
fn constants(program: &Program) -> Known {
    let (mut constants, mut varying) = (Known::new(), VarSet::default());
    program.functions.iter().flat_map(|it| &it.parameters).for_each(|&var| varying.insert(var));
    for body in program.bodies() {
        body.visit(&mut |node| match node {
            Node::Set(var, value) => {
                let is_same = value.is_small_constant()
                    && constants.entry(*var).or_insert_with(|| *value.clone()) == &**value;
                if !is_same {
                    varying.insert(*var);
                }
            }
            Node::For(each, _) => {
                [each.index, each.item].into_iter().for_each(|it| varying.insert(it))
            }
            _ => {}
        });
    }
    constants.retain(|&var, _| !varying.contains(var));
    constants
}

struct Propagator<'p> {
    facts: &'p Facts,
    constants: &'p Known,
    simplifier: Simplifier<'p>,
}

fn forget(known: &mut Known, changes: impl Fn(Var) -> bool) {
    known.retain(|&var, value| {
        !changes(var) && !matches!(value, Node::Get(other) if changes(*other))
    });
}

impl Propagator<'_> {
    fn fold(&mut self, node: &mut Node, known: &mut Known) {
        match node {
            Node::Get(var) => {
                if let Some(value) = self.constants.get(var).or(known.get(var)) {
                    *node = value.clone();
                }
            }
            Node::If(parts) => self.branch(parts, known),
            Node::For(each, parts) => {
                let [sequence, body] = &mut **parts;
                self.fold(sequence, known);
                let writes = self.facts.flow.writes(body);
                forget(known, |var| writes.contains(var) || var == each.index || var == each.item);
                self.fold(body, &mut known.clone());
            }
            _ => node.children_mut().iter_mut().for_each(|child| self.fold(child, known)),
        }
        match node {
            Node::Set(var, value)
                if known.get(var) == Some(value) || **value == Node::Get(*var) =>
            {
                *node = Node::NOTHING;
            }
            Node::Set(var, value) => {
                forget(known, |changed| changed == *var);
                if value.is_small_constant() || matches!(**value, Node::Get(_)) {
                    known.insert(*var, *value.clone());
                }
            }
            Node::Call(function, ..) => {
                let writes = &self.facts.flow.functions[*function].writes;
                forget(known, |var| writes.contains(var));
            }
            _ => {}
        }
        self.simplifier.simplify(node);
    }

    fn branch(&mut self, [condition, then, otherwise]: &mut [Node; 3], known: &mut Known) {
        self.fold(condition, known);
        if let Some(holds) = condition.statements().last().and_then(Node::as_bool) {
            return self.fold(if holds { then } else { otherwise }, known);
        }
        let mut other = known.clone();
        self.fold(then, known);
        self.fold(otherwise, &mut other);
        if then.never_ends() {
            *known = other;
        } else if !otherwise.never_ends() {
            known.retain(|var, value| other.get(var) == Some(value));
        }
    }
}
