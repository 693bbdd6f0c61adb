//! Reads `grammar.txt`.

use std::collections::HashMap;
use std::sync::LazyLock;

pub(super) static RULES: LazyLock<HashMap<&str, Vec<Production>>> =
    LazyLock::new(|| read(include_str!("grammar.txt")));

/// One line of a rule.
pub(super) struct Production {
    pub(super) weight: u32,
    /// The flags that must be set.
    pub(super) needs: Vec<&'static str>,
    /// Whether it may be used when the tree is deep.
    pub(super) ends: bool,
    pub(super) parts: Vec<Part>,
}

pub(super) enum Part {
    Text(&'static str),
    /// A rule's name, and the flags to change, each after its `+` or `-`.
    Rule(&'static str, Vec<&'static str>),
}

fn read(grammar: &'static str) -> HashMap<&'static str, Vec<Production>> {
    let mut rules = HashMap::<_, Vec<_>>::new();
    let (mut rule, mut ends) = ("", true);
    for line in grammar.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        match line.strip_prefix('[') {
            Some(name) => (rule, ends) = (name.trim_end_matches(']'), true),
            None if line == "--" => ends = false,
            None => rules.entry(rule).or_default().push(production(line, ends)),
        }
    }
    rules
}

fn production(line: &'static str, ends: bool) -> Production {
    let split_word = |text: &'static str| text.split_once(' ').unwrap_or((text, ""));
    let (weight, mut text) = split_word(line);
    let mut needs = Vec::new();
    while let Some((flag, rest)) = text.strip_prefix('@').map(split_word) {
        needs.push(flag);
        text = rest;
    }
    let mut pieces = text.split('$');
    let mut parts = Vec::from_iter(pieces.next().map(Part::Text));
    for piece in pieces {
        let end = piece.find(|c: char| !c.is_ascii_alphabetic() && !":+-".contains(c));
        let (reference, text) = piece.split_at(end.unwrap_or(piece.len()));
        let mut words = reference.split(':');
        parts.push(Part::Rule(words.next().unwrap_or_default(), words.collect()));
        parts.push(Part::Text(text));
    }
    Production {
        weight: weight.parse().expect("a line starts with its weight"),
        needs,
        ends,
        parts,
    }
}
