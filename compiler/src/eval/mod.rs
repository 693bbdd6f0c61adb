//! Runs the IR. It serves templates loaded at run time, constant folding and probing.
//!
//! Each node becomes a closure once, so that running does not look at the tree again.

mod constant;
mod control;

use chat_template_runtime::ops::Op;
use chat_template_runtime::{AtLine, Context, Result, Value};

pub(crate) use constant::{constant_value, is_constant};

use crate::analysis::{Flow, is_quick};
use crate::ir::{Literals, Node, Program, Var};

/// What a statement gives when it ends in `break` or `continue`. Values that are not used are
/// never passed on, so no template can make these.
const BREAK: Value = Value::function(usize::MAX);
const CONTINUE: Value = Value::function(usize::MAX - 1);

type Closure = Box<dyn Fn(&Executable, &mut Context<'_>) -> Result<Value> + Send + Sync>;

enum Code {
    Const(Value),
    Get(Var),
    Closure(Closure),
}

impl Code {
    fn new(
        closure: impl Fn(&Executable, &mut Context<'_>) -> Result<Value> + Send + Sync + 'static,
    ) -> Self {
        Self::Closure(Box::new(closure))
    }

    #[inline(always)]
    fn run(&self, program: &Executable, cx: &mut Context<'_>) -> Result<Value> {
        match self {
            Self::Const(value) => Ok(*value),
            Self::Get(var) => Ok(cx.frames[*var]),
            Self::Closure(closure) => closure(program, cx),
        }
    }
}

struct Function {
    parameters: Vec<Var>,
    /// What a recursive call must put back.
    locals: Vec<Var>,
    body: Code,
    steps: u64,
}

/// A program that is ready to run.
pub(crate) struct Executable {
    body: Code,
    functions: Vec<Function>,
    variables: usize,
}

impl Executable {
    pub(crate) fn new(program: &Program, literals: &mut Literals) -> Self {
        let (flow, mut builder) = (Flow::new(program), Builder { literals });
        let functions = program.functions.iter().enumerate().map(|(index, function)| {
            let mentioned = Flow::mentions(&function.body);
            let is_local = |var: &Var| flow.is_recursive(index) && !flow.shared.contains(*var);
            Function {
                parameters: function.parameters.clone(),
                locals: mentioned.iter().filter(is_local).collect(),
                body: builder.code(&function.body),
                steps: steps(&function.body),
            }
        });
        let functions = functions.collect();
        Self { body: builder.code(&program.body), functions, variables: program.names.len() }
    }

    pub(crate) fn run(&self, cx: &mut Context<'_>) -> Result<Value> {
        cx.frames.clear();
        cx.frames.resize(self.variables, Value::UNDEFINED);
        self.body.run(self, cx)
    }
}

/// The most operations that running `node` takes, not counting passes of its loops.
fn steps(node: &Node) -> u64 {
    match node {
        Node::If(parts) => steps(&parts[0]) + steps(&parts[1]).max(steps(&parts[2])),
        Node::For(_, parts) => steps(&parts[0]) + 1,
        Node::Const(_) | Node::Get(_) => 0,
        _ => 1 + node.children().iter().map(steps).sum::<u64>(),
    }
}

/// Works out `codes` above the variables in `cx.frames`, and returns where they start.
#[inline]
fn push(codes: &[Code], program: &Executable, cx: &mut Context<'_>) -> Result<usize> {
    let start = cx.frames.len();
    for code in codes {
        let value = code.run(program, cx)?;
        cx.frames.push(value);
    }
    Ok(start)
}

/// Calls `use_them` with the values from `start` in `cx.frames`, and removes them.
#[inline]
fn pop<T>(
    start: usize,
    cx: &mut Context<'_>,
    use_them: impl FnOnce(&[Value], &mut Context<'_>) -> T,
) -> T {
    let mut frames = std::mem::take(cx.frames);
    let result = use_them(&frames[start..], cx);
    frames.truncate(start);
    *cx.frames = frames;
    result
}

struct Builder<'l> {
    literals: &'l mut Literals,
}

impl Builder<'_> {
    fn all(&mut self, nodes: &[Node]) -> Vec<Code> {
        nodes.iter().map(|node| self.code(node)).collect()
    }

    fn code(&mut self, node: &Node) -> Code {
        match node {
            Node::Const(constant) => Code::Const(self.literals.value(constant)),
            Node::Get(var) => Code::Get(*var),
            &Node::Set(var, ref value) => {
                let value = self.code(value);
                Code::new(move |program, cx| {
                    cx.frames[var] = value.run(program, cx)?;
                    Ok(Value::NONE)
                })
            }
            Node::Op(op, arguments, place) => self.operation(op, arguments, place.line, false),
            Node::If(parts) => {
                let [condition, then, otherwise] = parts.each_ref().map(|part| self.code(part));
                Code::new(move |program, cx| {
                    let holds = condition.run(program, cx)?.as_bool() == Some(true);
                    if holds { &then } else { &otherwise }.run(program, cx)
                })
            }
            Node::Seq(nodes) => self.sequence(nodes),
            Node::Print(value, place) => self.print(value, place.line),
            Node::Capture(body) => {
                let body = self.code(body);
                Code::new(move |program, cx| {
                    let start = cx.position();
                    body.run(program, cx)?;
                    let text = cx.capture(start)?;
                    cx.spend_on(&[text]).map(|()| text)
                })
            }
            Node::Generation(body) => {
                let body = self.code(body);
                Code::new(move |program, cx| {
                    let start = cx.position();
                    body.run(program, cx)?;
                    cx.end_generation(start);
                    Ok(Value::NONE)
                })
            }
            Node::For(each, parts) => self.for_loop(each, parts),
            Node::Break => Code::Const(BREAK),
            Node::Continue => Code::Const(CONTINUE),
            Node::Call(function, arguments, place) => self.call(*function, arguments, place.line),
            Node::Site(site, body) => self.site(site, body),
        }
    }

    fn print(&mut self, value: &Node, line: u32) -> Code {
        if let Some(text) = value.as_str().map(Box::<str>::from) {
            return Code::new(move |_, cx| {
                cx.literal(&text);
                Ok(Value::NONE)
            });
        }
        if let Some((op, arguments)) = value.as_writer() {
            return self.operation(op, arguments, line, true);
        }
        let value = self.code(value);
        Code::new(move |program, cx| {
            let value = value.run(program, cx)?;
            chat_template_runtime::ops::print::print(value, cx).at(line)?;
            cx.check_output().at(line).map(|()| Value::NONE)
        })
    }

    /// If `prints`, what the operation writes stays in the output.
    fn operation(&mut self, op: &'static Op, arguments: &[Node], line: u32, prints: bool) -> Code {
        let is_quick = is_quick(op, arguments);
        let apply = move |arguments: &[Value], cx: &mut Context<'_>| {
            if !is_quick {
                cx.spend_on(arguments).at(line)?;
            }
            if prints { (op.call)(arguments, cx) } else { op.value(arguments, cx) }.at(line)
        };
        let codes = self.all(arguments);
        let codes = match <[Code; 1]>::try_from(codes) {
            Ok([a]) => return Code::new(move |program, cx| apply(&[a.run(program, cx)?], cx)),
            Err(codes) => codes,
        };
        match <[Code; 2]>::try_from(codes) {
            Ok([a, b]) => {
                Code::new(move |program, cx| apply(&[a.run(program, cx)?, b.run(program, cx)?], cx))
            }
            Err(codes) => Code::new(move |program, cx| pop(push(&codes, program, cx)?, cx, apply)),
        }
    }
}
