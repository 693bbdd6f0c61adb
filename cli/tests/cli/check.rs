//! `chat-template check`.

use expect_test::expect;
use serde_json::json;

use crate::{Folder, TURNS, json};

/// Outside the subset, with a misspelt field.
const FLAWED: &str = "{% for m in messages %}{{ '%s:' % m.role }}\n{{ m.contnet }}{% endfor %}";

#[test]
fn all_findings_are_shown_and_a_denied_one_fails() {
    let folder = Folder::new(FLAWED, "").with("good.jinja", TURNS);
    let output =
        folder.run("check t.jinja gone.jinja good.jinja").fails(&["t.jinja, gone.jinja\n"]);
    let (flawed, rest) = output.split_once("error: gone.jinja: ").unwrap();
    expect![[r#"
        error[percent_format]: minijinja cannot format with `%`
         --> t.jinja:1:27
          |
        1 | {% for m in messages %}{{ '%s:' % m.role }}
          |                           ^^^^^^^^^^^^^^
          |
          = help: use the `format` filter, or `~`
          = note: `allow(percent_format)` compiles this with Python's meaning

        warning[misspelt_field]: messages have no `contnet`
         --> t.jinja:2:4
          |
        2 | {{ m.contnet }}{% endfor %}
          |    ^^^^^^^^^
          |
          = help: did you mean `content`?

        t.jinja: denied
          variables: messages
          message fields: contnet, role
          verdict: rewrites-history

    "#]]
    .assert_eq(flawed);
    assert!(rest.contains("good.jinja: ok\n"), "{rest}");
}

#[test]
fn json_has_an_object_for_each_path() {
    let folder = Folder::new(FLAWED, "").with("bad.jinja", "{% if %}");
    let output = folder.run("check --format json t.jinja").fails(&[]);
    expect![[r#"
        [
          {
            "path": "t.jinja",
            "ok": false,
            "error": null,
            "findings": [
              {
                "id": "percent_format",
                "group": "subset",
                "denied": true,
                "file": "t.jinja",
                "line": 1,
                "column": 27,
                "message": "minijinja cannot format with `%`",
                "help": "use the `format` filter, or `~`"
              },
              {
                "id": "misspelt_field",
                "group": "advice",
                "denied": false,
                "file": "t.jinja",
                "line": 2,
                "column": 4,
                "message": "messages have no `contnet`",
                "help": "did you mean `content`?"
              }
            ],
            "variables": [
              "messages"
            ],
            "message_fields": [
              "contnet",
              "role"
            ],
            "verdict": "rewrites-history"
          }
        ]
    "#]]
    .assert_eq(&output);

    let results = json(&folder.run("check --format json gone.jinja bad.jinja").fails(&[]));
    assert!(results[0]["error"].as_str().unwrap().starts_with("gone.jinja: "));
    assert_eq!(results[1]["findings"][0]["group"], "error");
    for result in results.as_array().unwrap() {
        assert_eq!((&result["ok"], &result["verdict"]), (&json!(false), &json!(null)));
    }
}

#[test]
fn lints_can_be_allowed_and_denied() {
    let folder = Folder::new(FLAWED, "").with("old.jinja", "{{ (messages | first).content }}");
    assert!(folder.run("check t.jinja --allow subset").ok().contains("warning["));
    assert!(!folder.run("check t.jinja --allow subset,advice").ok().contains("warning["));
    folder.run("check t.jinja --allow subset --deny advice").fails(&[]);
    folder.run("check old.jinja").ok();
    folder.run("check old.jinja --deny legacy").fails(&[]);
    folder.run("check t.jinja --deny legcy").fails(&["did you mean `legacy`"]);
}
