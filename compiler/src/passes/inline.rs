//! Copies macros into their callers: all of one that is small or called once, and otherwise a
//! first branch that only prints an argument, so that such an argument is never copied.

use std::collections::HashMap;

use super::Facts;
use crate::analysis::Flow;
use crate::ir::{Function, Node, Program, Var, declare};

/// A macro of up to this many nodes is copied into every caller.
const SMALL: usize = 40;

/// Keeps the tree, and so the stack of every later step, bounded.
const MAX_DEPTH: usize = 120;

/// Returns whether anything changed.
pub(super) fn run(program: &mut Program) -> bool {
    let facts = Facts::new(program);
    let mut call_counts = vec![0; program.functions.len()];
    for body in program.bodies() {
        body.visit(&mut |node| {
            if let Node::Call(function, ..) = node {
                call_counts[*function] += 1;
            }
        });
    }
    // Callees go first, so that each copy is final.
    let mut order: Vec<_> = (0..call_counts.len()).filter(|&it| call_counts[it] > 0).collect();
    order.sort_by_key(|&function| facts.flow.functions[function].calls.iter().count());
    let mut changed = false;
    for index in order.into_iter().filter(|&index| !facts.flow.is_recursive(index)) {
        let function = program.functions[index].clone();
        let whole = call_counts[index] == 1 || function.body.size() <= SMALL;
        let shortcut = shortcut(&function, index, &facts);
        let depth = function.body.depth();
        program.change_bodies(|body, names| {
            let fits = whole && body.depth() + depth <= MAX_DEPTH;
            let Some(copied) = fits.then_some(&function.body).or(shortcut.as_ref()) else { return };
            body.rewrite(&mut |node| match node {
                Node::Call(called, arguments, place) if *called == index => {
                    let sets = function.parameters.iter().zip(arguments.drain(..));
                    let (place, mut copy) = (*place, copied.clone());
                    let mut renamed = Renamed { names, flow: &facts.flow, new: HashMap::new() };
                    copy.rewrite(&mut |node| match node {
                        Node::Call(called, _, at) if *called == index => *at = place,
                        _ => renamed.apply(node),
                    });
                    let sets: Vec<_> =
                        sets.map(|(&var, value)| Node::set(renamed.var(var), value)).collect();
                    *node = Node::seq(sets.into_iter().chain([copy]));
                    changed = true;
                }
                _ => {}
            });
        });
    }
    changed
}

/// The function's first branch, if that only prints an argument, and else a call.
fn shortcut(function: &Function, index: usize, facts: &Facts) -> Option<Node> {
    let Node::If(parts) = &function.body else { return None };
    let [condition, then @ Node::Print(value, place), _] = &**parts else { return None };
    let arguments = function.parameters.iter().map(|&var| Node::Get(var)).collect();
    let call = Node::Call(index, arguments, *place);
    let is_cheap = condition.size() <= SMALL && facts.typing.is_pure(condition);
    (is_cheap && matches!(**value, Node::Get(_)))
        .then(|| Node::choose(condition.clone(), then.clone(), call))
}

/// Gives one copy of a function variables of its own.
struct Renamed<'r> {
    names: &'r mut Vec<String>,
    flow: &'r Flow,
    new: HashMap<Var, Var>,
}

impl Renamed<'_> {
    fn var(&mut self, var: Var) -> Var {
        if self.flow.shared.contains(var) {
            return var;
        }
        let name = self.names[var].clone();
        *self.new.entry(var).or_insert_with(|| declare(self.names, &name))
    }

    fn apply(&mut self, node: &mut Node) {
        match node {
            Node::Get(var) | Node::Set(var, _) => *var = self.var(*var),
            Node::For(each, _) => {
                (each.index, each.item) = (self.var(each.index), self.var(each.item))
            }
            _ => {}
        }
    }
}
