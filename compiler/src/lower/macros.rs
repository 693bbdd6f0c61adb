//! Lowers macros to functions, and binds the arguments of their calls.

use super::Lowering;
use super::call::{Given, keywords, positionals};
use super::closures::Lowered;
use super::scope::Mentions;
use super::splat::{Bound, is_omitted, reject};
use super::survey::{Definition, IMPLICIT_PARAMETERS};
use crate::ir::{Const, Node, Place};
use crate::syntax::ast::{Expr, ExprKind, Macro, Passed};

/// How many leading parameters have no default, or a literal that the call can supply. A later one
/// is still undefined while an earlier default is worked out.
fn supplied_by_calls(syntax: &Macro) -> usize {
    use ExprKind::{Bool, Float, Int, None, Str};
    let is_literal = |expr: &Expr| matches!(expr.kind, None | Bool(_) | Int(_) | Float(_) | Str(_));
    syntax.parameters.iter().take_while(|(_, default)| default.iter().all(is_literal)).count()
}

impl<'t> Lowering<'t> {
    pub(super) fn define(&mut self, syntax: &'t Macro, place: Place) -> usize {
        let is_it = |(_, found): &(&usize, &Definition<'_>)| std::ptr::eq(found.syntax, syntax);
        let Some((&function, &definition)) = self.survey.definitions.iter().find(is_it) else {
            unreachable!("the survey finds every macro")
        };
        let is_block = definition.callee.is_some();
        if !is_block && self.frames.len() > 1 && self.survey.is_passed(&syntax.name) {
            let message = "a macro that is defined inside a block is used as a value";
            self.refuse(place, message, "define it at the top level");
        }
        let implicit = IMPLICIT_PARAMETERS.into_iter().zip(definition.takes).filter(|it| it.1);
        let explicit = syntax.parameters.iter().map(|(name, _)| name.as_str());
        let names: Vec<_> = explicit.chain(implicit.map(|(name, _)| name)).collect();
        let mut mentions = Mentions::default();
        syntax.parameters.iter().flat_map(|it| &it.1).for_each(|it| mentions.expression(it));
        mentions.block(&syntax.body);

        let first = self.program.names.len();
        let block_within = if is_block { self.functions.clone() } else { Vec::new() };
        self.functions.push(function);
        let parameters: Vec<_> = names.iter().map(|name| self.program.declare(name)).collect();
        let mut nodes = vec![self.enter(&names, &mentions, None)];
        let (mut defaults, supplied) = (Vec::new(), supplied_by_calls(syntax));
        for (index, (name, &parameter)) in names.iter().zip(&parameters).enumerate() {
            let mut value = Node::Get(parameter);
            let default = syntax.parameters.get(index).and_then(|(_, default)| default.as_ref());
            if let Some(default) = default.filter(|_| index >= supplied) {
                let omitted = is_omitted(&value, place);
                let default = self.expression(default);
                defaults.push(Node::when(omitted.clone(), self.write(name, default)));
                value = Node::choose(omitted, Node::undefined(name), value);
            }
            nodes.push(self.write(name, value));
        }
        nodes.extend(defaults);
        nodes.push(self.block(&syntax.body));
        self.leave();
        self.functions.pop();

        self.program.functions[function].parameters = parameters;
        self.program.functions[function].body = Node::seq(nodes);
        let variables = first..self.program.names.len();
        let is_kept = self.survey.is_passed("caller");
        self.definitions.push(Lowered { function, variables, block_within, is_kept, place });
        function
    }

    /// What a macro writes for these arguments, each of which is a constant or a variable.
    pub(super) fn call_macro(&mut self, function: usize, given: &[Given], place: Place) -> Node {
        let Definition { syntax, takes: [caller, varargs, kwargs], .. } =
            self.survey.definitions[&function];
        if given.iter().any(|(passed, _)| matches!(passed, Passed::Star | Passed::StarStar)) {
            return self.call_macro_late(function, given.to_vec(), place);
        }
        let (by_place, mut by_name): (Vec<_>, Vec<_>) =
            given.iter().cloned().partition(|(passed, _)| *passed == Passed::Position);
        let mut by_place = by_place.into_iter();
        let mut named = |name: &str| {
            let is_it = |(passed, _): &Given| matches!(passed, Passed::Keyword(key) if key == name);
            by_name.iter().position(is_it).map(|index| by_name.remove(index).1)
        };
        let mut arguments = Vec::new();
        for ((name, _), missing) in syntax.parameters.iter().zip(self.missing(syntax)) {
            let value = by_place.next().map(|(_, value)| value).or_else(|| named(name));
            arguments.push(value.unwrap_or(missing));
        }
        if caller {
            let given = named("caller").filter(|caller| *caller != Node::NONE);
            arguments.push(given.unwrap_or_else(|| Node::undefined("caller")));
        }
        let name = &syntax.name;
        if let (false, Some((Passed::Keyword(key), _))) = (kwargs, by_name.first()) {
            return Node::fail(&format!("the macro `{name}` takes no keyword `{key}`"), place);
        }
        if !varargs && by_place.len() > 0 {
            return Node::fail(&format!("the macro `{name}` was given too many arguments"), place);
        }
        arguments.extend(varargs.then(|| positionals(by_place.collect(), place)));
        arguments.extend(kwargs.then(|| keywords(by_name, place)));
        Node::capture(Node::Call(function, arguments, place))
    }

    /// What each parameter gets when the call leaves it out.
    fn missing(&mut self, syntax: &'t Macro) -> Vec<Node> {
        let supplied = supplied_by_calls(syntax);
        let missing =
            syntax.parameters.iter().enumerate().map(|(index, parameter)| match parameter {
                (_, Some(default)) if index < supplied => self.expression(default),
                (_, Some(_)) => Node::Const(Const::Omitted),
                (name, None) => Node::undefined(name),
            });
        missing.collect()
    }

    fn call_macro_late(&mut self, function: usize, given: Vec<Given>, place: Place) -> Node {
        let Definition { syntax, takes: [caller, varargs, kwargs], .. } =
            self.survey.definitions[&function];
        let explicit = syntax.parameters.iter().map(|(name, _)| name.as_str());
        let names = explicit.chain(caller.then_some("caller")).map(Node::str).collect();
        let Bound { mut setup, mut arguments, rest } =
            self.bind_late(names, syntax.parameters.len(), given, place);
        let missing = self.missing(syntax).into_iter().chain([Node::undefined("caller")]);
        for (argument, missing) in arguments.iter_mut().zip(missing) {
            *argument = Node::choose(is_omitted(argument, place), missing, argument.clone());
        }
        for (rest, is_taken) in rest.into_iter().zip([varargs, kwargs]) {
            if is_taken {
                arguments.push(rest)
            } else {
                setup.push(reject(rest, &syntax.name, place))
            }
        }
        setup.push(Node::capture(Node::Call(function, arguments, place)));
        Node::seq(setup)
    }
}
