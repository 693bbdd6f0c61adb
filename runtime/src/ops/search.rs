//! Finds one string in another.
//!
//! Needles are mostly short tags that start with a rare byte, so scanning for that byte beats
//! building a searcher. After a few false starts the searcher takes over, which keeps it linear.

use memchr::{memchr, memmem, memrchr};

const FALSE_STARTS: usize = 8;

/// The byte offset of the first `needle` in `haystack`.
#[inline]
pub(crate) fn find(haystack: &str, needle: &str) -> Option<usize> {
    find_bytes(haystack.as_bytes(), needle.as_bytes())
}

/// [`find`], for a caller that has not checked character boundaries.
#[inline]
pub(crate) fn find_bytes(haystack: &[u8], needle: &[u8]) -> Option<usize> {
    let Some(&first) = needle.first() else { return Some(0) };
    let starts = &haystack[..=haystack.len().checked_sub(needle.len())?];
    if is_short_and_lacks(haystack, first) {
        return None;
    }
    let mut from = 0;
    for _ in 0..FALSE_STARTS {
        let at = from + memchr(first, &starts[from..])?;
        if haystack[at..].starts_with(needle) {
            return Some(at);
        }
        from = at + 1;
    }
    find_with_searcher(&haystack[from..], needle).map(|at| from + at)
}

/// Rules out a short text in less time than a call of `memchr` takes to start.
#[inline(always)]
fn is_short_and_lacks(text: &[u8], byte: u8) -> bool {
    fn lacks<const N: usize>(text: &[u8], byte: u8) -> Option<bool> {
        let ends = [text.first_chunk::<N>()?, text.last_chunk::<N>()?];
        Some(
            !ends.iter().fold(false, |found, end| {
                end.iter().fold(found, |found, &it| found | (it == byte))
            }),
        )
    }
    text.len() <= 32 && lacks::<16>(text, byte).or_else(|| lacks::<8>(text, byte)).unwrap_or(false)
}

#[inline(never)]
fn find_with_searcher(haystack: &[u8], needle: &[u8]) -> Option<usize> {
    memmem::find(haystack, needle)
}

/// The byte offset of the last `needle` in `haystack`.
pub(crate) fn rfind(haystack: &str, needle: &str) -> Option<usize> {
    let (haystack, needle) = (haystack.as_bytes(), needle.as_bytes());
    let Some(&first) = needle.first() else { return Some(haystack.len()) };
    let mut until = haystack.len().checked_sub(needle.len())? + 1;
    for _ in 0..FALSE_STARTS {
        until = memrchr(first, &haystack[..until])?;
        if haystack[until..].starts_with(needle) {
            return Some(until);
        }
    }
    memmem::rfind(&haystack[..until + needle.len() - 1], needle)
}

#[cfg(test)]
mod tests {
    fn binary(number: u32) -> String {
        format!("{number:b}")[1..].to_owned()
    }

    #[test]
    fn agrees_with_the_standard_library() {
        for haystack in (1..1 << 14).map(binary) {
            for needle in (1..16).map(binary) {
                assert_eq!(super::find(&haystack, &needle), haystack.find(&needle));
                assert_eq!(super::rfind(&haystack, &needle), haystack.rfind(&needle));
            }
        }
    }
}
