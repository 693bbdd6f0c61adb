//! Probes where system and developer messages may stand.

use super::{MARK, Outcome, Prober, SECOND_MARK};
use crate::request::shape::profile::{Place, Quirk, Speaker};

impl Prober<'_> {
    pub(super) fn probe_roles(&mut self) {
        for place in [Place::First, Place::Leading, Place::Later] {
            let system = self.stand("system", place);
            let takes_system =
                self.keeps_all(&system, place) && !self.is_taken_for_reply(&system, place);
            self.profile.set(Quirk::NoSystem(place), !takes_system);

            // A role that only falls into the template's last `else` is not one that it renders.
            let developer = self.stand("developer", place);
            let takes_developer = if developer == system {
                takes_system
            } else {
                self.keeps_all(&developer, place) && developer != self.stand("narrator", place)
            };
            self.profile.set(Quirk::NoDeveloper(place), !takes_developer);
        }
        if !self.profile.has(Quirk::NoSystem(Place::First)) {
            let texts = [("system", MARK), ("user", SECOND_MARK), ("assistant", "Reply.")];
            let answered = self.run(&texts.map(|(role, text)| self.message(role, text)));
            let drops_system = answered.shows(SECOND_MARK) && answered.drops(MARK);
            self.profile.set(Quirk::SystemNeedsFinalUser, drops_system);
            // A refusal stands: it says what the template wants.
            let alone = self.run(&[self.message("system", MARK)]);
            self.profile.set(Quirk::NoLoneSystem, alone.drops(MARK));
            if alone.drops(MARK) {
                let followed = self.run(&[self.message("system", MARK), self.message("user", "")]);
                self.profile.set(Quirk::NoEmptyTurn, !followed.shows(MARK));
            }
        }
        if !self.profile.has(Quirk::NoSystem(Place::Leading)) {
            let texts =
                [("system", "Help."), ("system", SECOND_MARK), ("system", MARK), ("user", "Ask.")];
            let three = self.run(&texts.map(|(role, text)| self.message(role, text)));
            self.profile
                .set(Quirk::NoThirdSystem, !(three.shows(MARK) && three.shows(SECOND_MARK)));
        }
        let texts = [("user", "Ask."), ("assistant", "Reply."), ("User", MARK)];
        let misspelt = self.run(&texts.map(|(role, text)| self.message(role, text)));
        self.profile.set(Quirk::NoMisspeltRoles, misspelt.drops(MARK));
        if self.profile.has(Quirk::NoSystem(Place::Later)) {
            let users = self.stand("user", Place::Later);
            self.profile.set(Quirk::Alternates, !(users.shows(MARK) && users.shows("More.")));
        }
    }

    /// Whether the template wrote a system message as if the assistant had said it.
    fn is_taken_for_reply(&self, system: &Outcome, place: Place) -> bool {
        place != Place::Leading
            && *system == self.stand("assistant", place)
            && *system != self.stand("user", place)
    }

    /// Renders a conversation that has a message with this role at `place`.
    fn stand(&self, role: &str, place: Place) -> Outcome {
        let speaker = match role {
            "user" => Speaker::User,
            "assistant" => Speaker::Assistant,
            _ => Speaker::System,
        };
        let subject = super::message(role, &self.content(speaker, MARK));
        let (opening, user) = (self.message("system", SECOND_MARK), self.message("user", "Ask."));
        self.run(&match place {
            Place::First => vec![subject, user],
            Place::Leading => vec![opening, subject, user],
            Place::Later => {
                // Some templates let a later system message replace the first.
                let opening = (!self.profile.has(Quirk::NoSystem(Place::First))).then_some(opening);
                let rest = [
                    user,
                    self.message("assistant", "Reply."),
                    subject,
                    self.message("user", "More."),
                ];
                opening.into_iter().chain(rest).collect()
            }
        })
    }

    fn keeps_all(&self, outcome: &Outcome, place: Place) -> bool {
        let has_opening = place != Place::First && !self.profile.has(Quirk::NoSystem(Place::First));
        outcome.shows(MARK) && (!has_opening || outcome.shows(SECOND_MARK))
    }
}
