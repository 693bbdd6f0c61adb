//! Seeded request bodies for benchmarks, as OpenAI clients send them.
//!
//! A tool call's `arguments` is a JSON string. So that most templates accept every body, `content`
//! is never null, and a message that calls a tool makes one call and has either content or
//! reasoning.

mod text;
mod tools;

use fastrand::Rng;

use self::text::Writer;
use crate::Body;
use crate::json::{array, message, string};

/// A kind of request.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// A system message and a question: about 350 bytes.
    Short,
    /// 20 messages of prose: about 12 kB.
    Chat,
    /// 20 tools and 100 messages that use them: about 150 kB.
    Agent,
    /// The same with 1,150 messages: about 1.4 MB.
    Long,
    /// 200 messages of a few words: about 15 kB.
    TinyTurns,
}

impl Shape {
    /// Every shape.
    pub const ALL: [Self; 5] = [Self::Short, Self::Chat, Self::Agent, Self::Long, Self::TinyTurns];

    /// What reports call it.
    pub fn name(self) -> &'static str {
        ["short", "chat", "agent", "long", "tiny_turns"][self as usize]
    }

    /// One body.
    pub fn body(self, seed: u64) -> Body {
        self.write(&mut writer(seed))
    }

    /// Enough different bodies that a processor cannot learn them.
    pub fn rotation(self, seed: u64) -> Vec<Body> {
        let count = match self {
            Self::Short => 1024,
            Self::Chat => 128,
            Self::Agent => 16,
            Self::Long => 6,
            Self::TinyTurns => 64,
        };
        let mut writer = writer(seed);
        (0..count).map(|_| self.write(&mut writer)).collect()
    }

    fn write(self, writer: &mut Writer) -> Body {
        match self {
            Self::Short => writer.dialogue(2, 80, [90, 0]),
            Self::Chat => writer.dialogue(20, 400, [200, 800]),
            Self::Agent => writer.agent(100),
            Self::Long => writer.agent(1150),
            Self::TinyTurns => writer.dialogue(200, 40, [40, 40]),
        }
    }
}

/// A body like [`Shape::Agent`] with an even number of `messages`.
pub fn agent(seed: u64, messages: usize) -> Body {
    writer(seed).agent(messages)
}

/// A body like [`Shape::Chat`] with this many `messages`.
pub fn chat(seed: u64, messages: usize) -> Body {
    writer(seed).dialogue(messages, 400, [200, 800])
}

fn writer(seed: u64) -> Writer {
    Writer::new(Rng::with_seed(seed))
}

impl Writer {
    fn turn(&mut self, role: &str, size: usize) -> String {
        let text = if size > 100 { self.markdown(size) } else { self.prose(size) };
        message(role, &string(&text), &[])
    }

    /// A system message, then the user and the assistant in turn, with texts of these sizes.
    fn dialogue(&mut self, count: usize, system: usize, sizes: [usize; 2]) -> Body {
        let mut messages = vec![message("system", &string(&self.prose(system)), &[])];
        let turns = ["user", "assistant"].into_iter().zip(sizes).cycle().take(count - 1);
        messages.extend(turns.map(|(role, size)| self.turn(role, size)));
        request(messages, None)
    }

    /// A tool-using session, stopped in the middle of a task.
    fn agent(&mut self, count: usize) -> Body {
        let tools: Vec<_> = (0..20).map(|_| self.tool()).collect();
        let declarations: Vec<_> = tools.iter().map(|tool| self.declaration(tool)).collect();
        let mut messages = vec![self.turn("system", 3000), self.turn("user", 400)];
        while messages.len() < count {
            if messages.len().is_multiple_of(18) && count - messages.len() > 2 {
                let reasoning = ("reasoning_content", string(&self.prose(500)));
                messages.push(message("assistant", &string(&self.markdown(700)), &[reasoning]));
                messages.push(self.turn("user", 400));
            } else {
                messages.extend(self.exchange(&tools));
            }
        }
        request(messages, Some(array(&declarations)))
    }
}

fn request(messages: Vec<String>, tools: Option<String>) -> Body {
    let sampling = [("temperature", "0.7".into()), ("stream", "true".into())];
    let after = tools.map(|tools| ("tools", tools)).into_iter().chain(sampling).collect();
    Body { before: vec![("model", string("bench"))], messages, after }
}

#[cfg(test)]
mod tests {
    use serde_json::Value;

    use super::*;

    #[test]
    fn shapes_have_their_stated_sizes() {
        let sizes = [(2, 345), (20, 12_000), (100, 157_000), (1150, 1_400_000), (200, 15_000)];
        for (shape, (count, bytes)) in Shape::ALL.into_iter().zip(sizes) {
            let text = shape.body(1).json();
            assert!(text.len().abs_diff(bytes) < bytes / 4, "{shape:?} has {} bytes", text.len());
            let body: Value = serde_json::from_str(&text).unwrap();
            let messages = body["messages"].as_array().unwrap();
            assert_eq!(messages.len(), count);
            for arguments in
                messages.iter().filter_map(|m| m["tool_calls"][0]["function"]["arguments"].as_str())
            {
                assert!(serde_json::from_str::<Value>(arguments).unwrap().is_object());
            }
        }
    }

    #[test]
    fn the_seed_decides_the_body() {
        assert_eq!(agent(1, 6), agent(1, 6));
        assert_ne!(agent(1, 6), agent(2, 6));
    }
}
