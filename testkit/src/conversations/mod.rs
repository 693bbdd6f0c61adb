//! Small seeded requests, and edits of them, for property tests.

mod samples;

use fastrand::Rng;

use self::samples::{TEXTS, TOOLS, VALUES, VARIABLES};
use crate::json::{self, array, message, object, string};
use crate::{Body, chance, pick};

/// What [`Generator::edit`] did.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Edit {
    /// Added the messages of this JSON array to the end.
    Append(String),
    /// Put another message in the place of one.
    Replace,
    /// Added a message anywhere.
    Insert,
    /// Took out one message.
    Remove,
    /// Exchanged two messages.
    Swap,
    /// Dropped the last messages.
    Truncate,
    /// Dropped the last messages, and added others.
    Regenerate,
    /// Drew the tools again.
    Tools,
    /// Drew the variables again.
    Variables,
    /// Set `add_generation_prompt` and `continue_final_message`.
    Ending,
    /// Changed `temperature`, which no template reads.
    Sampling,
    /// Moved `messages` among the other fields.
    Reorder,
    /// Started another conversation.
    Unrelated,
    /// Nothing: the client sends the same request again.
    Resend,
}

/// Draws requests and messages from one random stream.
#[derive(Clone, Debug)]
pub struct Generator {
    /// The stream, for a test's own choices too.
    pub rng: Rng,
    wire: bool,
    calls: u32,
}

impl Generator {
    /// Draws requests in the form that transformers takes: a call's `arguments` is an object.
    pub fn new(seed: u64) -> Self {
        Self { rng: Rng::with_seed(seed), wire: false, calls: 0 }
    }

    /// Draws requests as OpenAI clients send them: a call's `arguments` is a string, and the
    /// `content` beside it may be null.
    pub fn wire(seed: u64) -> Self {
        Self { wire: true, ..Self::new(seed) }
    }

    /// A well-formed conversation of one to three questions. It sets `bos_token` and `eos_token`.
    pub fn request(&mut self) -> Body {
        let mut body = Body::default();
        let has_tools = self.draw_tools(&mut body);
        if self.rng.bool() {
            body.messages.push(self.say("system"));
        }
        for _ in 0..self.rng.u8(1..=3) {
            body.messages.push(self.say("user"));
            while has_tools && self.rng.bool() {
                body.messages.extend(self.exchange());
            }
            body.messages.push(self.assistant(None));
        }
        let open = chance(&mut self.rng, 0.7);
        if open {
            body.messages.pop();
        }
        body.set("add_generation_prompt", open.to_string());
        self.draw_variables(&mut body, 0.25);
        body
    }

    /// One message of any role, which need not make sense where it is put.
    pub fn message(&mut self) -> String {
        match self.rng.u8(..12) {
            0 => self.say("system"),
            1..5 => self.say("user"),
            5..8 => self.assistant(None),
            8..10 => self.exchange().swap_remove(0),
            _ => self.exchange().swap_remove(1),
        }
    }

    /// One or more messages that could follow `history`. One draw in ten ignores the history.
    pub fn next_messages(&mut self, history: &[String]) -> Vec<String> {
        let last_is = |role| {
            history.last().is_some_and(|last| last.starts_with(&format!("{{\"role\":\"{role}\"")))
        };
        if chance(&mut self.rng, 0.1) {
            return vec![self.message()];
        }
        if !last_is("user") && !last_is("tool") {
            return vec![self.say("user")];
        }
        match self.rng.u8(..3) {
            0 => self.exchange(),
            1 => vec![self.assistant(None)],
            _ => vec![self.assistant(None), self.say("user")],
        }
    }

    /// Adds [`next_messages`](Self::next_messages) to `body`, and returns them as a JSON array.
    pub fn append(&mut self, body: &mut Body) -> String {
        let added = self.next_messages(&body.messages);
        body.messages.extend_from_slice(&added);
        array(&added)
    }

    /// Changes `body` as a client might between two requests. About half of all edits append.
    pub fn edit(&mut self, body: &mut Body) -> Edit {
        use Edit::*;
        const OTHERS: [Edit; 13] = [
            Replace, Insert, Remove, Swap, Truncate, Regenerate, Tools, Variables, Ending,
            Sampling, Reorder, Unrelated, Resend,
        ];
        let count = body.messages.len();
        if count == 0 || self.rng.bool() {
            return Append(self.append(body));
        }
        let (edit, at) = (pick(&mut self.rng, &OTHERS).clone(), self.rng.usize(..count));
        match edit {
            Replace => body.messages[at] = self.message(),
            Insert => body.messages.insert(at, self.message()),
            Remove => drop(body.messages.remove(at)),
            Swap => body.messages.swap(at, self.rng.usize(..count)),
            Truncate => body.messages.truncate(at.max(1)),
            Regenerate => {
                body.messages.truncate(at);
                self.append(body);
            }
            Tools => drop(self.draw_tools(body)),
            Variables => self.draw_variables(body, 0.25),
            Ending => {
                let ending = self.rng.u8(..5);
                body.set("add_generation_prompt", (ending > 1).to_string());
                body.set("continue_final_message", (ending == 0).to_string());
            }
            Sampling => {
                body.set("temperature", (f64::from(self.rng.u8(..=200)) / 100.0).to_string())
            }
            Reorder => {
                body.before.append(&mut body.after);
                self.rng.shuffle(&mut body.before);
                body.after = body.before.split_off(self.rng.usize(..=body.before.len()));
            }
            Unrelated => *body = self.request(),
            Append(_) | Resend => {}
        }
        edit
    }

    /// Sets the special tokens, and each common template variable with the given probability.
    pub fn draw_variables(&mut self, body: &mut Body, probability: f64) {
        let mut variables = vec![("bos_token", r#""<s>""#), ("eos_token", r#""</s>""#)];
        for (name, values) in VARIABLES {
            if chance(&mut self.rng, probability) {
                variables.push((name, *pick(&mut self.rng, values)));
            }
        }
        body.set("chat_template_kwargs", object(&variables));
    }

    /// Returns whether there are any.
    fn draw_tools(&mut self, body: &mut Body) -> bool {
        let mut tools: Vec<_> = (TOOLS.iter())
            .map(|(name, schema)| {
                json::tool(name, &format!("Runs {name} <fast> & 'safely'."), schema)
            })
            .collect();
        self.rng.shuffle(&mut tools);
        tools.truncate(self.rng.usize(..3));
        if tools.is_empty() {
            body.remove("tools");
        } else {
            body.set("tools", array(&tools).replace('\n', ""));
        }
        !tools.is_empty()
    }

    fn text(&mut self) -> String {
        string(pick::<&str>(&mut self.rng, TEXTS))
    }

    fn content(&mut self) -> String {
        let text = self.text();
        if chance(&mut self.rng, 0.05) {
            format!(r#"[{{"type":"text","text":{text}}}]"#)
        } else {
            text
        }
    }

    fn say(&mut self, role: &str) -> String {
        message(role, &self.content(), &[])
    }

    fn assistant(&mut self, calls: Option<String>) -> String {
        let silent = self.wire && calls.is_some() && self.rng.bool();
        let content = if silent { "null".into() } else { self.content() };
        let mut more = Vec::from_iter(calls.map(|calls| ("tool_calls", calls)));
        if self.rng.bool() {
            more.push(("reasoning_content", self.text()));
        }
        message("assistant", &content, &more)
    }

    fn arguments(&mut self) -> String {
        let mut fields = ["b", "a", "c"].map(|key| (key, *pick(&mut self.rng, VALUES)));
        self.rng.shuffle(&mut fields);
        let arguments = object(&fields[..self.rng.usize(..=3)]);
        if self.wire { string(&arguments) } else { arguments }
    }

    /// An assistant message with one or two calls, then the result of each.
    fn exchange(&mut self) -> Vec<String> {
        let (mut calls, mut messages) = (Vec::new(), Vec::new());
        for _ in 0..*pick(&mut self.rng, &[1, 1, 2]) {
            self.calls += 1;
            // Mistral's templates demand ids of nine characters.
            let (id, name) =
                (format!("call{:05}", self.calls % 100_000), pick(&mut self.rng, TOOLS).0);
            calls.push(json::tool_call(&id, name, &self.arguments()));
            let link = [("tool_call_id", string(&id)), ("name", string(name))];
            messages.push(message("tool", &self.content(), &link));
        }
        messages.insert(0, self.assistant(Some(array(&calls))));
        messages
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;
    use std::mem::discriminant;

    use serde_json::Value;

    use super::*;

    #[test]
    fn every_edit_happens_and_leaves_valid_json() {
        for mut generator in [Generator::new(1), Generator::wire(2)] {
            let (mut body, mut kinds) = (generator.request(), HashSet::new());
            for _ in 0..400 {
                let old = body.clone();
                let edit = generator.edit(&mut body);
                assert!(
                    serde_json::from_str::<Value>(&body.json()).unwrap()["messages"].is_array()
                );
                kinds.insert(discriminant(&edit));
                if let Edit::Append(added) = edit {
                    assert_eq!(
                        body.split_last(body.messages.len() - old.messages.len()),
                        (old, added)
                    );
                }
            }
            assert_eq!(kinds.len(), 14);
        }
    }
}
