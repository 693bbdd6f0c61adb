//! A request whose messages and fields can be changed.

use crate::json;

/// A chat request, in pieces that are each JSON text.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Body {
    /// The fields that are written before `messages`.
    pub before: Vec<(&'static str, String)>,
    /// The items of `messages`.
    pub messages: Vec<String>,
    /// The fields that are written after `messages`.
    pub after: Vec<(&'static str, String)>,
}

impl Body {
    /// The request as a client sends it.
    pub fn json(&self) -> String {
        let messages = [("messages", json::array(&self.messages))];
        json::object(&[&self.before[..], &messages, &self.after].concat())
    }

    /// The request without its last `count` messages, and those messages as a JSON array.
    pub fn split_last(&self, count: usize) -> (Self, String) {
        let mut earlier = self.clone();
        let last = earlier.messages.split_off(self.messages.len().saturating_sub(count));
        (earlier, json::array(&last))
    }

    /// Gives the field `key` the JSON `value`. A new field goes last.
    pub fn set(&mut self, key: &'static str, value: impl Into<String>) {
        match self.before.iter_mut().chain(&mut self.after).find(|(name, _)| *name == key) {
            Some((_, old)) => *old = value.into(),
            None => self.after.push((key, value.into())),
        }
    }

    /// Removes the field `key`, if it is there.
    pub fn remove(&mut self, key: &str) {
        self.before.retain(|(name, _)| *name != key);
        self.after.retain(|(name, _)| *name != key);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_split_keeps_the_fields_in_order() {
        let mut body = Body {
            before: vec![("z", "0".into())],
            messages: ["1", "2", "3"].map(String::from).into(),
            after: Vec::new(),
        };
        body.set("a", "1.0");
        body.set("z", "null");
        let (earlier, last) = body.split_last(2);
        assert_eq!(earlier.json(), r#"{"z":null,"messages":[1],"a":1.0}"#);
        assert_eq!(last, "[2,3]");
    }
}
