//! Escapes text for a JSON string.

use std::fmt::Write;

/// Writes `text` with quotes, backslashes and control characters escaped.
#[inline(never)]
pub fn minimal(mut text: &str, out: &mut String) {
    while let Some(at) = find_special(text.as_bytes()) {
        out.push_str(&text[..at]);
        escape(text.as_bytes()[at].into(), out);
        text = &text[at + 1..];
    }
    out.push_str(text);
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

#[inline]
fn escape(unit: u16, out: &mut String) {
    out.push_str(match unit {
        0x22 => "\\\"",
        0x5c => "\\\\",
        0x08 => "\\b",
        0x09 => "\\t",
        0x0a => "\\n",
        0x0c => "\\f",
        0x0d => "\\r",
        _ => return write!(out, "\\u{unit:04x}").unwrap_or_default(),
    });
}

#[inline]
fn is_special(byte: u8) -> bool {
    byte < b' ' || byte == b'"' || byte == b'\\'
}

/// The first byte that [`is_special`], found eight at a time.
#[inline]
fn find_special(bytes: &[u8]) -> Option<usize> {
    const ONES: u64 = u64::MAX / 0xff;
    let (words, rest) = bytes.as_chunks::<8>();
    for (index, &word) in words.iter().enumerate() {
        let word = u64::from_le_bytes(word);
        // A byte that is too small borrows. That can spoil only the bytes after it.
        let equal = |byte: u8| (word ^ (ONES * u64::from(byte))).wrapping_sub(ONES);
        let control = word.wrapping_sub(ONES * u64::from(b' '));
        let found = (control | equal(b'"') | equal(b'\\')) & !word & (ONES << 7);
        if found != 0 {
            return Some(8 * index + found.trailing_zeros() as usize / 8);
        }
    }
    rest.iter().position(|&byte| is_special(byte)).map(|at| bytes.len() - rest.len() + at)
}

#[cfg(test)]
mod tests {
    use super::{find_special, is_special};

    #[test]
    fn words_find_what_bytes_find() {
        for (first, second) in (0..=u16::MAX).map(|pair| pair.to_le_bytes().into()) {
            for at in [0, 7, 15] {
                let mut bytes = [b'a'; 17];
                (bytes[at], bytes[at + 1]) = (first, second);
                assert_eq!(find_special(&bytes), bytes.iter().position(|&byte| is_special(byte)));
            }
        }
    }
}
