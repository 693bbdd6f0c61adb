//! The small tree that analyses, passes, the evaluator and the emitter share.
//!
//! Names are resolved, and Jinja's scopes, closures and `loop` object are gone. Every variable is
//! set before it is read. Children run in order, and a node whose value is used writes nothing.

mod build;
mod literals;
mod walk;

use std::rc::Rc;

use chat_template_runtime::ops::Op;

pub(crate) use build::{makes_generator, operator};
pub(crate) use literals::Literals;

use crate::syntax::ast::Span;

/// A variable, by its index in [`Program::names`].
pub(crate) type Var = usize;

#[derive(Clone, Debug, Default)]
pub(crate) struct Program {
    pub(crate) body: Node,
    pub(crate) functions: Vec<Function>,
    /// What the template calls each variable.
    pub(crate) names: Vec<String>,
    /// How many [`Site`]s there are.
    pub(crate) sites: usize,
}

/// A macro, the body of a call block, or a recursive loop. It writes to the output.
#[derive(Clone, Debug, Default)]
pub(crate) struct Function {
    #[cfg_attr(not(feature = "emit"), allow(dead_code))]
    pub(crate) name: String,
    /// No other function mentions these.
    pub(crate) parameters: Vec<Var>,
    pub(crate) body: Node,
}

/// Where a node came from.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Place {
    /// Which of the model's templates.
    pub(crate) source: usize,
    pub(crate) span: Span,
    pub(crate) line: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Node {
    Const(Const),
    Get(Var),
    Set(Var, Box<Node>),
    /// One argument for each parameter, or any number if the operation takes a slice.
    Op(&'static Op, Vec<Node>, Place),
    /// The condition, which is a boolean, and the two branches.
    If(Box<[Node; 3]>),
    /// Its value is that of the last node.
    Seq(Vec<Node>),
    Print(Box<Node>, Place),
    /// What the child writes, as a string. No `break` or `continue` leaves it.
    Capture(Box<Node>),
    /// The sequence, as the operator `iterate` gives it, and the body.
    For(Box<Loop>, Box<[Node; 2]>),
    Break,
    Continue,
    /// Runs one of [`Program::functions`].
    Call(usize, Vec<Node>, Place),
    /// A `{% generation %}` block.
    Generation(Box<Node>),
    /// A statement that a conversation skips when nothing that it reads has changed.
    Site(Box<Site>, Box<Node>),
}

impl Default for Node {
    fn default() -> Self {
        Self::NOTHING
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Loop {
    /// Counts passes from 0.
    pub(crate) index: Var,
    pub(crate) item: Var,
    /// Set if a conversation resumes this loop at its first pass that may differ.
    pub(crate) site: Option<Site>,
    pub(crate) place: Place,
}

/// What a conversation records of a top-level statement.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Site {
    pub(crate) id: usize,
    /// What the statement reads from outside.
    pub(crate) inputs: Vec<Var>,
    /// Inputs that it only compares, through the operator `watch`.
    pub(crate) positions: Vec<Var>,
    /// What it sets that is read later.
    pub(crate) outputs: Vec<Var>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Const {
    /// With the name that was looked up.
    Undefined(Rc<str>),
    /// An argument that was left out.
    Omitted,
    None,
    Bool(bool),
    Int(i64),
    /// Its bits, so that `0.0` and `-0.0` differ.
    Float(u64),
    Str(Rc<str>),
    /// The request's messages.
    Messages,
    /// A built-in function that is not being called.
    Builtin,
    /// One of [`Program::functions`] as a value.
    Macro(usize),
}

impl Program {
    /// A new variable.
    pub(crate) fn declare(&mut self, name: &str) -> Var {
        declare(&mut self.names, name)
    }

    /// The top level, and then each function's body.
    pub(crate) fn bodies(&self) -> impl Iterator<Item = &Node> {
        [&self.body].into_iter().chain(self.functions.iter().map(|function| &function.body))
    }

    /// Calls `change` on each body, with the names so that it can [`declare`] variables.
    pub(crate) fn change_bodies(&mut self, mut change: impl FnMut(&mut Node, &mut Vec<String>)) {
        change(&mut self.body, &mut self.names);
        for function in &mut self.functions {
            change(&mut function.body, &mut self.names);
        }
    }
}

/// A new variable in [`Program::names`].
pub(crate) fn declare(names: &mut Vec<String>, name: &str) -> Var {
    names.push(name.to_owned());
    names.len() - 1
}
