//! Visits the nodes of a tree.

use std::slice;

use chat_template_runtime::Types;
use chat_template_runtime::ops::Role;

use super::Node;

impl Node {
    /// In the order in which they first run.
    pub(crate) fn children(&self) -> &[Self] {
        match self {
            Self::Const(_) | Self::Get(_) | Self::Break | Self::Continue => &[],
            Self::Op(_, nodes, _) | Self::Seq(nodes) | Self::Call(_, nodes, _) => nodes,
            Self::If(nodes) => &**nodes,
            Self::For(_, nodes) => &**nodes,
            Self::Set(_, node)
            | Self::Print(node, _)
            | Self::Capture(node)
            | Self::Generation(node)
            | Self::Site(_, node) => slice::from_ref(node),
        }
    }

    pub(crate) fn children_mut(&mut self) -> &mut [Self] {
        match self {
            Self::Const(_) | Self::Get(_) | Self::Break | Self::Continue => &mut [],
            Self::Op(_, nodes, _) | Self::Seq(nodes) | Self::Call(_, nodes, _) => nodes,
            Self::If(nodes) => &mut **nodes,
            Self::For(_, nodes) => &mut **nodes,
            Self::Set(_, node)
            | Self::Print(node, _)
            | Self::Capture(node)
            | Self::Generation(node)
            | Self::Site(_, node) => slice::from_mut(node),
        }
    }

    /// Visits every node, children first.
    pub(crate) fn visit<'n>(&'n self, visitor: &mut impl FnMut(&'n Self)) {
        for child in self.children() {
            child.visit(visitor);
        }
        visitor(self);
    }

    /// Changes every node, children first.
    pub(crate) fn rewrite(&mut self, change: &mut impl FnMut(&mut Self)) {
        for child in self.children_mut() {
            child.rewrite(change);
        }
        change(self);
    }

    /// Whether `test` holds for this node or any below it.
    pub(crate) fn any(&self, test: &impl Fn(&Self) -> bool) -> bool {
        test(self) || self.children().iter().any(|child| child.any(test))
    }

    /// How many nodes there are. A long text counts as several, since each copy is written out.
    pub(crate) fn size(&self) -> usize {
        let own = 1 + self.as_str().map_or(0, |text| text.len() / 256);
        own + self.children().iter().map(Self::size).sum::<usize>()
    }

    pub(crate) fn depth(&self) -> usize {
        1 + self.children().iter().map(Self::depth).max().unwrap_or(0)
    }

    /// Whether the code after this node cannot be reached, since it fails or jumps.
    pub(crate) fn never_ends(&self) -> bool {
        match self {
            Self::Break | Self::Continue => true,
            Self::Op(op, ..) => op.result == Types::NEVER,
            Self::Seq(nodes) => nodes.last().is_some_and(Self::never_ends),
            _ => false,
        }
    }

    /// Whether running it can call `raise_exception`.
    pub(crate) fn may_raise(&self) -> bool {
        self.any(&|node| {
            matches!(node, Self::Call(..))
                || node.applied(Role::Function, "raise_exception").is_some()
        })
    }

    /// Whether `jump`, a `break` or a `continue`, can leave this node.
    pub(crate) fn jumps(&self, jump: &Self) -> bool {
        match self {
            Self::Break | Self::Continue => self == jump,
            Self::For(..) => false,
            _ => self.children().iter().any(|child| child.jumps(jump)),
        }
    }
}
