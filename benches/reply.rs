//! What the reply parsers cost for each 4-byte chunk, and how that grows with a reply's size.
//!
//!     cargo bench --features reply --bench reply

use std::hint::black_box;
use std::time::Duration;

use chat_template::reply::{Parser, Stop, Tools};
use chat_template_testkit::Rng;
use chat_template_testkit::timing::{Contender, figure, pass, race};

const CHUNK: usize = 4;
const BUDGET: Duration = Duration::from_millis(400);
const TOOLS: &str = r#"[{"name": "write", "parameters": {"properties": {
    "path": {"type": "string"}, "line": {"type": "integer"}, "text": {"type": "string"},
    "rows": {"type": "array"}
}}}]"#;
const PROSE: &[&str] =
    &["the ", "kettle ", "is ", "on. ", "`brew` ", "first, ", "then ", "waits.\n\n"];
const CODE: &[&str] =
    &["let ", "cups ", "= ", "pour(", "\"tea\"", ");\n", "    ", "Vec<u8> ", "if a < b "];

/// Writes replies in one format.
struct Model {
    format: &'static str,
    rng: Rng,
}

impl Model {
    fn words(&mut self, words: &[&str], bytes: usize) -> String {
        let mut text = String::new();
        while text.len() < bytes {
            text += words[self.rng.usize(..words.len())];
        }
        text
    }

    fn call(&self, arguments: &[(&str, &str)]) -> String {
        let suffix = self.format.strip_prefix("hy3");
        let arguments = arguments.iter().map(|(key, value)| match suffix {
            Some(s) => {
                format!("<arg_key{s}>{key}</arg_key{s}>\n<arg_value{s}>{value}</arg_value{s}>\n")
            }
            None => format!("<parameter={key}>\n{value}\n</parameter>\n"),
        });
        let arguments: String = arguments.collect();
        match suffix {
            Some(s) => format!(
                "<tool_calls{s}>\n<tool_call{s}>write<tool_sep{s}>\n{arguments}</tool_call{s}>\n</tool_calls{s}>"
            ),
            None => format!("<tool_call>\n<function=write>\n{arguments}</function>\n</tool_call>"),
        }
    }

    fn think_close(&self) -> String {
        let hy = self.format.strip_prefix("hy3").map(|suffix| format!("</think{suffix}>"));
        hy.unwrap_or_else(|| "\n</think>\n\n".into())
    }

    fn thought(&mut self, bytes: usize) -> String {
        self.words(PROSE, bytes) + &self.think_close()
    }

    fn answer(&mut self) -> String {
        self.thought(2000) + &self.words(PROSE, 2000)
    }

    fn agent_turn(&mut self) -> String {
        let (thought, text) = (self.thought(600), self.words(CODE, 800));
        thought + &self.call(&[("path", "src/pot.rs"), ("line", "42"), ("text", &text)])
    }

    /// Nearly all markers: the slowest kind of well-formed reply.
    fn short_call(&mut self) -> String {
        let (path, line) = (self.words(PROSE, 8), self.rng.u16(..).to_string());
        self.think_close() + &self.call(&[("path", &path), ("line", &line)])
    }

    fn string_argument(&mut self, bytes: usize) -> String {
        let text = self.words(CODE, bytes);
        self.think_close() + &self.call(&[("text", &text)])
    }

    fn array_argument(&mut self, bytes: usize) -> String {
        let rows = self.words(&["1, ", "\"tea\", ", "{\"a\": null}, "], bytes);
        self.think_close() + &self.call(&[("rows", &format!("[{rows}0]"))])
    }

    fn call_while_thinking(&mut self, bytes: usize) -> String {
        let text = self.words(CODE, bytes);
        self.call(&[("text", &text)])
    }
}

/// Streams each of `replies`, which are ASCII, and returns the mean nanoseconds a reply.
fn contender<'a>(format: &str, replies: &'a [String]) -> Contender<'a> {
    let tools = Tools::from_json(TOOLS.as_bytes()).unwrap();
    let mut parser = Parser::new(format.parse().unwrap(), tools);
    Box::new(move || {
        pass(replies.iter(), |reply| {
            parser.start_in_reasoning(true);
            for at in (0..reply.len()).step_by(CHUNK) {
                let delta = parser.push(&reply[at..reply.len().min(at + CHUNK)]);
                black_box((delta.reasoning(), delta.content()));
                delta.tool_calls().for_each(|call| _ = black_box(call));
            }
            black_box(parser.finish(Stop::EndOfTurn));
        })
    })
}

fn per_chunk(nanoseconds: f64, replies: &[String]) -> String {
    let chunks: usize = replies.iter().map(|reply| reply.len().div_ceil(CHUNK)).sum();
    figure(nanoseconds * replies.len() as f64 / chunks as f64)
}

fn main() {
    println!("| Format | Reply | ns a chunk | 1 MB / 100 kB |\n|---|---|--:|--:|");
    for format in ["qwen3_xml", "hy3:opensource"] {
        let mut model = Model { format, rng: Rng::with_seed(1) };
        for (name, write) in [
            ("answer", Model::answer as fn(&mut Model) -> String),
            ("agent turn", Model::agent_turn),
            ("short call", Model::short_call),
        ] {
            let replies: Vec<_> = (0..200).map(|_| write(&mut model)).collect();
            let times = race(BUDGET, &mut [contender(format, &replies)]);
            println!("| {format} | {name} | {} | |", per_chunk(times[0], &replies));
        }
        for (name, write) in [
            ("string argument", Model::string_argument as fn(&mut Model, usize) -> String),
            ("array argument", Model::array_argument),
            ("call while thinking", Model::call_while_thinking),
        ] {
            let small: Vec<_> = (0..10).map(|_| write(&mut model, 100_000)).collect();
            let large = [write(&mut model, 1_000_000)];
            let times = race(BUDGET, &mut [contender(format, &small), contender(format, &large)]);
            let (cost, growth) = (per_chunk(times[1], &large), figure(times[1] / times[0]));
            println!("| {format} | {name} | {cost} | {growth} |");
        }
    }
}
