//! Every row of `tests/data/replies.jsonl`, at every split point. The rows are model-labelled.

use chat_template::reply::{Format, Parser, Stop, Tools};
use serde::Deserialize;
use serde_json::value::RawValue;

use crate::client::{Reply, chunks, stream};

#[derive(Deserialize)]
struct Row {
    name: String,
    format: String,
    #[serde(default)]
    marker_suffix: String,
    tools: Tools,
    starts_in_reasoning: bool,
    output: String,
    stop: Option<String>,
    expected: Expected,
}

#[derive(Deserialize)]
struct Expected {
    reasoning_content: Option<String>,
    content: Option<String>,
    /// Arguments are compared as text, which covers their order, spacing and digits.
    tool_calls: Vec<Call<Box<RawValue>>>,
    cut_off: Option<Call<String>>,
}

#[derive(Deserialize)]
struct Call<Arguments> {
    name: String,
    arguments: Arguments,
}

impl From<Expected> for Reply {
    fn from(expected: Expected) -> Self {
        let calls = expected.tool_calls.into_iter();
        Self {
            reasoning: expected.reasoning_content.unwrap_or_default(),
            content: expected.content.unwrap_or_default(),
            calls: calls.map(|call| (call.name, call.arguments.get().into())).collect(),
            cut_off: expected.cut_off.map(|call| (call.name, call.arguments)),
        }
    }
}

fn check(row: Row) -> Option<String> {
    let format = row.format.parse::<Format>().unwrap().with_marker_suffix(&row.marker_suffix);
    let mut parser = Parser::new(format.unwrap(), row.tools);
    let stop = if row.stop.as_deref() == Some("length") { Stop::Length } else { Stop::EndOfTurn };
    let (output, expected) = (&row.output, Reply::from(row.expected));
    let splits = (0..=output.len()).filter_map(|at| output.split_at_checked(at));
    let even = (1..8).map(|size| chunks(output, || size).collect());
    splits.map(|(head, tail)| vec![head, tail]).chain(even).find_map(|chunks| {
        let actual = stream(&mut parser, row.starts_in_reasoning, chunks.iter().copied(), stop);
        (actual != expected).then(|| format!("{}: {chunks:?}\n{actual:?}\n{expected:?}", row.name))
    })
}

#[test]
fn every_row_at_every_split_point() {
    let rows = include_str!("../data/replies.jsonl").lines();
    let faults: Vec<_> = rows.filter_map(|row| check(serde_json::from_str(row).unwrap())).collect();
    chat_template_testkit::cases::assert_none(&faults);
}
