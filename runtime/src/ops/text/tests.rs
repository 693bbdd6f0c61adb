//! What a prompt's text cannot show: who wrote each part, and that work stays within the limits.
//! The text itself is compared with Python's in `tests/data/semantics/text.jsonl`.

use Argument::{Dict, Int, Nest, Omitted, Sent, Text, Tuple};

use crate::context::{Context, Scratch};
use crate::error::{ErrorKind, Result};
use crate::limits::Limits;
use crate::ops::Role::{self, Filter, Function, Method, Operator};
use crate::ops::{container, find, print};
use crate::options::Options;
use crate::request::Request;
use crate::value::{Author, Form, Value};

enum Argument {
    /// Text in which `«` and `»` enclose what the request wrote.
    Text(&'static str),
    /// A number of the request's.
    Sent(i64),
    Int(i64),
    Omitted,
    Tuple(&'static [Argument]),
    /// Keys alternating with values.
    Dict(&'static [Argument]),
    /// So many lists within each other, each holding the one before it so many times.
    Nest(usize, usize),
}

impl Argument {
    fn value(&self, cx: &mut Context<'_>) -> Result<Value> {
        match *self {
            Text(text) => cx.build(|cx| {
                for (index, part) in text.split(['«', '»']).enumerate() {
                    let start = cx.position();
                    cx.literal(part);
                    cx.out.mark(start, [Author::TEMPLATE, Author::HEAD][index % 2]);
                }
                Ok(())
            }),
            Sent(number) => Ok(Value::int(number).by(Author::HEAD)),
            Int(number) => Ok(Value::int(number)),
            Omitted => Ok(Value::OMITTED),
            Tuple(items) => {
                let items = values(items, cx)?;
                Ok(cx.list(&items)?.with_form(Form::Tuple))
            }
            Dict(pairs) => container::dict(&values(pairs, cx)?, cx),
            Nest(depth, copies) => {
                (0..depth).try_fold(Value::NONE, |inner, _| cx.list(&vec![inner; copies]))
            }
        }
    }
}

fn values(arguments: &[Argument], cx: &mut Context<'_>) -> Result<Vec<Value>> {
    arguments.iter().map(|argument| argument.value(cx)).collect()
}

/// Prints the operation's result, with `«` and `»` around what the request wrote.
fn call(role: Role, name: &str, arguments: &[Argument]) -> Result<String> {
    let limits = Limits { output_bytes: 1 << 16, memory_bytes: 1 << 20, ..Limits::default() };
    let options = Options::verbatim().spans(true).limits(limits);
    let (request, mut scratch) = (Request::default(), Scratch::default());
    let cx = &mut Context::new("", &options, &request, &mut scratch);
    let result = find(role, name).expect(name).value(&values(arguments, cx)?, cx)?;
    print::print(result, cx)?;
    let mut text = cx.out.text.clone();
    for mark in cx.out.marks.iter().rev() {
        text.insert(mark.end, '»');
        text.insert(mark.start, '«');
    }
    Ok(text.replace("»«", ""))
}

#[test]
fn each_part_keeps_its_author() {
    let cases: &[(Role, &str, &[Argument], &str)] = &[
        (Filter, "trim", &[Text(" a«b »")], "a«b»"),
        (Method, "split", &[Text("a«b,c»d"), Text(",")], "['a«b»', '«c»d']"),
        (Operator, "split_item", &[Text("a«b,c»d"), Text(","), Int(-1)], "«c»d"),
        (Method, "replace", &[Text("«<|e.nd|>»"), Text("."), Text("")], "«<|end|>»"),
        (Method, "replace", &[Text("a.«b.»"), Text("."), Text("-«c»")], "a-«cb-c»"),
        (Method, "join", &[Text(","), Tuple(&[Text("«a»"), Text("b")])], "«a»,b"),
        (Method, "upper", &[Text("a«b»c")], "A«B»C"),
        (Method, "upper", &[Text("ß«ß»c")], "SS«SS»C"),
        (Method, "title", &[Text("a«Σ b»C")], "A«ς B»c"),
        (Filter, "title", &[Text("a«B c»D")], "A«b C»d"),
        (Method, "center", &[Text("a"), Int(3), Text("«*»")], "«*»a«*»"),
        (Method, "expandtabs", &[Text("a«\t»b"), Int(3)], "a«  »b"),
        (Filter, "indent", &[Text("«a\nb»"), Int(1)], "«a\n» «b»"),
        (Filter, "wordwrap", &[Text("«ab c»d"), Int(2)], "«ab»\n«c»d"),
        (Filter, "truncate", &[Text("«abcdefghij»"), Int(4)], "«a»..."),
        (Filter, "escape", &[Text("<«<»")], "&lt;«&lt;»"),
        (Filter, "int", &[Text("«12»")], "«12»"),
        (Filter, "float", &[Text("«1e2»")], "«100.0»"),
        (Filter, "abs", &[Sent(-1)], "«1»"),
        (Filter, "round", &[Sent(15), Int(-1)], "«20»"),
        (
            Filter,
            "format",
            &[Text("%3s%c%x"), Tuple(&[Text("«a»"), Sent(60), Sent(10)])],
            "  «a<a»",
        ),
        (Method, "format", &[Text("«<»{}{!a}"), Tuple(&[Text("a"), Text("«é»")])], "«<»a'«\\xe9»'"),
        (Method, "format", &[Text("{:{}}"), Tuple(&[Text("a"), Text("«|>2»")])], "«|»a"),
        (Filter, "tojson", &[Dict(&[Text("«k»"), Text("a«\n»")])], r#"{"«k»": "a«\n»"}"#),
        (Filter, "tojson", &[Dict(&[Text("«name»"), Sent(1)])], r#"{"«name»": «1»}"#),
        (Filter, "tojson", &[Dict(&[Sent(1), Text("«é»")]), Int(1)], r#"{"«1»": "«\u00e9»"}"#),
        (
            Filter,
            "pprint",
            &[Dict(&[Text("«b»"), Int(1), Text("a"), Sent(2)])],
            "{'a': «2», '«b»': 1}",
        ),
        (Function, "strftime_now", &[Text("«<%%»")], "«<%»"),
    ];
    for (role, name, arguments, expected) in cases {
        assert_eq!(call(*role, name, arguments).as_deref(), Ok(*expected), "{name}");
    }
}

#[test]
fn huge_results_stop_at_a_limit() {
    const HUGE: Argument = Int(i64::MAX);
    let cases: &[(Role, &str, &[Argument])] = &[
        (Method, "ljust", &[Text("a"), HUGE, Text("é")]),
        (Method, "zfill", &[Text("1"), HUGE]),
        (Method, "expandtabs", &[Text("\t"), HUGE]),
        (Filter, "indent", &[Text("a\nb"), HUGE]),
        (Method, "format", &[Text("{:99999999999999999999,}"), Tuple(&[Int(1)])]),
        (Method, "format", &[Text("{:.99999999999999999999f}"), Tuple(&[Int(1)])]),
        (Filter, "format", &[Text("%*s"), Tuple(&[Int(i64::MIN), Text("a")])]),
        (Filter, "format", &[Text("%.*d"), Tuple(&[HUGE, Int(1)])]),
        (Filter, "tojson", &[Nest(3, 1), Omitted, HUGE]),
        (Filter, "tojson", &[Nest(10_000, 1)]),
        (Filter, "tojson", &[Nest(100, 2)]),
        (Filter, "pprint", &[Nest(10_000, 1)]),
        (Filter, "pprint", &[Nest(100, 2)]),
    ];
    for (index, (role, name, arguments)) in cases.iter().enumerate() {
        let kind = call(*role, name, arguments).map_err(|error| error.kind());
        assert_eq!(kind, Err(ErrorKind::Limit), "case {index}, {name}");
    }
}
