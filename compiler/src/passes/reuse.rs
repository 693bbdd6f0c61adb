//! Looks each field up once, trims or lowers each string once, and writes a role as a literal where a test has just named it.

use chat_template_runtime::Types;
use chat_template_runtime::ops::{Effect, Role};

use super::Facts;
use super::simplify::Simplifier;
use crate::analysis::VarSet;
use crate::ir::{Const, Node, Program, Var, declare};

/// Operations that give the same for the same arguments, unless an object changes.
const LOOKUPS: &[(Role, &[&str])] = &[
    (Role::Operator, &["field", "attr", "item", "before", "after", "is_last", "split_item"]),
    (Role::Filter, &["lower", "upper", "trim", "length"]),
    (Role::Method, &["lower", "upper", "strip", "get"]),
];
const ROLES: [&str; 5] = ["system", "developer", "user", "assistant", "tool"];

/// Bounds the cost of a search, and how many values stay live.
const MAX_KNOWN: usize = 24;

pub(super) fn run(program: &mut Program) {
    let facts = Facts::new(program);
    let changes = |node: &Node| matches!(node, Node::Op(op, ..) if op.effect == Effect::Changes && !["watch", "watch_equal", "finish"].contains(&op.name));
    let objects_change = program.bodies().any(|body| body.any(&changes));
    program.change_bodies(|body, names| {
        let first = names.len();
        let (reused, marked) = Default::default();
        let mut reuser = Reuser { facts: &facts, objects_change, names, first, reused, marked };
        reuser.walk(body, &mut Known::new());
        let is_unused = |var: Var| var >= first && !reuser.reused.contains(var);
        body.rewrite(&mut |node| {
            if let Node::Seq(nodes) = node
                && let [Node::Set(var, value), Node::Get(_)] = &mut nodes[..]
                && is_unused(*var)
            {
                *node = value.take();
            }
        });
    });
    let facts = Facts::new(program);
    program.change_bodies(|body, names| {
        let mut simplifier = Simplifier { typing: &facts.typing, names };
        body.rewrite(&mut |node| simplifier.simplify(node));
    });
}

/// Lookups and variables, each with the variable or the constant that it equals.
type Known = Vec<(Key, Node)>;

/// An operation's path and its arguments, or no path and one variable.
type Key = (&'static str, Vec<Node>);

/// What is known if a condition fails, and if it holds. `None` where that cannot happen.
type Outcomes = [Option<Known>; 2];

fn either(a: Option<Known>, b: Option<Known>) -> Option<Known> {
    match (a, b) {
        (Some(mut a), Some(b)) => {
            a.retain(|entry| b.contains(entry));
            Some(a)
        }
        (a, b) => a.or(b),
    }
}

fn forget(known: &mut Known, changes: impl Fn(Var) -> bool) {
    known.retain(|((_, parts), _)| {
        !parts.iter().any(|it| matches!(it, Node::Get(var) if changes(*var)))
    });
}

/// The constant or the variable that a node ends in.
fn atom(node: &Node) -> Option<&Node> {
    node.statements().last().filter(|last| matches!(last, Node::Const(_) | Node::Get(_)))
}

struct Reuser<'r> {
    facts: &'r Facts,
    objects_change: bool,
    names: &'r mut Vec<String>,
    /// The first variable that this pass declared.
    first: Var,
    reused: VarSet,
    /// Those of its variables that may hold markup.
    marked: VarSet,
}

impl Reuser<'_> {
    fn walk(&mut self, node: &mut Node, known: &mut Known) {
        let types = matches!(node, Node::Op(op, ..) if LOOKUPS.iter().any(|(role, names)| op.role == *role && names.contains(&op.name)))
            .then(|| [&*node, &node.children()[0]].map(|it| self.facts.typing.of(it)));
        match node {
            Node::If(parts) => {
                let [condition, then, otherwise] = &mut **parts;
                let [fails, holds] = self.test(condition, std::mem::take(known));
                let [a, b] = [(otherwise, fails), (then, holds)].map(|(branch, mut known)| {
                    self.walk(branch, known.as_mut().unwrap_or(&mut Known::new()));
                    known.filter(|_| !branch.never_ends())
                });
                *known = either(a, b).unwrap_or_default();
            }
            // A site reads only its inputs, and may be skipped.
            Node::Site(_, body) => {
                self.walk(body, &mut Known::new());
                known.clear();
            }
            Node::For(each, parts) => {
                self.walk(&mut parts[0], known);
                let writes = self.facts.flow.writes(&parts[1]);
                let (index, item, is_site) = (each.index, each.item, each.site.is_some());
                forget(known, |var| writes.contains(var) || var == index || var == item);
                self.walk(&mut parts[1], &mut if is_site { Known::new() } else { known.clone() });
            }
            _ => node.children_mut().iter_mut().for_each(|child| self.walk(child, known)),
        }
        match (&*node, types) {
            (Node::Set(var, _), _) => forget(known, |changed| changed == *var),
            (Node::Call(function, ..), _) => {
                forget(known, |var| self.facts.flow.functions[*function].writes.contains(var));
            }
            (_, Some([result, subject]))
                if !(self.objects_change && subject.meets(Types::OBJECT)) =>
            {
                self.look_up(node, result, known);
            }
            _ => {}
        }
        if let Some((_, role)) =
            known.iter().find(|((name, parts), _)| name.is_empty() && parts[0] == *node)
        {
            *node = role.clone();
        }
    }

    fn look_up(&mut self, node: &mut Node, result: Types, known: &mut Known) {
        let Node::Op(op, arguments, _) = &*node else { return };
        // A later argument could set a variable that an earlier one has read.
        let is_plain = |it: &Node| {
            !matches!(it, Node::Seq(_))
                || matches!(atom(it), Some(Node::Get(var)) if *var >= self.first)
        };
        let parts = arguments.iter().map(|it| atom(it).filter(|_| is_plain(it)).cloned());
        let Some(parts) = parts.collect::<Option<Vec<_>>>() else { return };
        let key = (op.path, parts);
        if let Some((_, earlier @ Node::Get(var))) = known.iter().find(|(found, _)| *found == key) {
            self.reused.insert(*var);
            *node = earlier.clone();
        } else if known.len() < MAX_KNOWN {
            let var = declare(self.names, key.1.get(1).and_then(Node::as_str).unwrap_or(op.name));
            if result.meets(Types::MARKUP) {
                self.marked.insert(var);
            }
            known.push((key, Node::Get(var)));
            *node = Node::Seq(vec![Node::set(var, node.take()), Node::Get(var)]);
        }
    }

    fn test(&mut self, node: &mut Node, mut known: Known) -> Outcomes {
        if let Some(holds) = node.as_bool() {
            return if holds { [None, Some(known)] } else { [Some(known), None] };
        }
        if let Node::If(parts) = node {
            let [condition, then, otherwise] = &mut **parts;
            let [fails, holds] = self.test(condition, known);
            let [[a, b], [c, d]] = [(otherwise, fails), (then, holds)].map(|(branch, known)| {
                known.map_or([None, None], |known| self.test(branch, known))
            });
            return [either(a, c), either(b, d)];
        }
        self.walk(node, &mut known);
        let mut if_true = known.clone();
        if let Some([value, role @ Node::Const(Const::Str(text))]) = node.operands("==")
            && let Some(value @ Node::Get(var)) = atom(value)
            && ROLES.contains(&&**text)
            && !self.may_be_markup(*var)
        {
            if_true.push((("", vec![value.clone()]), role.clone()));
        }
        [Some(known), Some(if_true)]
    }

    fn may_be_markup(&self, var: Var) -> bool {
        if var >= self.first {
            self.marked.contains(var)
        } else {
            self.facts.typing.variable(var).meets(Types::MARKUP)
        }
    }
}
