//! Times the way from a body to token ids, beside minijinja and the same tokenizer.
//!
//! ```text
//! CHAT_TEMPLATE_MODEL=FOLDER cargo bench --features tokens --bench tokens
//! ```
//!
//! The folder holds a `tokenizer.json`. Without one, a small vocabulary is built, whose figures say
//! little about a real one. The arguments are those of the `render` benchmark.

use std::env;
use std::hint::black_box;
use std::path::Path;
use std::time::Duration;

use chat_template::Template;
use chat_template::templates::Qwen36;
use chat_template::tokens::tokenizers::{EncodeOptions, Token};
use chat_template::tokens::{Encoder, HfTokenizer, TokenConversation};
use chat_template_testkit::bench::{self, Arguments, fail};
use chat_template_testkit::peer::Peer;
use chat_template_testkit::timing::{self, Contender};
use chat_template_testkit::vocabulary::Family;
use chat_template_testkit::workloads::Shape;

const ROWS: [&str; 2] = ["first", "resent"];

/// One body, and the same without its last two messages.
struct Input {
    whole: Vec<u8>,
    earlier: Vec<u8>,
}

fn tokenizer() -> HfTokenizer {
    let tokenizer = match env::var_os("CHAT_TEMPLATE_MODEL") {
        Some(folder) => HfTokenizer::from_file(Path::new(&folder).join("tokenizer.json")),
        None => {
            let vocabulary = Family::ByteLevel.with(&["<|im_start|>", "<|im_end|>"], &["<think>"]);
            HfTokenizer::from_json(&vocabulary.json())
        }
    };
    tokenizer.unwrap_or_else(|error| fail(error))
}

/// Renders with minijinja, and tokenizes the whole prompt in the tokenizer's fastest way.
fn peer_ids(peer: &Peer, tokenizer: &HfTokenizer, body: &[u8], ids: &mut Vec<Token>) {
    let prompt = peer.render_json(body).unwrap_or_else(|error| fail(error));
    ids.clear();
    let outcome = tokenizer.inner().encode_into(&prompt, &EncodeOptions::no_specials(), ids);
    outcome.unwrap_or_else(|error| fail(error));
}

fn first<'a>(encoder: &Encoder<Qwen36>, inputs: &'a [Input]) -> Contender<'a> {
    let mut renderer = encoder.renderer();
    Box::new(move || {
        timing::pass(inputs.iter(), |input| drop(black_box(renderer.render_json(&input.whole))))
    })
}

fn resent<'a>(encoder: &Encoder<Qwen36>, inputs: &'a [Input]) -> Contender<'a> {
    let mut chats = Vec::from_iter(inputs.iter().map(|_| encoder.conversation()));
    Box::new(move || {
        for (chat, input) in chats.iter_mut().zip(inputs) {
            sync(chat, &input.earlier);
        }
        timing::pass(chats.iter_mut().zip(inputs), |(chat, input)| {
            black_box(sync(chat, &input.whole));
        })
    })
}

fn sync<'c>(chat: &'c mut TokenConversation<Qwen36>, body: &[u8]) -> &'c [u32] {
    chat.sync_json(body).unwrap_or_else(|error| fail(error)).ids
}

fn main() {
    let arguments = Arguments::from_env(Duration::from_secs(2));
    let tokenizer = tokenizer();
    let encoder = Encoder::new(Qwen36, tokenizer.clone()).unwrap_or_else(|error| fail(error));
    let peer = bench::peer(Qwen36.source()).unwrap_or_else(|error| fail(error));
    let header = ["request", "minijinja and tokenizer, µs", "chat-template, µs", "times faster"];
    let mut table = vec![header.map(String::from).to_vec()];
    for shape in [Shape::Chat, Shape::Agent, Shape::Long, Shape::TinyTurns] {
        let names = ROWS.map(|row| format!("{row}/{}", shape.name()));
        if !names.iter().any(|name| arguments.selects(name)) {
            continue;
        }
        let inputs = Vec::from_iter(shape.rotation(arguments.seed).iter().map(|body| Input {
            whole: body.json().into(),
            earlier: body.split_last(2).0.json().into(),
        }));
        let (mut ids, mut renderer) = (Vec::new(), encoder.renderer());
        for input in &inputs {
            let mut chat = encoder.conversation();
            sync(&mut chat, &input.earlier);
            peer_ids(&peer, &tokenizer, &input.whole, &mut ids);
            let fresh = renderer.render_json(&input.whole).unwrap_or_else(|error| fail(error));
            if ids != fresh || ids != sync(&mut chat, &input.whole) {
                fail(format_args!("{}: the ids differ from the whole prompt's", shape.name()));
            }
        }
        let ours = [first(&encoder, &inputs), resent(&encoder, &inputs)];
        let (names, mut contenders): (Vec<_>, Vec<_>) =
            names.into_iter().zip(ours).filter(|(name, _)| arguments.selects(name)).unzip();
        if let Some(passes) = arguments.passes {
            names.iter().zip(contenders).for_each(|(name, it)| bench::profile(name, passes, it));
            continue;
        }
        contenders.push(Box::new(|| {
            timing::pass(inputs.iter(), |input| peer_ids(&peer, &tokenizer, &input.whole, &mut ids))
        }));
        let times = timing::race(arguments.budget, &mut contenders);
        let baseline = times[names.len()];
        table.extend(names.into_iter().zip(times).map(|(name, time)| {
            let ratio = timing::figure(baseline / time);
            vec![name, bench::microseconds(baseline), bench::microseconds(time), ratio]
        }));
    }
    if arguments.passes.is_none() {
        bench::print_table(&table);
    }
}
