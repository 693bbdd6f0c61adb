//! Each row of `tests/data/semantics/*.jsonl` gives what transformers gives, or is refused.

use std::fs;

use chat_template::{ErrorKind, Loaded, Options, Renderer};
use chat_template_testkit::cases::{self, Case, Outcome};

fn rows() -> Vec<Case> {
    let files = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/semantics")).unwrap();
    files.flat_map(|file| cases::read(file.unwrap().path())).collect()
}

fn render(template: Loaded, body: &[u8]) -> Outcome {
    let options = Options::verbatim().now("2026-03-05T14:07:09".parse().unwrap());
    match Renderer::with_options(template, options).render_json(body) {
        Ok(prompt) => Outcome::Prompt(prompt.to_owned()),
        Err(error) if error.kind() == ErrorKind::Raised => {
            Outcome::Raised(error.message().to_owned())
        }
        Err(error) => Outcome::Failed(error.to_string()),
    }
}

#[test]
fn each_row_gives_its_outcome_or_is_refused() {
    let (mut faults, mut refused, mut working) = (Vec::new(), Vec::new(), 0);
    for row in rows() {
        let works = !matches!(row.outcome(), Outcome::Failed(_));
        working += usize::from(works);
        match Loaded::from_source(row.template()) {
            Ok(template) => {
                let checked = row.outcome().check(&render(template, row.request()));
                faults.extend(checked.err().map(|fault| format!("{}: {fault}", row.name)));
            }
            Err(error) if works => refused.push(format!("{}: {error}", row.name)),
            Err(_) => {}
        }
    }
    cases::assert_none(&faults);
    println!("{} of {working} refused:\n{}", refused.len(), refused.join("\n"));
    assert!(refused.len() * 10 <= working);
}
