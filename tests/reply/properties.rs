//! What holds for random replies, well formed or not.

use chat_template::reply::Stop;
use chat_template_testkit::Rng;

use crate::client::{FORMATS, chunks, parser, stream};
use crate::writer::Turn;

#[rustfmt::skip]
const QWEN_SOUP: &[&str] = &[
    "<think>", "</think>", "<tool_call>", "</tool_call>", "<function=", "<function=put>",
    "<tool_call>\n<function=put>\n", "</function>", "<parameter=", "<parameter=text>",
    "<parameter=label>\n", "< parameter = count >", "<parameter=items>", "</parameter>",
    "</ parameter >", "<|im_end|>", "\n</thinking>", "<function=x>", "</function></tool_call>",
];

#[rustfmt::skip]
const HY_SOUP: &[&str] = &[
    "<think>", "</think>", "<tool_calls>", "</tool_calls>", "<tool_call>", "</tool_call>",
    "<tool_calls><tool_call>put<tool_sep>", "<tool_sep>", "<arg_key>", "</arg_key>", "<arg_value>",
    "</arg_value>", "<arg_key>text</arg_key><arg_value>", "<arg_key>label</arg_key><arg_value>",
    "<arg_key>count</arg_key>\n<arg_value>", "<｜hy_eos｜>",
];

const PLAIN_SOUP: &[&str] =
    &["\n", "\n", "\n\n", " ", "put", "null", "1", "[", "]", "\"", "\\", "<", ">", "`", "```", "é"];

/// A word that stands for prose. Nothing else in a soup has its letter.
const PROSE: &str = "§";

fn soup(rng: &mut Rng, tags: &[&str]) -> String {
    let mut text = String::new();
    for _ in 0..rng.usize(..24) {
        match rng.u8(..100) {
            0 => text += &" ".repeat(rng.usize(120..136)),
            1 => text += &"x".repeat(rng.usize(504..520)),
            2..12 => text += PROSE,
            12..45 => text += PLAIN_SOUP[rng.usize(..PLAIN_SOUP.len())],
            _ => text += tags[rng.usize(..tags.len())],
        }
    }
    text
}

#[test]
fn a_written_message_parses_to_itself() {
    let mut rng = Rng::with_seed(1);
    for format in FORMATS {
        let mut parser = parser(format);
        for unclosed in ["", "", "It`s so.", "So\n```\nls"].repeat(150) {
            let mut turn = Turn::random(&mut rng);
            turn.content += unclosed;
            let text = turn.written(format);
            let chunks = chunks(&text, || rng.usize(..12));
            let reply = stream(&mut parser, turn.thinks(), chunks, Stop::EndOfTurn);
            assert_eq!(reply, turn.meaning(), "{text:?}");
        }
    }
}

#[test]
fn a_token_limit_never_yields_a_call_that_was_not_written() {
    let mut rng = Rng::with_seed(2);
    for format in FORMATS {
        let mut parser = parser(format);
        for _ in 0..20 {
            let turn = Turn::random(&mut rng);
            let (text, whole) = (turn.written(format), turn.meaning());
            for head in (0..text.len()).filter_map(|end| text.get(..end)) {
                let reply = stream(&mut parser, turn.thinks(), [head], Stop::Length);
                assert!(whole.calls.starts_with(&reply.calls), "{head:?}: {reply:?}");
                let begun = head.matches("put>").chain(head.matches("put<")).count();
                let reported = reply.calls.len() + usize::from(reply.cut_off.is_some());
                assert!(reported >= begun, "{head:?}: {reply:?}");
            }
        }
    }
}

#[test]
fn any_text_gives_one_result_and_keeps_its_prose() {
    let mut rng = Rng::with_seed(3);
    for (format, tags) in [("qwen3_xml", QWEN_SOUP), ("hy3", HY_SOUP)] {
        let mut parser = parser(format);
        for _ in 0..4000 {
            let (text, thinks) = (soup(&mut rng, tags), rng.bool());
            let stop = if rng.bool() { Stop::EndOfTurn } else { Stop::Length };
            let whole = stream(&mut parser, thinks, [&*text], stop);
            for most in [1, 20] {
                let chunks = chunks(&text, || rng.usize(1..=most));
                assert_eq!(stream(&mut parser, thinks, chunks, stop), whole, "{text:?}");
            }
            // Only the unfinished tag of a cut-off call may hold text that is not reported.
            if whole.cut_off.is_none() {
                let kept = format!("{whole:?}").matches(PROSE).count();
                assert_eq!(kept, text.matches(PROSE).count(), "{text:?}: {whole:?}");
            }
        }
    }
}
