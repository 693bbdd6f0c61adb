//! Asks what kind of characters a string has.

use super::argument::subject;
use crate::context::Context;
use crate::error::Result;
use crate::ops::print::to_str;
use crate::ops::unicode::{Class, is_space, is_word};
use crate::value::Value;

macro_rules! methods {
    ($($name:ident: $test:expr;)*) => {$(
        #[doc = concat!("`str.", stringify!($name), "`")]
        pub fn $name(text: Value, cx: &mut Context<'_>) -> Result<bool> {
            let test: fn(&str) -> bool = $test;
            Ok(test(cx.text(subject(text, stringify!($name), &cx.store)?)))
        }
    )*};
}

methods! {
    isalnum: |text| consists_of(text, Class::ALNUM);
    isalpha: |text| consists_of(text, Class::ALPHA);
    isascii: str::is_ascii;
    isdecimal: |text| consists_of(text, Class::DECIMAL);
    isdigit: |text| consists_of(text, Class::DIGIT);
    isidentifier: |text| text.starts_with(|c| Class::NAME_START.has(c)) && consists_of(text, Class::NAME_PART);
    islower: |text| is_in_case(text, Class::LOWER);
    isnumeric: |text| consists_of(text, Class::NUMERIC);
    isprintable: |text| text.is_empty() || consists_of(text, Class::PRINTABLE);
    isspace: |text| !text.is_empty() && text.chars().all(is_space);
    istitle: is_title;
    isupper: |text| is_in_case(text, Class::UPPER);
}

/// `s | wordcount`
pub fn wordcount(value: Value, cx: &mut Context<'_>) -> Result<Value> {
    let text = to_str(value, cx)?;
    let words = cx.text(text).split(|c| !is_word(c)).filter(|word| !word.is_empty());
    Ok(Value::int(words.count() as i64))
}

fn consists_of(text: &str, class: Class) -> bool {
    !text.is_empty() && text.chars().all(|c| class.has(c))
}

/// Whether some characters have a case, and all of those have this one.
fn is_in_case(text: &str, case: Class) -> bool {
    let mut cased = text.chars().filter(|&c| Class::CASED.has(c)).peekable();
    cased.peek().is_some() && cased.all(|c| case.has(c))
}

fn is_title(text: &str) -> bool {
    let mut words = text.split(|c| !Class::CASED.has(c)).filter(|word| !word.is_empty()).peekable();
    let is_title = |word: &str| word.char_indices().all(|(at, c)| Class::LOWER.has(c) == (at > 0));
    words.peek().is_some() && words.all(is_title)
}
