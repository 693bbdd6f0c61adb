//! Which names are set at a point of the walk, and which `set`s have gone out of scope.

use std::collections::{BTreeSet, HashMap};

use super::shape::Shape;
use crate::syntax::ast::Span;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ScopeKind {
    Plain,
    Loop,
    /// A `set` or `filter` block.
    Capture,
    Macro,
}

struct Binding {
    shape: Shape,
    /// Its place, if a `set` made it.
    set: Option<Span>,
}

struct Scope<'a> {
    kind: ScopeKind,
    in_parameters: bool,
    names: HashMap<&'a str, Binding>,
    /// The `set`s of closed scopes within this one that nothing has replaced since.
    ended: HashMap<&'a str, (ScopeKind, Span)>,
}

pub(super) struct Scopes<'a> {
    /// The outermost is first, and is never closed.
    open: Vec<Scope<'a>>,
    /// Every name that has been set anywhere.
    pub(super) ever_set: BTreeSet<&'a str>,
}

impl<'a> Scopes<'a> {
    pub(super) fn new() -> Self {
        let mut scopes = Self { open: Vec::new(), ever_set: BTreeSet::new() };
        scopes.open(ScopeKind::Plain);
        scopes
    }

    pub(super) fn open(&mut self, kind: ScopeKind) {
        let in_parameters = kind == ScopeKind::Macro;
        self.open.push(Scope { kind, in_parameters, names: HashMap::new(), ended: HashMap::new() });
    }

    pub(super) fn end_parameters(&mut self) {
        self.innermost().in_parameters = false;
    }

    pub(super) fn close(&mut self) {
        let Some(Scope {
            kind: kind @ (ScopeKind::Loop | ScopeKind::Capture), names, ended, ..
        }) = self.open.pop()
        else {
            return;
        };
        let own =
            names.into_iter().filter_map(|(name, binding)| Some((name, (kind, binding.set?))));
        let inner = ended.into_iter().filter(|(_, (inner, _))| *inner == ScopeKind::Loop);
        self.innermost().ended.extend(inner.chain(own));
    }

    fn innermost(&mut self) -> &mut Scope<'a> {
        let last = self.open.len() - 1;
        &mut self.open[last]
    }

    pub(super) fn bind(&mut self, name: &'a str, shape: Shape, set: Option<Span>) {
        self.ever_set.insert(name);
        let scope = self.innermost();
        scope.ended.remove(name);
        scope.names.insert(name, Binding { shape, set });
    }

    /// The shape of a name, if it is set.
    pub(super) fn get(&self, name: &str) -> Option<Shape> {
        self.open.iter().rev().find_map(|scope| scope.names.get(name)).map(|binding| binding.shape)
    }

    /// Whether a loop has begun since the name was set, so that a read of it may be repeated.
    pub(super) fn is_outside_loop(&self, name: &str) -> bool {
        let mut inner = self.open.iter().rev().take_while(|scope| !scope.names.contains_key(name));
        inner.any(|scope| scope.kind == ScopeKind::Loop)
    }

    /// The latest `set` of a name, if its scope has ended. Each is given once.
    pub(super) fn take_ended(&mut self, name: &str) -> Option<(ScopeKind, Span)> {
        for scope in self.open.iter_mut().rev() {
            let ended = scope.ended.remove(name);
            if ended.is_some() || scope.names.contains_key(name) || scope.kind == ScopeKind::Macro {
                return ended;
            }
        }
        None
    }

    pub(super) fn in_macro(&self) -> bool {
        self.open.iter().any(|scope| scope.kind == ScopeKind::Macro)
    }

    /// Whether the walk is in a macro's defaults, after a parameter of this name.
    pub(super) fn is_earlier_parameter(&self, name: &str) -> bool {
        self.open.last().is_some_and(|scope| scope.in_parameters && scope.names.contains_key(name))
    }
}
