//! A warm parser allocates nothing.

use std::io::sink;

use chat_template::reply::{Completion, Parser, Stop};
use chat_template_testkit::Rng;

use crate::client::{FORMATS, chunks, parser};
use crate::writer::Turn;

fn serve(parser: &mut Parser, replies: &[(bool, String)]) {
    let completion = Completion { id: "1", model: "m", created: 0 };
    for (thinks, text) in replies {
        parser.start_in_reasoning(*thinks);
        for chunk in chunks(text, || 4) {
            serde_json::to_writer(sink(), &completion.chunk(parser.push(chunk))).unwrap();
        }
        parser.finish(Stop::EndOfTurn);
        serde_json::to_writer(sink(), &completion.response(parser.message())).unwrap();
    }
}

#[test]
fn parsing_and_serialising_allocate_nothing_when_warm() {
    let mut rng = Rng::with_seed(4);
    for format in FORMATS {
        let mut replies = Vec::new();
        for _ in 0..50 {
            let turn = Turn::random(&mut rng);
            let text = turn.written(format);
            // The second has values of the wrong type, and the third has calls while thinking.
            replies.extend([
                (turn.thinks(), text.clone()),
                (turn.thinks(), text.replace("text", "extra")),
                (true, text),
            ]);
        }
        let mut parser = parser(format);
        let cold = allocation_counter::measure(|| serve(&mut parser, &replies));
        let warm = allocation_counter::measure(|| serve(&mut parser, &replies));
        assert!(cold.count_total > 0);
        assert_eq!(warm.count_total, 0, "{format}");
    }
}
