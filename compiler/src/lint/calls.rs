//! Rules about filters, tests, methods and functions, and their arguments.

use chat_template_runtime::ops::{self, Role, Signature};

use super::builtins::{Accepts, FUNCTIONS, MUTATORS, in_minijinja, is_exotic, rewrite};
use super::guards::Not;
use super::names::did_you_mean;
use super::shape::Shape;
use super::walk::Linter;
use crate::diagnostic::{Lint, closest};
use crate::syntax::ast::{Apply, Argument, Expr, ExprKind, Passed, Span};

/// One use of a built-in name.
#[derive(Clone, Copy)]
struct Call<'a> {
    role: Role,
    name: &'a str,
    arguments: &'a [Argument],
    span: Span,
}

impl Call<'_> {
    fn describe(self) -> String {
        let role = match self.role {
            Role::Filter => "filter",
            Role::Test => "test",
            Role::Method => "method",
            Role::Function | Role::Operator => "function",
        };
        format!("{role} `{}`", self.name)
    }

    fn positional(self) -> usize {
        self.arguments.iter().filter(|argument| argument.passed == Passed::Position).count()
    }

    fn keywords(&self) -> impl Iterator<Item = &str> {
        self.arguments.iter().filter_map(|argument| match &argument.passed {
            Passed::Keyword(name) => Some(name.as_str()),
            _ => None,
        })
    }

    /// The argument that is passed as `name`, or else at `position`.
    fn argument(&self, name: &str, position: Option<usize>) -> Option<&ExprKind> {
        let mut arguments = self.arguments.iter().enumerate();
        let found = arguments.find(|(index, argument)| match &argument.passed {
            Passed::Keyword(keyword) => keyword == name,
            passed => *passed == Passed::Position && Some(*index) == position,
        });
        found.map(|(_, argument)| &argument.value.kind)
    }

    /// What is written in the arguments that minijinja does not take, and what to write instead.
    fn unfit_value(self) -> Option<(&'static str, &'static str)> {
        let first = self.argument("", Some(0));
        let attribute =
            self.argument("attribute", matches!(self.name, "groupby" | "sum").then_some(0));
        let is_pairs = |kind: &ExprKind| match kind {
            ExprKind::Filter(_, filter) => matches!(&*filter.name, "dictsort" | "items" | "list"),
            ExprKind::Call(callee, _) => {
                matches!(&callee.kind, ExprKind::Attr(_, it) if it == "items")
            }
            _ => matches!(kind, ExprKind::List(_) | ExprKind::Tuple(_)),
        };
        Some(match self.name {
            "indent" if matches!(self.argument("width", Some(0)), Some(ExprKind::Str(_))) => {
                ("only a number as its width", "give a number of spaces, or use `replace`")
            }
            "dict" | "namespace" if first.is_some_and(is_pairs) => {
                ("no list of pairs", "pass a dict")
            }
            "namespace" if first.is_some() && self.keywords().next().is_some() => {
                ("a dict or names, and not both", "write `namespace(dict(..))`")
            }
            name if name != "map"
                && self.role == Role::Filter
                && matches!(attribute, Some(ExprKind::Int(_))) =>
            {
                ("only a string as its attribute", "put the number in quotes")
            }
            _ => return None,
        })
    }

    /// Why Python would refuse these arguments.
    fn mismatch(self, signature: Signature) -> Option<String> {
        let parameters = Vec::from_iter(signature.parameters());
        let mut given = vec![false; parameters.len()];
        for index in 0..self.positional() + usize::from(self.role != Role::Function) {
            let Some(place) = signature.positional(index) else {
                return Some("has too many arguments".into());
            };
            given[place] = true;
        }
        for name in self.keywords() {
            match signature.keyword(name) {
                None => return Some(format!("takes no argument named `{name}`")),
                Some(place) if given[place] && !parameters[place].starts_with('*') => {
                    return Some(format!("is given `{name}` twice"));
                }
                Some(place) => given[place] = true,
            }
        }
        let spreads = self.positional() + self.keywords().count() < self.arguments.len();
        let missing = parameters
            .iter()
            .zip(given)
            .find(|&(name, given)| !given && Signature::is_required(name));
        missing.filter(|_| !spreads).map(|(name, _)| format!("needs its argument `{name}`"))
    }
}

impl<'a> Linter<'a> {
    pub(super) fn check_filter(&mut self, filter: &'a Apply) {
        let Apply { name, arguments, span } = filter;
        self.check_builtin(
            Call { role: Role::Filter, name, arguments, span: *span },
            self.under_if,
        );
        match name.as_str() {
            "e" | "escape" => {
                let message = "minijinja spells HTML entities in another way";
                self.report(Lint::HtmlEscape, *span, message, "use `replace` for each character");
            }
            "select" | "reject" => self.check_named(Role::Test, arguments),
            "selectattr" | "rejectattr" => {
                self.check_named(Role::Test, arguments.get(1..).unwrap_or_default())
            }
            "map" => self.check_named(Role::Filter, arguments),
            _ => {}
        }
        if matches!(name.as_str(), "map" | "first") {
            let help = if name == "map" { "write a `for` loop" } else { "write `[0]`" };
            self.report(
                Lint::LegacyFilter,
                *span,
                format!("older engines have no `{name}` filter"),
                help,
            );
        }
    }

    pub(super) fn check_test(&mut self, Apply { name, arguments, span }: &'a Apply) {
        self.check_builtin(Call { role: Role::Test, name, arguments, span: *span }, self.under_if);
    }

    /// Checks the filter or test that the first of `arguments` names.
    fn check_named(&mut self, role: Role, arguments: &'a [Argument]) {
        if let [Argument { passed: Passed::Position, value }, arguments @ ..] = arguments
            && let ExprKind::Str(name) = &value.kind
        {
            let call = Call { role, name, arguments, span: value.span };
            self.check_builtin(call, true);
            if role == Role::Filter && call.keywords().next().is_some() {
                let message = "minijinja's `map` does not pass on arguments by name";
                self.report(Lint::PythonArguments, value.span, message, "write a `for` loop");
            }
        }
    }

    pub(super) fn check_call(&mut self, callee: &'a Expr, arguments: &'a [Argument]) {
        match &callee.kind {
            ExprKind::Attr(receiver, name) => {
                let span = Span { start: callee.span.end - name.len() as u32, ..callee.span };
                self.check_method(receiver, Call { role: Role::Method, name, arguments, span });
            }
            ExprKind::Name(name) => {
                self.check_function(Call {
                    role: Role::Function,
                    name,
                    arguments,
                    span: callee.span,
                });
            }
            _ => {}
        }
    }

    fn check_method(&mut self, receiver: &Expr, call: Call<'a>) {
        if let ("get", [Argument { value: Expr { kind: ExprKind::Str(field), span }, .. }, ..]) =
            (call.name, call.arguments)
        {
            self.note_field(receiver, field, *span);
        }
        if let ("format", ExprKind::Str(text)) = (call.name, &receiver.kind)
            && ["!r}", "!r:", "!s}", "!s:"].iter().any(|conversion| text.contains(conversion))
        {
            self.report_repr(receiver.span);
        }
        match (self.shape(receiver), call.name) {
            // A namespace may hold a macro. The rest belong to `loop`, or to a `cycler`.
            (Shape::Namespace, _) | (_, "cycle" | "changed" | "next" | "reset") => {}
            _ if MUTATORS.contains(&call.name) => {
                let message =
                    format!("`{}` changes its value, which transformers forbids", call.name);
                let help = "make a new value and keep it in a namespace: `{% set ns.all = ns.all + [item] %}`";
                self.report(Lint::Mutation, call.span, message, help);
            }
            _ => self.check_builtin(call, true),
        }
    }

    fn check_function(&mut self, call: Call<'a>) {
        for (index, argument) in call.arguments.iter().enumerate() {
            match &argument.passed {
                Passed::Position => {
                    let shape = self.shape(&argument.value);
                    if matches!(shape, Shape::Message | Shape::Namespace | Shape::Markup) {
                        self.hints.arguments.insert((call.name, index), shape);
                    }
                }
                Passed::Keyword(field) if call.name == "namespace" => {
                    self.check_field_name(field, argument.value.span)
                }
                _ => {}
            }
        }
        match call.name {
            name if self.scopes.get(name) == Some(Shape::Function)
                && !FUNCTIONS.contains(&name) =>
            {
                let message = format!("`{name}` is another name for a built-in function");
                self.report(Lint::Unsupported, call.span, message, "call it by its own name");
            }
            name if self.scopes.get(name).is_some() => {}
            "caller" if self.scopes.in_macro() => {}
            name if FUNCTIONS.contains(&name) => self.check_builtin(call, true),
            // A request cannot hold a function, so this call is never reached.
            _ if self.guards.rule_out_at(call.span, Not::Undefined) => {}
            name => self.unset_calls.push((name, call.span)),
        }
    }

    /// `deferred` says that Python fails on an unknown name only when it is reached.
    fn check_builtin(&mut self, call: Call<'_>, deferred: bool) {
        let help =
            rewrite(call.role, call.name).unwrap_or("write it with the names of the safe subset");
        let Some(op) = ops::find(call.role, call.name) else {
            if is_exotic(call.role, call.name) {
                let message = format!("the {} is not supported", call.describe());
                return self.report(Lint::Unsupported, call.span, message, help);
            }
            return self.report_unknown(call, deferred);
        };
        let mismatch = call.mismatch(op.signature);
        match in_minijinja(call.role, call.name) {
            None => self.report(
                Lint::PythonOnly,
                call.span,
                format!("minijinja does not have Python's {}", call.describe()),
                help,
            ),
            Some(accepts) if mismatch.is_none() => self.check_for_minijinja(call, accepts),
            Some(_) => {}
        }
        if let Some(mismatch) = mismatch {
            let message = format!("the {} {mismatch}", call.describe());
            let help = format!("its parameters are `{}`", op.signature.0);
            self.report(Lint::WrongArguments, call.span, message, help);
        }
    }

    fn check_for_minijinja(&mut self, call: Call<'_>, accepts: Accepts) {
        let (problem, help) = match call.keywords().find(|name| !accepts.keyword(name)) {
            Some(name) => {
                (format!("no argument named `{name}`"), "pass it by position, or do without it")
            }
            None if call.positional() > accepts.positional => {
                ("fewer arguments by position".into(), "pass the last by name, or do without it")
            }
            None => match call.unfit_value() {
                Some((problem, help)) => (problem.into(), help),
                None => return,
            },
        };
        let message = format!("in minijinja the {} takes {problem}", call.describe());
        self.report(Lint::PythonArguments, call.span, message, help);
    }

    fn report_unknown(&mut self, call: Call<'_>, deferred: bool) {
        let lint = match call.role {
            _ if !deferred => Lint::Syntax,
            Role::Filter => Lint::UnknownFilter,
            Role::Test => Lint::UnknownTest,
            _ => Lint::UnknownMethod,
        };
        let known = ops::all().filter(|op| op.role == call.role).map(|op| op.name);
        let help = (rewrite(call.role, call.name).map(String::from))
            .or_else(|| closest(call.name, known).map(did_you_mean))
            .unwrap_or_else(|| "use only what Python's Jinja has built in".into());
        self.report(lint, call.span, format!("there is no {}", call.describe()), help);
    }
}
