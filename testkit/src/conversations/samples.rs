//! Texts, values, variables and tools that take templates down their rarer branches.

pub(super) const TEXTS: &[&str] = &[
    "Is the pass open?",
    "  padded \n",
    "",
    "two\n\nparagraphs\r\nand a tab\t.",
    "今天山口开放吗？🙂",
    "今天山口关闭吗？🙃",
    "a \"quote\", a \\ and <b>&'",
    "\u{1f}\u{85}İstanbul ß ǅ\u{a0}\u{2003}",
    "{{ not_a_variable }} {% endif %} {} %s",
    "Error: no such station",
    r#"{"error": null, "rows": [1, 2.50]}"#,
    "<think>\nweigh it\n</think>\n\nYes.",
    "half a thought</think>then the answer",
    "<think>never closed",
    "<tool_response>\n4\n</tool_response>",
    "Be brief. <|think_off|>",
    "<|think_on|> /no_think",
];

/// As JSON.
pub(super) const VALUES: &[&str] = &[
    r#""Oslo""#,
    r#""line one\nline two\n""#,
    r#""é \"q\" \\ \u0001""#,
    r#""""#,
    "7",
    "-3",
    "2.5",
    "1.0",
    "1e-07",
    "1e+16",
    "true",
    "false",
    "null",
    "[]",
    "{}",
    r#"[1,"it's",null]"#,
    r#"{"z":{"a":[true,0.1]},"名":"值"}"#,
];

const BOOLEAN: &[&str] = &["true", "false"];

/// Each with its values, as JSON.
pub(super) const VARIABLES: &[(&str, &[&str])] = &[
    ("enable_thinking", BOOLEAN),
    ("preserve_thinking", BOOLEAN),
    ("preserved_thinking", BOOLEAN),
    ("clear_thinking", BOOLEAN),
    ("truncate_history_thinking", BOOLEAN),
    ("thinking", BOOLEAN),
    ("reasoning_effort", &[r#""low""#, r#""high""#]),
    ("add_vision_id", &["true"]),
    ("tools_in_user_message", &["false"]),
    ("date_string", &[r#""1 May 2026""#]),
    ("is_training", &["true"]),
    ("max_tool_response_chars", &["5"]),
    ("thinking_budget", &["0", "600"]),
];

/// Each with the schema of its parameters.
pub(super) const TOOLS: &[(&str, &str)] = &[
    (
        "forecast",
        r#"{"type":"object","properties":{
            "place":{"type":"string","description":"Where."},
            "unit":{"type":"string","description":"The scale.","enum":["°C","°F"],"default":"°C"}
        },"required":["place"]}"#,
    ),
    ("clock", r#"{"type":"object","properties":{},"required":[]}"#),
    (
        "route",
        r#"{"type":"object","properties":{
            "stops":{"type":"array","description":"In order.","items":{
                "type":"object","description":"A stop.",
                "properties":{"lat":{"type":"number","description":"North."}},"required":["lat"]
            }},
            "tags":{"type":"array","description":"Labels.","items":{"type":"string"}},
            "limit":{"type":"integer","description":"How many.","minimum":1,"default":3},
            "tolls":{"type":"boolean","description":"Whether to pay."},
            "car":{"type":"object","description":"The car.","properties":{
                "items":{"type":"integer","description":"Bags."},
                "make":{"type":"string","description":"Its maker."}
            }}
        },"required":["stops"]}"#,
    ),
];
