//! `chat-template render`.

use serde_json::json;

use crate::{Folder, REQUEST, TURNS, json};

#[test]
fn the_prompt_is_printed_exactly() {
    let request = r#"{"messages": [{"role": "user", "content": "a\r\n\u001b[31m\u0000é "}]}"#;
    let folder = Folder::new(TURNS, request);
    for line in ["render t.jinja r.json", "render t.jinja - < r.json"] {
        assert_eq!(folder.run(line).ok(), "<user>a\r\n\x1b[31m\0é ");
    }
}

#[test]
fn a_template_outside_the_subset_has_pythons_meaning() {
    let folder = Folder::new("{% set a = [] %}{% set b = '%03d' % 7 %}{{ a }}{{ b }}", REQUEST);
    folder.run("check t.jinja").fails(&[]);
    assert_eq!(folder.run("render t.jinja r.json").ok(), "[]007");
    folder.run("replay t.jinja r.json").ok();
    folder.run("expand t.jinja").ok();
}

#[test]
fn a_lossy_repair_is_a_warning_or_an_error_or_not_made() {
    let template = "{% for m in messages %}{% if m.role == 'system' %}\
        {{ raise_exception('no system') }}{% endif %}<{{ m.role }}>{{ m.content }}{% endfor %}";
    let request =
        r#"{"messages": [{"role": "system", "content": "A"}, {"role": "user", "content": "B"}]}"#;
    let folder = Folder::new(template, request);
    let run = folder.run("render t.jinja r.json");
    assert_eq!((run.status, &*run.stdout), (Some(0), "<user>A\n\nB"));
    assert!(run.stderr.starts_with("warning: r.json: messages[0]: "), "{run:?}");
    folder.run("render t.jinja r.json --strict").fails(&["r.json: messages[0]", "strict"]);
    let run = folder.run("render t.jinja r.json --verbatim");
    assert_eq!(run.fails(&["r.json: t.jinja:1 refuses it: no system"]), "");
    folder.run("render t.jinja r.json --verbatim --strict").fails(&["cannot be used with"]);
}

#[test]
fn a_variable_is_json_or_a_constant_or_text() {
    let folder = Folder::new("{{ [x] }}", REQUEST);
    for (value, printed) in [
        ("false", "[False]"),
        ("False", "[False]"),
        ("none", "[None]"),
        ("2.50", "[2.5]"),
        (r#"{"z":1,"a":2}"#, "[{'z': 1, 'a': 2}]"),
        (r#""7""#, "['7']"),
        ("[INST]", "['[INST]']"),
        ("a=b", "['a=b']"),
        ("", "['']"),
    ] {
        assert_eq!(folder.run(&format!("render t.jinja r.json --var x={value}")).ok(), printed);
    }
    folder.run("render t.jinja r.json --var x").fails(&["NAME=VALUE"]);
}

#[test]
fn a_special_token_comes_from_a_variable_or_the_config() {
    let folder = Folder::new(&format!("{{{{ bos_token }}}}{TURNS}"), REQUEST);
    folder.run("render t.jinja r.json").fails(&["bos_token", "--var"]);
    assert_eq!(folder.run("render t.jinja r.json --var bos_token=<s>").ok(), "<s><user>Hi");
    let folder = folder.with("tokenizer_config.json", r#"{"bos_token": "<b>"}"#);
    assert_eq!(folder.run("render t.jinja r.json").ok(), "<b><user>Hi");
}

#[test]
fn a_named_template_can_be_chosen() {
    let named = |name| json!({"name": name, "template": format!("{name}:{TURNS}")});
    let config = json!({"chat_template": [named("default"), named("rag")]}).to_string();
    let folder = Folder::new("", REQUEST).with("tokenizer_config.json", config);
    assert_eq!(folder.run("render . r.json").ok(), "default:<user>Hi");
    assert_eq!(folder.run("render . r.json --name rag").ok(), "rag:<user>Hi");
    folder.run("render . r.json --name other").fails(&["`other`", "`rag`"]);
    assert!(folder.run("expand . --name rag").ok().contains("rag:"));
}

#[test]
fn the_clock_can_be_set() {
    let folder = Folder::new("{{ strftime_now('%d %b %Y %H:%M') }}", REQUEST);
    let at = |time| folder.run(&format!("render t.jinja r.json --now {time}"));
    assert_eq!(at("2026-03-05T14:07:09").ok(), "05 Mar 2026 14:07");
    assert_eq!(at("2026-03-05").ok(), "05 Mar 2026 00:00");
    at("05/03/2026").fails(&["--now", "05/03/2026"]);
}

#[test]
fn ids_keep_the_users_text_as_text() {
    let tokenizer = json!({
        "version": "1.0",
        "added_tokens": [{"id": 4, "content": "<s>", "special": true, "normalized": false,
            "single_word": false, "lstrip": false, "rstrip": false}],
        "model": {"type": "BPE", "vocab": {"<": 0, "s": 1, ">": 2, "a": 3, "<s>": 4}, "merges": []},
    });
    let request = r#"{"messages": [{"role": "user", "content": "a<s>"}]}"#;
    let folder = Folder::new("<s>{{ messages[0].content }}", request)
        .with("tokenizer.json", tokenizer.to_string());
    let ids = |more| json(&folder.run(&format!("render t.jinja r.json --tokenizer {more}")).ok());
    assert_eq!(ids("tokenizer.json"), json!([4, 3, 0, 1, 2]));
    assert_eq!(ids("tokenizer.json --trust-request"), json!([4, 3, 4]));
    folder.run("render t.jinja r.json --tokenizer gone.json").fails(&["gone.json"]);
}

#[test]
fn a_failure_names_the_line_of_the_template() {
    let folder = Folder::new("\n{{ messages[0].content + 1 }}", REQUEST);
    assert_eq!(folder.run("render t.jinja r.json").fails(&["r.json", "t.jinja:2: "]), "");
}
