//! What a template is said to read.

use chat_template_compiler::{Model, usage};

#[test]
fn lists_variables_and_message_fields() {
    let source = "
        {% macro show(turn, mark) %}{{ turn.content }}{{ mark.other }}{{ late }}{{ eos_token }}{% endmacro %}
        {% set late = 1 %}
        {% set tools = tools or [] %}
        {% set rest = messages[1:] %}
        {% for m in rest | selectattr('role') %}
            {{ show(m, late) }}{{ m['name'] }}{{ m.get('tool_calls') }}{{ 'thinking' in m }}
            {{ loop.previtem.role }}{{ range(2) | join }}
        {% endfor %}";
    let usage = usage(&Model::from_source("chat.jinja", source));
    assert_eq!(Vec::from_iter(usage.variables), ["eos_token", "messages", "tools"]);
    assert_eq!(
        Vec::from_iter(usage.message_fields),
        ["content", "name", "role", "thinking", "tool_calls"]
    );
}
