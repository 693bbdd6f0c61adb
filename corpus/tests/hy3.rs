//! `templates/hy3.jinja` renders what the official template does, apart from the prose of the tool
//! instructions and the `developer` role.

use chat_template::{Loaded, Renderer};
use chat_template_corpus::{folder, outcome, reference_options, requests};
use chat_template_testkit::cases::{self, Outcome};
use chat_template_testkit::folders;

/// Takes out the prose before and after the tool schemas. Its heading and the schemas stay.
fn without_tool_prose(outcome: Outcome) -> Outcome {
    let Outcome::Prompt(prompt) = &outcome else { return outcome };
    let parts = || {
        let (system, rest) = prompt.split_once("# Tools\n\n")?;
        let (_, rest) = rest.split_once("\n<tools>\n")?;
        let (schemas, rest) = rest.split_once("\n</tools>\n\n")?;
        let (_, turns) = rest.split_once("</tool_calls:opensource><｜reasoning_mode")?;
        Some([system, schemas, turns].join("[prose]"))
    };
    parts().map_or(outcome, Outcome::Prompt)
}

#[test]
fn the_bundled_template_agrees_with_the_official_one() {
    let load = |path| Renderer::with_options(Loaded::from_path(path).unwrap(), reference_options());
    let mut ours = load(folders::root().join("templates/hy3.jinja"));
    let mut official = load(folder().join("templates/hy3.jinja"));
    let recorded = cases::read(folder().join("expected/hy3.jsonl"));
    let (mut faults, mut compared) = (Vec::new(), 0);
    for (case, recorded) in requests(folder()).iter().zip(recorded) {
        assert_eq!(case.name, recorded.name);
        let Outcome::Prompt(prompt) = recorded.outcome() else { continue };
        let body = str::from_utf8(case.request()).unwrap();
        // The official template drops a developer message, where ours reads a system message.
        let as_system = body.replace(r#""role": "developer""#, r#""role": "system""#);
        let expected = if as_system == body {
            Outcome::Prompt(prompt)
        } else {
            outcome(official.render_json(as_system.as_bytes()))
        };
        let actual = outcome(ours.render_json(body.as_bytes()));
        let fault = without_tool_prose(expected).check(&without_tool_prose(actual)).err();
        faults.extend(fault.map(|fault| format!("{}: {fault}", case.name)));
        compared += 1;
    }
    cases::assert_none(&faults);
    assert!(compared > 0, "the official template renders no request of the corpus");
    println!("{compared} prompts agree");
}
