//! Lowers calls: finds what is called, and binds arguments to the parameters of operations.

use chat_template_runtime::ops::{self, Op, Role, Signature};

use super::Lowering;
use crate::ir::{Const, Node, Place};
use crate::syntax::ast::{Apply, Argument, Expr, ExprKind, Passed};

/// A lowered argument.
pub(super) type Given = (Passed, Node);

impl<'t> Lowering<'t> {
    /// A filter or a test.
    pub(super) fn apply(&mut self, role: Role, apply: &'t Apply, subject: Node) -> Node {
        let place = self.place(apply.span);
        let given = self.arguments(Some(subject), &apply.arguments);
        let kind = if role == Role::Filter { "filter" } else { "test" };
        match ops::find(role, &apply.name) {
            Some(op) => self.bind(op, given, place),
            None => fail_after(given, &format!("there is no {kind} `{}`", apply.name), place),
        }
    }

    /// `expr` is a call. `caller` is the function of its call block.
    pub(super) fn call(&mut self, expr: &'t Expr, caller: Option<usize>) -> Node {
        let ExprKind::Call(callee, arguments) = &expr.kind else { return self.expression(expr) };
        let place = self.place(expr.span);
        if let Some(node) = self.loop_call(callee, arguments, place) {
            return node;
        }
        let (op, subject) = match &callee.kind {
            ExprKind::Attr(subject, name) => (ops::find(Role::Method, name), Some(subject)),
            ExprKind::Name(name) => (ops::find(Role::Function, name), None),
            _ => (None, None),
        };
        let direct = op.filter(|op| subject.is_some() || !self.survey.is_stored(op.name));
        let first = match (direct, subject) {
            (Some(_), subject) => subject.map(|subject| self.expression(subject)),
            (None, _) => Some(self.expression(callee)),
        };
        let mut given = self.arguments(first, arguments);
        let caller = caller.map(|function| Node::Const(Const::Macro(function)));
        given.extend(caller.map(|caller| (Passed::Keyword("caller".to_owned()), caller)));
        if let (Some(op), Some(_)) = (direct, subject)
            && given[1..].iter().any(|(_, value)| value.may_raise())
        {
            // Python looks the method up before it works out the arguments.
            let mut nodes = self.keep_all(&mut given[..1]);
            nodes.push(Node::op("attr", [given[0].1.clone(), Node::str(op.name)], place));
            return Node::seq(nodes.into_iter().chain([self.bind(op, given, place)]));
        }
        match direct {
            Some(op) => self.bind(op, given, place),
            None => self.dispatch(callee, op, given, place),
        }
    }

    pub(super) fn arguments(&mut self, first: Option<Node>, rest: &'t [Argument]) -> Vec<Given> {
        let rest = rest.iter().map(|given| (given.passed.clone(), self.expression(&given.value)));
        first.map(|first| (Passed::Position, first)).into_iter().chain(rest).collect()
    }

    /// Works out each argument into a variable, so that it can be used in any order.
    fn keep_all(&mut self, given: &mut [Given]) -> Vec<Node> {
        let mut setup = Vec::new();
        for (_, value) in given.iter_mut().filter(|(_, value)| !matches!(value, Node::Const(_))) {
            *value = Node::Get(self.keep("argument", value.take(), &mut setup));
        }
        setup
    }

    /// Calls the value in `given[0]`, by testing for each macro that it can be.
    fn dispatch(
        &mut self,
        callee: &Expr,
        builtin: Option<&'static Op>,
        mut given: Vec<Given>,
        place: Place,
    ) -> Node {
        let mut nodes = self.keep_all(&mut given);
        let (_, value) = given.remove(0);
        let is = |constant| Node::op("identical", [value.clone(), Node::Const(constant)], place);
        let values: Vec<_> = given.iter().map(|(_, value)| value.clone()).collect();
        let mut node = Node::op("call", [value.clone(), Node::op("tuple", values, place)], place);
        if let Some(op) = builtin {
            node = Node::choose(is(Const::Builtin), self.bind(op, given.clone(), place), node);
        }
        let callees = self.survey.callees(callee, &self.functions);
        if callees.len() > super::limits::MAX_DEPTH {
            return self.refuse(place, "this can call too many macros", "call each by its name");
        }
        for function in callees {
            if self.is_too_large() {
                break;
            }
            let call = self.call_macro(function, &given, place);
            self.counted += call.size();
            node = Node::choose(is(Const::Macro(function)), call, node);
        }
        nodes.push(node);
        Node::seq(nodes)
    }

    fn bind(&mut self, op: &'static Op, mut given: Vec<Given>, place: Place) -> Node {
        let parameters: Vec<_> = op.signature.parameters().collect();
        let slots = match slots(op.signature, &parameters, &given) {
            Ok(slots) => slots,
            Err(None) => return self.bind_op_late(op, given, place),
            Err(Some(problem)) => {
                return fail_after(given, &format!("`{}` {problem}", op.name), place);
            }
        };
        let mut nodes = if slots.is_sorted() { Vec::new() } else { self.keep_all(&mut given) };
        let mut filled: Vec<Vec<Given>> = vec![Vec::new(); parameters.len()];
        slots.into_iter().zip(given).for_each(|(slot, given)| filled[slot].push(given));
        let arguments = parameters.iter().zip(filled).map(|(parameter, mut given)| {
            if parameter.starts_with("**") {
                keywords(given, place)
            } else if parameter.starts_with('*') {
                positionals(given, place)
            } else {
                given.pop().map_or(Node::Const(Const::Omitted), |(_, value)| value)
            }
        });
        nodes.push(Node::Op(op, arguments.collect(), place));
        Node::seq(nodes)
    }
}

/// The parameter that takes each argument. The error is what Python would complain of, or `None`
/// if that depends on what a `*` or `**` holds.
fn slots(
    signature: Signature,
    parameters: &[&str],
    given: &[Given],
) -> Result<Vec<usize>, Option<String>> {
    let mut slots = Vec::new();
    let mut position = 0;
    let gathers = |slot: &usize| parameters[*slot].starts_with('*');
    for (passed, _) in given {
        let slot = match passed {
            Passed::Position => {
                position += 1;
                signature
                    .positional(position - 1)
                    .ok_or("was given too many arguments".to_owned())?
            }
            Passed::Keyword(name) => {
                signature.keyword(name).ok_or_else(|| format!("has no parameter `{name}`"))?
            }
            Passed::Star => signature.positional(position).filter(gathers).ok_or(None)?,
            Passed::StarStar => signature.keyword("").filter(gathers).ok_or(None)?,
        };
        if !gathers(&slot) && slots.contains(&slot) {
            let name = parameters[slot].trim_end_matches('?');
            return Err(Some(format!("was given `{name}` twice")));
        }
        slots.push(slot);
    }
    let is_missing =
        |(slot, name): &(usize, &&str)| Signature::is_required(name) && !slots.contains(slot);
    match parameters.iter().enumerate().find(is_missing) {
        Some((_, name)) => Err(Some(format!("needs the argument `{name}`"))),
        None => Ok(slots),
    }
}

/// The tuple for `*args`.
pub(super) fn positionals(given: Vec<Given>, place: Place) -> Node {
    let plain = given.iter().take_while(|(passed, _)| *passed != Passed::Star).count();
    let mut given = given.into_iter();
    let first: Vec<_> = given.by_ref().take(plain).map(|(_, value)| value).collect();
    given.fold(Node::op("tuple", first, place), |tuple, (passed, value)| {
        let items = if passed == Passed::Star { value } else { Node::op("tuple", [value], place) };
        Node::op("extend_tuple", [tuple, items], place)
    })
}

/// The dict for `**kwargs`.
pub(super) fn keywords(given: Vec<Given>, place: Place) -> Node {
    let (mut pairs, mut splats) = (Vec::new(), Vec::new());
    for (passed, value) in given {
        match passed {
            Passed::Keyword(name) => pairs.extend([Node::str(&name), value]),
            _ => splats.push(value),
        }
    }
    let merge = |dict, splat| Node::op("merge", [dict, splat], place);
    splats.into_iter().fold(Node::op("dict", pairs, place), merge)
}

/// Works out the arguments, which may raise, and then fails.
fn fail_after(given: Vec<Given>, message: &str, place: Place) -> Node {
    Node::seq(given.into_iter().map(|(_, value)| value).chain([Node::fail(message, place)]))
}
