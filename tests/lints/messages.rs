//! Where findings point, and how they read.

use crate::report;

#[test]
fn carets_cover_the_cause() {
    let cases = [
        ("{{ é.b.c.items }}", "é.b.c.items"),
        ("{{ 1 ~ ('%s' ~ a) % 1 }}", "('%s' ~ a) % 1"),
        ("{{ a | trim | lenght(1) | trim }}", "lenght(1)"),
        ("{{ a.b.append(1) }}", "append"),
        ("{% if a | select %}{% endif %}", "a | select"),
        ("{% for a in b %}{% if a %}{% endfor %}", "if"),
        ("{{ 'a' ~ 'b\\x1' }}", "\\x"),
        ("{{ a ~ 'b }}", "'"),
        ("{{ a b }}", "b"),
        ("{{ € }}", "€"),
        ("{% for a in b %}{%- set c = 1 -%}{% endfor %}{{ c }}", "{%- set c = 1 -%}"),
    ];
    for (line, cause) in cases {
        let report = report(&format!("first\r\n{line}\r\n"));
        let finding = report.findings().next().unwrap();
        let width = finding.to_string().matches('^').count();
        let marked = String::from_iter(line.chars().skip(finding.column() - 1).take(width));
        assert_eq!((finding.line(), marked.as_str()), (2, cause));
    }
}

#[test]
fn a_finding_has_an_id_a_place_an_excerpt_and_a_rewrite() {
    let expected = "\
error[unknown_filter]: there is no filter `trimm`
 --> chat.jinja:2:8
  |
2 | {{ a | trimm }}
  |        ^^^^^
  |
  = help: did you mean `trim`?
  = note: `allow(unknown_filter)` compiles this with Python's meaning";
    assert_eq!(report("{% if a %}\n{{ a | trimm }}\n{% endif %}").to_string(), expected);
}

#[test]
fn a_long_report_is_cut_short() {
    let report = report(&"{{ a.pop() }}\n".repeat(130));
    assert_eq!(report.findings().len(), 130);
    assert!(report.to_string().ends_with("\n\nand 30 more"));
}

#[test]
fn a_long_line_is_shown_around_its_finding() {
    let padding = "é".repeat(5000);
    let text = report(&format!("{padding}{{{{ a.pop() }}}}{padding}")).to_string();
    assert!(text.contains("chat.jinja:1:5006") && text.contains("a.pop()"), "{text}");
    assert!(text.len() < 1000, "{text}");
}
