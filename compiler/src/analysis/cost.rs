//! Which operations take a time that does not grow with the request.

use chat_template_runtime::ops::{Op, Role};

use crate::ir::Node;

/// The bytes of a constant that take no time to compare.
const SHORT: usize = 256;

const OPERATORS: &[&str] = &[
    "field",
    "attr",
    "truthy",
    "-",
    "neg",
    "identical",
    "expect_text",
    "to_text",
    "iterate",
    "pairs",
    "nth",
    "before",
    "after",
    "is_last",
    "count",
    "count_up_to",
    "watch",
    "watch_equal",
    "variable",
    "unsupplied",
    "has_tools",
    "check_fixed",
    "accumulate",
    "extend_text",
    "set_attr",
    "list",
    "tuple",
    "unpack",
    "finish",
];

/// Whether the operation reads no more than a few bytes or items, or counts its own steps.
pub(crate) fn is_quick(op: &Op, arguments: &[Node]) -> bool {
    let is_short = |node: &Node| node.as_str().is_none_or(|text| text.len() <= SHORT);
    let has_constant = arguments.iter().any(|it| matches!(it, Node::Const(_)) && is_short(it));
    match (op.role, op.name) {
        (Role::Operator, "==" | "<" | "<=" | ">" | ">=") => has_constant,
        (Role::Operator, "+") => arguments.iter().any(|argument| argument.as_int().is_some()),
        // On a list these are quick, and on a string they count their own steps.
        (Role::Operator, "item" | "slice") | (Role::Filter, "length" | "count") => true,
        (Role::Operator, name) => OPERATORS.contains(&name),
        (Role::Test, _) => arguments.len() == 1 && !matches!(op.name, "lower" | "upper"),
        (Role::Filter, "default" | "d" | "items" | "first" | "last") => true,
        (Role::Method, "get" | "items") => true,
        (Role::Function, "range" | "raise_exception") => true,
        _ => false,
    }
}
