//! Calls a filter or a test that `map` or `select` names with a string.

use super::{Op, Role, Signature, fault, predicate, table};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::value::{Flag, Form, Kind, Value};

/// The most parameters that an operation has.
const MAX_PARAMETERS: usize = 6;

/// A filter or a test, with every argument but its subject.
#[derive(Clone, Copy)]
pub(super) struct Bound {
    op: &'static Op,
    arguments: [Value; MAX_PARAMETERS],
}

impl Bound {
    /// Binds the operation that the first of `args` names to the rest of them and to `kwargs`.
    pub(super) fn new(
        role: Role,
        args: Value,
        kwargs: Value,
        cx: &mut Context<'_>,
    ) -> Result<Self> {
        let name = cx.store.nth(args, 0);
        if !name.is(Kind::Str) {
            return Err(fault::object(name, "is not the name of a filter or a test", &cx.store));
        }
        let mut arguments = [Value::OMITTED; MAX_PARAMETERS];
        // Nearly every use is this one, which needs no search and no reading of a signature.
        if let (Role::Test, "equalto" | "eq" | "==", 2, 0) =
            (role, cx.text(name), args.len(), kwargs.len())
        {
            arguments[1] = cx.store.nth(args, 1);
            return Ok(Self { op: &predicate::EQUAL_TO, arguments });
        }
        let Some(op) = table::find(role, cx.text(name)) else {
            let role = if role == Role::Test { "test" } else { "filter" };
            return Err(Error::failed(format_args!("No {role} named '{}'.", cx.text(name))));
        };
        let mut bound = Self { op, arguments };
        bound.arguments[0] = Value::NONE;
        bound.bind_positional(args, cx)?;
        bound.bind_keywords(kwargs, cx)?;
        for (parameter, argument) in op.signature.parameters().zip(&mut bound.arguments) {
            if !argument.has(Flag::OMITTED) {
                continue;
            } else if parameter.starts_with("**") {
                *argument = Value::EMPTY_MAP;
            } else if parameter.starts_with('*') {
                *argument = Value::EMPTY_LIST.with_form(Form::Tuple);
            } else if Signature::is_required(parameter) {
                return Err(mismatch(op, format_args!("is missing its argument '{parameter}'")));
            }
        }
        Ok(bound)
    }

    fn gathers(&self, place: usize) -> bool {
        self.op.signature.parameters().nth(place).is_some_and(|name| name.starts_with('*'))
    }

    /// The name in `args` stands where the subject will.
    fn bind_positional(&mut self, args: Value, cx: &Context<'_>) -> Result<()> {
        for index in 1..args.len() {
            let Some(place) = self.op.signature.positional(index) else {
                return Err(mismatch(self.op, "was given too many arguments"));
            };
            if self.gathers(place) {
                self.arguments[place] = super::sequence::part(args, index, args.len() - index);
                break;
            }
            self.arguments[place] = cx.store.nth(args, index);
        }
        Ok(())
    }

    fn bind_keywords(&mut self, kwargs: Value, cx: &mut Context<'_>) -> Result<()> {
        let (start, mut gathering) = (cx.stack.len(), None);
        for &[key, value] in cx.store.pairs(kwargs) {
            let name = cx.store.text(key);
            match self.op.signature.keyword(name) {
                Some(place) if self.gathers(place) => {
                    cx.stack.extend([key, value]);
                    gathering = Some(place);
                }
                Some(place) if self.arguments[place].has(Flag::OMITTED) => {
                    self.arguments[place] = value;
                }
                _ => {
                    cx.stack.truncate(start);
                    return Err(mismatch(
                        self.op,
                        format_args!("cannot take the keyword '{name}'"),
                    ));
                }
            }
        }
        if let Some(place) = gathering {
            self.arguments[place] = cx.collect_map(start)?;
        }
        Ok(())
    }

    /// The result for `subject`. A failure leaves nothing on the stack, so that it can be deferred.
    #[inline]
    pub(super) fn call(&mut self, subject: Value, cx: &mut Context<'_>) -> Result<Value> {
        let start = cx.stack.len();
        self.arguments[0] = subject;
        cx.spend(if subject.is(Kind::Str) { subject.len() as u64 / 64 } else { 0 })?;
        self.op.value(&self.arguments, cx).inspect_err(|_| cx.stack.truncate(start))
    }
}

#[cold]
fn mismatch(op: &Op, complaint: impl std::fmt::Display) -> Error {
    Error::failed(format_args!("`{}` {complaint}", op.name))
}
