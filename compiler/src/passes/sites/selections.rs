//! Turns `messages | selectattr(..) | map(attribute=..) | list` into a loop, which a conversation
//! can resume.

use chat_template_runtime::Types;
use chat_template_runtime::ops::{self, Role, Signature, access};

use super::{each_statement, own_part};
use crate::ir::{Node, Place, Program, Var, declare, operator};
use crate::passes::Facts;

pub(super) fn run(program: &mut Program) {
    let facts = Facts::new(program);
    let Program { body, names, .. } = program;
    let mut lowering = Lowering { facts: &facts, names, lists: Vec::new() };
    each_statement(body, &mut |statement| {
        let (part, mut setup) = (own_part(statement), Vec::new());
        // A variable is set only once its value is known.
        let part = if let Node::Set(_, value) = part { value } else { part };
        let changing = facts.flow.writes(part).iter().collect::<Vec<_>>();
        lowering.lower(part, true, &changing, &mut setup);
        if let Node::Set(var, value) = statement
            && matches!(**value, Node::Get(list) if lowering.lists.contains(&list))
            && facts.typing.variable(*var).within(Types::LIST | Types::MESSAGES)
        {
            lowering.lists.push(*var);
        }
        setup
    });
}

struct Lowering<'l> {
    facts: &'l Facts,
    names: &'l mut Vec<String>,
    /// The variables that hold a selection.
    lists: Vec<Var>,
}

/// What a chain of filters does with one item.
struct Chain {
    source: Node,
    /// Each of these must hold, in order.
    tests: Vec<Node>,
    value: Node,
    /// Whether `value` is known to be a message.
    is_message: bool,
    cannot_fail: bool,
    place: Place,
}

impl Lowering<'_> {
    /// `is_first` says that nothing in the statement runs before `node`.
    fn lower(&mut self, node: &mut Node, is_first: bool, changing: &[Var], setup: &mut Vec<Node>) {
        let reads_all = node.applied(Role::Filter, "list").is_some()
            || node.operands("iterate").is_some_and(|it| it[1] == Node::bool(false));
        let is_reader = reads_all
            || ["first", "join"].iter().any(|it| node.applied(Role::Filter, it).is_some());
        let item = self.names.len();
        let chain = is_reader.then(|| self.chain(&node.children()[0], item)).flatten();
        if let Some(chain) = chain
            && chain.source != node.children()[0]
            && (chain.cannot_fail || is_first && reads_all)
            && !self.facts.flow.reads(&node.children()[0]).iter().any(|var| changing.contains(&var))
        {
            let [item, index, list] =
                ["item", "index", "selected"].map(|it| declare(self.names, it));
            let Chain { source, tests, value, place, .. } = chain;
            let sum = Node::op("+", [Node::Get(list), Node::op("list", [value], place)], place);
            let body =
                tests.into_iter().rfold(Node::set(list, sum), |then, test| Node::when(test, then));
            let sequence = Node::op("iterate", [source, Node::bool(false)], place);
            setup.push(Node::set(list, Node::op("list", [], place)));
            setup.push(Node::each(sequence, index, item, body, place));
            self.lists.push(list);
            *(if reads_all { node } else { &mut node.children_mut()[0] }) = Node::Get(list);
            return;
        }
        for (at, child) in node.children_mut().iter_mut().enumerate() {
            self.lower(child, is_first && at == 0, changing, setup);
        }
    }

    /// `None` unless `node` is a list of messages, after any number of filters that are understood.
    fn chain(&self, node: &Node, item: Var) -> Option<Chain> {
        let typing = &self.facts.typing;
        let is_message = typing.of(node) == Types::MESSAGES && typing.is_pure(node);
        if is_message || matches!(node, Node::Get(var) if self.lists.contains(var)) {
            let (source, value, place) = (node.clone(), Node::Get(item), Place::default());
            let cannot_fail = true;
            return Some(Chain {
                source,
                tests: Vec::new(),
                value,
                is_message,
                cannot_fail,
                place,
            });
        }
        let &Node::Op(op, ref arguments, place) = node else { return None };
        let (Role::Filter, [items, positional, keywords]) = (op.role, &arguments[..]) else {
            return None;
        };
        let mut chain = Chain { place, ..self.chain(items, item)? };
        match (op.name, positional.operands("tuple")?, keywords.operands("dict")?) {
            ("map", [], [keyword, name]) if keyword.as_str() == Some("attribute") => {
                chain.value = attribute(&mut chain, name)?;
                chain.is_message = false;
            }
            ("selectattr" | "rejectattr", [name, test @ ..], []) => {
                let subject = attribute(&mut chain, name)?;
                let holds = self.test(subject, test, &mut chain)?;
                chain.tests.push(if op.name == "selectattr" { holds } else { Node::not(holds) });
            }
            _ => return None,
        }
        Some(chain)
    }

    /// The test that `selectattr` makes, from its name and arguments.
    fn test(&self, subject: Node, test: &[Node], chain: &mut Chain) -> Option<Node> {
        let [name, arguments @ ..] = test else {
            return Some(Node::op("truthy", [subject], chain.place));
        };
        let op = match name.as_str()? {
            "equalto" | "eq" | "==" => operator("=="),
            name => ops::find(Role::Test, name)?,
        };
        let fits = op.signature.parameters().all(Signature::is_required)
            && op.signature.parameters().count() == 1 + arguments.len();
        if !fits || !arguments.iter().all(|it| self.facts.typing.is_pure(it)) {
            return None;
        }
        let searches_list = op.name == "in"
            && ["list", "tuple"].iter().any(|name| arguments[0].operands(name).is_some());
        chain.cannot_fail &= searches_list || Types::ANY.within(op.sure);
        Some(Node::Op(op, [&[subject], arguments].concat(), chain.place))
    }
}

/// The value of the attribute `name`, if that is a plain name rather than a path or an index.
fn attribute(chain: &mut Chain, name: &Node) -> Option<Node> {
    let text = name.as_str()?;
    if text.contains('.') || text.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    chain.cannot_fail &= chain.is_message;
    let op = if access::is_attribute(text) { "item" } else { "field" };
    Some(Node::op(op, [chain.value.clone(), name.clone()], chain.place))
}
