//! Searches and copies text a block at a time, for reading and writing JSON and finding strings.

use wide::u8x16;

/// Bytes in a vector register.
pub(crate) const LANE: usize = 16;

/// Bytes that are searched or copied in one step. A string may need this much room past its end.
pub(crate) const BLOCK: usize = 64;

/// The letters of JSON's short escapes, and the bytes that they stand for.
pub(crate) const SHORT_ESCAPES: [&[u8]; 2] = [br#""\bfnrt"#, b"\"\\\x08\x0c\n\r\t"];

/// A table that takes each byte of `from` to the same place in `to`, and any other to 0.
pub(crate) const fn translation(from: &[u8], to: &[u8]) -> [u8; 256] {
    let (mut table, mut index) = ([0; 256], 0);
    while index < from.len() {
        table[from[index] as usize] = to[index];
        index += 1;
    }
    table
}

/// A bit for each quote, backslash or control character among the first `N` bytes. What lies past
/// the end counts as control characters.
#[inline(always)]
pub(crate) fn specials<const N: usize>(bytes: &[u8]) -> u64 {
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

/// [`specials`] for the last `len` bytes, if they are within a last whole lane.
#[inline(always)]
pub(crate) fn specials_at_end(bytes: &[u8], len: usize) -> Option<u64> {
    Some(specials::<LANE>(bytes.last_chunk::<LANE>()?) >> LANE.checked_sub(len)?)
}

#[cold]
fn padded<const N: usize>(bytes: &[u8]) -> [u8; N] {
    let mut block = [0; N];
    block[..bytes.len()].copy_from_slice(bytes);
    block
}

/// A bit for each of the [`LANE`] places from `at` that has `first`, and `last` at `gap` bytes after
/// it. `None` if the text ends too soon.
#[inline(always)]
pub(crate) fn pairs(bytes: &[u8], at: usize, [first, last]: [u8; 2], gap: usize) -> Option<u32> {
    let is = |at: usize, byte| {
        Some(u8x16::from_array(*bytes.get(at..)?.first_chunk()?).simd_eq(u8x16::splat(byte)))
    };
    Some((is(at + gap, last)? & is(at, first)?).to_bitmask())
}

/// How many leading places, in whole blocks, have no such pair.
#[inline(always)]
pub(crate) fn skip_to_pair(bytes: &[u8], [first, last]: [u8; 2], gap: usize) -> usize {
    let is = |lane: &[u8; LANE], byte| u8x16::from_array(*lane).simd_eq(u8x16::splat(byte));
    let has_none = |(firsts, lasts): &(&[u8; BLOCK], &[u8; BLOCK])| {
        let lanes = firsts.as_chunks().0.iter().zip(lasts.as_chunks().0);
        lanes.fold(u8x16::splat(0), |any, (a, b)| any | is(a, first) & is(b, last)).to_bitmask()
            == 0
    };
    let lasts = bytes.get(gap..).unwrap_or_default();
    BLOCK * bytes.as_chunks().0.iter().zip(lasts.as_chunks().0).take_while(has_none).count()
}

/// Whether the text is from one lane to one block long, and has no `byte`.
#[inline(always)]
pub(crate) fn is_short_and_lacks(bytes: &[u8], byte: u8) -> bool {
    if !(LANE..=BLOCK).contains(&bytes.len()) {
        return false;
    }
    // The lanes overlap as much as they must.
    let is = |at: usize| {
        let lane =
            bytes[at.min(bytes.len() - LANE)..].first_chunk().copied().unwrap_or([byte; LANE]);
        u8x16::from_array(lane).simd_eq(u8x16::splat(byte))
    };
    (is(0) | is(LANE) | is(2 * LANE) | is(3 * LANE)).to_bitmask() == 0
}

/// How many leading bytes are ASCII.
#[inline]
pub(crate) fn ascii_len(bytes: &[u8]) -> usize {
    let is_ascii = |lane: &&[u8; LANE]| u8x16::from_array(**lane).to_bitmask() == 0;
    let start = LANE * bytes.as_chunks().0.iter().take_while(is_ascii).count();
    start + bytes[start..].iter().take_while(|byte| byte.is_ascii()).count()
}

/// How many leading bytes are printable ASCII, other than a backslash or either quote.
#[inline]
pub(crate) fn unquoted_len(bytes: &[u8]) -> usize {
    let Some(last) = bytes.last_chunk::<LANE>() else {
        let is_unquoted = |byte: &&u8| matches!(byte, b' '..=b'~') && !b"\\'\"".contains(byte);
        return bytes.iter().take_while(is_unquoted).count();
    };
    let len_in = |lane: &[u8; LANE]| {
        let lane = u8x16::from_array(*lane);
        let is = |byte| lane.simd_eq(u8x16::splat(byte));
        let printable = lane.max(u8x16::splat(b' ')).min(u8x16::splat(b'~')).simd_eq(lane);
        (printable & !(is(b'\\') | is(b'\'') | is(b'"'))).to_bitmask().trailing_ones() as usize
    };
    for (index, lane) in bytes.as_chunks().0.iter().enumerate() {
        if let len @ ..LANE = len_in(lane) {
            return index * LANE + len;
        }
    }
    bytes.len() - LANE + len_in(last)
}

/// Appends the first `len` bytes of `text`. Copying a whole block and cutting it back needs no
/// call, and no branch on the length.
#[inline(always)]
pub(crate) fn push_prefix(out: &mut String, text: &str, len: usize) {
    match text.get(..BLOCK) {
        Some(more) if len <= BLOCK && out.capacity() - out.len() >= BLOCK => {
            let end = out.len() + len;
            out.push_str(more);
            out.truncate(end);
        }
        _ => out.push_str(&text[..len]),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_the_end_counts_and_only_within_a_lane() {
        let text = b"before a quote: \"four";
        let found = [0, 4, 5, 16, 17].map(|len| super::specials_at_end(text, len));
        assert_eq!(found, [Some(0), Some(0), Some(1), Some(1 << 11), None]);
        assert_eq!(super::specials_at_end(b"short", 1), None);
    }

    #[test]
    fn an_unquoted_run_ends_at_the_same_bytes_in_every_lane() {
        for (byte, len) in (0..=u8::MAX).flat_map(|byte| [1, 15, 16, 17, 40].map(|len| (byte, len)))
        {
            let ends_run = !(0x20..0x7f).contains(&byte) || [0x22, 0x27, 0x5c].contains(&byte);
            for at in 0..len {
                let mut bytes = vec![b'a'; len];
                bytes[at] = byte;
                assert_eq!(super::unquoted_len(&bytes), if ends_run { at } else { len });
            }
        }
    }
}
