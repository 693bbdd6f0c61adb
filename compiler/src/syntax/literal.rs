//! Python's numbers and strings. Each reader gives the value at `start`, and its length.

use super::ast::{ExprKind, Span};
use super::lex::never_closed;
use super::{Result, invalid, span, unsupported};

/// Where the digits from `at` end. One underscore may come before each.
fn digits_end(text: &[u8], mut at: usize, radix: u32) -> usize {
    let is_digit = |at: usize| text.get(at).is_some_and(|&byte| char::from(byte).is_digit(radix));
    loop {
        let next = at + usize::from(text.get(at) == Some(&b'_'));
        if !is_digit(next) {
            return at;
        }
        at = next + 1;
    }
}

/// Where the fraction and the exponent after the digits that end at `at` end.
fn float_end(text: &[u8], mut at: usize) -> usize {
    if let [b'.', b'0'..=b'9', ..] = text[at..] {
        at = digits_end(text, at + 1, 10);
    }
    match text[at..] {
        [b'e' | b'E', b'0'..=b'9', ..] => digits_end(text, at + 1, 10),
        [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] => digits_end(text, at + 2, 10),
        _ => at,
    }
}

pub(super) fn number(text: &str, start: usize) -> Result<(ExprKind, usize)> {
    let bytes = text.as_bytes();
    let (radix, first) = match bytes[start..] {
        [b'0', b'b' | b'B', ..] => (2, start + 2),
        [b'0', b'o' | b'O', ..] => (8, start + 2),
        [b'0', b'x' | b'X', ..] => (16, start + 2),
        _ => (10, start),
    };
    let whole = digits_end(bytes, first, radix);
    // `rows.1.0` is two subscripts.
    let may_be_float = radix == 10 && !text[..start].ends_with('.');
    let end = if may_be_float { float_end(bytes, whole) } else { whole };
    let place = span(start..end);
    let digits = text[first..end].replace('_', "");
    let padded = radix == 10 && digits.starts_with('0') && digits.contains(|c| c != '0');
    let value = if end > whole {
        ExprKind::Float(digits.parse().map_err(|_| invalid(place, "invalid number"))?)
    } else if digits.is_empty() || padded {
        return Err(invalid(place, "invalid number"));
    } else {
        let value = u128::from_str_radix(&digits, radix);
        ExprKind::Int(value.map_err(|_| unsupported(place, "this integer is too large"))?)
    };
    Ok((value, end - start))
}

pub(super) fn string(text: &str, start: usize) -> Result<(ExprKind, usize)> {
    let quote = &text[start..=start];
    let mut value = String::new();
    let mut at = start + 1;
    loop {
        let mut rest = text[at..].chars();
        match (rest.next(), rest.next()) {
            (None, _) => return Err(never_closed("string", quote, span(start..start + 1))),
            (Some('\\'), Some(letter)) => at = escape(text, at, letter, &mut value)?,
            (Some(c), _) if quote.starts_with(c) => {
                return Ok((ExprKind::Str(value), at + 1 - start));
            }
            (Some(c), _) => {
                value.push(c);
                at += c.len_utf8();
            }
        }
    }
}

/// Decodes the escape whose backslash is at `at`, and gives its end.
fn escape(text: &str, at: usize, letter: char, value: &mut String) -> Result<usize> {
    let end = at + 1 + letter.len_utf8();
    let place = span(at..end);
    match letter {
        '\n' => {}
        '\\' | '\'' | '"' => value.push(letter),
        'a' => value.push('\x07'),
        'b' => value.push('\x08'),
        'f' => value.push('\x0c'),
        'n' => value.push('\n'),
        'r' => value.push('\r'),
        't' => value.push('\t'),
        'v' => value.push('\x0b'),
        '0'..='7' => {
            let octal = text[at + 1..].bytes().take(3).take_while(|b| matches!(b, b'0'..=b'7'));
            let end = at + 1 + octal.count();
            value.push(character(&text[at + 1..end], 8, span(at..end))?);
            return Ok(end);
        }
        'x' | 'u' | 'U' => {
            let count = match letter {
                'x' => 2,
                'u' => 4,
                _ => 8,
            };
            let digits = text
                .get(end..end + count)
                .filter(|digits| digits.bytes().all(|byte| byte.is_ascii_hexdigit()))
                .ok_or_else(|| invalid(place, format!("`\\{letter}` needs {count} hex digits")))?;
            value.push(character(digits, 16, span(at..end + count))?);
            return Ok(end + count);
        }
        'N' => {
            return Err(unsupported(place, "characters cannot be written by name")
                .help("write the character itself, or its `\\u` escape"));
        }
        _ if letter.is_ascii() => value.extend(['\\', letter]),
        // Jinja escapes the character before it decodes, and the two backslashes pair up.
        '\0'..='\u{ff}' => value.push_str(&format!("\\x{:02x}", u32::from(letter))),
        '\u{100}'..='\u{ffff}' => value.push_str(&format!("\\u{:04x}", u32::from(letter))),
        _ => value.push_str(&format!("\\U{:08x}", u32::from(letter))),
    }
    Ok(end)
}

fn character(digits: &str, radix: u32, place: Span) -> Result<char> {
    match u32::from_str_radix(digits, radix) {
        Ok(0xd800..=0xdfff) => Err(unsupported(place, "a surrogate cannot be written as UTF-8")
            .help("Python does not join surrogate pairs: write the character itself")),
        code => {
            code.ok().and_then(char::from_u32).ok_or_else(|| invalid(place, "no such character"))
        }
    }
}
