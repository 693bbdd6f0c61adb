//! Shortcuts for the strings that make up most of a request. Each gives up on anything that is
//! rare or wrong, and leaves that to jiter.

use crate::scan::{BLOCK, LANE, SHORT_ESCAPES, push_prefix, specials, translation};

/// What each byte means after a backslash, or 0 if it has no shortcut.
const UNESCAPED: [u8; 256] = {
    let mut table = translation(SHORT_ESCAPES[0], SHORT_ESCAPES[1]);
    table[b'/' as usize] = b'/';
    table
};

/// The string that `json` starts with, after its opening quote, if it is short and has no escape.
#[inline(always)]
pub(super) fn short(json: &str) -> Option<&str> {
    let mut found = specials::<LANE>(json.as_bytes());
    if found == 0 {
        found = specials::<{ 2 * LANE }>(&json.as_bytes()[LANE..]) << LANE;
    }
    let len = found.trailing_zeros() as usize;
    (found != 0 && *json.as_bytes().get(len)? == b'"').then(|| json.get(..len))?
}

/// Appends to `out` the string that `json` starts with, after its opening quote. Returns the place
/// of the closing quote. If it gives up, `out` may have gained text.
#[inline]
pub(super) fn decode(json: &str, out: &mut String) -> Option<usize> {
    let bytes = json.as_bytes();
    let (mut copied, mut block) = (0, 0);
    loop {
        let mut found = specials::<BLOCK>(bytes.get(block..)?);
        while found != 0 {
            let at = block + found.trailing_zeros() as usize;
            push_prefix(out, json.get(copied..)?, at - copied);
            match *bytes.get(at)? {
                b'"' => return Some(at),
                b'\\' => match UNESCAPED[usize::from(*bytes.get(at + 1)?)] {
                    0 => return None,
                    byte => out.push(char::from(byte & 0x7f)),
                },
                _ => return None,
            }
            copied = at + 2;
            found &= !(3 << found.trailing_zeros());
        }
        block = copied.max(block + BLOCK);
    }
}
