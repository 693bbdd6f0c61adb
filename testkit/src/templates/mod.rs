//! Seeded random templates, drawn from `grammar.txt`, and requests that suit them.

mod grammar;
mod requests;

use std::ops::Range;
use std::{env, fmt};

use fastrand::Rng;
use grammar::{Part, Production, RULES};
pub use requests::{message, request};

/// The depth at which only productions that end the recursion are drawn.
const DEPTH: u32 = 13;

/// The environment variable that chooses seeds, such as `1000..5000`.
pub const SEEDS_VARIABLE: &str = "CHAT_TEMPLATE_SEEDS";

/// The seeds in [`SEEDS_VARIABLE`], or else the first `count`.
pub fn seeds(count: u64) -> Range<u64> {
    let Ok(text) = env::var(SEEDS_VARIABLE) else { return 0..count };
    let parse = |(start, end): (&str, &str)| Some(start.parse().ok()?..end.parse().ok()?);
    text.split_once("..").and_then(parse).expect("seeds are given as START..END")
}

/// A template, or a part of one. `Display` gives its source.
#[derive(Clone)]
pub struct Tree {
    rule: &'static str,
    production: &'static Production,
    /// One for each rule that the production names.
    children: Vec<Tree>,
}

impl Tree {
    /// The template of this seed.
    pub fn new(seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let room = rng.u32(DEPTH / 2..=DEPTH);
        Self::draw("Template", &[], room, &mut rng)
    }

    fn draw(rule: &'static str, flags: &[&'static str], room: u32, rng: &mut Rng) -> Self {
        let must_end = rule != "Template" && rng.u32(..DEPTH / 2 + 3) >= room;
        let fits = |it: &&Production| {
            (it.ends || !must_end) && it.needs.iter().all(|flag| flags.contains(flag))
        };
        let choices = || RULES[rule].iter().filter(fits);
        let mut left = rng.u32(..choices().map(|it| it.weight).sum::<u32>());
        let production = choices()
            .find(|it| left.checked_sub(it.weight).map(|rest| left = rest).is_none())
            .expect("the weights add up");
        Self::expand(rule, production, |rule, changes| {
            let mut flags = flags.to_vec();
            for (sign, flag) in changes.iter().map(|change| change.split_at(1)) {
                flags.retain(|set| *set != flag);
                flags.extend((sign == "+").then_some(flag));
            }
            Self::draw(rule, &flags, room.saturating_sub(1), rng)
        })
    }

    fn simplest(rule: &'static str) -> Self {
        Self::expand(rule, &RULES[rule][0], |rule, _| Self::simplest(rule))
    }

    fn expand(
        rule: &'static str,
        production: &'static Production,
        mut child: impl FnMut(&'static str, &[&'static str]) -> Self,
    ) -> Self {
        let children = production.parts.iter().filter_map(|part| match part {
            Part::Text(_) => None,
            Part::Rule(rule, changes) => Some(child(rule, changes)),
        });
        Self { rule, production, children: children.collect() }
    }

    /// The source of a small template like this one, for which `fails` still holds.
    pub fn shrink(mut self, mut fails: impl FnMut(&str) -> bool) -> String {
        loop {
            let (before, mut at) = (self.to_string().len(), 0);
            while let Some(part) = self.parts().get(at).copied() {
                let smaller = part.replacements().into_iter().find_map(|replacement| {
                    let whole = self.replacing(part, &replacement);
                    fails(&whole.to_string()).then_some(whole)
                });
                match smaller {
                    Some(smaller) => self = smaller,
                    None => at += 1,
                }
            }
            if self.to_string().len() == before {
                return self.to_string();
            }
        }
    }

    /// This tree and all below it, parents first.
    fn parts(&self) -> Vec<&Self> {
        [self].into_iter().chain(self.children.iter().flat_map(Self::parts)).collect()
    }

    /// Shorter trees that could stand here.
    fn replacements(&self) -> Vec<Self> {
        let is_statement = |tree: &Self| tree.rule.starts_with(char::is_uppercase);
        let nothing = is_statement(self).then(|| Self::simplest("Statement"));
        let near = self.children.iter().flat_map(|it| [it].into_iter().chain(&it.children));
        let inner = near.filter(|it| is_statement(it) == is_statement(self)).cloned();
        let all = nothing.into_iter().chain([Self::simplest(self.rule)]).chain(inner);
        all.filter(|it| it.to_string().len() < self.to_string().len()).collect()
    }

    fn replacing(&self, old: &Self, new: &Self) -> Self {
        if std::ptr::eq(self, old) {
            return new.clone();
        }
        Self { children: self.children.iter().map(|it| it.replacing(old, new)).collect(), ..*self }
    }
}

impl fmt::Display for Tree {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut children = self.children.iter();
        self.production.parts.iter().try_for_each(|part| match part {
            Part::Text(text) => f.write_str(text),
            Part::Rule(..) => children.next().map_or(Ok(()), |child| child.fmt(f)),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shrinking_keeps_the_fault_and_little_else() {
        let fails = |source: &str| source.contains("loop.last");
        let mut trees = (0..).map(Tree::new).map(|tree| (tree.to_string(), tree));
        let (_, tree) = trees.find(|(source, _)| source.len() > 1000 && fails(source)).unwrap();
        let small = tree.shrink(fails);
        assert!(fails(&small) && small.len() < 200, "{small}");
    }
}
