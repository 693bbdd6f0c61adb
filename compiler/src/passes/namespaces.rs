//! Gives each field of a namespace a variable of its own, unless the namespace is passed around.

use std::collections::BTreeMap;

use chat_template_runtime::ops::{Role, access};

use crate::analysis::{Flow, VarSet};
use crate::ir::{Node, Program, Var};

/// Each `namespace(..)` sets every field.
const MAX_FIELDS: usize = 48;

/// Returns whether anything changed.
pub(super) fn run(program: &mut Program) -> bool {
    let mut uses = Uses::default();
    program.functions.iter().flat_map(|it| &it.parameters).for_each(|&var| uses.other.insert(var));
    program.bodies().for_each(|body| uses.note(body));
    // A recursive macro would have to put the fields back as well.
    let flow = Flow::new(program);
    for (_, function) in program.functions.iter().enumerate().filter(|it| flow.is_recursive(it.0)) {
        let mut shared = Flow::own_writes(&function.body);
        shared.keep(&flow.shared);
        uses.other.add(&shared);
    }
    let mut fields: BTreeMap<Var, BTreeMap<String, Var>> = BTreeMap::new();
    for var in uses.made.iter().filter(|&var| !uses.other.contains(var)) {
        let namespace = program.names[var].clone();
        let names = uses.fields.remove(&var).unwrap_or_default().into_iter();
        if names.len() > MAX_FIELDS {
            continue;
        }
        let declared =
            names.map(|name| (name.clone(), program.declare(&format!("{namespace}_{name}"))));
        fields.insert(var, declared.collect());
    }
    program.change_bodies(|body, names| body.rewrite(&mut |node| replace(node, &fields, names)));
    !fields.is_empty()
}

/// The names and values in `namespace(a = 1, b = 2)`.
fn initial_fields(node: &Node) -> Option<&[[Node; 2]]> {
    let [positional, keywords] = node.applied(Role::Function, "namespace")? else { return None };
    let pairs = keywords.operands("dict")?.as_chunks().0;
    let is_plain = pairs.iter().all(|[name, _]| name.as_str().is_some_and(is_field));
    (positional.operands("tuple")?.is_empty() && is_plain).then_some(pairs)
}

/// Whether the sandbox lets a template have a field of this name.
fn is_field(name: &str) -> bool {
    !name.starts_with('_')
}

/// The namespace and the field, in a read or a write of a field.
fn field_access(node: &Node) -> Option<(Var, &str)> {
    let Node::Op(op, arguments, _) = node else { return None };
    let [Node::Get(var), name, ..] = &arguments[..] else { return None };
    let name = name.as_str().filter(|name| is_field(name))?;
    let is_access = matches!(op.name, "field" | "attr" | "set_attr")
        || op.name == "item" && access::is_attribute(name);
    (op.role == Role::Operator && is_access).then_some((*var, name))
}

#[derive(Default)]
struct Uses {
    /// Variables that are set to a new namespace.
    made: VarSet,
    /// Variables that are set or read in any other way.
    other: VarSet,
    fields: BTreeMap<Var, std::collections::BTreeSet<String>>,
}

impl Uses {
    fn note(&mut self, node: &Node) {
        let mut children = node.children();
        match node {
            Node::Get(var) => self.other.insert(*var),
            Node::For(each, _) => self.other.insert(each.item),
            Node::Set(var, value) => match initial_fields(value) {
                Some(pairs) => {
                    self.made.insert(*var);
                    let names = pairs.iter().filter_map(|[name, _]| name.as_str());
                    self.fields.entry(*var).or_default().extend(names.map(str::to_owned));
                }
                None => self.other.insert(*var),
            },
            _ => {
                if let Some((var, name)) = field_access(node) {
                    self.fields.entry(var).or_default().insert(name.to_owned());
                    children = &children[1..];
                }
            }
        }
        children.iter().for_each(|child| self.note(child));
    }
}

fn replace(
    node: &mut Node,
    namespaces: &BTreeMap<Var, BTreeMap<String, Var>>,
    names: &mut Vec<String>,
) {
    if let Node::Set(var, value) = node
        && let (Some(fields), Some(pairs)) = (namespaces.get(var), initial_fields(value))
    {
        // A value may read the namespace that is being replaced, so all are worked out first.
        let (mut first, mut values) = (Vec::new(), BTreeMap::new());
        for [name, value] in pairs {
            let var = crate::ir::declare(names, "value");
            first.push(Node::set(var, value.clone()));
            values.insert(name.as_str(), Node::Get(var));
        }
        let value =
            |name: &str| values.get(&Some(name)).cloned().unwrap_or_else(|| Node::undefined(name));
        *node = Node::seq(
            first.into_iter().chain(fields.iter().map(|(name, &var)| Node::set(var, value(name)))),
        );
    } else if let Some(&field) =
        field_access(node).and_then(|(var, name)| namespaces.get(&var)?.get(name))
    {
        *node = match node.children_mut() {
            [_, _, value] => Node::set(field, value.take()),
            _ => Node::Get(field),
        };
    }
}
