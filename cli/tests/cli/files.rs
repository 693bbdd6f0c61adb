//! Files as people save them give the same result, or an error that names the cause.

use crate::{Folder, REQUEST, TURNS, json};

/// `text` as various editors and shells write it.
fn saved(text: &str) -> [Vec<u8>; 5] {
    let marked = format!("\u{feff}{}\r\n", text.replace('\n', "\r\n"));
    [
        text.into(),
        text.replace('\n', "\r\t").into(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        marked.into(),
    ]
}

#[test]
fn a_request_gives_the_same_prompt_however_it_is_saved() {
    let raw = "{\n\"messages\": [\n{\"role\": \"user\",\n\"content\": \"é/😀\"}]}";
    let escaped = r#"{"messages":[{"content":"\u00e9\/\ud83d\ude00","role":"user"}],"model":"m"}"#;
    let replay = Folder::new(TURNS, raw).run("replay t.jinja r.json").ok();
    for bytes in [raw, escaped].into_iter().flat_map(saved) {
        let folder = Folder::new(TURNS, "").with("r.json", bytes);
        assert_eq!(folder.run("render t.jinja r.json").ok(), "<user>é/😀");
        assert_eq!(folder.run("render t.jinja - < r.json").ok(), "<user>é/😀");
        assert_eq!(folder.run("replay t.jinja r.json").ok(), replay);
    }
}

#[test]
fn a_model_gives_the_same_prompt_however_it_is_saved() {
    let config = "{\n\"bos_token\": \"<é>\"}";
    let template = "{{ bos_token }}\r\n{% if true %}\r\né{% endif %}\r\n";
    let utf16 = format!("\u{feff}{template}");
    let utf16 = Vec::from_iter(utf16.encode_utf16().flat_map(u16::to_le_bytes));
    for config in saved(config) {
        for template in [template.into(), utf16.clone()] {
            let folder = Folder::new("", REQUEST).with("tokenizer_config.json", config.clone());
            assert_eq!(
                folder.with("t.jinja", template).run("render t.jinja r.json").ok(),
                "<é>\né"
            );
        }
    }
}

#[test]
fn a_special_token_prints_as_nothing_only_if_the_config_says_there_is_none() {
    let run = |template| {
        let config = r#"{"bos_token": null}"#;
        Folder::new(template, REQUEST)
            .with("tokenizer_config.json", config)
            .run("render t.jinja r.json")
    };
    assert_eq!(run("{{ bos_token }}a").ok(), "a");
    run("{{ eos_token }}").fails(&["`eos_token`, which nothing supplied"]);
    run("{{ image_token }}").fails(&["`image_token`, which nothing supplied"]);
}

#[test]
fn tools_type_the_arguments_however_they_are_saved() {
    let tools =
        "[{\"name\": \"f\",\n\"parameters\": {\"properties\": {\"é\": {\"type\": \"integer\"}}}}]";
    let reply =
        "<tool_call>\n<function=f>\n<parameter=é>\n2\n</parameter>\n</function>\n</tool_call>";
    for bytes in saved(tools) {
        let folder = Folder::new("", "").with("tools.json", bytes).with("reply", reply);
        let message = json(&folder.run("reply --format qwen3_xml --tools tools.json < reply").ok());
        assert_eq!(message["tool_calls"][0]["function"]["arguments"], r#"{"é": 2}"#);
    }
}

#[test]
fn a_bad_request_is_named_with_its_cause() {
    let cases: [(&[u8], &str); 7] = [
        (
            b"{\n\"messages\": [{\"role\": \"user\", \"content\": \"caf\xe9\"}]}",
            "line 2 is not valid UTF-8",
        ),
        (b"\xff\xfe{\0\x00\xd8}\0", "not valid UTF-16LE"),
        (b"", "JSON"),
        (b"messages: []", "JSON"),
        (b"{\"messages\": [\n{\"role\": \"user\", \"content\": \"a\"},\n]}", "line 3"),
        (b"{\"model\": \"m\"}", "messages"),
        (b"{\"messages\": [{\"content\": \"a\"}]}", "messages[0]"),
    ];
    for (bytes, cause) in cases {
        let folder = Folder::new(TURNS, "").with("r.json", bytes);
        assert_eq!(folder.run("render t.jinja r.json").fails(&["r.json: ", cause]), "");
        folder.run("replay t.jinja - < r.json").fails(&["standard input: ", cause]);
    }
}

#[test]
fn a_missing_or_broken_file_is_named() {
    let folder = Folder::new(TURNS, REQUEST).with("bad.jinja", "a\n{% if %}");
    for (line, place) in [
        ("render gone.jinja r.json", "gone.jinja: "),
        ("render t.jinja gone.json", "gone.json: "),
        ("render bad.jinja r.json", "bad.jinja:2:"),
        ("replay gone.jinja r.json", "gone.jinja: "),
        ("expand gone.jinja", "gone.jinja: "),
        ("expand bad.jinja", "bad.jinja:2:"),
        ("reply --format hy3 --tools gone.json", "gone.json: "),
        ("reply --format hy3 --tools t.jinja", "t.jinja: "),
    ] {
        assert_eq!(folder.run(line).fails(&[place]), "");
    }
}
