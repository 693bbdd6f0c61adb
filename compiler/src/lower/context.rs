//! The variables that a template gets from outside.

use std::collections::HashMap;

use chat_template_runtime::ops::{self, Role};

use crate::ir::{Const, Node, Place, Program, Var};
use crate::model::{Model, is_token};
use crate::settings::{Fixed, Settings};

/// The tokens that a tokenizer's class may have when its config does not.
const STANDARD_TOKENS: [&str; 7] =
    ["bos_token", "eos_token", "unk_token", "sep_token", "pad_token", "cls_token", "mask_token"];

/// Looks each variable up once, before the template starts.
pub(super) struct Context<'t> {
    model: &'t Model,
    fixed: &'t [(String, Fixed)],
    variables: HashMap<String, Var>,
    pub(super) prologue: Vec<Node>,
}

impl<'t> Context<'t> {
    pub(super) fn new(model: &'t Model, settings: &'t Settings) -> Self {
        let check = |(name, value): &(String, Fixed)| {
            Node::op("check_fixed", [Node::str(name), constant(value)], Place::default())
        };
        let prologue = settings.fixed.iter().map(check).collect();
        Self { model, fixed: &settings.fixed, variables: HashMap::new(), prologue }
    }

    pub(super) fn read(&mut self, name: &str, program: &mut Program) -> Node {
        if name == "messages" {
            return Node::Const(Const::Messages);
        }
        if let Some((_, value)) = self.fixed.iter().find(|(fixed, _)| fixed == name) {
            return constant(value);
        }
        if !self.variables.contains_key(name) {
            let var = program.declare(name);
            self.variables.insert(name.to_owned(), var);
            self.prologue.push(Node::set(var, self.look_up(name)));
        }
        Node::Get(self.variables[name])
    }

    /// Whether transformers may have a token of this name, which the files at hand do not give.
    fn is_missing_token(&self, name: &str) -> bool {
        let Model { special_tokens, absent_tokens, .. } = self.model;
        (STANDARD_TOKENS.contains(&name) || is_token(name) && special_tokens.is_empty())
            && !absent_tokens.iter().any(|absent| absent == name)
    }

    fn look_up(&self, name: &str) -> Node {
        let token = self.model.special_tokens.iter().find(|(token, _)| token == name);
        let default = match (name, token) {
            (_, Some((_, text))) => Node::str(text),
            ("tools" | "documents", _) => Node::NONE,
            ("add_generation_prompt", _) => Node::bool(true),
            _ if self.is_missing_token(name) => {
                Node::op("unsupplied", [Node::str(name)], Place::default())
            }
            _ if ops::find(Role::Function, name).is_some() => Node::Const(Const::Builtin),
            _ => Node::undefined(name),
        };
        Node::op("variable", [Node::str(name), default], Place::default())
    }
}

fn constant(value: &Fixed) -> Node {
    match value {
        Fixed::None => Node::NONE,
        Fixed::Bool(value) => Node::bool(*value),
        Fixed::Int(value) => Node::int(*value),
        Fixed::Float(value) => Node::Const(Const::Float(value.to_bits())),
        Fixed::Str(text) => Node::str(text),
    }
}
