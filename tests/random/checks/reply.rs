//! Any tools are read or refused, and any reply parses to one message, however it is cut.
//!
//! After the byte that chooses the format, a line may hold tools, and the rest is the reply.

#[path = "../../reply/client.rs"]
mod client;

use chat_template::reply::{Stop, Tools};
use chat_template_testkit::{Rng, cases};
use client::{FORMATS, chunks, parser, stream};

pub fn check(bytes: &[u8]) {
    let Some((&choice, rest)) = bytes.split_first() else { return };
    let rest = String::from_utf8_lossy(rest);
    let (tools, text) = rest.split_once('\n').unwrap_or(("", &rest));
    let mut parser = parser(FORMATS[usize::from(choice) % FORMATS.len()]);
    if let Ok(tools) = Tools::from_json(tools.as_bytes()) {
        parser.set_tools(tools);
    }
    parser.start(text);
    let (thinks, stop) =
        (choice & 4 > 0, if choice & 8 > 0 { Stop::Length } else { Stop::EndOfTurn });
    let whole = stream(&mut parser, thinks, [text], stop);
    let mut rng = Rng::with_seed(choice.into());
    for most in [1, 20] {
        assert_eq!(stream(&mut parser, thinks, chunks(text, || rng.usize(1..=most)), stop), whole);
    }
}

pub fn example(rng: &mut Rng) -> Vec<u8> {
    let rows = include_str!("../../data/replies.jsonl").split_terminator('\n');
    let row = cases::parse(rng.choice(rows.collect::<Vec<_>>()).unwrap()).remove(0);
    let format = FORMATS.iter().position(|it| row.text("format").unwrap() == *it).unwrap_or(2);
    let text = format!("{}\n{}", row.raw("tools").unwrap_or(""), row.text("output").unwrap());
    [&[3 * rng.u8(..8) + format as u8], text.as_bytes()].concat()
}
