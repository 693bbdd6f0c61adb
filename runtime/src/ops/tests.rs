//! What the compiler relies on in every operation, and what no comparison with Python can show.
//! Results are checked by the rows in `tests/data/semantics`.

use super::{Op, Role, all, container, find, sequence};
use crate::context::{Context, Scratch};
use crate::error::{ErrorKind, Result};
use crate::limits::Limits;
use crate::options::Options;
use crate::request::Request;
use crate::value::{Author, Flag, Form, Kind, Types, Value, Word};

const NONE: Value = Value::NONE;
const MESSAGES: Value = Value::MESSAGES;
const SENT: usize = 5;

/// Runs `check` on a conversation of [`SENT`] messages, each of which is its own index.
fn with_context<T>(options: &Options, check: impl FnOnce(&mut Context<'_>) -> T) -> T {
    let (mut request, mut scratch) = (Request::default(), Scratch::default());
    request.shaped.history.extend((0..SENT as i64).map(Value::int));
    check(&mut Context::new("", options, &request, &mut scratch))
}

fn run(role: Role, name: &str, arguments: &[Value], cx: &mut Context<'_>) -> Result<Value> {
    find(role, name).unwrap().value(arguments, cx)
}

fn types(value: Value) -> Types {
    match value.kind() {
        Kind::Undefined => Types::UNDEFINED,
        Kind::None => Types::NONE,
        Kind::Bool => Types::BOOL,
        Kind::Int | Kind::BigInt => Types::INT,
        Kind::Float => Types::FLOAT,
        Kind::Str if value.has(Flag::MARKUP) => Types::STR | Types::MARKUP,
        Kind::Str => Types::STR,
        Kind::List | Kind::Range => Types::LIST,
        Kind::History => Types::MESSAGES,
        Kind::Map => Types::MAP,
        Kind::Object | Kind::Macro | Kind::Builtin => Types::OBJECT,
    }
}

fn samples(cx: &mut Context<'_>) -> Result<Vec<Value>> {
    let mut values = vec![Value::UNDEFINED, NONE, Value::bool(true), MESSAGES, Value::BUILTIN];
    values.extend([0, 1, 2, -1, i64::MAX, i64::MIN].map(Value::int));
    values.extend([-2.5, f64::NAN, f64::INFINITY].map(Value::float));
    for text in ["", "é,a.0 %s{}\n😀", "items", "odd", "upper"] {
        values.push(cx.string(text)?);
    }
    let (role, one) = (Value::word(Word::Role), Value::int(1));
    let map = container::dict(&[role, one, one, role], cx)?;
    let list = cx.list(&[map, map])?;
    values.extend([role, map, list, sequence::reversed(list), Value::EMPTY_LIST]);
    values.extend([map.view(Form::Keys), map.view(Form::Items), Value::range(9, 0, -2)]);
    values.push(container::tuple(&[one, role], cx)?);
    values.push(cx.string("<")?.with(Flag::MARKUP));
    values.push(cx.string("-99999999999999999999")?.as_kind(Kind::BigInt));
    values.push(sequence::generator(list, role, cx)?);
    values.push(run(Role::Function, "namespace", &[Value::EMPTY_LIST, Value::EMPTY_MAP], cx)?);
    values.push(run(Role::Function, "cycler", &[list], cx)?);
    Ok(values)
}

/// Arguments of the shape that the compiler gives, and the values that the template wrote.
fn arguments(op: &Op, rng: &mut fastrand::Rng, cx: &mut Context<'_>) -> Result<[Vec<Value>; 2]> {
    let samples = samples(cx)?;
    let mut given = Vec::new();
    let mut pick = |rng: &mut fastrand::Rng| {
        given.push(samples[rng.usize(..samples.len())]);
        given[given.len() - 1]
    };
    let mut arguments = Vec::new();
    for parameter in op.signature.parameters() {
        let value = match (op.role, parameter) {
            _ if op.takes_slice => {
                arguments.push(pick(rng));
                pick(rng)
            }
            (Role::Operator, "name") => Value::word(Word::Items),
            (Role::Operator, "args") => Value::EMPTY_LIST,
            (_, "**kwargs") if rng.u8(..4) > 0 => Value::EMPTY_MAP,
            (_, "**kwargs") => container::dict(&[cx.string("attribute")?, pick(rng)], cx)?,
            _ if parameter.starts_with('*') => {
                container::tuple(&Vec::from_iter((0..rng.u8(..4)).map(|_| pick(rng))), cx)?
            }
            _ if parameter.ends_with('?') && rng.bool() => Value::OMITTED,
            _ => pick(rng),
        };
        arguments.push(value);
    }
    Ok([arguments, given])
}

/// The other rows take only what the compiler makes for them, so a sample is no valid argument.
fn takes_any_value(op: &&Op) -> bool {
    !["accumulate::", "calling::", "looping::", "support::"]
        .iter()
        .any(|it| op.path.starts_with(it))
}

#[test]
fn every_row_that_takes_any_value_keeps_its_promises() {
    let limits = Limits { memory_bytes: 1 << 20, output_bytes: 1 << 20, ..Limits::default() };
    let options = Options::default().limits(limits).spans(true);
    let mut rng = fastrand::Rng::with_seed(1);
    for op in all().filter(takes_any_value).flat_map(|op| [op; 600]) {
        with_context(&options, |cx| {
            let [arguments, given] = arguments(op, &mut rng, cx).unwrap();
            match op.value(&arguments, cx) {
                Ok(value) => {
                    assert!((types(value) - Types::MARKUP).within(op.result), "{op:?}: {value:?}");
                    assert!(!value.has(Flag::OMITTED), "{op:?} gave an omitted argument");
                    assert_eq!((cx.stack.len(), cx.position()), (0, 0), "{op:?} left scraps");
                }
                // Python has no failure there, so nothing is lost if the call is dropped.
                Err(error) if error.message().ends_with("not supported") => {}
                Err(error) if error.kind() == ErrorKind::Limit => {}
                Err(error) => {
                    let sure = given.iter().all(|&value| types(value).within(op.sure));
                    assert!(!sure || op.sure == Types::NEVER, "{op:?} is not sure: {error}");
                }
            }
        });
    }
}

#[test]
fn no_two_rows_share_a_name() {
    assert!(all().all(|op| all().filter(|&other| other == op).count() == 1));
}

#[test]
fn reading_the_first_messages_does_not_depend_on_later_ones() {
    let [zero, one, three, back] = [0, 1, 3, -1].map(Value::int);
    let everything = SENT + 1;
    let cases: &[(Role, &str, &[Value], usize)] = &[
        (Role::Operator, "truthy", &[MESSAGES], 1),
        (Role::Operator, "item", &[MESSAGES, one], 2),
        (Role::Operator, "item", &[Value::history(2), one], 4),
        (Role::Operator, "item", &[MESSAGES, Value::int(9)], everything),
        (Role::Operator, "item", &[MESSAGES, back], everything),
        (Role::Operator, "slice", &[MESSAGES, one, NONE, NONE], 0),
        (Role::Operator, "slice", &[MESSAGES, one, three, NONE], 3),
        (Role::Operator, "slice", &[MESSAGES, zero, back, NONE], everything),
        (Role::Operator, "slice", &[MESSAGES, NONE, NONE, three], everything),
        (Role::Operator, "==", &[MESSAGES, NONE], 0),
        (Role::Operator, "==", &[MESSAGES, Value::EMPTY_LIST], everything),
        (Role::Operator, "in", &[NONE, MESSAGES], everything),
        (Role::Operator, "print", &[MESSAGES], everything),
        (Role::Filter, "list", &[MESSAGES], 0),
        (Role::Filter, "default", &[MESSAGES], 0),
        (Role::Filter, "first", &[MESSAGES], 1),
        (Role::Filter, "last", &[MESSAGES], everything),
        (Role::Filter, "length", &[MESSAGES], everything),
        (Role::Filter, "select", &[MESSAGES, Value::EMPTY_LIST, Value::EMPTY_MAP], everything),
        (Role::Test, "none", &[MESSAGES], 0),
        (Role::Test, "sequence", &[MESSAGES], 0),
    ];
    for &(role, name, arguments, reach) in cases {
        with_context(&Options::default(), |cx| {
            run(role, name, arguments, cx).unwrap();
            assert_eq!(cx.store.reach.get(), reach, "{name} {arguments:?}");
        });
    }
}

#[test]
fn printing_a_token_that_nothing_supplied_says_how_to_supply_it() {
    with_context(&Options::default(), |cx| {
        let token = Value::undefined(cx.string("bos_token").unwrap()).with(Flag::UNSUPPLIED);
        let (text, list) = (Value::word(Word::User), cx.list(&[token]).unwrap());
        let cases: [(Role, &str, &[Value]); 5] = [
            (Role::Operator, "print", &[token]),
            (Role::Operator, "~", &[text, token]),
            (Role::Operator, "+", &[text, token]),
            (Role::Filter, "string", &[token]),
            (Role::Filter, "join", &[list]),
        ];
        for (role, name, arguments) in cases {
            let error = run(role, name, arguments, cx).unwrap_err();
            assert_eq!(error.kind(), ErrorKind::Setup, "{name}");
            assert!(error.message().contains("Options::variable(\"bos_token\""), "{error}");
        }
    });
}

#[test]
fn deep_and_explosive_values_reach_a_limit() {
    let limits = Limits { steps: 100_000, depth: 500, ..Limits::default() };
    for (depth, width) in [(50_000, 1), (60, 2)] {
        for name in ["print", "==", "<", "in", "dict"] {
            with_context(&Options::default().limits(limits), |cx| {
                let mut nest = || {
                    let wrap = |inner, _| container::tuple(&vec![inner; width], cx);
                    (0..depth).try_fold(NONE, wrap).unwrap()
                };
                let (a, b) = (nest(), nest());
                let b = if name == "in" { cx.list(&[b]).unwrap() } else { b };
                let error = run(Role::Operator, name, &[a, b], cx).unwrap_err();
                assert_eq!(error.kind(), ErrorKind::Limit, "{name}");
            });
        }
    }
}

#[test]
fn dropping_repeats_takes_linear_work() {
    let limits = Limits { steps: 200_000, ..Limits::default() };
    with_context(&Options::default().limits(limits), |cx| {
        let unique = run(Role::Filter, "unique", &[Value::range(0, 20_000, 1)], cx).unwrap();
        let map = run(Role::Method, "fromkeys", &[Value::BUILTIN, unique], cx).unwrap();
        assert_eq!(map.len(), 20_000);
    });
}

#[test]
fn printed_values_keep_their_authors() {
    with_context(&Options::default().spans(true), |cx| {
        let theirs =
            [Value::word(Word::User).by(Author::message(0)), Value::int(7).by(Author::HEAD)];
        let list = cx.list(&[theirs[0], Value::word(Word::Tool), theirs[1]]).unwrap();
        super::print::print(list, cx).unwrap();
        let marked =
            cx.out.marks.iter().map(|mark| (&cx.out.text[mark.start..mark.end], mark.author));
        assert_eq!(Vec::from_iter(marked), [("user", Author::message(0)), ("7", Author::HEAD)]);
    });
}

#[test]
fn a_generator_that_feeds_another_is_never_silently_short() {
    for (reader, is_used_up) in [("list", true), ("first", false)] {
        with_context(&Options::default(), |cx| {
            let source = run(Role::Filter, "unique", &[MESSAGES], cx).unwrap();
            let last = (0..3).try_fold(source, |fed, _| run(Role::Filter, "unique", &[fed], cx));
            run(Role::Filter, reader, &[last.unwrap()], cx).unwrap();
            let rest = run(Role::Filter, "list", &[source], cx).map(Value::len);
            assert_eq!(rest.ok(), is_used_up.then_some(0), "{reader}");
        });
    }
}
