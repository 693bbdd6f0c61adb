//! Gives nested functions the variables around them, also under recursion.
//!
//! A variable that a nested function reads is shared by the whole program, and a recursive
//! function puts back the value that it found. A call block can run while a deeper call of its own
//! macro is under way, or be kept until after a later call. There it carries copies of what it reads.

use std::ops::Range;

use super::Lowering;
use crate::analysis::{Flow, VarSet};
use crate::ir::{Const, Node, Place, Var, declare};

/// A function that has been lowered.
pub(super) struct Lowered {
    pub(super) function: usize,
    /// The variables declared inside it.
    pub(super) variables: Range<Var>,
    /// Of a call block, the functions that it stands in.
    pub(super) block_within: Vec<usize>,
    /// Whether it may be kept, and called after those functions have returned.
    pub(super) is_kept: bool,
    pub(super) place: Place,
}

impl Lowering<'_> {
    pub(super) fn close_functions(&mut self) {
        let (flow, lowered) = (Flow::new(&self.program), std::mem::take(&mut self.definitions));
        let recursive: Vec<_> =
            lowered.iter().filter(|it| flow.is_recursive(it.function)).collect();
        // As they are before `carry` adds stores of its own.
        let bodies: Vec<_> = self.program.functions.iter().map(|it| it.body.clone()).collect();
        for block in &lowered {
            let owners = (lowered.iter().filter(|it| block.block_within.contains(&it.function)))
                .filter(|it| block.is_kept || flow.is_recursive(it.function));
            let mut captured: VarSet = owners.flat_map(|owner| owner.variables.clone()).collect();
            block.variables.clone().for_each(|var| captured.remove(var));
            captured.keep(&flow.functions[block.function].reads);
            // What it sets would be set in the copies. Only a lazy loop's `fetch` is not in `lowered`.
            let sets_copy = |node: &Node| match node {
                Node::Set(var, _) => captured.contains(*var),
                Node::Call(callee, ..) if lowered.iter().all(|it| it.function != *callee) => {
                    flow.functions[*callee].writes.iter().any(|var| captured.contains(var))
                }
                _ => false,
            };
            if bodies[block.function].any(&sets_copy) {
                let message =
                    "a call block in a recursive macro looks ahead or calls `loop.changed`";
                self.refuse(block.place, message, "`set` a variable to that before the block");
            }
            let captured: Vec<_> = captured.iter().collect();
            if !captured.is_empty() {
                self.program.change_bodies(|body, names| carry(body, block, &captured, names));
            }
        }
        for Lowered { function, variables, .. } in recursive {
            let body = &mut self.program.functions[*function].body;
            let mut own = Flow::own_writes(body);
            own.keep(&flow.shared);
            let own: Vec<_> = own.iter().filter(|var| variables.contains(var)).collect();
            *body = restoring(&own, body.take(), &mut self.program.names);
        }
    }
}

/// Runs `body`, and then gives `vars` the values that they had.
fn restoring(vars: &[Var], body: Node, names: &mut Vec<String>) -> Node {
    let pairs: Vec<_> = vars.iter().map(|&var| (var, declare(names, "outer"))).collect();
    let save = pairs.iter().map(|&(var, outer)| Node::set(outer, Node::Get(var)));
    let restore = pairs.iter().map(|&(var, outer)| Node::set(var, Node::Get(outer)));
    Node::seq(save.chain([body]).chain(restore))
}

/// Makes a call block's value hold `captured`, and each call of it run with those values.
fn carry(node: &mut Node, block: &Lowered, captured: &[Var], names: &mut Vec<String>) {
    let (function, place) = (Node::Const(Const::Macro(block.function)), block.place);
    if *node == function {
        let values = captured.iter().map(|&var| Node::Get(var));
        *node =
            Node::op("closure", [function].into_iter().chain(values).collect::<Vec<_>>(), place);
        return;
    }
    let Node::If(parts) = node else {
        return node.children_mut().iter_mut().for_each(|it| carry(it, block, captured, names));
    };
    let [test, call, rest] = &mut **parts;
    let tested = test.operands("identical").filter(|it| it[1] == function).map(|it| it[0].clone());
    carry(call, block, captured, names);
    carry(rest, block, captured, names);
    let Some(closure) = tested else { return carry(test, block, captured, names) };
    let (held, text) = (declare(names, "closure"), declare(names, "text"));
    let unpack =
        |(index, &var)| Node::set(var, Node::op("nth", [Node::Get(held), Node::int(index)], place));
    let run = Node::seq((0..).zip(captured).map(unpack).chain([Node::set(text, call.take())]));
    *call = Node::seq([Node::set(held, closure), restoring(captured, run, names), Node::Get(text)]);
}
