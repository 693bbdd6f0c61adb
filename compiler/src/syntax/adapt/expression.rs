//! Expressions, with spans that start where they do.

use std::collections::HashSet;

use minijinja::machinery::{self, ast as mini};

use super::Adapter;
use crate::syntax::ast::{Apply, Argument, Expr, ExprKind, Passed, Span};
use crate::syntax::outline::real_name;
use crate::syntax::token::Kind;
use crate::syntax::{Result, invalid, unsupported};

impl Adapter<'_> {
    pub(super) fn expression(&mut self, node: &mini::Expr<'_>) -> Result<Expr> {
        let span = self.span(node.span());
        self.descend(span)?;
        let kind = self.kind(node, span);
        self.depth -= 1;
        kind.map(|kind| self.placed(kind, node.span()))
    }

    pub(super) fn optional(&mut self, node: Option<&mini::Expr<'_>>) -> Result<Option<Expr>> {
        node.map(|node| self.expression(node)).transpose()
    }

    fn boxed(&mut self, node: &mini::Expr<'_>) -> Result<Box<Expr>> {
        self.expression(node).map(Box::new)
    }

    fn list(&mut self, nodes: &[mini::Expr<'_>]) -> Result<Vec<Expr>> {
        nodes.iter().map(|node| self.expression(node)).collect()
    }

    /// minijinja's spans end in the right place, but only those of leaves start in it.
    fn placed(&self, kind: ExprKind, span: machinery::Span) -> Expr {
        let leftmost = match &kind {
            ExprKind::Not(_) if self.outline.token(self.first(span)).word() == "not" => None,
            ExprKind::Attr(left, _)
            | ExprKind::Item(left, _)
            | ExprKind::Slice(left, _)
            | ExprKind::Not(left)
            | ExprKind::And(left, _)
            | ExprKind::Or(left, _)
            | ExprKind::Binary(_, left, _)
            | ExprKind::Compare(left, _)
            | ExprKind::If { then: left, .. }
            | ExprKind::Filter(left, _)
            | ExprKind::Test(left, _)
            | ExprKind::Call(left, _) => Some(left.span),
            _ => None,
        };
        let from_left = leftmost.map(|left| self.outline.span_from(left, self.last(span)));
        Expr { kind, span: from_left.unwrap_or_else(|| self.span(span)) }
    }

    // Each arm is one call, which keeps the frame of this recursion small in debug builds.
    fn kind(&mut self, node: &mini::Expr<'_>, span: Span) -> Result<ExprKind> {
        match node {
            mini::Expr::Var(name) => Ok(ExprKind::Name(real_name(name.id))),
            mini::Expr::Const(constant) => Ok(self.constant(constant.span())),
            mini::Expr::List(list) => self.list(&list.items).map(ExprKind::List),
            mini::Expr::Tuple(tuple) => self.list(&tuple.items).map(ExprKind::Tuple),
            mini::Expr::Map(map) => self.dict(map),
            mini::Expr::GetAttr(get) => {
                self.boxed(&get.expr).map(|of| ExprKind::Attr(of, real_name(get.name)))
            }
            mini::Expr::GetItem(get) => self.item(get),
            mini::Expr::Slice(slice) => self.slice(slice),
            mini::Expr::UnaryOp(unary) if matches!(unary.op, mini::UnaryOpKind::Not) => {
                self.not(unary)
            }
            mini::Expr::UnaryOp(unary) if matches!(unary.op, mini::UnaryOpKind::Neg) => {
                self.boxed(&unary.expr).map(ExprKind::Neg)
            }
            mini::Expr::BinOp(binary) => self.binary(binary, span),
            mini::Expr::Compare(compare) => self.compare(compare),
            mini::Expr::IfExpr(choice) => self.choice(choice),
            mini::Expr::Filter(filter) if let Some(subject) = &filter.expr => {
                self.applied(ExprKind::Filter, subject, filter.name, &filter.args, filter.span())
            }
            mini::Expr::Test(test) => {
                self.applied(ExprKind::Test, &test.expr, test.name, &test.args, test.span())
            }
            mini::Expr::Call(call) => self.call(call).map(|call| call.kind),
            _ => Err(unsupported(span, "this expression is not supported")),
        }
    }

    fn constant(&self, span: machinery::Span) -> ExprKind {
        match &self.outline.token(self.first(span)).kind {
            Kind::Literal(value) => value.clone(),
            Kind::Name("true" | "True") => ExprKind::Bool(true),
            Kind::Name("false" | "False") => ExprKind::Bool(false),
            _ => ExprKind::None,
        }
    }

    fn dict(&mut self, map: &mini::Map<'_>) -> Result<ExprKind> {
        let keys = self.list(&map.keys)?;
        Ok(ExprKind::Dict(keys.into_iter().zip(self.list(&map.values)?).collect()))
    }

    fn item(&mut self, get: &mini::GetItem<'_>) -> Result<ExprKind> {
        let (subject, key) = (self.boxed(&get.expr)?, self.boxed(&get.subscript_expr)?);
        let after_dot = self.outline.token(self.last(get.subscript_expr.span()) - 1).word() == ".";
        if after_dot && matches!(key.kind, ExprKind::Float(_)) {
            return Err(invalid(key.span, "unexpected float, expected identifier or integer"));
        }
        Ok(ExprKind::Item(subject, key))
    }

    fn slice(&mut self, slice: &mini::Slice<'_>) -> Result<ExprKind> {
        let mut bounds = Box::new([None, None, None]);
        for (bound, node) in bounds.iter_mut().zip([&slice.start, &slice.stop, &slice.step]) {
            *bound = self.optional(node.as_ref())?;
        }
        Ok(ExprKind::Slice(self.boxed(&slice.expr)?, bounds))
    }

    /// minijinja gives `a not in b` as `not (a in b)`.
    fn not(&mut self, unary: &mini::UnaryOp<'_>) -> Result<ExprKind> {
        let mut operand = self.boxed(&unary.expr)?;
        if let ExprKind::Compare(_, rest) = &mut operand.kind
            && let [(operator @ "in", _)] = &mut rest[..]
            && let mini::Expr::BinOp(inner) = &unary.expr
            && self.outline.is_not_in(self.last(inner.left.span()))
        {
            *operator = "not in";
            return Ok(operand.kind);
        }
        Ok(ExprKind::Not(operand))
    }

    fn binary(&mut self, node: &mini::BinOp<'_>, span: Span) -> Result<ExprKind> {
        use mini::BinOpKind as Op;
        let (left, right) = (self.boxed(&node.left)?, self.boxed(&node.right)?);
        let operator = match node.op {
            Op::ScAnd => return Ok(ExprKind::And(left, right)),
            Op::ScOr => return Ok(ExprKind::Or(left, right)),
            Op::Pow if may_be_negative_constant(&left) && !is_constant(&right) => {
                return Err(unsupported(
                    left.span,
                    "Jinja applies the sign of this base after the power",
                )
                .help("`set` a variable to the base first"));
            }
            op => {
                spelling(op).ok_or_else(|| unsupported(span, "this operator is not supported"))?
            }
        };
        Ok(match operator {
            "+" | "-" | "*" | "/" | "//" | "%" | "**" | "~" => {
                ExprKind::Binary(operator, left, right)
            }
            _ => ExprKind::Compare(left, vec![(operator, *right)]),
        })
    }

    fn compare(&mut self, node: &mini::Compare<'_>) -> Result<ExprKind> {
        use mini::CompareOpKind as Op;
        let left = self.boxed(&node.expr)?;
        let (depth, mut rest) = (self.depth, Vec::new());
        for link in &node.ops {
            let operator = match link.op {
                Op::Eq => "==",
                Op::Ne => "!=",
                Op::Lt => "<",
                Op::Lte => "<=",
                Op::Gt => ">",
                Op::Gte => ">=",
                Op::In => "in",
                Op::NotIn => "not in",
                #[allow(unreachable_patterns)]
                _ => return Err(unsupported(left.span, "this comparison is not supported")),
            };
            // Each link runs only if the one before it holds, so it lowers to one more level.
            self.descend(left.span)?;
            rest.push((operator, self.expression(&link.expr)?));
        }
        self.depth = depth;
        Ok(ExprKind::Compare(left, rest))
    }

    fn choice(&mut self, node: &mini::IfExpr<'_>) -> Result<ExprKind> {
        Ok(ExprKind::If {
            then: self.boxed(&node.true_expr)?,
            test: self.boxed(&node.test_expr)?,
            otherwise: self.optional(node.false_expr.as_ref())?.map(Box::new),
        })
    }

    fn applied(
        &mut self,
        make: fn(Box<Expr>, Apply) -> ExprKind,
        subject: &mini::Expr<'_>,
        name: &str,
        arguments: &[mini::CallArg<'_>],
        span: machinery::Span,
    ) -> Result<ExprKind> {
        Ok(make(self.boxed(subject)?, self.apply(name, arguments, span)?))
    }

    pub(super) fn apply(
        &mut self,
        name: &str,
        arguments: &[mini::CallArg<'_>],
        span: machinery::Span,
    ) -> Result<Apply> {
        let name = real_name(name).replace(' ', "");
        let span = self.span(span);
        Ok(Apply { name, arguments: self.arguments(arguments, span)?, span })
    }

    pub(super) fn call(&mut self, node: &mini::Spanned<mini::Call<'_>>) -> Result<Expr> {
        let callee = self.boxed(&node.expr)?;
        let arguments = self.arguments(&node.args, callee.span)?;
        Ok(self.placed(ExprKind::Call(callee, arguments), node.span()))
    }

    fn arguments(&mut self, nodes: &[mini::CallArg<'_>], call: Span) -> Result<Vec<Argument>> {
        let mut arguments = Vec::new();
        for node in nodes {
            let (passed, value) = match node {
                mini::CallArg::Pos(value) => (Passed::Position, value),
                mini::CallArg::Kwarg(name, value) => (Passed::Keyword(real_name(name)), value),
                mini::CallArg::PosSplat(value) => (Passed::Star, value),
                mini::CallArg::KwargSplat(value) => (Passed::StarStar, value),
                #[allow(unreachable_patterns)]
                _ => return Err(unsupported(call, "this kind of argument is not supported")),
            };
            arguments.push(Argument { passed, value: self.expression(value)? });
        }
        check_order(&arguments)?;
        Ok(arguments)
    }
}

fn spelling(operator: mini::BinOpKind) -> Option<&'static str> {
    use mini::BinOpKind as Op;
    Some(match operator {
        Op::Add => "+",
        Op::Sub => "-",
        Op::Mul => "*",
        Op::Div => "/",
        Op::FloorDiv => "//",
        Op::Rem => "%",
        Op::Pow => "**",
        Op::Concat => "~",
        Op::Eq => "==",
        Op::Ne => "!=",
        Op::Lt => "<",
        Op::Lte => "<=",
        Op::Gt => ">",
        Op::Gte => ">=",
        Op::In => "in",
        _ => return None,
    })
}

fn check_order(arguments: &[Argument]) -> Result<()> {
    let (mut star, mut star_star) = (false, false);
    let mut keywords = HashSet::new();
    for Argument { passed, value } in arguments {
        if star_star || (star && matches!(passed, Passed::Position | Passed::Star)) {
            return Err(invalid(value.span, "this argument cannot follow `*` or `**`"));
        }
        match passed {
            Passed::Keyword(name) if !keywords.insert(name) => {
                return Err(invalid(value.span, format!("`{name}` is passed twice")));
            }
            Passed::Star => star = true,
            Passed::StarStar => star_star = true,
            _ => {}
        }
    }
    Ok(())
}

fn is_constant(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Int(_) | ExprKind::Float(_) | ExprKind::Bool(_) | ExprKind::Str(_) => true,
        ExprKind::Neg(operand) | ExprKind::Filter(operand, _) => is_constant(operand),
        ExprKind::Binary(_, left, right) => is_constant(left) && is_constant(right),
        _ => false,
    }
}

/// Jinja folds such a base and pastes it into Python, where `**` binds tighter than its sign.
fn may_be_negative_constant(expr: &Expr) -> bool {
    is_constant(expr)
        && !matches!(expr.kind, ExprKind::Int(_) | ExprKind::Float(_) | ExprKind::Bool(_))
}
