//! Probes tools, calls and results.

use super::{MARK, Outcome, Prober, TOOLS};
use crate::request::shape::profile::{Quirk, Speaker};

/// The value of the first call's argument, and of the second's.
const ARGUMENTS: [&str; 2] = ["91358", "26471"];

const EMPTY_PART: &str = r#"[{"type":"text","text":""}]"#;

/// How a probe writes a call and its result.
#[derive(Clone, Copy)]
pub(super) struct Call<'c> {
    pub(super) id: &'static str,
    pub(super) as_text: bool,
    pub(super) names_result: bool,
    pub(super) count: usize,
    /// The JSON of the content beside it, if that is not `""`.
    pub(super) content: Option<&'c str>,
}

impl Prober<'_> {
    /// What the template leaves out is judged only if it `shows_users`: otherwise it is no
    /// ordinary chat template, and the absence of a mark says nothing.
    pub(super) fn probe_tools(&mut self, shows_users: bool) {
        self.probe_arguments(shows_users);
        self.probe_text(Speaker::Tool);
        if self.answer(&self.usual_call()).is_refusal() {
            let with_part = self.answer(&Call { content: Some(EMPTY_PART), ..self.usual_call() });
            if with_part.shows(ARGUMENTS[0]) {
                self.profile.set(Quirk::SilenceNeedsPart, true);
                self.probe_text(Speaker::Tool);
            }
        }
        let usual = self.usual_call();
        let outcome = self.answer(&usual);
        if !outcome.is_refusal() {
            self.probe_ids();
            let unnamed = self.answer(&Call { names_result: false, ..usual });
            self.profile.set(Quirk::NamesResults, unnamed != outcome);
        }
        if !shows_users {
            return;
        }
        if outcome.is_refusal() {
            // If it ignores a call, it refused the result and not some detail of the probe.
            let unanswered = self.run(&self.exchange(&usual, "null")[..2]);
            let ignores_calls = !unanswered.is_refusal() && !unanswered.shows(ARGUMENTS[0]);
            self.profile.set(Quirk::NoCalls, ignores_calls);
            self.profile.set(Quirk::NoResults, ignores_calls);
        } else {
            self.profile.set(Quirk::NoResults, !outcome.shows(MARK));
            let ignores_calls = !outcome.shows(ARGUMENTS[0]) && {
                let mut messages = self.exchange(&usual, &self.content(Speaker::Tool, MARK));
                messages[1] = self.message("assistant", "");
                let uncalled = self.run(&messages);
                !outcome.says_more_than(&uncalled)
            };
            self.profile.set(Quirk::NoCalls, ignores_calls);
        }
        if outcome.shows(ARGUMENTS[0]) {
            let two = self.answer(&Call { count: 2, ..usual });
            self.profile.set(Quirk::NoSecondCall, !two.is_refusal() && !two.shows(ARGUMENTS[1]));
        }
        if self.variables.contains(&TOOLS) {
            let user = [self.message("user", MARK)];
            let others: Vec<_> = self.variables.iter().copied().filter(|&it| it != TOOLS).collect();
            self.profile.set(Quirk::NoTools, self.run(&user) == self.run_with(&user, &others));
        }
    }

    fn probe_arguments(&mut self, shows_users: bool) {
        let usual = self.usual_call();
        let object = self.answer(&usual);
        let is_python = shows_users && object.shows(&format!("{{'query': '{}'}}", ARGUMENTS[0]));
        if is_python || !object.shows(ARGUMENTS[0]) {
            let text = self.answer(&Call { as_text: true, ..usual });
            let is_json = text.shows(&format!(r#"{{"query":"{}"}}"#, ARGUMENTS[0]));
            let takes_only_text = object.is_refusal() && !text.is_refusal();
            self.profile.set(Quirk::TextArguments, is_json || takes_only_text);
        }
    }

    fn probe_ids(&mut self) {
        let usual = self.usual_call();
        let refuses = |this: &Self, id| this.answer(&Call { id, ..usual }).is_refusal();
        self.profile.set(Quirk::NoShortIds, refuses(self, "c1"));
        if refuses(self, "call_Ab3dEf6hIj9kLm2nOp5qRs8t") {
            self.profile.set(Quirk::NoLongIds, refuses(self, "callAb3dEf6hIj9kLm2nOp5qRs8t"));
            self.profile.set(Quirk::NoPunctuatedIds, refuses(self, "call_Ab3d"));
        }
    }

    /// The call that asks least of the template, by what is known so far.
    pub(super) fn usual_call(&self) -> Call<'static> {
        let as_text = self.profile.has(Quirk::TextArguments);
        let has_part = self.profile.has(Quirk::SilenceNeedsPart)
            || self.profile.has(Quirk::NoStrings(Speaker::Assistant));
        Call {
            id: "callAb3dE",
            as_text,
            names_result: true,
            count: 1,
            content: has_part.then_some(EMPTY_PART),
        }
    }

    fn answer(&self, call: &Call<'_>) -> Outcome {
        self.run(&self.exchange(call, &self.content(Speaker::Tool, MARK)))
    }

    /// A question, the calls that it leads to, and their results, which have this JSON content.
    pub(super) fn exchange(&self, call: &Call<'_>, content: &str) -> Vec<String> {
        let name = if call.names_result { r#","name":"lookup""# } else { "" };
        let (mut calls, mut results) = (Vec::new(), Vec::new());
        for (id, value) in [call.id, "callZy7xW"].into_iter().zip(ARGUMENTS).take(call.count) {
            let object = format!(r#"{{"query":"{value}"}}"#);
            let arguments = if call.as_text { format!("{object:?}") } else { object };
            let function = format!(r#"{{"name":"lookup","arguments":{arguments}}}"#);
            calls.push(format!(r#"{{"id":"{id}","type":"function","function":{function}}}"#));
            results.push(format!(
                r#"{{"role":"tool","content":{content},"tool_call_id":"{id}"{name}}}"#
            ));
        }
        let beside = call.content.unwrap_or(r#""""#);
        let calls = calls.join(",");
        let assistant =
            format!(r#"{{"role":"assistant","content":{beside},"tool_calls":[{calls}]}}"#);
        [self.message("user", "Ask."), assistant].into_iter().chain(results).collect()
    }
}
