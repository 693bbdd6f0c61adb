//! Which JSON types a schema allows.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::BitOr;

use serde_json::Value;

/// How many references and combinators may enclose one another.
const MAX_DEPTH: usize = 64;

/// A set of JSON types. It is empty when the schema does not say.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Types(u8);

impl Types {
    pub const NONE: Self = Self(0);
    pub const NULL: Self = Self(1);
    pub const INTEGER: Self = Self(2);
    pub const NUMBER: Self = Self(4);
    pub const BOOLEAN: Self = Self(8);
    pub const OBJECT: Self = Self(16);
    pub const ARRAY: Self = Self(32);
    pub const STRING: Self = Self(64);

    /// Whether any of `types` is in the set.
    pub fn has(self, types: Self) -> bool {
        self.0 & types.0 != 0
    }

    fn or(self, fallback: Self) -> Self {
        if self == Self::NONE { fallback } else { self }
    }

    /// Tools that are generated from code often have their language's names for the types.
    fn named(name: &str) -> Self {
        let name = name.trim().to_ascii_lowercase();
        let stem = name.split(|c: char| !c.is_ascii_alphabetic()).next().unwrap_or_default();
        match stem {
            "null" | "none" => Self::NULL,
            "integer" | "int" | "uint" | "long" | "short" | "unsigned" => Self::INTEGER,
            "number" | "float" | "double" => Self::NUMBER,
            "boolean" | "bool" => Self::BOOLEAN,
            "object" | "dict" | "map" => Self::OBJECT,
            "array" | "arr" | "list" | "tuple" | "sequence" => Self::ARRAY,
            _ => Self::STRING,
        }
    }

    fn of(value: &Value) -> Self {
        match value {
            Value::Null => Self::NULL,
            Value::Bool(_) => Self::BOOLEAN,
            Value::Number(number) if number.is_f64() => Self::NUMBER,
            Value::Number(_) => Self::INTEGER,
            Value::String(_) => Self::STRING,
            Value::Array(_) => Self::ARRAY,
            Value::Object(_) => Self::OBJECT,
        }
    }
}

impl BitOr for Types {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// The types of one tool's parameters.
#[derive(Clone, Debug, Default)]
pub(super) struct Parameters {
    declared: BTreeMap<String, Types>,
    additional: Types,
}

impl Parameters {
    pub fn new(root: &Value) -> Self {
        let mut resolver = Resolver { root, references: HashMap::new() };
        let (mut parameters, mut seen, mut pending) = (Self::default(), HashSet::new(), vec![root]);
        while let Some(schema) = pending.pop() {
            for (key, property) in schema["properties"].as_object().into_iter().flatten() {
                let types = parameters.declared.entry(key.clone()).or_default();
                *types = *types | resolver.types(property, 0);
            }
            let additional = resolver.types(&schema["additionalProperties"], 0);
            parameters.additional = parameters.additional | additional;
            pending.extend(members(schema));
            let reference = schema["$ref"].as_str().filter(|&reference| seen.insert(reference));
            pending.extend(reference.and_then(|reference| resolver.target(reference)));
        }
        parameters
    }

    pub fn declares(&self, key: &str) -> bool {
        self.declared.contains_key(key)
    }

    pub fn is_empty(&self) -> bool {
        self.declared.is_empty()
    }

    /// A value that the schema says nothing about stays text.
    pub fn types(&self, key: &str) -> Types {
        self.declared.get(key).copied().unwrap_or(self.additional).or(Types::STRING)
    }
}

struct Resolver<'a> {
    root: &'a Value,
    /// Each reference is followed once, which also ends cycles.
    references: HashMap<&'a str, Types>,
}

impl<'a> Resolver<'a> {
    fn target(&self, reference: &str) -> Option<&'a Value> {
        self.root.pointer(reference.strip_prefix('#')?)
    }

    fn types(&mut self, schema: &'a Value, depth: usize) -> Types {
        if depth > MAX_DEPTH {
            return Types::NONE;
        }
        let names = items(&schema["type"]).chain([&schema["type"]]).filter_map(Value::as_str);
        let listed = union(items(&schema["enum"]).chain(schema.get("const")).map(Types::of));
        let mut types = union(names.map(Types::named));
        if types == Types::NONE {
            let combined = union(members(schema).map(|member| self.types(member, depth + 1)));
            let referred = schema["$ref"].as_str().map(|target| self.referred(target, depth + 1));
            types = (listed | combined | referred.unwrap_or_default()).or(implied(schema));
        }
        if schema["nullable"] == true || listed.has(Types::NULL) {
            types = types | Types::NULL;
        }
        types
    }

    fn referred(&mut self, reference: &'a str, depth: usize) -> Types {
        if let Some(&types) = self.references.get(reference) {
            return types;
        }
        self.references.insert(reference, Types::NONE);
        let types = self.target(reference).map_or(Types::NONE, |target| self.types(target, depth));
        self.references.insert(reference, types);
        types
    }
}

/// The type of a schema that names none.
fn implied(schema: &Value) -> Types {
    let hints = [("properties", Types::OBJECT), ("items", Types::ARRAY)];
    union(hints.into_iter().filter_map(|(key, types)| schema.get(key).and(Some(types))))
}

fn members(schema: &Value) -> impl Iterator<Item = &Value> {
    ["anyOf", "oneOf", "allOf"].into_iter().flat_map(|key| items(&schema[key]))
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn union(sets: impl Iterator<Item = Types>) -> Types {
    sets.fold(Types::NONE, Types::bitor)
}
