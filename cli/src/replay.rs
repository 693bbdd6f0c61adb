//! `chat-template replay`.

use std::collections::BTreeMap;
use std::fmt::Write;

use anstyle::{AnsiColor, Style};
use anyhow::{Context, Result, ensure};
use chat_template::{Conversation, Renderer, Update};
use clap::Args;
use serde::Deserialize;
use serde_json::value::{RawValue, to_raw_value};

use crate::arguments::Rendering;
use crate::output::print_styled;

/// How many characters are shown before a difference, and after it.
const BEFORE: usize = 24;
const AFTER: usize = 56;

const REMOVED: Style = AnsiColor::Red.on_default();
const ADDED: Style = AnsiColor::Green.on_default();
const REFUSED: Style = AnsiColor::Yellow.on_default();

/// Play a request message by message, and show what each one changes in the prompt
#[derive(Args)]
pub struct Replay {
    #[command(flatten)]
    rendering: Rendering,
}

impl Replay {
    pub fn run(self) -> Result<()> {
        let Self { rendering } = self;
        let (template, options) = (rendering.template()?, rendering.options()?);
        let text = rendering.request.read()?;
        let body = Body::split(&text).map_err(|cause| {
            // The library knows more of what may be wrong with a request.
            match Renderer::with_options(&template, options.clone()).parse(text.as_bytes()) {
                Err(error) => rendering.blame(error),
                Ok(_) => cause.context(rendering.request.to_string()),
            }
        })?;

        let mut conversation = Conversation::with_options(&template, options);
        let mut table = Table::new();
        let (mut accepted, mut refusal) = (0, None);
        for (index, message) in body.messages.iter().enumerate() {
            // A message that was refused may be fine together with the next.
            let waiting = &body.messages[accepted..=index];
            let result = match accepted {
                0 => conversation.sync_json(&body.with_messages(waiting)?),
                _ => conversation.append_json(&serde_json::to_vec(waiting)?),
            };
            write!(table.text, "{index:>7}  {:<9}", escaped(&role(message)))?;
            match &result {
                Ok(update) => {
                    table.update(update)?;
                    accepted = index + 1;
                }
                Err(error) => {
                    let cause = escaped(&error.to_string());
                    writeln!(table.text, "  {REFUSED}refused{REFUSED:#}: {cause}")?;
                }
            }
            refusal = result.err();
        }
        print_styled(&table.finish()?)?;
        refusal.map_or(Ok(()), |error| Err(rendering.blame(error)))
    }
}

/// A request whose values are still as they were written, since a template may print them.
struct Body<'a> {
    fields: BTreeMap<String, &'a RawValue>,
    messages: Vec<&'a RawValue>,
}

impl<'a> Body<'a> {
    fn split(text: &'a str) -> Result<Self> {
        let fields: BTreeMap<String, &RawValue> = serde_json::from_str(text)?;
        let messages: Vec<_> =
            serde_json::from_str(fields.get("messages").context("`messages` is missing")?.get())?;
        ensure!(!messages.is_empty(), "there are no messages to play");
        Ok(Self { fields, messages })
    }

    fn with_messages(&self, messages: &[&RawValue]) -> Result<Vec<u8>> {
        let messages = to_raw_value(messages)?;
        let mut fields = self.fields.clone();
        fields.insert("messages".into(), &messages);
        Ok(serde_json::to_vec(&fields)?)
    }
}

fn role(message: &RawValue) -> String {
    #[derive(Deserialize)]
    struct Message {
        role: String,
    }

    serde_json::from_str(message.get()).map_or("?".into(), |message: Message| message.role)
}

/// The report so far.
struct Table {
    text: String,
    /// The prompt before the next update.
    prompt: String,
    taken_back: usize,
}

impl Table {
    fn new() -> Self {
        let text = "message  role             kept  taken back       added\n".into();
        Self { text, prompt: String::new(), taken_back: 0 }
    }

    /// Ends a message's row.
    fn update(&mut self, update: &Update<'_>) -> Result<()> {
        let (kept, lost) = self.prompt.split_at(update.keep);
        writeln!(self.text, "{:>12}{:>12}{:>12}", kept.len(), lost.len(), update.text.len())?;
        if !lost.is_empty() {
            let before = tail(kept);
            for (sign, style, text) in [('-', REMOVED, lost), ('+', ADDED, update.text)] {
                writeln!(self.text, "{sign:>10} {before}{style}{}{style:#}", head(text))?;
            }
        }
        self.taken_back += lost.len();
        self.prompt.replace_range(update.keep.., update.text);
        Ok(())
    }

    fn finish(mut self) -> Result<String> {
        let (size, taken_back) = (self.prompt.len(), self.taken_back);
        writeln!(self.text, "\nThe prompt has {size} bytes; {taken_back} were taken back in all.")?;
        Ok(self.text)
    }
}

/// The start of `text`, on one line.
fn head(text: &str) -> String {
    match text.char_indices().nth(AFTER) {
        Some((end, _)) => format!("{}...", escaped(&text[..end])),
        None => escaped(text),
    }
}

/// The end of `text`, on one line.
fn tail(text: &str) -> String {
    match text.char_indices().nth_back(BEFORE) {
        Some((start, _)) if start > 0 => format!("...{}", escaped(&text[start..])),
        _ => escaped(text),
    }
}

/// `text` with its line ends and other invisible characters spelt out.
fn escaped(text: &str) -> String {
    let spell = |c: char| match c {
        '"' | '\'' => c.to_string(),
        _ => c.escape_debug().to_string(),
    };
    text.chars().map(spell).collect()
}
