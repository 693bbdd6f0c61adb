//! Counts what a turn costs, after a short history and after a long one.

use chat_template::{Conversation, Options, Result, Template};
use chat_template_testkit::Body;
use chat_template_testkit::json::{self, array, message, string};
use chat_template_testkit::peer::CLOCK;

/// Rounds that are measured. They are enough to show work that is only put off.
const ROUNDS: usize = 8;

/// A kind of conversation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Talk {
    /// Answers and questions.
    Plain,
    /// Each answer follows two tool calls.
    Tools,
}

impl Talk {
    /// The turns from one question to the next. Each is what a client adds before it asks again.
    pub fn round(self, number: usize) -> Vec<Vec<String>> {
        let say = |role, more: &[_]| {
            let text = format!("The {role} has a sentence or so to say in round {number:05}.");
            message(role, &string(&text), more)
        };
        let exchange = |call| {
            let id = format!("call{:05}", 2 * number + call);
            let calls = array(&[json::tool_call(&id, "find", &string(r#"{"query":"maps"}"#))]);
            let thought = ("reasoning_content", string("A search will tell."));
            vec![
                message("assistant", r#""""#, &[thought, ("tool_calls", calls)]),
                say("tool", &[("tool_call_id", string(&id)), ("name", string("find"))]),
            ]
        };
        let mut turns: Vec<_> =
            (0..if self == Self::Tools { 2 } else { 0 }).map(exchange).collect();
        turns.push(vec![say("assistant", &[]), say("user", &[])]);
        turns
    }

    /// A request of whole rounds, with at least `count` messages.
    pub fn body(self, count: usize) -> Body {
        let opening = [("system", r#""Be brief.""#), ("user", r#""Hello!""#)];
        let mut messages = opening.map(|(role, text)| message(role, text, &[])).to_vec();
        while messages.len() < count {
            messages.extend(self.round(messages.len()).concat());
        }
        let mut body = Body { messages, ..Body::default() };
        if self == Self::Tools {
            let schema = r#"{"type":"object","properties":{"query":{"type":"string","description":"Words."}},"required":["query"]}"#;
            body.set("tools", array(&[json::tool("find", "Searches.", schema)]));
        }
        body
    }

    /// The work of a few rounds after `count` messages. Counting stops once it is past `most`.
    pub fn work(
        self,
        template: &dyn Template,
        options: &Options,
        count: usize,
        most: u64,
    ) -> Result<u64> {
        let mut conversation = Conversation::with_options(template, options.clone());
        conversation.sync_json(self.body(count).json().as_bytes())?;
        let mut work = 0;
        for turn in (0..ROUNDS).flat_map(|round| self.round(40_000 + round)) {
            conversation.append_json(array(&turn).as_bytes())?;
            work += conversation.work();
            if work > most {
                break;
            }
        }
        Ok(work)
    }

    /// Whether a turn after 2,000 messages is at most twice the work of one after 100.
    pub fn is_flat(self, template: &dyn Template, options: &Options) -> Result<bool> {
        let most = 2 * self.work(template, options, 100, u64::MAX)?;
        Ok(self.work(template, options, 2000, most)? <= most)
    }
}

/// These options with a clock that stands still, and with the variables that templates need.
pub fn options(options: Options) -> Options {
    let options = options.variables_json(br#"{"documents": []}"#).unwrap();
    options.now(CLOCK).variable("bos_token", "<s>").variable("eos_token", "</s>")
}
