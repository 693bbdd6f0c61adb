//! `chat-template replay`.

use expect_test::expect;

use crate::{Folder, Run, TURNS};

/// It refuses to end on a system message, and marks the last message.
const PICKY: &str = "{% if messages[-1].role == 'system' %}{{ raise_exception('ask something') }}\
    {% endif %}{% for m in messages %}<{{ m.role }}>{{ '!' if loop.last }}{{ m.content }}\n{% endfor %}";

fn request(messages: &[(&str, &str)]) -> String {
    let message = |(role, content): &(_, _)| serde_json::json!({"role": role, "content": content});
    serde_json::json!({"messages": Vec::from_iter(messages.iter().map(message))}).to_string()
}

#[test]
fn each_message_has_a_row_and_play_goes_on_after_a_refusal() {
    let long = "é".repeat(70);
    let messages = [
        ("system", "Be brief."),
        ("user", &long),
        ("system", "Now."),
        ("user", "Hi"),
        ("assistant", "Yes"),
    ];
    let output =
        Folder::new(PICKY, &request(&messages)).run("replay t.jinja r.json --verbatim").ok();
    expect![[r#"
        message  role             kept  taken back       added
              0  system     refused: ask something
              1  user                0           0         166
              2  system     refused: ask something
              3  user               24         142         164
                 - <system>Be brief.\n<user>!ééééééééééééééééééééééééééééééééééééééééééééééééééééééé...
                 + <system>Be brief.\n<user>éééééééééééééééééééééééééééééééééééééééééééééééééééééééé...
              4  assistant         184           4          19
                 - ...ééééé\n<system>Now.\n<user>!Hi\n
                 + ...ééééé\n<system>Now.\n<user>Hi\n<assistant>!Yes\n

        The prompt has 203 bytes; 146 were taken back in all.
    "#]].assert_eq(&output);
}

#[test]
fn it_fails_if_the_whole_request_is_refused() {
    let folder = Folder::new(PICKY, &request(&[("user", "Hi"), ("system", "Now.")]));
    let output = folder.run("replay t.jinja r.json --verbatim").fails(&["r.json", "ask something"]);
    assert!(output.contains("refused: ask something"), "{output}");
    Folder::new(TURNS, &request(&[])).run("replay t.jinja r.json").fails(&["r.json", "messages"]);
}

#[test]
fn the_other_fields_reach_the_template_as_they_were_written() {
    let request = r#"{"messages": [{"role": "user", "content": "a"}, {"role": "user", "content": "b"}],
        "chat_template_kwargs": {"x": {"z": 100000000000000000001, "a": 2}}}"#;
    let folder = Folder::new("{{ x if messages | length == 1 }}", request);
    let output = folder.run("replay t.jinja r.json --verbatim").ok();
    assert!(output.contains("100000000000000000001, 'a': 2}"), "{output}");
}

#[test]
fn only_the_difference_has_colour_and_only_where_it_can_be_seen() {
    let folder = Folder::new(PICKY, &request(&[("user", "\x1b[1m"), ("assistant", "B")]));
    assert!(!folder.run("replay t.jinja r.json").ok().contains('\x1b'));
    let output = Run::of(folder.command("replay t.jinja r.json").env("CLICOLOR_FORCE", "1")).ok();
    assert!(output.contains("- <user>\x1b[31m!\\u{1b}[1m\\n\x1b[0m\n"), "{output:?}");
    assert!(
        output.contains("+ <user>\x1b[32m\\u{1b}[1m\\n<assistant>!B\\n\x1b[0m\n"),
        "{output:?}"
    );
}
