//! Huge templates are loaded or refused, and endless ones are stopped, on a thread's usual stack.

use std::thread;

use chat_template::{ErrorKind, Limits, Loaded, Options, Renderer};
use chat_template_testkit::cases::{self, Case};

const BODY: &[u8] = br#"{"messages": [{"role": "user", "content": "a"}]}"#;

/// In a row's template, `«text»` is written `times` times. Each copy has its number for `#`, and
/// the next number for `@`.
fn source(row: &Case) -> String {
    let times: usize = row.raw("times").map_or(0, |times| times.parse().unwrap());
    let number =
        |part: &str, n: usize| part.replace('#', &n.to_string()).replace('@', &(n + 1).to_string());
    let template = row.template();
    let parts = template.split(['«', '»']).enumerate().map(|(index, part)| match index % 2 {
        0 => number(part, times),
        _ => (0..times).map(|n| number(part, n)).collect(),
    });
    parts.collect()
}

/// A row has the `prompt`, text from why it is `refused`, or the `limit` that stops it.
fn check(row: &Case) -> Result<(), String> {
    let mut limits = Limits::default();
    (limits.steps, limits.output_bytes, limits.memory_bytes) = (300_000, 4 << 20, 16 << 20);
    let result = Loaded::from_source(source(row)).and_then(|template| {
        let mut renderer = Renderer::with_options(template, Options::verbatim().limits(limits));
        renderer.render_json(BODY).map(str::to_owned)
    });
    let is_expected = match &result {
        Ok(prompt) => row.text("prompt").is_some_and(|expected| expected == *prompt),
        Err(error) => {
            let key = if error.kind() == ErrorKind::Setup { "refused" } else { "limit" };
            row.text(key).is_some_and(|text| error.message().contains(&text))
        }
    };
    is_expected.then_some(()).ok_or_else(|| format!("{}: {:.200}", row.name, format!("{result:?}")))
}

#[test]
fn each_hostile_template_ends_as_its_row_says() {
    let rows = cases::read(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/hostile.jsonl"));
    let rows: Vec<_> = rows.into_iter().collect();
    let run = move || rows.iter().filter_map(|row| check(row).err()).collect::<Vec<_>>();
    let faults = thread::Builder::new().stack_size(2 << 20).spawn(run).unwrap().join().unwrap();
    cases::assert_none(&faults);
}
