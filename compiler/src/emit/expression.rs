//! Emits nodes whose value is used, as a `Value` or as a `bool`.

use chat_template_runtime::Word;
use chat_template_runtime::ops::{Op, Returns};
use proc_macro2::{Literal, TokenStream, TokenTree};
use quote::{format_ident, quote};

use super::{Emitter, at, number};
use crate::ir::{Const, Node, Var};

/// The Rust type that is wanted.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum As {
    Value,
    Bool,
}

impl As {
    /// Converts `code`, which has this type.
    pub(super) fn to(self, wanted: Self, code: TokenStream) -> TokenStream {
        match (self, wanted) {
            (Self::Value, Self::Bool) => quote!(is_true(#code)),
            (Self::Bool, Self::Value) => quote!(Value::bool(#code)),
            _ => code,
        }
    }
}

impl Emitter<'_> {
    pub(super) fn type_of(&self, var: Var) -> As {
        if self.variables.is_bool(var) { As::Bool } else { As::Value }
    }

    pub(super) fn read(&self, var: Var, wanted: As) -> TokenStream {
        self.type_of(var).to(wanted, self.variables.place(var))
    }

    pub(super) fn expression(&mut self, node: &Node, wanted: As) -> TokenStream {
        let declared = self.variables.take_declarations(node);
        if declared.is_empty() && !matches!(node, Node::Seq(_)) {
            return self.term(node, wanted);
        }
        let declarations: TokenStream =
            declared.iter().map(|&it| self.variables.declare(it, None)).collect();
        let body = self.branch(node, wanted);
        quote!({ #declarations #body })
    }

    /// The inside of a block that gives the value of `node`.
    fn branch(&mut self, node: &Node, wanted: As) -> TokenStream {
        let Some((last, setup)) = node.statements().split_last() else {
            return quote!(Default::default());
        };
        let setup: TokenStream = setup.iter().map(|node| self.statement(node)).collect();
        let declared = self.variables.take_declarations(last);
        let declarations: TokenStream =
            declared.iter().map(|&it| self.variables.declare(it, None)).collect();
        let last = self.expression(last, wanted);
        quote!(#setup #declarations #last)
    }

    fn term(&mut self, node: &Node, wanted: As) -> TokenStream {
        match node {
            Node::Const(Const::Bool(value)) => As::Bool.to(wanted, quote!(#value)),
            Node::Const(constant) => As::Value.to(wanted, self.constant(constant)),
            Node::Get(var) => self.read(*var, wanted),
            Node::Op(op, arguments, place) => {
                let (found, code) = self.operation(op, arguments, place.line);
                found.to(wanted, code)
            }
            Node::If(parts) => self.choice(parts, wanted),
            Node::Capture(body) => {
                let body = self.statement(body);
                As::Value
                    .to(wanted, quote!({ let start = cx.position(); #body cx.capture(start)? }))
            }
            // A statement stands for a value only if it never ends.
            _ => {
                let statement = self.statement(node);
                quote!({ #statement Default::default() })
            }
        }
    }

    fn choice(&mut self, [condition, then, otherwise]: &[Node; 3], wanted: As) -> TokenStream {
        let logic = match (then.as_bool(), otherwise.as_bool()) {
            (Some(false), Some(true)) => Some((quote!(!), None)),
            (Some(true), _) => Some((quote!(), Some((quote!(||), otherwise)))),
            (Some(false), _) => Some((quote!(!), Some((quote!(&&), otherwise)))),
            (_, Some(true)) => Some((quote!(!), Some((quote!(||), then)))),
            (_, Some(false)) => Some((quote!(), Some((quote!(&&), then)))),
            (None, None) => None,
        };
        if let Some((sign, rest)) = logic.filter(|_| wanted == As::Bool) {
            let first = self.operand(condition);
            let rest = rest.map(|(operator, second)| {
                let second = self.operand(second);
                quote!(#operator #second)
            });
            return quote!(#sign #first #rest);
        }
        let condition = self.expression(condition, As::Bool);
        let [then, otherwise] = [then, otherwise].map(|branch| self.branch(branch, wanted));
        quote!(if #condition { #then } else { #otherwise })
    }

    /// A condition that can stand beside `!`, `&&` or `||`.
    fn operand(&mut self, node: &Node) -> TokenStream {
        let code = self.expression(node, As::Bool);
        if matches!(code.clone().into_iter().next(), Some(TokenTree::Ident(_)))
            && !matches!(node, Node::If(_))
        {
            code
        } else {
            quote!((#code))
        }
    }

    /// The call of an operation's function, with its failure passed on.
    pub(super) fn invoke(&mut self, op: &Op, arguments: &[Node], line: u32) -> TokenStream {
        let arguments: Vec<_> = arguments.iter().map(|it| self.expression(it, As::Value)).collect();
        invoke(op, &arguments, line)
    }

    fn operation(&mut self, op: &Op, arguments: &[Node], line: u32) -> (As, TokenStream) {
        match op.returns {
            Returns::Value | Returns::TryValue => (As::Value, self.invoke(op, arguments, line)),
            Returns::Bool | Returns::TryBool => (As::Bool, self.invoke(op, arguments, line)),
            Returns::Writes => {
                let mut arguments: Vec<_> =
                    arguments.iter().map(|it| self.expression(it, As::Value)).collect();
                let (mut subject, mut text) = (None, quote!(cx.capture(start)?));
                if op.keeps_markup {
                    subject = Some(std::mem::replace(&mut arguments[0], quote!(subject)));
                    text = quote!(ops::markup::like(subject, #text));
                }
                let (subject, call) = (subject.into_iter(), invoke(op, &arguments, line));
                (
                    As::Value,
                    quote!({ #(let subject = #subject;)* let start = cx.position(); #call; #text }),
                )
            }
        }
    }

    fn constant(&mut self, constant: &Const) -> TokenStream {
        match constant {
            Const::Undefined(name) if name.is_empty() => quote!(Value::UNDEFINED),
            Const::Undefined(name) => {
                let name = self.constant(&Const::Str(name.clone()));
                quote!(Value::undefined(#name))
            }
            Const::Omitted => quote!(Value::OMITTED),
            Const::None => quote!(Value::NONE),
            Const::Bool(value) => quote!(Value::bool(#value)),
            Const::Int(value) => {
                let value = Literal::i64_unsuffixed(*value);
                quote!(Value::int(#value))
            }
            Const::Float(bits) => quote!(Value::float(f64::from_bits(#bits))),
            Const::Str(text) => match Word::find(text) {
                Some(word) => {
                    let word = format_ident!("{}", format!("{word:?}"));
                    quote!(Value::word(Word::#word))
                }
                None => {
                    let (start, text) = (number(self.literals.start(text)), &**text);
                    quote!(literal(#start, #text))
                }
            },
            Const::Messages => quote!(Value::MESSAGES),
            Const::Builtin => quote!(Value::BUILTIN),
            Const::Macro(function) => {
                let function = number(*function);
                quote!(Value::function(#function))
            }
        }
    }
}

fn invoke(op: &Op, arguments: &[TokenStream], line: u32) -> TokenStream {
    let path = op.path.split("::").map(|part| format_ident!("{part}"));
    let arguments =
        if op.takes_slice { quote!(&[#(#arguments),*],) } else { quote!(#(#arguments,)*) };
    let failure = (!matches!(op.returns, Returns::Value | Returns::Bool)).then(|| at(line));
    quote!(ops::#(#path)::*(#arguments cx)#failure)
}
