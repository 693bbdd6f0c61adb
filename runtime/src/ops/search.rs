//! Finds one string in another.
//!
//! Building a searcher costs more than most searches. Needles are mostly short tags that start with
//! a rare byte, so a long text is scanned for that byte, and otherwise for the needle's two ends at
//! once. After many false starts the searcher takes over, which keeps it linear.

use memchr::{memchr, memmem, memrchr};

use crate::scan::{BLOCK, LANE, is_short_and_lacks, pairs, skip_to_pair};

const FALSE_STARTS: usize = 8;

/// Below this many bytes, a call of `memchr` takes longer to start than to search.
const SHORT: usize = 96;

/// The byte offset of the first `needle` in `haystack`.
#[inline]
pub(crate) fn find(haystack: &str, needle: &str) -> Option<usize> {
    find_bytes(haystack.as_bytes(), needle.as_bytes())
}

/// [`find`], for a caller that has not checked character boundaries.
#[inline(always)]
pub(crate) fn find_bytes(haystack: &[u8], needle: &[u8]) -> Option<usize> {
    let Some(&first) = needle.first() else { return Some(0) };
    if is_short_and_lacks(haystack, first) { None } else { scan(haystack, needle, first) }
}

#[inline(never)]
fn scan(haystack: &[u8], needle: &[u8], first: u8) -> Option<usize> {
    let last_start = haystack.len().checked_sub(needle.len())?;
    let mut from = 0;
    if last_start >= SHORT && first.is_ascii_punctuation() {
        from = memchr(first, &haystack[..=last_start])?;
    }
    let (ends, gap) = ([first, needle[needle.len() - 1]], needle.len() - 1);
    let mut allowed = FALSE_STARTS + haystack.len() / (BLOCK + 4 * needle.len());
    let mut next_skip = from;
    while from <= last_start {
        if from >= next_skip {
            from += skip_to_pair(&haystack[from..], ends, gap);
            next_skip = from + BLOCK;
        }
        // The last lane overlaps the one before it.
        let at = from.min((last_start + 1).saturating_sub(LANE));
        let Some(mut found) = pairs(haystack, at, ends, gap) else {
            return (from..last_start + 1)
                .find(|&at| haystack[at] == first && haystack[at..].starts_with(needle));
        };
        while found != 0 {
            let start = at + found.trailing_zeros() as usize;
            if haystack[start..].starts_with(needle) {
                return Some(start);
            }
            if allowed == 0 {
                return find_with_searcher(&haystack[start..], needle).map(|at| start + at);
            }
            (allowed, found) = (allowed - 1, found & (found - 1));
        }
        from = at + LANE;
    }
    None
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

    #[test]
    fn finds_a_needle_at_any_place_in_a_long_text() {
        for (filler, needle) in [("x", "<a>"), ("<b>", "<a>"), ("ab", "aab"), ("x", "a")] {
            for (before, after) in
                (0..120).flat_map(|before| [0, 1, 40].map(|after| (before, after)))
            {
                let haystack = [&filler.repeat(before), needle, &filler.repeat(after)].concat();
                assert_eq!(super::find(&haystack, needle), haystack.find(needle));
                assert_eq!(super::find(&filler.repeat(before), needle), None);
            }
        }
    }
}
