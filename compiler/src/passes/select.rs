//! Picks the cheapest way to build each string or list that must exist.

use chat_template_runtime::Types;

use crate::analysis::Typing;
use crate::ir::{Node, Program, operator};

pub(super) fn run(program: &mut Program) {
    let typing = Typing::new(program);
    let mut lanes = Vec::new();
    program.change_bodies(|body, _| {
        body.rewrite(&mut |node| {
            join_texts(node, &typing);
            accumulate(node, &typing, &mut lanes);
        });
    });
}

/// `~` would write its parts and then copy them back.
fn join_texts(node: &mut Node, typing: &Typing) {
    if let Node::Op(op, parts, place) = node
        && op.name == "~"
    {
        *op = operator("join_texts");
        for part in parts.iter_mut().filter(|part| !typing.is(part, Types::STR | Types::MARKUP)) {
            *part = Node::op("to_text", [part.take()], *place);
        }
    }
}

/// Gives `total = total + more` a lane, where `total` is a variable or a namespace's field.
fn accumulate(node: &mut Node, typing: &Typing, lanes: &mut Vec<Vec<Node>>) {
    let is_field = node.operands("set_attr").is_some();
    let (total, sum) = match node {
        Node::Set(var, sum) => (vec![Node::Get(*var)], &mut **sum),
        Node::Op(_, arguments, _) if is_field => (arguments[..2].to_vec(), &mut arguments[2]),
        _ => return,
    };
    let is_total =
        |node: &Node| node.operands("field").unwrap_or(std::slice::from_ref(node)) == total;
    let is_counter = !typing.of(sum).meets(Types::STR | Types::LIST);
    let Node::Op(op, parts, _) = sum else { return };
    let name = match op.name {
        "join_texts" => "extend_text",
        "+" if !is_counter => "accumulate",
        _ => return,
    };
    let checked = parts[0].operands("expect_text").or(parts[0].operands("to_text"));
    if is_total(checked.map_or(&parts[0], |inner| &inner[0])) {
        let lane = lanes.iter().position(|known| *known == total).unwrap_or_else(|| {
            lanes.push(total);
            lanes.len() - 1
        });
        *op = operator(name);
        parts.insert(0, Node::int(lane as i64));
    }
}
