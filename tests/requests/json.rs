//! Request bodies read as Python's `json` reads them, and errors name their cause and place.

use chat_template::{ErrorKind, Options};

use crate::{load, mirror, render, saying, with_x};

/// JSON text, and what `json.dumps(json.loads(text), ensure_ascii=False)` makes of it.
const VALUES: &[(&str, &str)] = &[
    ("-0", "0"),
    ("[-0.0,1.0,1E2,0.1e1]", "[-0.0, 1.0, 100.0, 1.0]"),
    ("[1e16,1e-7,1e-400]", "[1e+16, 1e-07, 0.0]"),
    ("[1e400,-1e400]", "[Infinity, -Infinity]"),
    ("[NaN,Infinity,-Infinity]", "[NaN, Infinity, -Infinity]"),
    ("9223372036854775807", "9223372036854775807"),
    ("9223372036854775808", "9223372036854775808"),
    ("-9223372036854775809", "-9223372036854775809"),
    ("123456789012345678901234567890.5", "1.2345678901234568e+29"),
    (r#"{"b":1,"a":2,"b":3}"#, r#"{"b": 3, "a": 2}"#),
    (r#"{"role":1,"name":2,"r\u006fle":3}"#, r#"{"role": 3, "name": 2}"#),
    (r#"{"":{},"\"":[]}"#, r#"{"": {}, "\"": []}"#),
    (r#""\ud83d\ude42\u00e9\/\u0000\n""#, r#""🙂é/\u0000\n""#),
];

const NOT_NUMBERS: &[&str] = &["-NaN", "01", "1.", ".5", "+1", "-", "1e", "nan", "0x1"];

/// A body, and its whole error.
const ERRORS: &[(&[u8], &str)] = &[
    (b"", "invalid JSON: EOF while parsing a value at line 1 column 0"),
    (b"hello", "invalid JSON: expected value at line 1 column 1"),
    (b"\xff\xfe{\0}\0", "invalid JSON: UTF-16, not UTF-8 at line 1 column 1"),
    (b"[]", "expected an object with `messages`, found an array"),
    (b"{}", "messages: this field is required"),
    (br#"{"messages":null}"#, "messages: expected an array of messages, found null"),
    (br#"{"messages":"hi"}"#, "messages: expected an array of messages, found a string"),
    (br#"{"messages":[]} x"#, "invalid JSON: trailing characters at line 1 column 17"),
    (b"{\"messages\":[\n{},\n]}", "messages: invalid JSON: trailing comma at line 3 column 1"),
    (
        br#"{"messages":[{},{"content":"cut"#,
        "messages[1].content: invalid JSON: EOF while parsing a string at line 1 column 31",
    ),
    (
        b"{\"messages\":[{\"content\":[{\"text\":\"a\xc3\"}]}]}",
        "messages[0].content[0].text: invalid JSON: invalid UTF-8 at line 1 column 36",
    ),
    (
        br#"{"messages":[{"content":"\ud83d!"}]}"#,
        "messages[0].content: invalid JSON: a lone surrogate in a `\\u` escape at line 1 column 32",
    ),
    (
        br#"{"tools":[{"name":"\ude42"}]}"#,
        "tools[0].name: invalid JSON: a lone surrogate in a `\\u` escape at line 1 column 25",
    ),
    (br#"{"tools":["\u00g0"]}"#, "tools[0]: invalid JSON: invalid escape at line 1 column 16"),
    (
        b"{\"messages\":[],\"metadata\":{\"a\":1,\"b\":[0,\"\xff\"]}}",
        "metadata.b[1]: invalid JSON: invalid UTF-8 at line 1 column 42",
    ),
];

#[test]
fn values_are_pythons() {
    let (template, options) = (load("{{ x | tojson }}"), Options::default());
    for (json, expected) in VALUES {
        assert_eq!(render(&template, &options, with_x(json)).as_deref(), Ok(*expected));
    }
    for json in NOT_NUMBERS {
        assert!(render(&template, &options, with_x(json)).is_err(), "{json}");
    }
    let longest = "7".repeat(4300);
    assert_eq!(render(&template, &options, with_x(&longest)).as_ref(), Ok(&longest));
    let error = render(&template, &options, with_x(&format!("{longest}7"))).unwrap_err();
    assert!(error.message().contains("more than 4300 digits"), "{error}");
}

#[test]
fn errors_name_their_cause_and_place() {
    let template = mirror();
    for (body, expected) in ERRORS {
        let error = render(&template, &Options::default(), body).unwrap_err();
        assert_eq!((error.kind(), error.to_string().as_str()), (ErrorKind::Request, *expected));
        assert!(error.is_client_error());
    }
}

#[test]
fn the_way_a_file_is_saved_does_not_matter() {
    let (template, options) = (mirror(), Options::default());
    let compact = saying("é");
    let expected = render(&template, &options, &compact).unwrap();
    for body in [
        format!("\u{feff}{compact}\r\n"),
        compact.replace(':', ": ").replace(',', ", "),
        compact.replace(':', " :\t").replace('{', "{\r\n  ").replace(']', "\r\n]"),
        compact.replace('é', r"\u00E9").replace("messages", r"m\u0065ssages"),
        compact.replacen('{', r#"{"messages":[{"role":"tool"}],"stop":["}"],"x":1,"#, 1),
    ] {
        assert_eq!(render(&template, &options, &body).as_ref(), Ok(&expected), "{body}");
    }
}

#[test]
fn an_object_may_have_100_000_keys() {
    let members: Vec<_> = (0..100_500).map(|at| format!(r#""k{}":{at}"#, at % 100_000)).collect();
    let body = with_x(&format!("{{{}}}", members.join(",")));
    let template = load(
        "{% set ns = namespace(sum=0) %}{% for key in x %}{% set ns.sum = ns.sum + x[key] %}\
         {% endfor %}{{ x | length }} {{ x | first }} {{ x.k0 }} {{ ns.sum }}",
    );
    let expected = format!("100000 k0 100000 {}", (500..100_500).sum::<i64>());
    assert_eq!(render(&template, &Options::default(), body), Ok(expected));
}
