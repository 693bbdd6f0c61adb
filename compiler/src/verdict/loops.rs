//! Follows a loop until another pass would teach nothing new.

use std::mem::{replace, take};

use super::cause::{Difference, Reason};
use super::horizon::{Pass, Phase};
use super::prover::Prover;
use super::state::State;
use super::value::{Bounds, Shape, Text, Value};
use crate::ir::{Loop, Node};

/// The states in which a loop's body has been left early.
#[derive(Clone, Default)]
pub(super) struct Exits<'p> {
    broken: State<'p>,
    continued: State<'p>,
    pub(super) jumps: usize,
}

impl<'p> Exits<'p> {
    pub(super) fn leave(&mut self, jump: &Node, state: State<'p>) {
        if *jump == Node::Break { &mut self.broken } else { &mut self.continued }.join(state);
        self.jumps += 1;
    }
}

/// What every pass of one kind is given.
#[derive(Clone, Copy)]
struct Round<'p> {
    each: &'p Loop,
    body: &'p Node,
    index: Value<'p>,
    item: Value<'p>,
    repeats: Text,
}

impl<'p> Prover<'p> {
    pub(super) fn repeat(&mut self, each: &'p Loop, sequence: &'p Node, body: &'p Node) {
        let sequence = self.run(sequence);
        if !self.state.is_reached {
            return;
        }
        self.entered = each.place;
        let (exits, apart) = (take(&mut self.exits), self.state.apart);
        let item = sequence.blurred();
        let index = Value { has_state: false, ..item };
        let round = Round { each, body, index, item, repeats: sequence.text };
        match (sequence.shape, apart) {
            (Shape::Messages(skipped), None) => self.over_messages(round, skipped, false),
            (Shape::Indices(skipped), None) => self.over_messages(round, skipped, true),
            _ => {
                let differs = item.differs.map(|it| match it.reason {
                    Reason::WholeList => Difference::new(Reason::Gathered, &each.place),
                    _ => it.at(&each.place),
                });
                self.state.apart = apart.or(differs);
                self.any_passes(round);
            }
        }
        let broken = replace(&mut self.exits, exits).broken;
        self.state.join(broken);
        self.state.apart = apart;
    }

    fn pass(&mut self, round: Round<'p>) {
        let outer = self.repeats;
        self.repeats = outer.max(round.repeats);
        self.set(round.each.index, round.index);
        self.set(round.each.item, round.item);
        self.run(round.body);
        self.repeats = outer;
        self.state.join(take(&mut self.exits.continued));
        if let Shape::Index { depth: ended, .. } = round.index.shape {
            // An index that is kept is no longer that of the current pass.
            let forget = |it: &Value<'p>| {
                matches!(it.shape, Shape::Index { depth, .. } if depth == ended)
                    .then(|| it.blurred())
            };
            self.state.change(forget);
            self.exits.broken.change(forget);
        }
    }

    /// Any number of passes, or none.
    fn any_passes(&mut self, round: Round<'p>) {
        let mut head = self.state.clone();
        loop {
            self.pass(round);
            let changed = head.join(take(&mut self.state));
            self.state = head.clone();
            if !changed {
                return;
            }
        }
    }

    /// The passes that both renders make, and then those of the longer alone.
    fn over_messages(&mut self, round: Round<'p>, skipped: Bounds, gives_indices: bool) {
        let (entry, depth) = (self.state.clone(), self.horizon.passes.len());
        let index = Value::of(Shape::Index { depth, plus: 0 });
        let (mut assumed, mut later) = (0, State::default());
        for (phase, needs) in [(Phase::Far, 0), (Phase::Near, 2), (Phase::Last, 1)] {
            if assumed < needs {
                continue;
            }
            let pass = Pass { skipped, phase, is_first: true, assumed };
            let item = if gives_indices { index } else { Value::SAME.holding(pass.text(0)) };
            let repeats = if phase == Phase::Far { Text::Old } else { Text::Own };
            let round = Round { index, item, repeats, ..round };
            self.horizon.passes.push(pass);
            self.state = entry.clone();
            self.pass(round);
            let after_first = replace(&mut self.state, take(&mut later));
            self.horizon.passes[depth].is_first = false;
            if phase == Phase::Last {
                self.pass(round);
                self.state.join(after_first);
            } else {
                self.state.join(after_first);
                self.any_passes(round);
            }
            later = take(&mut self.state);
            assumed = self.horizon.passes.pop().map_or(assumed, |pass| pass.assumed);
        }
        self.state = later;
        let was_diverged = entry.diverged.is_some();
        self.state.join(entry);

        // Nothing that the new messages write is taken back.
        let (rewrite, broken) = (self.state.rewrite, take(&mut self.exits.broken));
        self.state.apart = Some(Difference::new(Reason::Gathered, &round.each.place));
        self.any_passes(round);
        self.state.join(replace(&mut self.exits.broken, broken));
        self.state.rewrite = rewrite;
        if !was_diverged && self.state.diverged.is_some() {
            self.state.diverged = Some(Difference::new(Reason::AfterLoop, &round.each.place));
        }
    }
}
