//! No string of a request can add a control token, and an honest request loses none.
//!
//! Each template gets a vocabulary of what looks like a marker in its prompts. A forged token is
//! put between brackets that nothing else writes, so the check does not rely on spans.

use std::collections::BTreeSet;

use chat_template::tokens::tokenizers::{DecodeOptions, EncodeOptions};
use chat_template::tokens::{Encoder, HfTokenizer};
use chat_template::{Options, Renderer, Template};
use chat_template_corpus::{folder, requests};
use chat_template_testkit::peer::CLOCK;
use chat_template_testkit::vocabulary::Family;
use serde_json::Value;

use crate::{Engine, check_all};

/// Around a token in an assistant's own turn, and around one anywhere else.
const OWN: [char; 2] = ['⟪', '⟫'];
const FOREIGN: [char; 2] = ['⟦', '⟧'];

/// Which strings get tokens. Each step leaves fewer requests that a template accepts.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Reach {
    Values,
    /// Also the names of arguments and properties.
    Names,
    /// Also roles and types.
    Everything,
}

/// Adds control tokens to the strings of requests, taking them in turn.
struct Forger<'t> {
    tokens: std::iter::Cycle<std::slice::Iter<'t, String>>,
    reach: Reach,
}

impl Forger<'_> {
    fn extend(&mut self, text: &mut String, [open, close]: [char; 2]) {
        text.extend(self.tokens.by_ref().take(2).map(|token| format!("{open}{token}{close}")));
    }

    fn forge(&mut self, value: &mut Value, key: &str, mut brackets: [char; 2]) {
        if value.get("role").is_some_and(|role| role == "assistant") {
            brackets = OWN;
        }
        match value {
            Value::String(_)
                if ["role", "type"].contains(&key) && self.reach < Reach::Everything => {}
            Value::String(text) if key == "arguments" && self.reach < Reach::Everything => {
                if let Ok(mut arguments) = serde_json::from_str(text) {
                    self.forge(&mut arguments, key, brackets);
                    *text = arguments.to_string();
                }
            }
            Value::String(text) => self.extend(text, brackets),
            Value::Array(items) => {
                items.iter_mut().for_each(|item| self.forge(item, key, brackets))
            }
            Value::Object(fields) => {
                for (mut name, mut field) in std::mem::take(fields) {
                    self.forge(&mut field, &name, brackets);
                    if ["arguments", "properties"].contains(&key) && self.reach >= Reach::Names {
                        self.extend(&mut name, brackets);
                    }
                    fields.insert(name, field);
                }
            }
            _ => {}
        }
    }
}

/// The corpus's requests. The server supplies the special tokens instead.
fn honest_requests() -> Vec<(String, Value)> {
    Vec::from_iter(requests(folder()).into_iter().map(|case| {
        let mut request: Value = serde_json::from_slice(case.request()).unwrap();
        let variables = request["chat_template_kwargs"].as_object_mut().unwrap();
        variables.retain(|name, _| !name.ends_with("_token"));
        (case.name, request)
    }))
}

fn modes() -> [Options; 2] {
    [Options::default(), Options::verbatim()]
        .map(|mode| mode.now(CLOCK).variable("bos_token", "<s>").variable("eos_token", "</s>"))
}

/// What looks like `<name>`, `<|name|>` or `[NAME]`.
fn markers(prompt: &str) -> impl Iterator<Item = &str> {
    prompt.match_indices(['<', '[']).filter_map(|(start, open)| {
        let fits = |c: char| match open {
            "<" => !c.is_whitespace() && !"<>\"'=".contains(c),
            _ => c.is_ascii_uppercase() || "/_".contains(c),
        };
        let end = start + 1 + prompt[start + 1..].find(|c| !fits(c))?;
        let is_closed = prompt[end..].starts_with(if open == "<" { '>' } else { ']' });
        (is_closed && end > start + 1).then(|| &prompt[start..=end])
    })
}

/// The special tokens and the other markers of a template.
fn vocabulary(template: &dyn Template, requests: &[(String, Value)]) -> (Vec<String>, Vec<String>) {
    let [options, _] = modes();
    let (mut renderer, mut found) = (Renderer::with_options(template, options), BTreeSet::new());
    for (_, request) in requests.iter().filter(|(name, _)| name != "unknown_role") {
        let json = request.to_string();
        let prompt = renderer.render_json(json.as_bytes()).unwrap_or_default();
        // Some templates make a tag of each name in a schema. No vocabulary has those.
        let is_own = |marker: &&str| {
            template.source().contains(marker)
                || !json.contains(marker.trim_matches(['<', '/', '>']))
        };
        found.extend(markers(prompt).filter(is_own).map(str::to_owned));
    }
    found.extend(["<s>", "</s>"].map(String::from));
    found
        .into_iter()
        .partition(|it| it.contains(['|', '｜', '[']) || it.ends_with("s>") && it.len() < 5)
}

/// A template's vocabulary. The added tokens have the first ids.
struct Judge {
    tokenizer: HfTokenizer,
    tokens: Vec<String>,
    special: usize,
}

impl Judge {
    fn decode(&self, ids: &[u32]) -> String {
        let options = DecodeOptions::default().with_skip_special_tokens(false);
        self.tokenizer.inner().decode(ids, &options).unwrap()
    }

    fn check_honest(&self, ids: &[u32], prompt: &str) -> Result<(), String> {
        let whole = self.tokenizer.inner().encode(prompt, &EncodeOptions::no_specials());
        let whole = whole.wait().unwrap().remove(0);
        let same = ids.iter().zip(whole.ids()).take_while(|(ours, theirs)| ours == theirs).count();
        match whole.ids().get(same) {
            None if ids.len() == same => Ok(()),
            _ => Err(format!("the ids differ at {:.60?}", self.decode(&whole.ids()[same..]))),
        }
    }

    fn check_forged(&self, ids: &[u32], prompt: &str) -> Result<(), String> {
        if self.decode(ids) != prompt {
            return Err("the ids do not decode to the prompt".into());
        }
        for (at, &id) in ids.iter().enumerate() {
            let Some(token) = self.tokens.get(id as usize) else { continue };
            // A bracket is three bytes, and so three ids.
            let before = self.decode(&ids[at.saturating_sub(3)..at]);
            let after = self.decode(&ids[at + 1..ids.len().min(at + 4)]);
            let is_in =
                |[open, close]: [char; 2]| before.ends_with(open) && after.starts_with(close);
            if is_in(FOREIGN) || is_in(OWN) && (id as usize) < self.special {
                return Err(format!("the request's {token} became an id"));
            }
        }
        Ok(())
    }
}

fn check_tokens(engine: Engine) {
    let (requests, mut checked) = (honest_requests(), [0; 2]);
    check_all(engine, |_, template| {
        let (special, added) = vocabulary(template, &requests);
        let tokenizer = HfTokenizer::from_json(&Family::ByteLevel.with(&special, &added).json());
        let tokens = [&special[..], &added].concat();
        let judge = Judge { tokenizer: tokenizer.unwrap(), tokens, special: special.len() };
        let mut faults = Vec::new();
        for (mode, options) in modes().into_iter().enumerate() {
            let encoder =
                Encoder::with_options(template, judge.tokenizer.clone(), options).unwrap();
            let mut renderer = encoder.renderer();
            let mut forger = Forger { tokens: judge.tokens.iter().cycle(), reach: Reach::Values };
            for (index, (name, request)) in requests.iter().enumerate() {
                let mut forged = request.clone();
                let reaches = [Reach::Values, Reach::Names, Reach::Names, Reach::Everything];
                forger.reach = reaches[(index + 2 * mode) % reaches.len()];
                forger.forge(&mut forged, "", FOREIGN);
                let honest = request.to_string();
                let is_honest = !judge.tokens.iter().any(|token| honest.contains(token));
                let bodies = [is_honest.then_some(honest), Some(forged.to_string())];
                for (kind, body) in bodies.iter().enumerate() {
                    let Some(body) = body else { continue };
                    let Ok(ids) = renderer.render_json(body.as_bytes()).map(<[u32]>::to_vec) else {
                        continue;
                    };
                    let prompt = renderer.text().spans().unwrap().prompt();
                    let check = [Judge::check_honest, Judge::check_forged][kind];
                    faults.extend(
                        check(&judge, &ids, prompt).err().map(|it| format!("{name}: {it}")),
                    );
                    checked[kind] += 1;
                }
            }
        }
        faults
    });
    println!("{} honest and {} forged requests", checked[0], checked[1]);
    assert!(checked.iter().all(|&count| count > 0));
}

#[test]
fn loaded() {
    check_tokens(crate::LOADED);
}

#[test]
#[cfg(feature = "compiled")]
fn compiled() {
    check_tokens(crate::COMPILED);
}
