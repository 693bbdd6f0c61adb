//! Makes and recognises nodes.

use chat_template_runtime::Types;
use chat_template_runtime::ops::{self, Op, Returns, Role};

use super::{Const, Loop, Node, Place, Var};

/// An operator that the compiler relies on.
pub(crate) fn operator(name: &str) -> &'static Op {
    ops::find(Role::Operator, name).unwrap_or_else(|| unreachable!("no operator `{name}`"))
}

/// Whether this is a filter such as `select`, whose result is used up by reading it.
pub(crate) fn makes_generator(op: &Op) -> bool {
    op.role == Role::Filter && op.result.meets(Types::OBJECT) && !op.result.meets(Types::INT)
}

impl Node {
    pub(crate) const NOTHING: Self = Self::Seq(Vec::new());
    pub(crate) const NONE: Self = Self::Const(Const::None);

    pub(crate) fn bool(value: bool) -> Self {
        Self::Const(Const::Bool(value))
    }

    pub(crate) fn int(value: i64) -> Self {
        Self::Const(Const::Int(value))
    }

    pub(crate) fn str(text: &str) -> Self {
        Self::Const(Const::Str(text.into()))
    }

    pub(crate) fn undefined(name: &str) -> Self {
        Self::Const(Const::Undefined(name.into()))
    }

    pub(crate) fn op(name: &str, arguments: impl Into<Vec<Self>>, place: Place) -> Self {
        Self::Op(operator(name), arguments.into(), place)
    }

    /// Fails when it is reached, as Python does.
    pub(crate) fn fail(message: &str, place: Place) -> Self {
        Self::op("fail", [Self::str(message)], place)
    }

    pub(crate) fn set(var: Var, value: Self) -> Self {
        Self::Set(var, Box::new(value))
    }

    pub(crate) fn print(value: Self, place: Place) -> Self {
        Self::Print(Box::new(value), place)
    }

    pub(crate) fn capture(body: Self) -> Self {
        Self::Capture(Box::new(body))
    }

    pub(crate) fn choose(condition: Self, then: Self, otherwise: Self) -> Self {
        Self::If(Box::new([condition, then, otherwise]))
    }

    pub(crate) fn when(condition: Self, then: Self) -> Self {
        Self::choose(condition, then, Self::NOTHING)
    }

    pub(crate) fn not(condition: Self) -> Self {
        Self::choose(condition, Self::bool(false), Self::bool(true))
    }

    pub(crate) fn and(left: Self, right: Self) -> Self {
        Self::choose(left, right, Self::bool(false))
    }

    pub(crate) fn or(left: Self, right: Self) -> Self {
        Self::choose(left, Self::bool(true), right)
    }

    pub(crate) fn each(sequence: Self, index: Var, item: Var, body: Self, place: Place) -> Self {
        Self::For(Box::new(Loop { index, item, site: None, place }), Box::new([sequence, body]))
    }

    /// The nodes in order, with no sequence directly inside another.
    pub(crate) fn seq(nodes: impl IntoIterator<Item = Self>) -> Self {
        let mut flat = Vec::new();
        for node in nodes {
            match node {
                Self::Seq(inner) => flat.extend(inner),
                node => flat.push(node),
            }
        }
        match <[Self; 1]>::try_from(flat) {
            Ok([only]) => only,
            Err(flat) => Self::Seq(flat),
        }
    }

    /// Leaves nothing in its place.
    pub(crate) fn take(&mut self) -> Self {
        std::mem::take(self)
    }

    pub(crate) fn is_nothing(&self) -> bool {
        self.statements().is_empty()
    }

    /// The parts of a sequence, or else the node alone.
    pub(crate) fn statements(&self) -> &[Self] {
        match self {
            Self::Seq(nodes) => nodes,
            node => std::slice::from_ref(node),
        }
    }

    pub(crate) fn as_str(&self) -> Option<&str> {
        if let Self::Const(Const::Str(text)) = self { Some(text) } else { None }
    }

    /// Whether this is a constant that passes may copy or add to. Without a bound, a few lines
    /// that double a string would fill the compiler's memory.
    pub(crate) fn is_small_constant(&self) -> bool {
        matches!(self, Self::Const(_)) && self.as_str().is_none_or(|text| text.len() <= 4 << 10)
    }

    pub(crate) fn as_bool(&self) -> Option<bool> {
        if let Self::Const(Const::Bool(value)) = self { Some(*value) } else { None }
    }

    pub(crate) fn as_int(&self) -> Option<i64> {
        if let Self::Const(Const::Int(value)) = self { Some(*value) } else { None }
    }

    /// The arguments, if this is the operation that a template reaches as `name`.
    pub(crate) fn applied(&self, role: Role, name: &str) -> Option<&[Self]> {
        match self {
            Self::Op(op, arguments, _) if op.role == role && op.name == name => Some(arguments),
            _ => None,
        }
    }

    /// The operation and its arguments, if it can write its result straight to the output.
    pub(crate) fn as_writer(&self) -> Option<(&'static Op, &[Self])> {
        match self {
            Self::Op(op, arguments, _) if op.returns == Returns::Writes => Some((op, arguments)),
            _ => None,
        }
    }

    /// The list, if this is its length.
    pub(crate) fn as_length(&self) -> Option<&Self> {
        let filter = |name| self.applied(Role::Filter, name);
        self.operands("count").or(filter("length")).or(filter("count"))?.first()
    }

    /// The arguments, if this is the operator `name`.
    pub(crate) fn operands(&self, name: &str) -> Option<&[Self]> {
        self.applied(Role::Operator, name)
    }
}
