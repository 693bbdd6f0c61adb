//! Turns constants into the runtime's values.

use std::collections::HashMap;
use std::rc::Rc;

use chat_template_runtime::{Value, Word};

use super::Const;

/// The text that a template's string values point into.
#[derive(Default)]
pub(crate) struct Literals {
    pub(crate) text: String,
    starts: HashMap<Rc<str>, usize>,
}

impl Literals {
    /// Where `text` starts. It is added if it is new.
    pub(crate) fn start(&mut self, text: &Rc<str>) -> usize {
        *self.starts.entry(text.clone()).or_insert_with(|| {
            self.text.push_str(text);
            self.text.len() - text.len()
        })
    }

    pub(crate) fn value(&mut self, constant: &Const) -> Value {
        match constant {
            Const::Undefined(name) => Value::undefined(self.value(&Const::Str(name.clone()))),
            Const::Omitted => Value::OMITTED,
            Const::None => Value::NONE,
            Const::Bool(value) => Value::bool(*value),
            Const::Int(value) => Value::int(*value),
            Const::Float(bits) => Value::float(f64::from_bits(*bits)),
            Const::Str(text) => match Word::find(text) {
                Some(word) => Value::word(word),
                None => Value::literal(self.start(text), text.len()),
            },
            Const::Messages => Value::MESSAGES,
            Const::Builtin => Value::BUILTIN,
            Const::Macro(function) => Value::function(*function),
        }
    }
}
