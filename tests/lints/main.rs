//! Parsing and linting, checked against Python's outcomes, minijinja and the manual.

mod cases;
mod levels;
mod limits;
mod manual;
mod messages;
mod usage;

use std::collections::BTreeSet;

use chat_template_compiler::{Levels, Lint, Model, Report, Settings, compile};

/// The findings that `settings` show, whether or not the template compiles.
fn report_with(source: &str, settings: &Settings) -> Report {
    match compile(&Model::from_source("chat.jinja", source), settings) {
        Ok(compiled) => compiled.report,
        Err(report) => report,
    }
}

fn report(source: &str) -> Report {
    report_with(source, &Settings::default())
}

fn kinds(report: &Report) -> BTreeSet<Lint> {
    report.findings().map(|finding| finding.lint()).collect()
}

/// The lints of every group that a template's text sets off.
fn lints(source: &str) -> BTreeSet<Lint> {
    let mut levels = Levels::default();
    levels.deny("all").unwrap();
    levels.allow(Lint::WholeHistory.id()).unwrap();
    kinds(&report_with(source, &Settings { levels, ..Settings::default() }))
}
