//! Keeps `docs/templates.md` true.

use std::collections::BTreeSet;

use chat_template_compiler::{Group, Lint, Settings};
use chat_template_runtime::ops::{self, Role};
use chat_template_testkit::peer::Peer;

use crate::{kinds, lints, report_with};

const MANUAL: &str = include_str!("../../docs/templates.md");

/// The text under a heading, up to the next of its level.
fn section<'a>(text: &'a str, level: &str, title: &str) -> &'a str {
    let mut sections = text.split(level);
    sections
        .find(|section| section.starts_with(title))
        .unwrap_or_else(|| panic!("no section {title}"))
}

#[test]
fn each_lint_has_an_example_and_a_fix_under_its_group() {
    assert_eq!(MANUAL.matches("\n### ").count(), Lint::ALL.len());
    for &lint in Lint::ALL {
        let group = match lint.group() {
            Group::Error => "Errors",
            Group::Subset => "Subset lints",
            Group::Legacy => "Legacy lints",
            Group::Advice => "Advice",
        };
        let text = section(section(MANUAL, "\n## ", group), "\n### ", &format!("`{}`", lint.id()));
        let mut settings =
            Settings { append_only: lint == Lint::NotAppendOnly, ..Settings::default() };
        settings.levels.deny("all").unwrap();
        if lint != Lint::WholeHistory {
            settings.levels.allow(Lint::WholeHistory.id()).unwrap();
        }
        let examples =
            text.split("```jinja\n").skip(1).map(|block| block.split_once("```").unwrap().0);
        let found = Vec::from_iter(examples.map(|example| kinds(&report_with(example, &settings))));
        assert_eq!(found, [[lint].into(), BTreeSet::new()]);
    }
}

/// Templates that use a name, with a subject of each type that has methods.
fn uses(role: Role, name: &str) -> Vec<String> {
    match role {
        Role::Filter => vec![format!("{{% set a = 'a' | {name} %}}")],
        Role::Test => vec![format!("{{{{ [1] | select('{name}') | list }}}}")],
        Role::Method => {
            ["'a'", "[1]", "{'a': 1}"].map(|of| format!("{{{{ {of}.{name}() }}}}")).into()
        }
        Role::Function | Role::Operator => vec![format!("{{{{ {name}() }}}}")],
    }
}

/// The table of the subset: each name, and whether it is inside.
fn table() -> Vec<(Role, &'static str, bool)> {
    let rows = [
        ("Filters", Role::Filter),
        ("Tests", Role::Test),
        ("Methods", Role::Method),
        ("Functions", Role::Function),
    ];
    let mut table = Vec::new();
    for (title, role) in rows {
        let cells = section(MANUAL, "\n| ", title).lines().next().unwrap().split(" | ").skip(1);
        for (cell, inside) in cells.zip([true, false]) {
            table.extend(cell.split('`').skip(1).step_by(2).map(|name| (role, name, inside)));
        }
    }
    table
}

#[test]
fn the_table_agrees_with_the_lints_and_with_minijinja() {
    for (role, name, inside) in table() {
        assert!(ops::find(role, name).is_some(), "{role:?} {name} does not exist");
        let uses = uses(role, name);
        let known_to_minijinja = uses.iter().any(|source| {
            let error = Peer::new(source).unwrap().render_json(br#"{"messages": []}"#).err();
            error.is_none_or(|error| !format!("{:?}", error.kind()).starts_with("Unknown"))
        });
        // minijinja's `pprint` shares only its name with Python's.
        assert_eq!(known_to_minijinja, inside || name == "pprint", "{role:?} {name} in minijinja");
        assert_eq!(lints(&uses[0]).contains(&Lint::PythonOnly), !inside, "{role:?} {name}");
    }
}

#[test]
fn the_table_has_every_operation_that_has_no_section_of_its_own() {
    let table = table();
    for op in ops::all().filter(|op| op.role != Role::Operator) {
        let listed = table.iter().any(|&(role, name, _)| (role, name) == (op.role, op.name));
        let found = lints(&uses(op.role, op.name)[0]);
        let elsewhere = found.contains(&Lint::Mutation)
            || found.contains(&Lint::HtmlEscape)
            || (op.role == Role::Method
                && matches!(op.name, "next" | "reset" | "cycle" | "changed"));
        assert!(listed != elsewhere, "{:?} {}", op.role, op.name);
    }
}
