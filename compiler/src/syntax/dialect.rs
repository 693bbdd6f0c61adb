//! Finds the syntax that works in Python and not in minijinja.

use super::{Source, adapt, lex, repair};
use crate::diagnostic::{Finding, Lint};

/// What minijinja would refuse or misread in a template that parses.
pub(crate) fn python_only(source: &Source) -> Vec<Finding> {
    let tokens = lex::lex(&source.text).unwrap_or_default();
    let misread = adapt::first_misread(&source.text, &tokens).map(|place| {
        Finding::new(Lint::PythonSyntax, place, "minijinja reads this in another way").help(
            "keep to ASCII spaces in tags, to `\\n`, `\\t`, `\\\\` and `\\u` in strings, \
             and to `{% raw -%}` for raw text",
        )
    });
    let mut notes = Vec::new();
    // Its mistakes are for `parse` to report.
    let _ = repair::repair(tokens, &mut notes);
    let refused = notes.into_iter().map(|(place, help)| {
        Finding::new(Lint::PythonSyntax, place, "minijinja cannot parse this as Python does")
            .help(help)
    });
    refused.chain(misread).collect()
}
