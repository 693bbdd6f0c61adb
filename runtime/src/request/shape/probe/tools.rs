//! Probes tools, calls and results.

use super::{MARK, Outcome, Prober, SECOND_MARK, TOOLS};
use crate::request::shape::profile::{Quirk, Speaker};

/// The value of the first call's argument, and of the second's.
const ARGUMENTS: [&str; 2] = ["91358", "26471"];

const REASONING: &str = "30852";

const EMPTY_PART: &str = r#"[{"type":"text","text":""}]"#;

/// How a probe writes a call and its result.
#[derive(Clone, Copy)]
pub(super) struct Call<'c> {
    pub(super) id: &'static str,
    /// Whether the call, and its result, have the id.
    pub(super) with_id: [bool; 2],
    pub(super) with_type: bool,
    pub(super) as_text: bool,
    pub(super) names_result: bool,
    pub(super) count: usize,
    /// The JSON of the content beside it, if that is not `""`.
    pub(super) content: Option<&'c str>,
    pub(super) with_reasoning: bool,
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
            let unnamed = self.answer(&Call { names_result: false, ..usual });
            self.profile.set(Quirk::NamesResults, unnamed != outcome);
            self.probe_ids();
            let untyped = self.answer(&Call { with_type: false, ..usual });
            let is_lost = outcome.shows(ARGUMENTS[0]) && untyped.drops(ARGUMENTS[0]);
            self.profile.set(Quirk::NeedsCallType, untyped.is_refusal() || is_lost);
        }
        if !shows_users {
            return;
        }
        if outcome.is_refusal() {
            // If it ignores a call, it refused the result and not some detail of the probe.
            let unanswered = self.run(&self.exchange(&usual, "null")[..2]);
            let ignores_calls = unanswered.drops(ARGUMENTS[0]);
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
            self.profile.set(Quirk::NoSecondCall, two.drops(ARGUMENTS[1]));
        }
        if outcome.shows(MARK) {
            let mut messages = self.exchange(&usual, &self.content(Speaker::Tool, MARK));
            messages.insert(2, self.message("user", "More."));
            self.profile.set(Quirk::NoStrayResults, self.run(&messages).drops(MARK));
        }
        if self.variables.contains(&TOOLS) {
            let user = [self.message("user", MARK)];
            let others: Vec<_> = self.variables.iter().copied().filter(|&it| it != TOOLS).collect();
            self.profile.set(Quirk::NoTools, self.run(&user) == self.run_with(&user, &others));
        }
    }

    /// What becomes of a message that has both text and calls.
    pub(super) fn probe_talking_caller(&mut self) {
        let (silent, text) = (self.usual_call(), self.content(Speaker::Caller, SECOND_MARK));
        if !self.answer(&silent).shows(ARGUMENTS[0]) {
            return;
        }
        let talking = Call { content: Some(&text), ..silent };
        let outcome = self.answer(&talking);
        self.profile.set(Quirk::NoCallsBesideText, outcome.drops(ARGUMENTS[0]));
        self.profile.set(Quirk::NoTextBesideCalls, outcome.drops(SECOND_MARK));
        let reasoned = |call| self.answer(&Call { with_reasoning: true, ..call });
        let takes_one = !outcome.is_refusal()
            && reasoned(talking).is_refusal()
            && reasoned(silent).shows(REASONING);
        self.profile.set(Quirk::NoReasoningWithText, takes_one);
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
            self.profile.set(Quirk::NoObjectArguments, takes_only_text);
        }
    }

    fn probe_ids(&mut self) {
        let usual = self.usual_call();
        let refuses = |this: &Self, id| this.answer(&Call { id, ..usual }).is_refusal();
        let names_result = self.profile.has(Quirk::NamesResults);
        let needs = |with_id| self.answer(&Call { with_id, names_result, ..usual }).is_refusal();
        let needs_ids = needs([false, false]) || needs([true, false]);
        self.profile.set(Quirk::NeedsIds, needs_ids);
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
            with_id: [true; 2],
            with_type: true,
            with_reasoning: false,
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
        let member = |is_on, key, value| {
            if is_on { format!(r#","{key}":"{value}""#) } else { String::new() }
        };
        let name = member(call.names_result, "name", "lookup");
        let kind = member(call.with_type, "type", "function");
        let (mut calls, mut results) = (Vec::new(), Vec::new());
        for (id, value) in [call.id, "callZy7xW"].into_iter().zip(ARGUMENTS).take(call.count) {
            let object = format!(r#"{{"query":"{value}"}}"#);
            let arguments = if call.as_text { format!("{object:?}") } else { object };
            let function = format!(r#"{{"name":"lookup","arguments":{arguments}}}"#);
            let own_id = member(call.with_id[0], "id", id);
            calls.push(format!(r#"{{"function":{function}{own_id}{kind}}}"#));
            let id = member(call.with_id[1], "tool_call_id", id);
            results.push(format!(r#"{{"role":"tool","content":{content}{id}{name}}}"#));
        }
        let beside = call.content.unwrap_or(r#""""#);
        let calls = calls.join(",");
        // Trials are not shaped, so it stands under both names, as it would in a request.
        let reasoning = ["reasoning_content", "thinking"]
            .map(|key| member(call.with_reasoning, key, REASONING))
            .concat();
        let assistant = format!(
            r#"{{"role":"assistant","content":{beside},"tool_calls":[{calls}]{reasoning}}}"#
        );
        [self.message("user", "Ask."), assistant].into_iter().chain(results).collect()
    }
}
