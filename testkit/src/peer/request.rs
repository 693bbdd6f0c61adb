//! Turns a request body into a template's variables.

use minijinja::value::ValueKind;
use minijinja::{Error, Value};

use super::invalid;

pub(super) fn variables(
    body: &[u8],
    repair: impl Fn(Value) -> Result<Value, Error>,
) -> Result<Value, Error> {
    let body: Value = serde_json::from_slice(body).map_err(invalid)?;
    let field = |key: &str, default: Value| {
        let given = body.get_attr(key).ok().filter(|value| !value.is_undefined());
        (Value::from(key), given.unwrap_or(default))
    };
    let standard = [
        ("messages".into(), repair(body.get_attr("messages")?)?),
        field("tools", ().into()),
        field("documents", ().into()),
        field("add_generation_prompt", true.into()),
    ];
    Ok(Value::from_pairs(pairs(&body.get_attr("chat_template_kwargs")?).chain(standard)))
}

pub(super) fn decode_arguments(messages: &Value) -> Result<Value, Error> {
    decode_at(messages, &["tool_calls", "function", "arguments"])
}

pub(super) fn alias_reasoning(messages: &Value) -> Result<Value, Error> {
    let aliased = messages.try_iter()?.map(|message| match message.get_attr("reasoning_content") {
        Ok(reasoning) if reasoning.as_str().is_some() => {
            Value::from_pairs([("thinking".into(), reasoning)].into_iter().chain(pairs(&message)))
        }
        _ => message,
    });
    Ok(aliased.collect::<Vec<_>>().into())
}

fn pairs(map: &Value) -> impl Iterator<Item = (Value, Value)> + use<> {
    map.as_object().and_then(|map| map.try_iter_pairs()).into_iter().flatten()
}

/// Decodes the JSON strings at `path`, looking through lists. It shares all that is off the path.
fn decode_at(value: &Value, path: &[&str]) -> Result<Value, Error> {
    let Some((step, rest)) = path.split_first() else {
        return value
            .as_str()
            .map_or_else(|| Ok(value.clone()), |text| serde_json::from_str(text).map_err(invalid));
    };
    if value.kind() == ValueKind::Seq {
        let items: Result<Vec<_>, _> =
            value.try_iter()?.map(|item| decode_at(&item, path)).collect();
        return items.map(Value::from);
    }
    let child = value.get_attr(step).unwrap_or_default();
    if child.is_undefined() {
        return Ok(value.clone());
    }
    Ok(Value::from_pairs(pairs(value).chain([(Value::from(*step), decode_at(&child, rest)?)])))
}
