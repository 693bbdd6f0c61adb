//! Times whole runs of the command line on the bundled Qwen template, start-up included.
//!
//! Cells have names like `render/1000`. The arguments are those of the `render` benchmark.

use std::fs;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use chat_template_testkit::bench::{self, Arguments, fail};
use chat_template_testkit::timing::{self, Contender};
use chat_template_testkit::workloads;

const TEMPLATE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../templates/qwen36.jinja");

fn run(arguments: Vec<String>) -> Contender<'static> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_chat-template"));
    command.args(arguments).stdout(Stdio::null());
    Box::new(move || {
        let start = Instant::now();
        assert!(command.status().is_ok_and(|status| status.success()), "{command:?} fails");
        start.elapsed().as_secs_f64() * 1e9
    })
}

fn main() {
    let arguments = Arguments::from_env(Duration::from_secs(5));
    let folder = tempfile::tempdir().unwrap_or_else(|error| fail(error));
    let mut cells = Vec::from(
        ["check", "expand"].map(|verb| (verb.to_owned(), run(vec![verb.into(), TEMPLATE.into()]))),
    );
    for messages in [10, 100, 1000, 10_000] {
        let path = folder.path().join(format!("{messages}.json")).display().to_string();
        let body = workloads::agent(arguments.seed, messages).json();
        fs::write(&path, body).unwrap_or_else(|error| fail(error));
        cells.extend(["render", "replay"].map(|verb| {
            (format!("{verb}/{messages}"), run(vec![verb.into(), TEMPLATE.into(), path.clone()]))
        }));
    }
    cells.retain(|(name, _)| arguments.selects(name));
    let (names, mut contenders): (Vec<_>, Vec<_>) = cells.into_iter().unzip();
    let times = timing::race(arguments.budget, &mut contenders);
    let mut table = vec![vec!["cell".to_owned(), "ms a run".to_owned()]];
    table.extend(
        names.into_iter().zip(times).map(|(name, it)| vec![name, timing::figure(it / 1e6)]),
    );
    bench::print_table(&table);
}
