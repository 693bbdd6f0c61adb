//! A position in JSON text, moved by jiter.
//!
//! A call into jiter costs more than most tokens take to read, so each method first looks for the
//! commonest spelling of its token. Every other spelling, every number and every error is jiter's.

use std::fmt::Display;
use std::mem::take;

use jiter::{Jiter, JiterError, JiterErrorType, JiterResult, JsonErrorType, LinePosition, Peek};

use super::strings;
use crate::error::{Error, Result};
use crate::value::{Value, Word};

pub(super) struct Cursor<'j> {
    json: &'j [u8],
    /// The end of `json` that is known to be UTF-8. The shortcuts for strings read only this.
    checked: &'j str,
    pub(super) at: usize,
    pub(super) tape: Vec<u8>,
}

/// Whether a key or an item is the first of its container.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Place {
    First,
    Later,
}

/// A value that is neither a string nor a container.
pub(super) enum Scalar<'j> {
    Constant(Value),
    Number(&'j [u8]),
}

impl<'j> Cursor<'j> {
    #[inline]
    pub(super) fn new(json: &'j [u8], at: usize, tape: Vec<u8>) -> Self {
        Self { json, checked: "", at, tape }
    }

    #[inline]
    pub(super) fn rest(&self) -> &'j [u8] {
        self.json.get(self.at..).unwrap_or_default()
    }

    /// Opens the shortcuts for strings from here on, if the rest is UTF-8. Call it at most once.
    #[inline]
    pub(super) fn check_rest(&mut self) {
        self.checked = simdutf8::basic::from_utf8(self.rest()).unwrap_or_default();
    }

    #[inline(always)]
    fn text_from(&self, at: usize) -> Option<&'j str> {
        self.checked.get(at.wrapping_sub(self.json.len() - self.checked.len())..)
    }

    /// Lets jiter read from here.
    #[inline(never)]
    fn jiter<T>(&mut self, read: impl FnOnce(&mut Jiter<'j>) -> JiterResult<T>) -> Result<T> {
        let mut jiter = Jiter::with_tape(self.rest(), take(&mut self.tape)).with_allow_inf_nan();
        let outcome = read(&mut jiter).map_err(|error| self.explain(&error));
        self.at += jiter.current_index();
        self.tape = jiter.into_tape();
        outcome
    }

    /// Moves to the start of the next value.
    #[inline(always)]
    pub(super) fn peek(&mut self) -> Result<Peek> {
        match *self.rest() {
            [byte @ b'!'..=b'~', ..] => Ok(Peek::new(byte)),
            [b' ', byte @ b'!'..=b'~', ..] => {
                self.at += 1;
                Ok(Peek::new(byte))
            }
            _ => self.jiter(Jiter::peek),
        }
    }

    /// Moves to the start of an array's next item, or past the array's end.
    #[inline(always)]
    pub(super) fn item(&mut self, place: Place) -> Result<Option<Peek>> {
        let (len, next) = match (place, self.rest()) {
            (Place::First, &[b'[', byte @ (b'{' | b'"'), ..])
            | (Place::Later, &[b',', byte @ (b'{' | b'"'), ..]) => (1, Some(Peek::new(byte))),
            (Place::Later, &[b',', b' ', byte @ (b'{' | b'"'), ..]) => (2, Some(Peek::new(byte))),
            (Place::Later, [b']', ..]) => (1, None),
            (Place::First, _) => return self.jiter(Jiter::known_array),
            (Place::Later, _) => return self.jiter(Jiter::array_step),
        };
        self.at += len;
        Ok(next)
    }

    /// Moves past an object's next key and its colon, or past the object's end. `take` gets the
    /// key, and whether it is known to need no escape.
    #[inline(always)]
    pub(super) fn key<K>(
        &mut self,
        place: Place,
        take: impl FnOnce(&str, bool) -> K,
    ) -> Result<Option<K>> {
        let opening = match (place, self.rest()) {
            (Place::First, [b'{', b'"', ..]) | (Place::Later, [b',', b'"', ..]) => Some(2),
            (Place::Later, [b'}', ..]) => {
                self.at += 1;
                return Ok(None);
            }
            (Place::Later, [b',', b' ', b'"', ..]) => Some(3),
            _ => None,
        };
        if let Some(start) = opening.map(|len| self.at + len)
            && let Some(key) = self.text_from(start).and_then(strings::short)
            && self.json.get(start + key.len() + 1) == Some(&b':')
        {
            self.at = start + key.len() + 2;
            return Ok(Some(take(key, true)));
        }
        self.jiter(|jiter| {
            let key = if place == Place::First { jiter.known_object() } else { jiter.next_key() };
            Ok(key?.map(|key| take(key, false)))
        })
    }

    /// Moves to the text of an object that opens as most messages do, and returns its role.
    #[inline(always)]
    pub(super) fn turn_opening(&mut self) -> Option<Word> {
        let rest = self.rest().strip_prefix(br#"{"role":""#)?;
        let after = |role: Word| Some((role, rest.strip_prefix(role.as_str().as_bytes())?));
        let (role, rest) =
            after(Word::User).or_else(|| after(Word::Assistant)).or_else(|| after(Word::System))?;
        let text = rest.strip_prefix(br#"","content":""#)?;
        self.at = self.json.len() - text.len() - 1;
        Some(role)
    }

    /// Moves past a string that is likely to be short. `take` is as for [`Cursor::key`].
    #[inline(always)]
    pub(super) fn short_string<T>(&mut self, take: impl FnOnce(&str, bool) -> T) -> Result<T> {
        if let Some(text) = self.text_from(self.at + 1).and_then(strings::short) {
            self.at += text.len() + 2;
            return Ok(take(text, true));
        }
        self.jiter(|jiter| Ok(take(jiter.known_str()?, false)))
    }

    /// Moves past a string and appends it to `out`. Returns whether it had no escape.
    #[inline]
    pub(super) fn string(&mut self, out: &mut String) -> Result<bool> {
        let (start, before) = (self.at + 1, out.len());
        if let Some(len) = self.text_from(start).and_then(|json| strings::decode(json, out)) {
            self.at = start + len + 1;
        } else {
            out.truncate(before);
            self.jiter(|jiter| jiter.known_str().map(|text| out.push_str(text)))?;
        }
        Ok(out.len() - before == self.at - start - 1)
    }

    /// Moves past what is neither a string nor a container.
    pub(super) fn scalar(&mut self, peek: Peek) -> Result<Scalar<'j>> {
        let rest = self.rest();
        self.jiter(|jiter| match peek {
            Peek::Null => jiter.known_null().map(|()| Scalar::Constant(Value::NONE)),
            Peek::True | Peek::False => {
                jiter.known_bool(peek).map(|flag| Scalar::Constant(Value::bool(flag)))
            }
            _ => {
                let len = jiter.known_number_bytes(peek)?.len();
                Ok(Scalar::Number(&rest[..len]))
            }
        })
    }

    /// Fails unless only white space is left.
    #[inline]
    pub(super) fn end(&mut self) -> Result<()> {
        if self.rest().is_empty() { Ok(()) } else { self.jiter(Jiter::finish) }
    }

    /// The key that was read from `at`.
    #[cold]
    pub(super) fn key_at(&self, at: usize) -> String {
        let rest = &self.json[at..];
        let quote = memchr::memchr(b'"', rest).unwrap_or_default();
        Jiter::new(&rest[quote..]).known_str().unwrap_or_default().to_owned()
    }

    #[cold]
    fn explain(&self, error: &JiterError) -> Error {
        use JsonErrorType as Type;
        let at = (self.at + error.index).min(self.json.len());
        // jiter calls a lone second half an invalid escape, and points at its last digit.
        let ends_escape = || {
            let escape = self.json.get(at.saturating_sub(5)..=at).unwrap_or_default();
            matches!(escape, [b'\\', b'u', digits @ ..] if digits.iter().all(u8::is_ascii_hexdigit))
        };
        let lone = &"a lone surrogate in a `\\u` escape";
        let cause: &dyn Display = match &error.error_type {
            _ if matches!(self.json, [0xff, 0xfe, ..] | [0xfe, 0xff, ..]) => &"UTF-16, not UTF-8",
            JiterErrorType::JsonError(kind) => match kind {
                Type::InvalidUnicodeCodePoint => &"invalid UTF-8",
                Type::LoneLeadingSurrogateInHexEscape | Type::UnexpectedEndOfHexEscape => lone,
                Type::InvalidEscape if ends_escape() => lone,
                Type::NumberOutOfRange => &"a number of more than 4300 digits",
                _ => kind,
            },
            other => other,
        };
        let place = LinePosition::find(self.json, at);
        Error::request(format_args!("invalid JSON: {cause} at {place}"))
    }
}
