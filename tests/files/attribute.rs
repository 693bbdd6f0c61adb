//! The attribute, on a model's folder with a non-ASCII name and CRLF line ends.

use chat_template::{Renderer, Template, chat_template};

const PLAIN: &[u8] = br#"{"messages": [{"role": "user", "content": "hi"}]}"#;
const WITH_TOOLS: &[u8] = br#"{"messages": [{"role": "user", "content": "hi"}],
    "tools": [{"type": "function", "function": {"name": "f"}}]}"#;

/// Documentation and derives stay on the struct.
#[chat_template("tests/files/modèle")]
#[derive(Clone, Copy, Debug, PartialEq)]
struct Folder;

#[chat_template("modèle/chat_template.jinja", append_only)]
struct BesideThisFile;

#[chat_template(
    "modèle",
    name = "settings",
    fixed(text = "a", count = -1, ratio = 0.5, flag = true, type = none),
    allow(percent_format),
    deny(legacy),
    crate = reexport::library,
)]
struct EveryArgument;

mod reexport {
    pub(super) use ::chat_template as library;
}

fn render(template: impl Template, body: &[u8]) -> String {
    Renderer::new(template).render_json(body).unwrap().into()
}

#[test]
fn a_folder_has_its_tokens_and_chooses_by_tools() {
    assert_eq!(render(Folder, PLAIN), "<s>\nhi\n");
    assert_eq!(render(Folder, WITH_TOOLS), "1 tool");
    assert_eq!(format!("{Folder:?}"), "Folder");
}

#[test]
fn a_file_is_read_without_the_templates_beside_it() {
    assert_eq!(render(BesideThisFile, PLAIN), "<s>\nhi\n");
    assert!(Renderer::new(BesideThisFile).render_json(WITH_TOOLS).is_err());
}

#[test]
fn every_argument_takes_effect() {
    assert_eq!(render(EveryArgument, WITH_TOOLS), "a -1 0.5 True None");
}
