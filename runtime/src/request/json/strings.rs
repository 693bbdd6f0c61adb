//! Shortcuts for the strings that make up most of a request. Each gives up on anything that is
//! rare or wrong, and leaves that to jiter.

use wide::u8x16;

/// Bytes in a vector register.
const LANE: usize = 16;

/// Bytes that are searched or copied in one step. A string may need this much room past its end.
pub(crate) const BLOCK: usize = 64;

/// What each byte means after a backslash, or 0 if it has no shortcut.
const UNESCAPED: [u8; 256] = {
    let mut table = [0; 256];
    let (letters, bytes) = (br#""\/bfnrt"#, b"\"\\/\x08\x0c\n\r\t");
    let mut index = 0;
    while index < letters.len() {
        table[letters[index] as usize] = bytes[index];
        index += 1;
    }
    table
};

/// A bit for each quote, backslash or control character among the first `N` bytes. What lies past
/// the end counts as control characters.
#[inline(always)]
fn specials<const N: usize>(bytes: &[u8]) -> u64 {
    let block = bytes.first_chunk::<N>().copied().unwrap_or_else(|| padded(bytes));
    let mut bits = 0;
    for (index, &lane) in block.as_chunks::<LANE>().0.iter().enumerate() {
        let lane = u8x16::from_array(lane);
        let is = |byte| lane.simd_eq(u8x16::splat(byte));
        let control = lane.min(u8x16::splat(0x1f)).simd_eq(lane);
        bits |= u64::from((control | is(b'"') | is(b'\\')).to_bitmask()) << (index * LANE);
    }
    bits
}

#[cold]
fn padded<const N: usize>(bytes: &[u8]) -> [u8; N] {
    let mut block = [0; N];
    block[..bytes.len()].copy_from_slice(bytes);
    block
}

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

/// Appends the first `len` bytes of `text`. Copying a whole block and cutting it back needs no
/// call, and no branch on the length.
#[inline(always)]
fn push_prefix(out: &mut String, text: &str, len: usize) {
    match text.get(..BLOCK) {
        Some(more) if len <= BLOCK => {
            let end = out.len() + len;
            out.push_str(more);
            out.truncate(end);
        }
        _ => out.push_str(&text[..len]),
    }
}
