//! Learns what a template accepts by rendering small requests and looking for marks in the prompt.
//!
//! A quirk is set only on evidence: the plain form fails while the repaired form works. A template
//! that refuses every probe gets no quirks, and so answers real requests with its own errors.

mod content;
mod roles;
mod tools;
mod trial;

use self::tools::Call;
use self::trial::{Outcome, Trials};
use super::effort::EFFORTS;
use super::profile::{Profile, Quirk, Speaker};
use crate::template::Template;
use crate::value::Word;

/// The text of the message that a probe is about. Marks are digits, which no filter changes.
const MARK: &str = "73914";
const SECOND_MARK: &str = "58206";

const TOOLS: &str = r#""tools":[{"type":"function","function":{"name":"lookup","description":"Looks.",
    "parameters":{"type":"object","properties":{"query":{"type":"string","description":"What."}},
    "required":["query"]}}}]"#;
const DOCUMENTS: &str = r#""documents":[{"title":"Title","text":"Text."}]"#;

struct Prober<'t> {
    trials: Trials<'t>,
    /// The variables of every probe.
    variables: Vec<&'static str>,
    /// Whether every probe must open with a system message.
    needs_system: bool,
    profile: Profile,
}

impl Profile {
    /// Learns what `template` accepts, in requests without tools (`variant` 0) or with them (1).
    ///
    /// The template's own profiles are not read. The usual special tokens are supplied as server
    /// variables.
    pub fn probe(template: &dyn Template, variant: usize) -> Self {
        let variant = variant.min(1);
        let mut prober = Prober {
            trials: Trials::new(template, variant),
            variables: [TOOLS][..variant].to_vec(),
            needs_system: false,
            profile: Self::default(),
        };
        let shows_users = prober.find_footing();
        prober.probe_text(Speaker::User);
        prober.probe_text(Speaker::Assistant);
        prober.probe_text(Speaker::System);
        if shows_users {
            prober.probe_roles();
        }
        prober.probe_tools(shows_users);
        prober.probe_text_beside_calls();
        if shows_users {
            prober.probe_talking_caller();
        }
        prober.probe_media();
        prober.probe_efforts();
        prober.profile
    }
}

impl Prober<'_> {
    /// Finds what the template needs before it renders a user's text. Returns whether it does.
    fn find_footing(&mut self) -> bool {
        let plain = self.variables.len();
        for (documents, system) in [(false, false), (true, false), (false, true)] {
            self.variables.extend(documents.then_some(DOCUMENTS));
            self.needs_system = system;
            let shown = |content: String| self.say(Speaker::User, &content).shows(MARK);
            if shown(string(MARK)) || shown(parts(&[text_part(MARK)])) {
                return true;
            }
            self.variables.truncate(plain);
        }
        self.needs_system = false;
        false
    }

    fn probe_efforts(&mut self) {
        let user = [self.message("user", MARK)];
        let refuses = |this: &Self, name: &str| {
            let effort = format!(r#""reasoning_effort":"{name}""#);
            let switch = (name == "none").then_some(r#""enable_thinking":false"#);
            let variables = this.variables.iter().copied().chain([effort.as_str()]).chain(switch);
            this.run_with(&user, &variables.collect::<Vec<_>>()).is_refusal()
        };
        if !self.run(&user).is_refusal() && refuses(self, "unheard_of") {
            for (index, (name, _)) in EFFORTS.into_iter().enumerate() {
                self.profile.set(Quirk::NoEffort(index), refuses(self, name));
            }
        }
    }

    fn run(&self, messages: &[String]) -> Outcome {
        self.run_with(messages, &self.variables)
    }

    fn run_with(&self, messages: &[String], variables: &[&str]) -> Outcome {
        if self.needs_system && !messages[0].starts_with(r#"{"role":"system""#) {
            let opening = [self.message("system", "Help.")];
            return self.trials.run(&[&opening, messages].concat(), variables);
        }
        self.trials.run(messages, variables)
    }

    /// Renders the shortest conversation in which `speaker` has this JSON content.
    fn say(&self, speaker: Speaker, content: &str) -> Outcome {
        let user = || self.message("user", "Ask.");
        self.run(&match speaker {
            Speaker::System => vec![message("system", content), user()],
            Speaker::User => vec![message("user", content)],
            Speaker::Assistant => {
                vec![user(), message("assistant", content), self.message("user", "More.")]
            }
            Speaker::Caller => {
                let result = self.content(Speaker::Tool, "Found.");
                self.exchange(&Call { content: Some(content), ..self.usual_call() }, &result)
            }
            Speaker::Tool => self.exchange(&self.usual_call(), content),
        })
    }

    /// A message with text, in the form that the template is known to take.
    fn message(&self, role: &str, text: &str) -> String {
        message(role, &self.content(Speaker::of(Word::find(role)), text))
    }

    fn content(&self, speaker: Speaker, text: &str) -> String {
        if self.profile.has(Quirk::NoStrings(speaker)) {
            parts(&[text_part(text)])
        } else {
            string(text)
        }
    }
}

fn message(role: &str, content: &str) -> String {
    format!(r#"{{"role":"{role}","content":{content}}}"#)
}

fn string(text: &str) -> String {
    format!(r#""{text}""#)
}

fn parts(parts: &[String]) -> String {
    format!("[{}]", parts.join(","))
}

/// A value that comes out only if the template prints a whole part, as JSON or as Python does.
const DUMPED: &str = "40627";

fn text_part(text: &str) -> String {
    format!(r#"{{"type":"text","text":"{text}","note":"{DUMPED}"}}"#)
}
