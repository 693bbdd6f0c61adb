//! `'%s' % value`, and the filter that does the same.

use super::spec::{Reader, Spec};
use super::{field, to_text};
use crate::context::{Context, Store};
use crate::error::{Error, Result};
use crate::ops::print::to_str;
use crate::ops::{convert, fault, markup, numeric};
use crate::value::{Flag, Form, Kind, Value};

/// `value | format(..)`
pub fn filter(value: Value, args: Value, kwargs: Value, cx: &mut Context<'_>) -> Result<()> {
    if args.len() > 0 && kwargs.len() > 0 {
        return Err(Error::failed("`format` takes positional or keyword arguments, not both"));
    }
    let args = args.or(Value::EMPTY_LIST).with_form(Form::Tuple);
    percent(to_str(value, cx)?, if kwargs.len() > 0 { kwargs } else { args }, cx)
}

/// Writes `format % arguments`. If the string `format` is markup, the arguments are escaped, and
/// what is written is markup.
pub fn percent(format: Value, arguments: Value, cx: &mut Context<'_>) -> Result<()> {
    let mut arguments = Arguments::new(arguments, format.has(Flag::MARKUP));
    let mut rest = format;
    while let Some(at) = cx.text(rest).find('%') {
        cx.write(rest.substring(0..at));
        rest = rest.substring(at + 1..rest.len());
        if cx.text(rest).starts_with('%') {
            cx.write(rest.substring(0..1));
            rest = rest.substring(1..rest.len());
            continue;
        }
        let spec = read_spec(&mut rest, &mut arguments, &cx.store)?;
        write_field(arguments.next(&cx.store)?, spec, arguments.escaped, cx)?;
        cx.check_output()?;
    }
    cx.write(rest);
    arguments.finish()
}

/// The right operand of `%`, and how much of it has been used.
struct Arguments {
    operand: Value,
    /// A tuple of the arguments, or else the only one.
    current: Value,
    is_tuple: bool,
    taken: usize,
    escaped: bool,
}

impl Arguments {
    fn new(operand: Value, escaped: bool) -> Self {
        Self {
            operand,
            current: operand,
            is_tuple: operand.is_form(Form::Tuple),
            taken: 0,
            escaped,
        }
    }

    fn remain(&self) -> bool {
        self.taken < if self.is_tuple { self.current.len() } else { 1 }
    }

    fn next(&mut self, store: &Store<'_>) -> Result<Value> {
        if !self.remain() {
            return Err(Error::failed("not enough arguments for format string"));
        }
        self.taken += 1;
        Ok(if self.is_tuple { store.nth(self.current, self.taken - 1) } else { self.current })
    }

    /// Takes the argument that a `*` stands for.
    fn star(&mut self, store: &Store<'_>) -> Result<i64> {
        let number = numeric::small(self.next(store)?).filter(|_| !self.escaped);
        number.ok_or_else(|| Error::failed("* wants int"))
    }

    /// Makes the value of `key` the only argument.
    fn select(&mut self, key: Value, store: &Store<'_>) -> Result<()> {
        if !self.operand.is(Kind::Map) {
            return Err(Error::failed("format requires a mapping"));
        }
        let missing = || Error::failed(format_args!("format has no key '{}'", store.text(key)));
        self.current = store.get(self.operand, key).ok_or_else(missing)?;
        self.taken = 0;
        Ok(())
    }

    fn finish(&self) -> Result<()> {
        // Python lets whatever takes a subscript go unused, apart from tuples and strings.
        let operand = self.operand;
        let may_stay = operand.is_form(Form::List)
            || matches!(operand.kind(), Kind::Map | Kind::History | Kind::Range | Kind::Undefined);
        if self.remain() && !may_stay {
            return Err(Error::failed("not all arguments converted during string formatting"));
        }
        Ok(())
    }
}

/// Takes what follows a `%` from the start of `rest`.
fn read_spec(rest: &mut Value, arguments: &mut Arguments, store: &Store<'_>) -> Result<Spec> {
    let incomplete = || Error::failed("incomplete format");
    let mut reader = Reader(store.text(*rest));
    if reader.0.starts_with('(') {
        let mut depth = 0;
        let closes = |byte| {
            depth += i32::from(byte == b'(') - i32::from(byte == b')');
            depth == 0
        };
        let end = reader.0.bytes().position(closes).ok_or_else(incomplete)?;
        arguments.select(rest.substring(1..end), store)?;
        reader.0 = &reader.0[end + 1..];
    }
    let mut spec = Spec::default();
    while let Some(flag) = reader.one_of("-+ #0") {
        match flag {
            '-' => spec.align = Some('<'),
            '#' => spec.alternate = true,
            '0' => spec.zero = true,
            _ => spec.sign = spec.sign.max(Some(flag)),
        }
    }
    let mut number = |reader: &mut Reader<'_>| match reader.one_of("*") {
        Some(_) => arguments.star(store),
        None => {
            let number = reader.number(|c| c.to_digit(10).map(|digit| digit as u8));
            Ok(i64::try_from(number.unwrap_or(0)).unwrap_or(i64::MAX))
        }
    };
    let size = |number: i64| usize::try_from(number.unsigned_abs()).unwrap_or(usize::MAX);
    let width = number(&mut reader)?;
    spec.width = size(width);
    if width < 0 || spec.align.is_some() {
        (spec.align, spec.zero) = (Some('<'), false);
    }
    if reader.one_of(".").is_some() {
        spec.precision = Some(size(number(&mut reader)?.max(0)));
    }
    reader.one_of("hlL");
    spec.letter = Some(reader.next().ok_or_else(incomplete)?);
    let end = rest.len() - reader.0.len();
    (spec.source, *rest) = (rest.substring(0..end), rest.substring(end..rest.len()));
    Ok(spec)
}

/// markupsafe hands each argument over in a wrapper, which `int` and `float` convert but which
/// is no integer or string itself.
fn write_field(value: Value, spec: Spec, escaped: bool, cx: &mut Context<'_>) -> Result<()> {
    let text_spec = Spec { zero: false, align: spec.align.or(Some('>')), ..spec };
    let letter = spec.letter.unwrap_or_default();
    let is_number = numeric::is_number(value);
    let is_integer = is_number && !value.is(Kind::Float) && !escaped;
    match letter {
        's' if escaped => field::text(markup::escape(value, cx)?, &text_spec, cx),
        's' | 'r' | 'a' => {
            let text = to_text(value, letter, cx)?;
            field::text(if escaped { markup::escape(text, cx)? } else { text }, &text_spec, cx)
        }
        'c' if is_integer => {
            field::text(field::character(value, cx)?, &Spec { precision: None, ..text_spec }, cx)
        }
        'c' if value.is(Kind::Str) && !escaped && cx.text(value).parse::<char>().is_ok() => {
            field::text(value, &Spec { precision: None, ..text_spec }, cx)
        }
        'o' | 'x' | 'X' if is_integer => field::integer(value, &spec, cx),
        'd' | 'i' | 'u' if is_number || escaped => match convert::to_int(value, 10, cx)? {
            Some(integer) => field::integer(integer, &spec, cx),
            None => Err(fault::object(value, "cannot be made an integer", &cx.store)),
        },
        'e' | 'E' | 'f' | 'F' | 'g' | 'G' if is_number || escaped => {
            field::float(convert::require_float(value, cx)?, &spec, cx)
        }
        _ => {
            Err(fault::object(value, format_args!("cannot be formatted with %{letter}"), &cx.store))
        }
    }
}
