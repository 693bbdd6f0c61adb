//! Random messages, and the text that a model writes for them.

use chat_template_testkit::{Rng, json};

use crate::client::Reply;

/// Near misses of every marker, and whatever JSON must escape.
#[rustfmt::skip]
const PIECES: &[&str] = &[
    "tea", " ", "\n", "\n\n", "\t", "\"", "\\", "<", ">", "</", "<b>", "<tool", "</param", "<arg_",
    "</thin", "<|im", "<｜hy", "&amp;", "绿茶", "😀", "\u{1}", "{", "[1]", "42", "true", "nul", "`x`",
    "\n```\n<b>\n```\n",
];

pub struct Turn {
    /// Empty if thinking is off.
    pub reasoning: String,
    pub content: String,
    pub calls: Vec<Vec<Argument>>,
}

pub struct Argument {
    key: &'static str,
    written: String,
    json: String,
}

fn text(rng: &mut Rng) -> String {
    (0..rng.usize(..8)).map(|_| PIECES[rng.usize(..PIECES.len())]).collect()
}

/// Text with no whitespace at its edges.
fn prose(rng: &mut Rng) -> String {
    if rng.u8(..4) == 0 { String::new() } else { format!("So {}.", text(rng)) }
}

fn argument(rng: &mut Rng, key: &'static str) -> Argument {
    let json = match key {
        "label" if rng.bool() => "null".into(),
        "text" | "label" => {
            let written = text(rng);
            return Argument { key, json: json::string(&written), written };
        }
        "count" => rng.i64(..).to_string(),
        "ratio" => format!("{}.5", rng.i16(..)),
        "force" => rng.bool().to_string(),
        "items" => format!("[{}, null, [{}]]", json::string(&text(rng)), rng.u8(..)),
        _ => format!(r#"{{"z": {}, "a": {{}}}}"#, json::string(&text(rng))),
    };
    Argument { key, written: json.clone(), json }
}

fn call(rng: &mut Rng) -> Vec<Argument> {
    let mut keys = ["text", "label", "count", "ratio", "force", "items", "extra"];
    rng.shuffle(&mut keys);
    keys[..rng.usize(..=keys.len())].iter().map(|key| argument(rng, key)).collect()
}

impl Turn {
    pub fn random(rng: &mut Rng) -> Self {
        let calls = (0..rng.usize(..4)).map(|_| call(rng)).collect();
        Self { reasoning: prose(rng), content: prose(rng), calls }
    }

    pub fn thinks(&self) -> bool {
        !self.reasoning.is_empty()
    }

    pub fn meaning(&self) -> Reply {
        let calls = self.calls.iter().map(|arguments| {
            let members = arguments.iter().map(|a| format!(r#""{}": {}"#, a.key, a.json));
            ("put".into(), format!("{{{}}}", members.collect::<Vec<_>>().join(", ")))
        });
        let (reasoning, content) = (self.reasoning.clone(), self.content.clone());
        Reply { reasoning, content, calls: calls.collect(), cut_off: None }
    }

    pub fn written(&self, format: &str) -> String {
        format.strip_prefix("hy3").map_or_else(|| self.as_qwen(), |suffix| self.as_hy3(suffix))
    }

    fn as_qwen(&self) -> String {
        let mut out = self.reasoning.clone();
        out += if self.thinks() { "\n</think>\n\n" } else { "" };
        out += &self.content;
        let mut separator = if self.content.is_empty() { "" } else { "\n\n" };
        for arguments in &self.calls {
            out += &format!("{separator}<tool_call>\n<function=put>\n");
            for Argument { key, written, .. } in arguments {
                out += &format!("<parameter={key}>\n{written}\n</parameter>\n");
            }
            out += "</function>\n</tool_call>";
            separator = "\n";
        }
        out
    }

    fn as_hy3(&self, s: &str) -> String {
        let mut out = self.reasoning.clone();
        if self.thinks() {
            out += &format!("</think{s}>");
        }
        out += &self.content;
        if self.calls.is_empty() {
            return out;
        }
        out += &format!("<tool_calls{s}>\n");
        for arguments in &self.calls {
            out += &format!("<tool_call{s}>put<tool_sep{s}>\n");
            for Argument { key, written, .. } in arguments {
                out += &format!("<arg_key{s}>{key}</arg_key{s}>\n");
                out += &format!("<arg_value{s}>{written}</arg_value{s}>\n");
            }
            out += &format!("</tool_call{s}>\n");
        }
        out + &format!("</tool_calls{s}>")
    }
}
