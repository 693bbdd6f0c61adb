//! Gives a call's arguments the form that the template takes: an object, or JSON text.

use std::fmt::Write;

use super::profile::Quirk;
use super::{RepairKind, Shaper};
use crate::error::{ErrorKind, Result};
use crate::ops::{json, print};
use crate::request::json::read_object;
use crate::value::{Author, Heap, Kind, Value};

impl Shaper<'_> {
    #[inline]
    pub(super) fn arguments(&mut self, index: usize, sent: Option<Value>) -> Result<Value> {
        let sent = sent.unwrap_or(Value::EMPTY_STR);
        if sent.is(Kind::Map) {
            let is_refused = self.profile.has(Quirk::NoObjectArguments);
            return Ok(if is_refused { self.encode(index, sent) } else { sent });
        }
        let (author, as_text) = (Author::message(index), self.profile.has(Quirk::TextArguments));
        let text = sent.is(Kind::Str).then(|| self.sent.text_of(sent).trim_ascii());
        // Looking at the ends first spares most bad calls the allocation of an error on every turn.
        if let Some(text) = text.filter(|text| text.starts_with('{') && text.ends_with('}')) {
            let (heap, limits) = (&mut self.out.heap, &self.options.limits);
            let before = heap.mark();
            match read_object(text.as_bytes(), heap, author, limits) {
                Ok(_) if as_text => {
                    heap.truncate(before);
                    return Ok(sent);
                }
                Ok(object) => {
                    self.record(RepairKind::ArgumentsDecoded, index);
                    return Ok(object);
                }
                Err(error) if error.kind() == ErrorKind::Limit => return Err(error),
                Err(_) => heap.truncate(before),
            }
        }
        if text == Some("") {
            self.record(RepairKind::ArgumentsFilled, index);
        } else {
            self.lose(RepairKind::ArgumentsDropped, index)?;
        }
        Ok(if as_text { self.out.heap.push_str("{}") } else { Value::EMPTY_MAP }.by(author))
    }

    #[cold]
    fn encode(&mut self, index: usize, object: Value) -> Value {
        self.record(RepairKind::ArgumentsEncoded, index);
        self.string(Author::message(index), |this| {
            write_json(this.sent, object, &mut this.out.heap.text);
        })
    }
}

/// Writes a value of a request as `tojson` would, which needs a render under way.
fn write_json(heap: &Heap, value: Value, out: &mut String) {
    match value.kind() {
        Kind::Str => {
            out.push('"');
            json::escape_minimal(heap.text_of(value), out);
            out.push('"');
        }
        Kind::List | Kind::Map => {
            let is_map = value.is(Kind::Map);
            out.push(if is_map { '{' } else { '[' });
            for (at, &node) in heap.nodes_of(value).iter().enumerate() {
                if at > 0 {
                    out.push_str(if is_map && at % 2 == 1 { ": " } else { ", " });
                }
                write_json(heap, node, out);
            }
            out.push(if is_map { '}' } else { ']' });
        }
        Kind::BigInt => out.push_str(heap.text_of(value)),
        _ => match (value.as_bool(), value.as_int(), value.as_float()) {
            (Some(flag), ..) => out.push_str(if flag { "true" } else { "false" }),
            (_, Some(int), _) => write!(out, "{int}").unwrap_or_default(),
            (.., Some(float)) if float.is_finite() => print::float(float, out),
            (.., Some(f64::INFINITY)) => out.push_str("Infinity"),
            (.., Some(f64::NEG_INFINITY)) => out.push_str("-Infinity"),
            (.., Some(_)) => out.push_str("NaN"),
            _ => out.push_str("null"),
        },
    }
}
