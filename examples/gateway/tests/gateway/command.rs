//! The program and its arguments.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use serde_json::{Value, json};

use crate::setup::{generate, hello, http, upstream};

fn gateway() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_gateway"));
    command.args(["--listen", "127.0.0.1:0"]);
    command
}

/// Ends the program, also when a test fails.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

#[tokio::test]
async fn it_serves_a_template_from_a_file() {
    let (url, seen) = upstream(|_| generate("Hi", "stop")).await;
    let template = concat!(env!("CARGO_MANIFEST_DIR"), "/../../templates/chatml.jinja");
    let mut command = gateway();
    command.args(["--upstream", &format!("{url}/v1/"), "--template", template]);
    command.args(["--format", "qwen3_xml"]).stdout(Stdio::piped()).stderr(Stdio::null());
    let mut running = Running(command.spawn().unwrap());
    let line = BufReader::new(running.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();

    let route = format!("{}/v1/chat/completions", line.strip_prefix("listening on ").unwrap());
    let response = http().post(route).json(&hello(json!({}))).send().await.unwrap();
    assert_eq!(response.json::<Value>().await.unwrap()["choices"][0]["message"]["content"], "Hi");
    assert!(seen.lock().unwrap()[0]["prompt"].as_str().unwrap().ends_with("assistant\n"));
}

#[tokio::test]
async fn wrong_arguments_are_named() {
    let (url, _) = upstream(|_| generate("", "stop")).await;
    let cases: [(&[&str], _); 5] = [
        (&[], "--upstream is required"),
        (&["--upstream", url.trim_start_matches("http://")], "is not like http://HOST:PORT"),
        (&["--upstream", "http://"], "is not like http://HOST:PORT"),
        (&["--upstream", &url, "--template", "chat.jinja"], "--template needs --format"),
        (&["--upstream", &url, "--tokenizer", "missing.json"], "missing.json"),
    ];
    for (arguments, words) in cases {
        let output = gateway().args(arguments).output().unwrap();
        assert_eq!(output.status.code(), Some(2));
        assert!(String::from_utf8_lossy(&output.stderr).contains(words), "{output:?}");
    }
}
