//! Escapes text for a JSON string.

use std::fmt::Write;

use crate::scan::{
    BLOCK, LANE, SHORT_ESCAPES, push_prefix, specials, specials_at_end, translation,
};

/// The letter that follows the backslash for each byte, or 0 if it has none.
const LETTERS: [u8; 256] = translation(SHORT_ESCAPES[1], SHORT_ESCAPES[0]);

/// Writes `text` with quotes, backslashes and control characters escaped.
#[inline(never)]
pub fn minimal(text: &str, out: &mut String) {
    let (bytes, mut copied) = (text.as_bytes(), 0);
    let mut replace = |at: usize| {
        push_prefix(out, &text[copied..], at - copied);
        escape(bytes[at].into(), out);
        copied = at + 1;
    };
    let mut done = 0;
    while let Some((mut found, len)) = next_block(&bytes[done..]) {
        while found != 0 {
            replace(done + found.trailing_zeros() as usize);
            found &= found - 1;
        }
        done += len;
    }
    if specials_at_end(bytes, bytes.len() - done) != Some(0) {
        (done..bytes.len()).filter(|&at| is_special(bytes[at])).for_each(replace);
    }
    out.push_str(&text[copied..]);
}

/// A bit for each special byte in the longest block that fits, and that block's length.
#[inline(always)]
fn next_block(bytes: &[u8]) -> Option<(u64, usize)> {
    match bytes.len() {
        BLOCK.. => Some((specials::<BLOCK>(bytes), BLOCK)),
        LANE.. => Some((specials::<LANE>(bytes), LANE)),
        _ => None,
    }
}

/// Writes `text` with everything but printable ASCII escaped too.
pub(super) fn ascii(text: &str, out: &mut String) {
    for unit in text.encode_utf16() {
        match u8::try_from(unit) {
            Ok(byte @ b' '..=b'~') if !is_special(byte) => out.push(char::from(byte)),
            _ => escape(unit, out),
        }
    }
}

#[inline(always)]
fn escape(unit: u16, out: &mut String) {
    match LETTERS.get(usize::from(unit)) {
        Some(&letter) if letter != 0 => {
            out.push('\\');
            out.push(char::from(letter & 0x7f));
        }
        _ => escape_code(unit, out),
    }
}

#[cold]
fn escape_code(unit: u16, out: &mut String) {
    write!(out, "\\u{unit:04x}").unwrap_or_default();
}

#[inline]
fn is_special(byte: u8) -> bool {
    byte < b' ' || byte == b'"' || byte == b'\\'
}

#[cfg(test)]
mod tests {
    #[test]
    fn blocks_escape_what_single_characters_do() {
        for (byte, at) in (0..0x7f).flat_map(|byte| [0, 15, 63, 64, 79, 82].map(|at| (byte, at))) {
            let mut text = "a".repeat(83);
            text.insert_str(at, &char::from(byte).to_string().repeat(2));
            let (mut fast, mut slow) = (String::with_capacity(256), String::new());
            super::minimal(&text, &mut fast);
            super::ascii(&text, &mut slow);
            assert_eq!(fast, slow);
        }
    }
}
