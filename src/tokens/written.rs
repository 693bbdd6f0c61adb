//! Gathers the text that a template may write.

use crate::{Options, Renderer, Template};

/// Roles that a template may build a marker around.
pub(super) const KNOWN_ROLES: [&str; 8] =
    ["system", "developer", "user", "assistant", "tool", "function", "ipython", "observation"];

const TOOL_TURNS: &str = r#"{"role": "user", "content": "a"},
    {"role": "assistant", "content": "b", "reasoning_content": "c", "tool_calls":
        [{"id": "call12345", "type": "function", "function": {"name": "f", "arguments": {"x": 1}}}]},
    {"role": "tool", "tool_call_id": "call12345", "content": "d"}"#;

const TOOLS: &str = r#"[{"type": "function", "function": {"name": "f", "description": "e",
    "parameters": {"type": "object", "properties": {"x": {"type": "integer"}}}}}]"#;

/// Texts in which each marker of the template stands whole: its source, its folded constants, and
/// prompts for requests that hold no marker, which show those that it builds as it runs.
pub(super) fn texts(template: &impl Template, options: &Options) -> Vec<String> {
    let info = template.info();
    let mut texts = vec![info.literals.to_string(), info.constants.to_string()];
    texts.extend(info.variants.iter().map(|variant| variant.source.to_string()));

    let mut renderer = Renderer::with_options(template, options.clone());
    for body in probes() {
        // A template may refuse any of them, and then has no marker for it.
        texts.extend(renderer.render_json(body.as_bytes()).map(str::to_owned));
    }
    texts
}

fn probes() -> Vec<String> {
    let turn = |role: &str| format!(r#"{{"role": "{role}", "content": "a"}}"#);
    let user = turn("user");
    let mut bodies = Vec::new();
    for thinking in [true, false] {
        let kwargs = format!(r#""chat_template_kwargs": {{"enable_thinking": {thinking}}}"#);
        bodies.push(format!(r#"{{"messages": [{TOOL_TURNS}], "tools": {TOOLS}, {kwargs}}}"#));
        bodies.push(format!(r#"{{"messages": [{user}], {kwargs}}}"#));
    }
    for turn in KNOWN_ROLES.map(turn) {
        bodies.push(format!(r#"{{"messages": [{turn}, {user}]}}"#));
        bodies.push(format!(r#"{{"messages": [{user}, {turn}, {user}]}}"#));
    }
    bodies.push(format!(r#"{{"messages": [{user}]}}"#));
    bodies
}
