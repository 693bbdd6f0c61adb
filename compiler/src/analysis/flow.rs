//! Which variables a piece of code reads and writes, also through the functions that it calls.

use std::collections::BTreeMap;

use fixedbitset::FixedBitSet;

use crate::ir::{Node, Program, Var};

/// A set of variables, or of functions.
#[derive(Clone, Debug, Default)]
pub(crate) struct VarSet(FixedBitSet);

impl VarSet {
    pub(crate) fn insert(&mut self, var: Var) {
        self.0.grow_and_insert(var);
    }

    pub(crate) fn remove(&mut self, var: Var) {
        if self.contains(var) {
            self.0.remove(var);
        }
    }

    pub(crate) fn contains(&self, var: Var) -> bool {
        self.0.contains(var)
    }

    /// Returns whether the set grew.
    pub(crate) fn add(&mut self, other: &Self) -> bool {
        let grows = !other.0.is_subset(&self.0);
        self.0.union_with(&other.0);
        grows
    }

    pub(crate) fn keep(&mut self, other: &Self) {
        self.0.intersect_with(&other.0);
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = Var> {
        self.0.ones()
    }
}

impl FromIterator<Var> for VarSet {
    fn from_iter<I: IntoIterator<Item = Var>>(vars: I) -> Self {
        Self(vars.into_iter().collect())
    }
}

/// What calling a function can do.
#[derive(Clone, Default)]
pub(crate) struct Summary {
    /// The shared variables that it may read before it sets them.
    pub(crate) reads: VarSet,
    /// The shared variables that it may set.
    pub(crate) writes: VarSet,
    /// The functions that it may reach.
    pub(crate) calls: VarSet,
}

pub(crate) struct Flow {
    pub(crate) functions: Vec<Summary>,
    /// The variables that more than one function mentions, counting the top level as one.
    pub(crate) shared: VarSet,
}

impl Flow {
    pub(crate) fn new(program: &Program) -> Self {
        let (mut seen, mut shared) = (VarSet::default(), VarSet::default());
        for body in program.bodies() {
            let mut mentioned = Self::mentions(body);
            let before = seen.clone();
            seen.add(&mentioned);
            mentioned.keep(&before);
            shared.add(&mentioned);
        }
        let mut flow =
            Self { functions: vec![Summary::default(); program.functions.len()], shared };
        let (mut order, mut grew) = (Vec::new(), true);
        let mut ordered = VarSet::default();
        for index in 0..program.functions.len() {
            callees_first(index, program, &mut ordered, &mut order);
        }
        while std::mem::take(&mut grew) {
            for &index in &order {
                let function = &program.functions[index];
                let (mut reads, mut writes) =
                    (flow.reads(&function.body), flow.writes(&function.body));
                reads.keep(&flow.shared);
                writes.keep(&flow.shared);
                let calls = flow.calls(&function.body);
                let summary = &mut flow.functions[index];
                grew |= summary.reads.add(&reads)
                    | summary.writes.add(&writes)
                    | summary.calls.add(&calls);
            }
        }
        flow
    }

    pub(crate) fn is_recursive(&self, function: usize) -> bool {
        self.functions[function].calls.contains(function)
    }

    /// How many nodes read each variable.
    pub(crate) fn read_counts<'n>(
        nodes: impl IntoIterator<Item = &'n Node>,
    ) -> BTreeMap<Var, usize> {
        let mut counts = BTreeMap::new();
        for node in nodes {
            node.visit(&mut |node| {
                if let Node::Get(var) = node {
                    *counts.entry(*var).or_default() += 1;
                }
            });
        }
        counts
    }

    /// The variables that `node` itself reads or sets.
    pub(crate) fn mentions(node: &Node) -> VarSet {
        let mut vars = Self::own_writes(node);
        node.visit(&mut |node| {
            if let Node::Get(var) = node {
                vars.insert(*var);
            }
        });
        vars
    }

    /// The variables that `node` may set, not counting the functions that it calls.
    pub(crate) fn own_writes(node: &Node) -> VarSet {
        let mut vars = VarSet::default();
        node.visit(&mut |node| match node {
            Node::Set(var, _) => vars.insert(*var),
            Node::For(each, _) => {
                [each.index, each.item].into_iter().for_each(|it| vars.insert(it))
            }
            _ => {}
        });
        vars
    }

    /// The variables that `node` may set.
    pub(crate) fn writes(&self, node: &Node) -> VarSet {
        let mut vars = Self::own_writes(node);
        for function in self.calls(node).iter() {
            vars.add(&self.functions[function].writes);
        }
        vars
    }

    /// The functions that `node` may reach.
    pub(crate) fn calls(&self, node: &Node) -> VarSet {
        let mut calls = VarSet::default();
        node.visit(&mut |node| {
            if let Node::Call(function, ..) = node {
                calls.insert(*function);
                calls.add(&self.functions[*function].calls);
            }
        });
        calls
    }

    /// The variables that `node` may read before it sets them.
    pub(crate) fn reads(&self, node: &Node) -> VarSet {
        let mut reads = VarSet::default();
        self.trace(node, &mut reads, &mut VarSet::default());
        reads
    }

    /// Adds to `reads` what `node` may read that is not yet `set`, and to `set` what it surely sets
    /// unless it jumps.
    pub(crate) fn trace(&self, node: &Node, reads: &mut VarSet, set: &mut VarSet) {
        match node {
            Node::Get(var) if !set.contains(*var) => reads.insert(*var),
            Node::If(parts) => {
                self.trace(&parts[0], reads, set);
                let mut otherwise = set.clone();
                self.trace(&parts[1], reads, set);
                self.trace(&parts[2], reads, &mut otherwise);
                set.keep(&otherwise);
            }
            Node::For(each, parts) => {
                self.trace(&parts[0], reads, set);
                let mut inside = set.clone();
                inside.insert(each.index);
                inside.insert(each.item);
                self.trace(&parts[1], reads, &mut inside);
            }
            _ => node.children().iter().for_each(|child| self.trace(child, reads, set)),
        }
        match node {
            Node::Set(var, _) => set.insert(*var),
            Node::Call(function, ..) => {
                let outer =
                    self.functions[*function].reads.iter().filter(|&var| !set.contains(var));
                outer.for_each(|var| reads.insert(var));
            }
            _ => {}
        }
    }
}

/// Adds a function to `order` after those that it calls, so that few rounds summarise them all.
fn callees_first(index: usize, program: &Program, seen: &mut VarSet, order: &mut Vec<usize>) {
    if seen.contains(index) {
        return;
    }
    seen.insert(index);
    let mut callees = Vec::new();
    program.functions[index].body.visit(&mut |node| {
        if let Node::Call(callee, ..) = node {
            callees.push(*callee);
        }
    });
    callees.into_iter().for_each(|callee| callees_first(callee, program, seen, order));
    order.push(index);
}
