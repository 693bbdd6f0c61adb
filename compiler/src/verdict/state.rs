//! What is known of both renders at one point of the program.

use std::rc::Rc;

use chat_template_runtime::Verdict;

use super::cause::{Difference, Reason, Rewrite, worse};
use super::value::{Text, Value};
use crate::ir::Place;

#[derive(Clone, Default)]
pub(super) struct State<'p> {
    /// False where no render that succeeds can be.
    pub(super) is_reached: bool,
    /// Shared until written, so that most branches have nothing to join.
    pub(super) slots: Rc<Vec<Value<'p>>>,
    /// Set where one render may be running this code without the other.
    pub(super) apart: Option<Difference<'p>>,
    /// Set once the outputs may differ. What the shorter render then writes is taken back.
    pub(super) diverged: Option<Difference<'p>>,
    /// What the current capture holds, if the output goes to one.
    pub(super) captured: Option<Text>,
    pub(super) rewrite: Option<Rewrite>,
}

impl<'p> State<'p> {
    pub(super) fn new(slots: usize) -> Self {
        Self { is_reached: true, slots: Rc::new(vec![Value::UNSET; slots]), ..Self::default() }
    }

    /// A value as the code here sees it.
    pub(super) fn seen(&self, value: Value<'p>) -> Value<'p> {
        if value.differs.is_some() && self.apart.is_none() { value.settled() } else { value }
    }

    pub(super) fn set(&mut self, slot: usize, value: Value<'p>) {
        let value = value.apart(self.apart);
        if self.is_reached && self.slots[slot] != value {
            Rc::make_mut(&mut self.slots)[slot] = value;
        }
    }

    /// Replaces each value for which `change` gives another.
    pub(super) fn change(&mut self, change: impl Fn(&Value<'p>) -> Option<Value<'p>>) {
        for slot in 0..self.slots.len() {
            if let Some(value) = change(&self.slots[slot]) {
                Rc::make_mut(&mut self.slots)[slot] = value;
            }
        }
    }

    pub(super) fn write(&mut self, value: Value<'p>, place: &'p Place) {
        self.diverged = self.diverged.or(self.apart).or(value.difference().map(|it| it.at(place)));
        if let Some(text) = &mut self.captured {
            *text = value.text.max(*text);
            return;
        }
        let Some(Difference { reason, place: origin }) = self.diverged else { return };
        let verdict = match value.text {
            Text::Own => return,
            Text::Recent => Verdict::RewritesLast,
            Text::Old => Verdict::RewritesHistory,
        };
        let place = *origin.filter(|_| reason != Reason::AfterLoop).unwrap_or(place);
        self.rewrite = worse(self.rewrite, Some(Rewrite { verdict, reason, place }));
    }

    /// Allows for another way to get here. Returns whether that lost any knowledge.
    pub(super) fn join(&mut self, other: Self) -> bool {
        if !other.is_reached {
            return false;
        }
        if !self.is_reached {
            *self = other;
            return true;
        }
        let flags = |it: &Self| {
            (
                it.apart.is_some(),
                it.diverged.is_some(),
                it.captured,
                it.rewrite.map(|it| it.verdict),
            )
        };
        let before = flags(self);
        self.apart = self.apart.or(other.apart);
        self.diverged = self.diverged.or(other.diverged);
        self.captured = self.captured.max(other.captured);
        self.rewrite = worse(self.rewrite, other.rewrite);
        let mut changed = before != flags(self);
        if !Rc::ptr_eq(&self.slots, &other.slots) {
            for (ours, theirs) in Rc::make_mut(&mut self.slots).iter_mut().zip(&*other.slots) {
                if ours != theirs {
                    let joined = ours.join(*theirs);
                    changed |= std::mem::replace(ours, joined) != joined;
                }
            }
        }
        changed
    }
}
