//! Random templates give what transformers gives.

use std::collections::BTreeMap;
use std::env;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use chat_template::{Loaded, Renderer};
use chat_template_testkit::cases::{self, Outcome};
use chat_template_testkit::{Rng, folders, json, templates};

use crate::checks::rendering::{options, outcome};
use crate::search::search;

/// `tools/reference.py`, kept running.
struct Transformers {
    process: Child,
    answers: BufReader<ChildStdout>,
}

impl Transformers {
    fn start() -> Self {
        let mut process = Command::new(env::var_os("PYTHON").unwrap_or("python3".into()))
            .arg(folders::root().join("tools/reference.py"))
            .arg("stream")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .expect("PYTHON names an interpreter");
        Self { answers: BufReader::new(process.stdout.take().unwrap()), process }
    }

    fn render(&mut self, source: &str, body: &str) -> Outcome {
        let source = json::string(source);
        let row = json::object(&[("name", r#""""#), ("template", &source), ("request", body)]);
        self.process.stdin.as_mut().unwrap().write_all((row + "\n").as_bytes()).unwrap();
        let mut answer = String::new();
        self.answers.read_line(&mut answer).unwrap();
        cases::parse(&answer).first().expect("Python has tools/requirements.txt").outcome()
    }
}

impl Drop for Transformers {
    fn drop(&mut self) {
        // This closes its input first.
        self.process.wait().unwrap();
    }
}

#[test]
#[ignore = "needs Python with transformers"]
fn loaded_templates_agree_with_transformers() {
    let mut transformers = Transformers::start();
    transformers.render("", r#"{"messages": []}"#);
    let mut counts = BTreeMap::<String, usize>::new();
    search(templates::seeds(2000), |source, seed| {
        let mut count = |what: &str| *counts.entry(what.to_owned()).or_default() += 1;
        let mut renderer = match Loaded::from_source(source) {
            Ok(template) => Renderer::with_options(template, options()),
            Err(error) => {
                count(error.message().lines().next().unwrap_or_default());
                return Ok(());
            }
        };
        let mut rng = Rng::with_seed(seed);
        (0..4).try_for_each(|_| {
            let body = templates::request(&mut rng).json();
            let expected = transformers.render(source, &body);
            count(match &expected {
                Outcome::Prompt(_) => "prompts",
                Outcome::Raised(_) => "raised",
                Outcome::Failed(_) => "failed",
            });
            let actual = outcome(renderer.render_json(body.as_bytes()));
            expected.check(&actual).map_err(|fault| format!("{fault}\n  {body}"))
        })
    });
    println!("{counts:#?}");
}
