//! Names each place that makes a turn of a conversation cost its whole history.
//!
//! This is advice, so it goes by what is likely: a scan that can stop is taken to stop soon, and
//! what is gathered from system messages is taken to stay small.

use chat_template_runtime::Types;
use chat_template_runtime::ops::{Op, Role};

use crate::analysis::{History, VarSet, is_quick};
use crate::diagnostic::{Finding, Lint};
use crate::ir::{Loop, Node, Place, Program, Site};
use crate::passes::Facts;

/// What is wrong, and how to write it instead.
type Cause = (&'static str, &'static str);

const INNER_LOOP: Cause = (
    "this loop goes over all messages again for each message",
    "carry what it finds in a namespace from one message to the next, or end it with `break`",
);
const HIDDEN_LOOP: Cause = (
    "this loop over the messages is inside a block or a macro, so each turn runs all of it",
    "move it to the top level, and print in it rather than capturing its text",
);
const BACKWARDS: Cause = (
    "this loop goes backwards through all messages, so each turn runs all of it",
    "end it with `break` once it has its answer, or go forwards and keep the last match",
);
const OBJECT: Cause = (
    "this loop uses an object that can change unseen, so each turn runs all of it",
    "keep state in a namespace that is used only by its own name, as in `ns.field`, \
     rather than in a cycler, a joiner, a generator or a namespace that is passed around",
);
const CLOCK: Cause = (
    "this loop reads the clock with a format that is not a literal, so each turn runs all of it",
    "call `strftime_now` once, in front of the loop",
);
const MOVING: Cause = (
    "each pass of this loop uses a value that changes with each message, so each turn runs all of it",
    "only compare `messages | length` and `loop.revindex` with the index, or use `loop.last`",
);
const WALK: Cause = (
    "this reads all of a value that grows with the conversation, on each turn",
    "print or test each message in a loop over `messages` instead",
);

pub(super) fn check(program: &Program, facts: &Facts, history: &History) -> Vec<(usize, Finding)> {
    let (seen, called, found) = Default::default();
    let mut checker = Checker { facts, history, seen, called, found };
    checker.walk(&program.body, None);
    while let Some((function, nested)) = checker.called.pop() {
        checker.walk(&program.functions[function].body, Some(nested));
    }
    let finding = |(place, (message, help)): (Place, Cause)| {
        (place.source, Finding::new(Lint::WholeHistory, place.span, message).help(help))
    };
    checker.found.into_iter().map(finding).collect()
}

struct Checker<'c> {
    facts: &'c Facts,
    history: &'c History,
    /// The functions that have been called.
    seen: VarSet,
    /// Those still to check. They wait here, since a chain of calls may be deeper than the stack.
    called: Vec<(usize, Cause)>,
    found: Vec<(Place, Cause)>,
}

impl Checker<'_> {
    fn add(&mut self, place: Place, cause: Cause) {
        if !self.found.iter().any(|(it, _)| (it.source, it.line) == (place.source, place.line)) {
            self.found.push((place, cause));
        }
    }

    /// `nested` is what to say of a loop over the messages here, unless this is the top level.
    fn walk(&mut self, node: &Node, mut nested: Option<Cause>) {
        let history = self.history;
        match node {
            // An error ends the render.
            Node::Op(op, ..) if op.result == Types::NEVER => return,
            Node::Site(..) | Node::Capture(_) => nested = nested.or(Some(HIDDEN_LOOP)),
            Node::For(each, parts) if history.is_long_loop(parts) => {
                let cause = match &each.site {
                    Some(site) => self.resumed(each, site, parts),
                    None => Some(nested.unwrap_or(CLOCK)),
                };
                cause.into_iter().for_each(|cause| self.add(each.place, cause));
                nested = Some(INNER_LOOP);
            }
            Node::For(..) => nested = nested.or(Some(HIDDEN_LOOP)),
            Node::Call(function, ..) if !self.seen.contains(*function) => {
                self.seen.insert(*function);
                self.called.push((*function, nested.unwrap_or(HIDDEN_LOOP)));
            }
            Node::Set(var, value) if History::is_addition(*var, value) => {
                return value.children()[1..].iter().for_each(|it| self.walk(it, nested));
            }
            Node::Print(value, place) if history.grows(value) => self.add(*place, WALK),
            Node::Op(op, arguments, place)
                if walks(op, arguments) && arguments.iter().any(|it| history.grows(it)) =>
            {
                self.add(*place, WALK);
            }
            _ => {}
        }
        node.children().iter().for_each(|child| self.walk(child, nested));
    }

    /// Why a loop that has a site is still run from its start.
    fn resumed(&self, each: &Loop, site: &Site, [sequence, body]: &[Node; 2]) -> Option<Cause> {
        let history = self.history;
        if history.runs_backwards(sequence) {
            Some(BACKWARDS)
        } else if site
            .inputs
            .iter()
            .chain(&site.positions)
            .any(|&var| history.is_object(&Node::Get(var)))
        {
            Some(OBJECT)
        } else {
            let carried = self.facts.flow.writes(body);
            let is_moving =
                |&var: &usize| !carried.contains(var) && history.is_restless(&Node::Get(var));
            (site.inputs.iter().any(is_moving) || self.pins(body, each, site)).then_some(MOVING)
        }
    }

    /// Whether most passes pin a position that changes with each message.
    fn pins(&self, node: &Node, each: &Loop, site: &Site) -> bool {
        let singles_out = |node: &Node| {
            node.operands("is_last").is_some_and(|it| it[1] == Node::Get(each.index))
                || node.operands("watch_equal").is_some()
        };
        match (node, node.operands("watch")) {
            (_, Some([_, position @ Node::Get(var)])) if site.positions.contains(var) => {
                // The store sees how much of the messages themselves is read.
                let is_copy = !self.facts.typing.of(position).meets(Types::MESSAGES);
                self.history.is_restless(position) || is_copy && self.history.grows(position)
            }
            (Node::If(parts), _) if parts[0].any(&singles_out) => false,
            _ => node.children().iter().any(|child| self.pins(child, each, site)),
        }
    }
}

/// Whether an operation reads or copies each item of a list.
fn walks(op: &Op, arguments: &[Node]) -> bool {
    match (op.role, op.name, arguments) {
        (Role::Filter, "list" | "reverse", _) => false,
        (Role::Operator, "slice", [.., step]) => {
            step.as_int().is_some_and(|it| it.unsigned_abs() > 1)
        }
        _ => !is_quick(op, arguments),
    }
}
