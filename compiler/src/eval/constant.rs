//! Works out constant expressions at build time, with the runtime's own operations.

use chat_template_runtime::ops::Effect;
use chat_template_runtime::{Context, Kind, Limits, Options, Request, Scratch};

use super::{Builder, Executable};
use crate::ir::{Const, Literals, Node};

/// Longer results are left to run time, so that folding cannot blow up the program.
const MAX_BYTES: usize = 16 << 10;

/// Whether `node` is made of constants and pure operations alone.
pub(crate) fn is_constant(node: &Node) -> bool {
    match node {
        Node::Const(constant) => *constant != Const::Messages,
        Node::Op(op, arguments, _) => {
            op.effect == Effect::Pure && arguments.iter().all(is_constant)
        }
        _ => false,
    }
}

/// The value of a constant node, unless it fails or is a container.
pub(crate) fn constant_value(node: &Node) -> Option<Const> {
    let mut literals = Literals::default();
    let body = Builder { literals: &mut literals }.code(node);
    let mut limits = Limits::default();
    (limits.output_bytes, limits.memory_bytes, limits.steps) = (MAX_BYTES, 4 * MAX_BYTES, 10_000);
    let (options, request) = (Options::verbatim().limits(limits), Request::default());
    let mut scratch = Scratch::default();
    let mut cx = Context::new(&literals.text, &options, &request, &mut scratch);
    let value = Executable { body, functions: Vec::new(), variables: 0 }.run(&mut cx).ok()?;
    Some(match value.kind() {
        Kind::Undefined => Const::Undefined(cx.text(value).into()),
        Kind::None => Const::None,
        Kind::Bool => Const::Bool(value.as_bool()?),
        Kind::Int => Const::Int(value.as_int()?),
        Kind::Float => Const::Float(value.as_float()?.to_bits()),
        Kind::Str if value.is_ordinary_str() => Const::Str(cx.text(value).into()),
        _ => return None,
    })
}
