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
          verdict: append-only
          verdict for requests that set no variable: append-only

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
            "any_request": {
              "verdict": "append-only",
              "cause": null,
              "cure": null
            },
            "no_variables": {
              "verdict": "append-only",
              "cause": null,
              "cure": null
            }
          }
        ]
    "#]]
    .assert_eq(&output);

    let results = json(&folder.run("check --format json gone.jinja bad.jinja").fails(&[]));
    assert!(results[0]["error"].as_str().unwrap().starts_with("gone.jinja: "));
    assert_eq!(results[1]["findings"][0]["group"], "error");
    for result in results.as_array().unwrap() {
        assert_eq!((&result["ok"], &result["any_request"]), (&json!(false), &json!(null)));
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

/// With `brief` set, only the later half of the messages is shown.
const FORGETFUL: &str = "{% for m in messages %}\n{% if not brief or loop.index0 > (messages | length) // 2 %}{{ m.content }}{% endif %}{% endfor %}";

#[test]
fn a_verdict_comes_with_its_cause_and_cure() {
    let folder = Folder::new(FORGETFUL, "");
    expect![[r#"
        warning[whole_history]: each pass of this loop uses a value that changes with each message, so each turn runs all of it
         --> t.jinja:1:1
          |
        1 | {% for m in messages %}
          | ^^^^^^^^^^^^^^^^^^^^^^^
          |
          = help: only compare `messages | length` and `loop.revindex` with the index, or use `loop.last`

        t.jinja: ok
          variables: brief, messages
          message fields: content
          verdict: rewrites-history
            cause: t.jinja:2: this depends on the number of messages
            cure: it is append-only with `fixed(brief = false)`
          verdict for requests that set no variable: append-only
    "#]]
    .assert_eq(&folder.run("check t.jinja").ok());

    let result = &json(&folder.run("check t.jinja --format json").ok())[0];
    assert_eq!(result["any_request"]["verdict"], "rewrites-history");
    assert_eq!(result["any_request"]["cause"]["line"], 2);
    assert_eq!(result["any_request"]["cure"], "fixed(brief = false)");
    assert_eq!(
        result["no_variables"],
        json!({"verdict": "append-only", "cause": null, "cure": null})
    );
}

#[test]
fn append_only_fails_until_the_cure_is_applied() {
    let folder = Folder::new(FORGETFUL, "");
    let output =
        folder.run("check t.jinja --append-only --allow whole_history").fails(&["t.jinja"]);
    assert!(output.starts_with("error[") && output.contains("--> t.jinja:2:"), "{output}");
    let output = folder.run("check t.jinja --append-only --fixed brief=false").ok();
    assert!(output.contains("  verdict: append-only\n"), "{output}");
}
