//! Times each way to hand over a request, beside minijinja, on agent sessions that grow tenfold.
//!
//! Cells have names like `typed/1000`. The arguments are those of the `render` benchmark.

use std::cell::Cell;
use std::error::Error;
use std::hint::black_box;
use std::time::Duration;

use chat_template::templates::Qwen36;
use chat_template::typed::{ChatRequest, Message, Tool, ToolCall};
use chat_template::{Conversation, Loaded, Options, Renderer, Result, Template};
use chat_template_testkit::bench::{self, Arguments, fail};
use chat_template_testkit::peer::Peer;
use chat_template_testkit::timing::{self, Contender};
use chat_template_testkit::{Body, workloads};
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// A name, messages in a body, and bodies in the rotation. The first is the usual `agent`. The rest
/// have the same number of messages in all, so that the processor's caches favour no size.
const SIZES: [(&str, usize, u64); 4] =
    [("agent", 100, 16), ("100", 100, 300), ("1000", 1000, 30), ("10000", 10_000, 3)];

/// A request as a server's own types hold it.
#[derive(Deserialize, Serialize)]
struct OwnRequest {
    messages: Vec<OwnMessage>,
    tools: Vec<Value>,
}

#[derive(Deserialize, Serialize)]
struct OwnMessage {
    role: String,
    content: String,
    reasoning_content: Option<String>,
    tool_calls: Option<Vec<OwnCall>>,
    tool_call_id: Option<String>,
}

#[derive(Deserialize, Serialize)]
struct OwnCall {
    id: String,
    function: OwnFunction,
}

#[derive(Deserialize, Serialize)]
struct OwnFunction {
    name: String,
    arguments: String,
}

impl OwnMessage {
    fn typed(&self) -> Message<'_> {
        if let Some(id) = &self.tool_call_id {
            return Message::tool(id, &self.content);
        }
        let calls = self.tool_calls.iter().flatten().map(|OwnCall { id, function }| ToolCall {
            id,
            name: &function.name,
            arguments: &function.arguments,
        });
        let message = Message::new(&self.role, &self.content);
        let message = message.tool_calls(calls.collect::<Vec<_>>().leak());
        self.reasoning_content.as_ref().map_or(message, |text| message.reasoning(text))
    }
}

/// One request in each form, and minijinja's prompt for it.
struct Input {
    json: Vec<u8>,
    value: Value,
    own: &'static OwnRequest,
    typed: ChatRequest<'static>,
    prompt: String,
}

impl Input {
    fn new(mut body: Body, peer: &Peer) -> Result<Self, Box<dyn Error>> {
        // A `Value` may sort the keys of the tools, so every form gets them in its order.
        body.set("tools", serde_json::from_str::<Value>(&body.json())?["tools"].to_string());
        let json = body.json().into_bytes();
        let prompt = peer.render_json(&json)?;
        let own: &OwnRequest = Box::leak(serde_json::from_slice(&json)?);
        let messages: Vec<_> = own.messages.iter().map(OwnMessage::typed).collect();
        let tools: Vec<_> = own.tools.iter().map(|it| Tool::Json(it.to_string().leak())).collect();
        let typed = ChatRequest::new(messages.leak()).tools(tools.leak());
        Ok(Self { value: serde_json::from_slice(&json)?, json, own, typed, prompt })
    }
}

/// A row's inputs, and where it reports the bytes that it holds afterwards.
#[derive(Clone, Copy)]
struct Trial<'a>(&'a [Input], &'a Cell<usize>);

impl<'a> Trial<'a> {
    fn of<S: 'a>(
        self,
        mut state: S,
        capacity: fn(&S) -> usize,
        call: for<'s> fn(&'s mut S, &Input) -> Result<&'s str>,
    ) -> Contender<'a> {
        let Self(inputs, held) = self;
        for input in inputs {
            bench::check_equal(call(&mut state, input), Ok(&input.prompt))
                .unwrap_or_else(|fault| fail(fault));
        }
        held.set(capacity(&state));
        Box::new(move || timing::pass(inputs.iter(), |it| drop(black_box(call(&mut state, it)))))
    }

    fn compiled(
        self,
        options: Options,
        call: for<'s> fn(&'s mut Renderer<Qwen36>, &Input) -> Result<&'s str>,
    ) -> Contender<'a> {
        self.of(Renderer::with_options(Qwen36, options), Renderer::capacity, call)
    }
}

type Row = (&'static str, fn(Trial<'_>) -> Contender<'_>);

const ROWS: [Row; 7] = [
    ("json", |trial| trial.compiled(Options::default(), |it, input| it.render_json(&input.json))),
    ("typed", |trial| trial.compiled(Options::default(), |it, of| it.render_typed(&of.typed))),
    ("serde_structs", |trial| trial.compiled(Options::default(), |it, of| it.render_serde(of.own))),
    ("serde_value", |trial| {
        trial.compiled(Options::default(), |it, of| it.render_serde(&of.value))
    }),
    ("spans", |trial| {
        trial.compiled(Options::default().spans(true), |it, input| it.render_json(&input.json))
    }),
    ("loaded", |trial| {
        let template = Loaded::from_source(Qwen36.source()).unwrap_or_else(|error| fail(error));
        trial.of(Renderer::new(template), Renderer::capacity, |it, of| it.render_json(&of.json))
    }),
    ("unrelated_sync", |trial| {
        trial.of(Conversation::new(Qwen36), Conversation::capacity, |chat, input| {
            Ok(chat.sync_json(&input.json)?.prompt)
        })
    }),
];

fn main() {
    let arguments = Arguments::from_env(Duration::from_millis(600));
    let peer = bench::peer(Qwen36.source()).unwrap_or_else(|error| fail(error));
    let header = ["cell", "µs a call", "times faster than minijinja from bytes", "kB held"];
    let mut table = vec![header.map(String::from).to_vec()];
    for (size, messages, count) in SIZES {
        let cells = ROWS.iter().map(|(name, row)| (format!("{name}/{size}"), row));
        let cells: Vec<_> = cells.filter(|(name, _)| arguments.selects(name)).collect();
        if cells.is_empty() {
            continue;
        }
        let inputs = Vec::from_iter((0..count).map(|index| {
            let body = workloads::agent(arguments.seed * count + index, messages);
            Input::new(body, &peer).unwrap_or_else(|error| fail(error))
        }));
        let held = vec![Cell::new(0); cells.len()];
        let mut contenders =
            Vec::from_iter(cells.iter().zip(&held).map(|(cell, it)| cell.1(Trial(&inputs, it))));
        if let Some(passes) = arguments.passes {
            cells.iter().zip(contenders).for_each(|(cell, it)| bench::profile(&cell.0, passes, it));
            continue;
        }
        contenders.push(Box::new(|| {
            timing::pass(inputs.iter(), |input| drop(black_box(peer.render_json(&input.json))))
        }));
        let times = timing::race(arguments.budget * contenders.len() as u32, &mut contenders);
        let baseline = times[cells.len()];
        table.extend(cells.into_iter().zip(times).zip(&held).map(|(((name, _), time), held)| {
            let kilobytes = (held.get() / 1000).to_string();
            vec![name, bench::microseconds(time), timing::figure(baseline / time), kilobytes]
        }));
    }
    if table.len() > 1 {
        bench::print_table(&table);
    }
}
