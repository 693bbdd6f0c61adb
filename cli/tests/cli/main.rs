//! Runs the binary on files that each test writes.

mod check;
mod expand;
mod files;
mod render;
mod replay;
mod reply;

use std::fs::{self, File};
use std::process::Command;

use tempfile::TempDir;

/// A template that only appends.
const TURNS: &str = "{% for m in messages %}<{{ m.role }}>{{ m.content }}{% endfor %}";
const REQUEST: &str = r#"{"messages": [{"role": "user", "content": "Hi"}]}"#;

/// The folder in which a test's commands run.
struct Folder(TempDir);

/// What came of a command.
#[derive(Debug)]
struct Run {
    status: Option<i32>,
    stdout: String,
    stderr: String,
}

impl Folder {
    /// A folder with `t.jinja` and `r.json`.
    fn new(template: &str, request: &str) -> Self {
        Self(TempDir::new().unwrap()).with("t.jinja", template).with("r.json", request)
    }

    fn with(self, name: &str, content: impl AsRef<[u8]>) -> Self {
        fs::write(self.0.path().join(name), content).unwrap();
        self
    }

    /// `line` has the arguments, with spaces between them, and may end in `< FILE`.
    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_chat-template"));
        let mut parts = line.split(" < ");
        command.current_dir(&self.0).args(parts.next().unwrap().split(' '));
        if let Some(file) = parts.next() {
            command.stdin(File::open(self.0.path().join(file)).unwrap());
        }
        command.env_remove("NO_COLOR").env_remove("CLICOLOR_FORCE");
        command
    }

    fn run(&self, line: &str) -> Run {
        Run::of(&mut self.command(line))
    }
}

impl Run {
    fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|it| it.try_into().unwrap());
        Self { status: output.status.code(), stdout, stderr }
    }

    /// The output of a command that succeeded and had nothing to complain of.
    #[track_caller]
    fn ok(self) -> String {
        assert!(self.status == Some(0) && self.stderr.is_empty(), "{self:#?}");
        self.stdout
    }

    /// The output of a command that failed with each of `words` in its error.
    #[track_caller]
    fn fails(self, words: &[&str]) -> String {
        let is_explained = words.iter().all(|word| self.stderr.contains(word));
        assert!(matches!(self.status, Some(1 | 2)) && is_explained, "{words:?} in {self:#?}");
        self.stdout
    }
}

fn json(text: &str) -> serde_json::Value {
    serde_json::from_str(text).unwrap()
}

#[test]
fn a_closed_pipe_is_silent_and_keeps_the_exit_status() {
    let folder = Folder::new(TURNS, REQUEST).with("bad.jinja", "{% if %}");
    let run = |line| {
        let (_, writer) = std::io::pipe().unwrap();
        Run::of(folder.command(line).stdout(writer))
    };
    run("check t.jinja").ok();
    run("render t.jinja r.json").ok();
    run("expand t.jinja").ok();
    run("replay t.jinja r.json").ok();
    run("reply --format hy3 < r.json").ok();
    run("check bad.jinja").fails(&["bad.jinja"]);
}

#[test]
fn the_manual_names_every_option() {
    let (folder, manual) = (Folder::new("", ""), include_str!("../../../docs/cli.md"));
    for subcommand in ["check", "render", "expand", "replay", "reply"] {
        let help = folder.run(&format!("{subcommand} --help")).ok();
        for option in help.split_whitespace().filter(|word| word.starts_with("--")) {
            assert!(manual.contains(option), "docs/cli.md lacks {subcommand} {option}");
        }
    }
}
