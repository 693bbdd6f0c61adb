//! Each row of `cases.jsonl` has `files` to write, the `path` to read, and perhaps the `choose`n
//! name. It expects `templates`, `tokens` and the files `read`, or an `error`.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use chat_template_compiler::Model;
use serde::Deserialize;
use serde_json::Value;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Row {
    name: String,
    files: BTreeMap<String, Value>,
    path: String,
    choose: Option<String>,
    #[serde(default)]
    templates: Vec<String>,
    #[serde(default)]
    tokens: BTreeMap<String, String>,
    read: Option<Vec<String>>,
    error: Option<String>,
}

fn check(row: Row, folder: &Path) {
    for (file, content) in &row.files {
        let path = folder.join(file);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content.as_str().map_or_else(|| content.to_string(), String::from))
            .unwrap();
    }
    let (name, result) = (row.name, Model::read(folder.join(row.path), row.choose.as_deref()));
    if let Some(expected) = row.error {
        let message = result.expect_err(&name).to_string();
        return assert!(message.contains(&expected), "{name}: {message}");
    }
    let mut model = result.expect(&name);
    assert_eq!(
        Vec::from_iter(model.templates.into_iter().map(|source| source.text)),
        row.templates,
        "{name}"
    );
    assert_eq!(BTreeMap::from_iter(model.special_tokens), row.tokens, "{name}");
    let read = row.read.unwrap_or_else(|| row.files.into_keys().collect());
    let mut read = Vec::from_iter(read.iter().map(|file| folder.join(file)));
    read.sort();
    model.files.sort();
    assert_eq!(model.files, read, "{name}");
}

#[test]
fn models_are_read_as_transformers_reads_them() {
    for line in include_str!("cases.jsonl").lines() {
        check(serde_json::from_str(line).unwrap(), tempfile::tempdir().unwrap().path());
    }
}

#[test]
fn a_file_that_is_not_utf8_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("latin.jinja");
    fs::write(&path, b"caf\xe9").unwrap();
    let message = Model::read(path, None).unwrap_err().to_string();
    assert!(message.contains("latin.jinja") && message.contains("UTF-8"), "{message}");
}

#[test]
fn weights_are_refused_without_being_read() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("model.gguf");
    fs::File::create(&path).unwrap().set_len(1 << 30).unwrap();
    let message = Model::read(path, None).unwrap_err().to_string();
    assert!(message.contains("model.gguf: this is too large"), "{message}");
}
