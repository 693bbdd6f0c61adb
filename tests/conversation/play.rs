//! Plays seeded calls to a conversation, and compares each result with a full render.

use std::sync::Arc;
use std::sync::atomic::{AtomicI8, Ordering};

use chat_template::{Conversation, Options, Renderer, Template};
use chat_template_testkit::Body;
use chat_template_testkit::conversations::{Edit, Generator};
use chat_template_testkit::json::array;
use chat_template_testkit::peer::CLOCK;

/// Calls in one game.
const CALLS: usize = 40;

/// Plays one game for each seed, under default and verbatim options, and gives the first fault.
pub fn check(template: &dyn Template, seeds: std::ops::Range<u64>) -> Result<(), String> {
    let mut accepted = 0;
    for seed in seeds.clone() {
        let modes = [
            ("default", Options::default(), Generator::wire(seed)),
            ("verbatim", Options::verbatim(), Generator::new(seed)),
        ];
        for (mode, options, generator) in modes {
            let mut game = Game::new(template, options.spans(seed % 4 == 3), generator);
            for call in 0..CALLS {
                let outcome = game.play();
                let context = |fault| format!("seed {seed}, {mode}, call {call}: {fault}");
                accepted += usize::from(outcome.map_err(context)?);
            }
        }
    }
    if accepted < 2 * seeds.count() {
        Err("the template refuses nearly every call".into())
    } else {
        Ok(())
    }
}

/// How many leading bytes two texts share, on a character boundary.
pub fn common_prefix(a: &str, b: &str) -> usize {
    b.floor_char_boundary(a.bytes().zip(b.bytes()).take_while(|(a, b)| a == b).count())
}

#[derive(Debug)]
enum Call {
    Sync(String),
    Append(String),
    Rewind(usize),
}

struct Game<'t> {
    generator: Generator,
    day: Arc<AtomicI8>,
    conversation: Conversation<&'t dyn Template>,
    renderer: Renderer<&'t dyn Template>,
    /// The request of the last call that succeeded.
    body: Option<Body>,
    /// Its prompt, and what was recorded as generated since.
    prompt: String,
    generated: String,
}

impl<'t> Game<'t> {
    fn new(template: &'t dyn Template, options: Options, generator: Generator) -> Self {
        let day = Arc::new(AtomicI8::new(1));
        let today = Arc::clone(&day);
        // Some templates fail without documents.
        let options = options.variables_json(br#"{"documents": []}"#).unwrap();
        let options =
            options.clock(move || CLOCK.with().day(today.load(Ordering::Relaxed)).build().unwrap());
        let conversation = Conversation::with_options(template, options.clone());
        let renderer = Renderer::with_options(template, options);
        let (body, prompt, generated) = Default::default();
        Self { generator, day, conversation, renderer, body, prompt, generated }
    }

    /// A call, and the request that it makes, unless it is malformed.
    fn draw(&mut self) -> (Call, Option<Body>) {
        let generator = &mut self.generator;
        let Some(mut body) = self.body.clone() else {
            let body = generator.request();
            return (Call::Sync(body.json()), Some(body));
        };
        let call = match generator.rng.u8(..16) {
            0 => {
                let count = generator.rng.usize(..=body.messages.len());
                body.messages.truncate(count);
                Call::Rewind(count)
            }
            1 => {
                generator.edit(&mut body);
                let mut json = body.json();
                json.truncate(json.floor_char_boundary(generator.rng.usize(..json.len())));
                return (Call::Sync(json), None);
            }
            2 => return (Call::Append(array(&[generator.message(), "{".into()])), None),
            _ => match generator.edit(&mut body) {
                Edit::Append(added) if generator.rng.bool() => Call::Append(added),
                _ => Call::Sync(body.json()),
            },
        };
        (call, Some(body))
    }

    /// Records text that follows the `next` prompt for a while, if that extends this one.
    fn generate(&mut self, next: &str) {
        let held = [self.prompt.as_str(), &self.generated].concat();
        let rest = next.strip_prefix(&held).unwrap_or("é");
        let text = &rest[..rest.floor_char_boundary(self.generator.rng.usize(..=rest.len()))];
        for chunk in [text, ["", "è"][self.generator.rng.usize(..2)]] {
            self.conversation.record_generated(chunk);
            self.generated.push_str(chunk);
        }
    }

    /// Makes one call, and returns whether it succeeded.
    fn play(&mut self) -> Result<bool, String> {
        match self.generator.rng.u8(..12) {
            0 => self.day.store(self.generator.rng.i8(1..=28), Ordering::Relaxed),
            1 => self.conversation = self.conversation.clone(),
            _ => {}
        }
        let (call, body) = self.draw();
        let expected = body
            .as_ref()
            .map(|body| self.renderer.render_json(body.json().as_bytes()).map(str::to_owned));
        if let (Some(Ok(next)), 0) = (&expected, self.generator.rng.u8(..5)) {
            self.generate(next);
        }
        let update = match &call {
            Call::Sync(json) => self.conversation.sync_json(json.as_bytes()),
            Call::Append(json) => self.conversation.append_json(json.as_bytes()),
            Call::Rewind(count) => self.conversation.rewind(*count),
        };
        let fault = |what: String| Err(format!("{what}\n      after {call:?}"));
        let succeeded = match (update, expected) {
            (Ok(update), Some(Ok(prompt))) => {
                let same = common_prefix(update.prompt, &prompt);
                if update.prompt != prompt {
                    let (found, expected) = (&update.prompt[same..], &prompt[same..]);
                    return fault(format!("at byte {same}: {found:.200?} for {expected:.200?}"));
                }
                let keep =
                    common_prefix(&[self.prompt.as_str(), &self.generated].concat(), &prompt);
                if (update.keep, update.text) != (keep, &prompt[keep..]) {
                    return fault(format!("`keep` is {}, not {keep}", update.keep));
                }
                (self.body, self.prompt, self.generated) = (body, prompt, String::new());
                true
            }
            (Err(_), None) => false,
            (Err(found), Some(Err(expected))) if found.to_string() == expected.to_string() => false,
            (found, expected) => return fault(format!("{found:?} for {expected:?}")),
        };
        let count = self.body.as_ref().map_or(0, |body| body.messages.len());
        if self.conversation.prompt() != self.prompt || self.conversation.message_count() != count {
            return fault("the conversation is not that of the last call that succeeded".into());
        }
        Ok(succeeded)
    }
}
