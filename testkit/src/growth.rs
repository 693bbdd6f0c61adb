//! Grows seeded conversations, and watches whose text each new message takes back.

use crate::conversations::Generator;
use crate::{Body, chance};

const MARK: char = '§';
const MARKED_FIELDS: [&str; 3] = [r#""content":""#, r#""reasoning_content":""#, r#""text":""#];

/// The most final messages that a rewrites-last template may take back.
pub const LAST_MESSAGES: usize = 8;

/// A conversation of at least `length` messages, most of them marked with their index.
pub fn conversation(mut generator: Generator, length: usize) -> Body {
    let mut body = generator.request();
    while body.messages.len() < length {
        generator.append(&mut body);
    }
    for (index, message) in body.messages.iter_mut().enumerate() {
        // Some stay as they are, for templates that test how a text starts.
        if chance(&mut generator.rng, 0.9) {
            for field in MARKED_FIELDS {
                *message = message.replace(field, &format!("{field}{MARK}{index}{MARK}"));
            }
        }
    }
    body
}

/// Renders each start of `body`, and gives how far from the end the oldest message that lost text
/// was: 0 for none, 1 for the last. `None` if fewer than two renders succeed.
pub fn deepest_rewrite(
    body: &Body,
    mut render: impl FnMut(&str) -> Option<String>,
) -> Option<usize> {
    let total = body.messages.len();
    let prompts: Vec<_> = (1..=total)
        .filter_map(|count| Some((count, render(&body.split_last(total - count).0.json())?)))
        .collect();
    let depth = |pair: &[(usize, String)]| {
        oldest_lost(&pair[0].1, &pair[1].1).map_or(0, |index| pair[0].0 - index)
    };
    prompts.windows(2).map(depth).max()
}

/// The lowest index whose mark is in `before` but not in the prefix that `after` shares.
fn oldest_lost(before: &str, after: &str) -> Option<usize> {
    let kept = before.bytes().zip(after.bytes()).take_while(|(a, b)| a == b).count();
    let marks: Vec<_> = before.match_indices(MARK).map(|(at, _)| at).collect();
    let lost = marks.windows(2).filter(|ends| ends[1] + MARK.len_utf8() > kept);
    lost.filter_map(|ends| before[ends[0] + MARK.len_utf8()..ends[1]].parse().ok()).min()
}
