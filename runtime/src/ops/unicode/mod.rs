//! Characters as Python 3.11 knows them.

mod tables;

/// A set of character properties.
#[derive(Clone, Copy)]
pub(crate) struct Class(u32);

impl Class {
    const BITS: u32 = 11;
    pub(crate) const ALPHA: Self = Self(1);
    pub(crate) const DECIMAL: Self = Self(1 << 1);
    pub(crate) const DIGIT: Self = Self(1 << 2);
    pub(crate) const NUMERIC: Self = Self(1 << 3);
    pub(crate) const PRINTABLE: Self = Self(1 << 4);
    pub(crate) const LOWER: Self = Self(1 << 5);
    pub(crate) const UPPER: Self = Self(1 << 6);
    pub(crate) const TITLE: Self = Self(1 << 7);
    pub(crate) const CASE_IGNORABLE: Self = Self(1 << 8);
    pub(crate) const NAME_START: Self = Self(1 << 9);
    pub(crate) const NAME_PART: Self = Self(1 << 10);
    pub(crate) const ALNUM: Self = Self(Self::ALPHA.0 | Self::NUMERIC.0);
    pub(crate) const CASED: Self = Self(Self::LOWER.0 | Self::UPPER.0 | Self::TITLE.0);

    /// Whether `c` has one of these properties.
    #[inline]
    pub(crate) fn has(self, c: char) -> bool {
        run_of(c) & self.0 != 0
    }
}

#[inline]
fn run_of(c: char) -> u32 {
    const ASCII_RUNS: usize = 32;
    let runs = if c.is_ascii() { &tables::RUNS[..ASCII_RUNS] } else { tables::RUNS };
    runs[runs.partition_point(|run| run >> Class::BITS <= u32::from(c)) - 1]
}

/// `str.isspace`, which counts four separators that Unicode does not.
#[inline]
pub(crate) fn is_space(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\x1c'..='\x1f')
}

/// Whether `str.splitlines` ends a line at `c`.
#[inline]
pub(crate) fn is_line_break(c: char) -> bool {
    matches!(c, '\n'..='\r' | '\x1c'..='\x1e' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

/// `\w` in a regular expression.
pub(crate) fn is_word(c: char) -> bool {
    c == '_' || Class::ALNUM.has(c)
}

/// The value of a decimal digit of any script.
pub(crate) fn decimal(c: char) -> Option<u8> {
    // Each script's digits are in order from its zero.
    Class::DECIMAL.has(c).then(|| ((u32::from(c) - (run_of(c) >> Class::BITS)) % 10) as u8)
}

/// What to change a character to.
#[derive(Clone, Copy)]
pub(crate) enum Case {
    Same,
    Lower,
    Upper,
    Title,
    Fold,
}

impl Case {
    /// Writes the character `c`, which is at the byte `at` of `text`, in this case.
    #[inline]
    pub(crate) fn push(self, c: char, at: usize, text: &str, out: &mut String) {
        match self {
            Self::Same => out.push(c),
            Self::Lower | Self::Fold if c.is_ascii() => out.push(c.to_ascii_lowercase()),
            Self::Upper | Self::Title if c.is_ascii() => out.push(c.to_ascii_uppercase()),
            Self::Lower if c == 'Σ' && ends_word(text, at) => out.push('ς'),
            Self::Lower => push_known(c, c.to_lowercase(), out),
            Self::Upper => push_known(c, c.to_uppercase(), out),
            Self::Title => push_listed(c, tables::TITLE, c.to_uppercase(), out),
            Self::Fold => push_listed(c, tables::FOLD, c.to_lowercase(), out),
        }
    }
}

/// Whether the capital sigma at `at` takes the final form.
fn ends_word(text: &str, at: usize) -> bool {
    let counts = |c: &char| !Class::CASE_IGNORABLE.has(*c);
    let cased = |c: char| Class::CASED.has(c);
    text[..at].chars().rfind(counts).is_some_and(cased)
        && !text[at..].chars().skip(1).find(counts).is_some_and(cased)
}

/// Writes Rust's mapping of `c`, unless that involves a character which Python does not know.
fn push_known(c: char, mapped: impl Iterator<Item = char> + Clone, out: &mut String) {
    if mapped.clone().all(|to| to != c && Class::PRINTABLE.has(to)) && Class::PRINTABLE.has(c) {
        out.extend(mapped);
    } else {
        out.push(c);
    }
}

fn push_listed(
    c: char,
    exceptions: &[(char, &str)],
    usual: impl Iterator<Item = char> + Clone,
    out: &mut String,
) {
    match exceptions.binary_search_by_key(&c, |&(from, _)| from) {
        Ok(index) => out.push_str(exceptions[index].1),
        Err(_) => push_known(c, usual, out),
    }
}
