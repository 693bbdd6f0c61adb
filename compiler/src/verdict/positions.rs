//! The operations on message lists, lengths and indices of which more is known than that a
//! difference in an argument is a difference in the result.

use std::cmp::Ordering;

use chat_template_runtime::ops::{Op, Role};

use super::cause::{Difference, Reason};
use super::horizon::Horizon;
use super::value::{Bounds, Shape, Text, Value, WINDOW};
use crate::ir::{Const, Node};

fn boolean<'p>(value: bool) -> Value<'p> {
    Value::of(Shape::Bool(value))
}

fn differing<'p>(reason: Reason) -> Value<'p> {
    Value::SAME.apart(Some(Difference { reason, place: None }))
}

fn message<'p>(is_there: bool, otherwise: Reason, text: Text) -> Value<'p> {
    Value::of(if is_there { Shape::Unknown } else { Shape::Pending(otherwise) }).holding(text)
}

fn is_absent(node: &Node) -> bool {
    matches!(node, Node::Const(Const::None | Const::Omitted))
}

impl Horizon {
    /// The result of `op`, if it is one of these. `values` are those of `nodes`.
    pub(super) fn apply<'p>(
        &mut self,
        op: &Op,
        nodes: &[Node],
        values: &[Value<'p>],
    ) -> Option<Value<'p>> {
        use Role::{Filter, Function, Method, Operator, Test};
        let (subject, rest) = values.split_first()?;
        let other = rest.first().map_or(Shape::Unset, |it| it.shape);
        if subject.shape == Shape::Unknown && matches!(other, Shape::Unknown | Shape::Unset) {
            return None;
        }
        match (op.role, op.name, subject.shape, other) {
            (Operator, "truthy", Shape::Bool(value), _) => return Some(boolean(value)),
            (Operator, "identical", Shape::Bool(_), _) if is_absent(&nodes[1]) => {
                return Some(boolean(false));
            }
            _ if values.iter().any(|it| it.differs.is_some()) => return None,
            _ => {}
        }
        Some(match (op.role, op.name, subject.shape, other) {
            // These fail on an undefined value, so the shorter render has the message as well.
            (Operator, "field" | "attr" | "item", Shape::Pending(_), _)
            | (Method, "get", Shape::Pending(_), _) => {
                let plain = rest.iter().all(|it| it.difference().is_none() && !it.has_state);
                plain.then(|| Value::SAME.holding(subject.text.max(Value::mix(rest).text)))?
            }
            (Operator, "iterate", Shape::Messages(_) | Shape::Indices(_), _)
            | (Filter, "list", Shape::Messages(_) | Shape::Indices(_), _) => *subject,
            (Operator, "finish", Shape::Messages(_) | Shape::Indices(_), _) => Value::SAME,
            (Test, "defined" | "iterable" | "sequence", Shape::Messages(_), _) => boolean(true),
            (Test, "undefined" | "none" | "string" | "mapping", Shape::Messages(_), _) => {
                boolean(false)
            }
            (Operator, "truthy", Shape::SameTruth, _) => Value::SAME,
            (Operator, "truthy", Shape::Messages(skipped), _) => {
                if self.has(skipped.most + 1) {
                    boolean(true)
                } else {
                    differing(Reason::Length)
                }
            }
            (Operator, "count", Shape::Messages(skipped) | Shape::Indices(skipped), _)
            | (Filter, "length" | "count", Shape::Messages(skipped), _) => {
                Value::of(Shape::Length { skipped, plus: 0 }).holding(Text::Old)
            }
            (Operator, "count_up_to", Shape::Messages(skipped), _) => {
                let most =
                    rest[0].as_int().filter(|&most| most > 0 && self.has(skipped.most + most));
                if most.is_some() { rest[0] } else { differing(Reason::Length) }
            }
            (Function, "range", Shape::Length { skipped, plus: 0 }, _) => {
                let is_plain = nodes[1..].iter().all(is_absent);
                is_plain.then_some(Value::of(Shape::Indices(skipped)).holding(Text::Old))?
            }
            (Operator, "slice", Shape::Messages(skipped), Shape::Int(start)) => {
                let (least, most) = (skipped.least + start.least, skipped.most + start.most);
                let is_tail =
                    start.least >= 0 && most <= WINDOW && nodes[2..].iter().all(is_absent);
                is_tail.then_some(Value {
                    shape: Shape::Messages(Bounds { least, most }),
                    ..*subject
                })?
            }
            (Operator, "item", Shape::Messages(skipped), index) => self.item(skipped, index)?,
            (Filter, "first", Shape::Messages(skipped), _) => {
                self.item(skipped, Shape::Int(Bounds::exactly(0)))?
            }
            (Filter, "last", Shape::Messages(skipped), _) => {
                self.item(skipped, Shape::Int(Bounds::exactly(-1)))?
            }
            // The next three only ever get a loop's own sequence and index.
            (Operator, "is_last", _, Shape::Index { depth, plus: 0 }) => {
                let is_followed = self.passes[depth].is_followed_by(1);
                if is_followed { boolean(false) } else { differing(Reason::Lookahead) }
            }
            (Operator, "after", _, Shape::Index { depth, plus: 0 }) => {
                let pass = &mut self.passes[depth];
                message(pass.is_followed_by(1), Reason::Lookahead, pass.text(0))
            }
            (Operator, "before", _, Shape::Index { depth, plus: 0 }) => {
                Value::SAME.holding(self.passes[depth].text(1))
            }
            (Operator, "+", Shape::Int(_), _) => shifted(rest[0], subject.as_int()?)?,
            (Operator, "+", ..) => shifted(*subject, rest.first()?.as_int()?)?,
            (Operator, "-", ..) => shifted(*subject, -rest.first()?.as_int()?)?,
            (Operator, "==" | "<" | "<=" | ">" | ">=", left, right) => {
                boolean(self.compare(op.name, left, right)?)
            }
            _ => return None,
        })
    }

    fn item<'p>(&mut self, skipped: Bounds, index: Shape) -> Option<Value<'p>> {
        Some(match index {
            Shape::Int(Bounds { least: 0.., most }) => {
                message(self.has(skipped.most + most + 1), Reason::Length, Text::Old)
            }
            Shape::Int(Bounds { least, most: ..0 }) if least >= -WINDOW => {
                differing(Reason::FromEnd).holding(Text::Recent)
            }
            Shape::Index { depth, plus } => {
                let pass = &mut self.passes[depth];
                if pass.index(plus).least < 0 {
                    return Some(differing(Reason::FromEnd).holding(Text::Old));
                }
                let is_there = pass.is_followed_by(skipped.most - pass.skipped.least + plus);
                let back = pass.skipped.most - skipped.least - plus;
                message(is_there, Reason::Lookahead, pass.text(back))
            }
            _ => return None,
        })
    }

    /// The result of a comparison of integers, if it is sure.
    fn compare(&mut self, operator: &str, left: Shape, right: Shape) -> Option<bool> {
        let holds = |order: Ordering| match operator {
            "==" => order.is_eq(),
            "<" => order.is_lt(),
            "<=" => order.is_le(),
            ">" => order.is_gt(),
            _ => order.is_ge(),
        };
        let [less, equal, greater] =
            [Ordering::Less, Ordering::Equal, Ordering::Greater].map(holds);
        // If equality gives the same answer as one side of it, it need not be ruled out.
        if self.exceeds(left, right, i64::from(equal != greater)) {
            Some(greater)
        } else if self.exceeds(right, left, i64::from(equal != less)) {
            Some(less)
        } else {
            (self.exceeds(left, right, 0) && self.exceeds(right, left, 0)).then_some(equal)
        }
    }

    /// Whether `left >= right + margin` is sure.
    fn exceeds(&mut self, left: Shape, right: Shape, margin: i64) -> bool {
        match (left, right) {
            (Shape::Length { skipped, plus }, Shape::Int(bounds)) => {
                self.has(bounds.most + margin + skipped.most - plus)
            }
            (Shape::Length { skipped, plus }, Shape::Index { depth, plus: ahead }) => {
                let pass = &mut self.passes[depth];
                pass.is_followed_by(ahead + margin - plus - 1 + skipped.most - pass.skipped.least)
            }
            _ => match (self.bounds(left), self.bounds(right)) {
                (Some(left), Some(right)) => left.least - margin >= right.most,
                _ => false,
            },
        }
    }

    fn bounds(&self, shape: Shape) -> Option<Bounds> {
        match shape {
            Shape::Int(bounds) => Some(bounds),
            Shape::Index { depth, plus } => Some(self.passes[depth].index(plus)),
            _ => None,
        }
    }
}

/// An index or a length, plus a constant.
fn shifted(mut value: Value<'_>, by: i64) -> Option<Value<'_>> {
    let (Shape::Index { plus, .. } | Shape::Length { plus, .. }) = &mut value.shape else {
        return None;
    };
    *plus += by;
    Some(value)
}
