//! Times each way to render beside minijinja, on rotating bodies of five shapes.
//!
//! ```text
//! cargo bench --bench render                                the bundled Qwen template
//! CHAT_TEMPLATE_BENCH=hy3 cargo bench --bench render        a bundled or corpus name, or a path
//! cargo bench --bench render -- render_json/ /agent         the cells whose name has either
//! cargo bench --bench render -- render/chat --loop 1000     one cell alone, for a profiler
//! ```
//!
//! With callgrind, add `--toggle-collect='*timing::pass*'` to leave out the setup.

use std::collections::HashMap;
use std::hint::black_box;
use std::time::Duration;

use chat_template::{Conversation, Error, Loaded, Options, Renderer, Template, chat_template};
use chat_template_testkit::bench::{self, Arguments, fail};
use chat_template_testkit::peer::{CLOCK, Peer};
use chat_template_testkit::timing::{self, Contender};
use chat_template_testkit::workloads::Shape;
use chat_template_testkit::{Body, with_bench_template};

macro_rules! define_template {
    ($path:tt) => {
        const PATH: &str = $path;

        #[chat_template($path, allow(all))]
        struct Compiled;
    };
}
with_bench_template!(define_template);

/// A row of the tables. It is compared with minijinja starting from the same form of request.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Interface {
    Render,
    RenderJson,
    AppendJson,
    SyncJson,
    Loaded,
}

impl Interface {
    const ALL: [Self; 5] =
        [Self::Render, Self::RenderJson, Self::AppendJson, Self::SyncJson, Self::Loaded];

    fn name(self) -> &'static str {
        ["render", "render_json", "append_json", "sync_json", "loaded"][self as usize]
    }

    fn baseline(self) -> &'static str {
        BASELINES[usize::from(!matches!(self, Self::Render | Self::Loaded))]
    }

    /// A body of two messages has no history to add two to.
    fn suits(self, shape: Shape) -> bool {
        shape != Shape::Short || !matches!(self, Self::AppendJson | Self::SyncJson)
    }
}

const BASELINES: [&str; 2] = ["minijinja, parsed", "minijinja, from bytes"];

/// One body, and the same cut before its last two messages.
struct Input {
    whole: Vec<u8>,
    earlier: Vec<u8>,
    last_two: Vec<u8>,
}

impl From<&Body> for Input {
    fn from(body: &Body) -> Self {
        let (earlier, last_two) = body.split_last(2);
        Self {
            whole: body.json().into(),
            earlier: earlier.json().into(),
            last_two: last_two.into(),
        }
    }
}

/// Sees the prompt for the input at an index, before timing starts.
type Check<'a> = &'a dyn Fn(usize, Result<&str, Error>);

fn options() -> Options {
    let options = Options::default().now(CLOCK);
    bench::special_tokens(Compiled.source())
        .fold(options, |options, (name, text)| options.variable(name, text))
}

fn contender<'a>(interface: Interface, inputs: &'a [Input], check: Check<'_>) -> Contender<'a> {
    match interface {
        Interface::Render => parsed(Compiled, inputs, check),
        Interface::RenderJson => from_bytes(inputs, check),
        Interface::AppendJson => {
            turn(inputs, check, |chat, input| chat.append_json(&input.last_two).map(|u| u.prompt))
        }
        Interface::SyncJson => {
            turn(inputs, check, |chat, input| chat.sync_json(&input.whole).map(|u| u.prompt))
        }
        Interface::Loaded => {
            parsed(Loaded::from_path(PATH).unwrap_or_else(|error| fail(error)), inputs, check)
        }
    }
}

fn parsed(
    template: impl Template + 'static,
    inputs: &[Input],
    check: Check<'_>,
) -> Contender<'static> {
    let mut renderer = Renderer::with_options(template, options());
    let parse = |input: &Input| renderer.parse(&input.whole).unwrap_or_else(|error| fail(error));
    let requests: Vec<_> = inputs.iter().map(parse).collect();
    for (index, request) in requests.iter().enumerate() {
        check(index, renderer.render(request));
    }
    Box::new(move || {
        timing::pass(requests.iter(), |request| drop(black_box(renderer.render(request))))
    })
}

fn from_bytes<'a>(inputs: &'a [Input], check: Check<'_>) -> Contender<'a> {
    let mut renderer = Renderer::with_options(Compiled, options());
    for (index, input) in inputs.iter().enumerate() {
        check(index, renderer.render_json(&input.whole));
    }
    Box::new(move || {
        timing::pass(inputs.iter(), |input| drop(black_box(renderer.render_json(&input.whole))))
    })
}

/// Times `advance` taking each conversation from its earlier body to the whole one.
fn turn<'a>(
    inputs: &'a [Input],
    check: Check<'_>,
    advance: impl for<'c> Fn(&'c mut Conversation<Compiled>, &Input) -> Result<&'c str, Error> + 'a,
) -> Contender<'a> {
    let mut chats: Vec<_> =
        inputs.iter().map(|_| Conversation::with_options(Compiled, options())).collect();
    let go_back = move |chats: &mut [Conversation<Compiled>]| {
        for (chat, input) in chats.iter_mut().zip(inputs) {
            chat.sync_json(&input.earlier).unwrap_or_else(|error| fail(error));
        }
    };
    // The second round is the one that is timed: it starts from a shortened conversation.
    for _ in 0..2 {
        go_back(&mut chats);
        for (index, (chat, input)) in chats.iter_mut().zip(inputs).enumerate() {
            check(index, advance(chat, input));
        }
    }
    Box::new(move || {
        go_back(&mut chats);
        timing::pass(chats.iter_mut().zip(inputs), |(chat, input)| {
            drop(black_box(advance(chat, input)))
        })
    })
}

/// Nanoseconds a call, by the name of the row.
type Column = HashMap<&'static str, f64>;

fn cell_name(interface: Interface, shape: Shape) -> String {
    format!("{}/{}", interface.name(), shape.name())
}

fn measure(
    shape: Shape,
    interfaces: &[Interface],
    inputs: &[Input],
    peer: &Peer,
    budget: Duration,
) -> Column {
    let parse = |input: &Input| peer.parse(&input.whole).unwrap_or_else(|error| fail(error));
    let requests: Vec<_> = inputs.iter().map(parse).collect();
    let prompts: Vec<_> = inputs.iter().map(|input| peer.render_json(&input.whole)).collect();
    let mut contenders: Vec<Contender> = vec![
        bench::peer_contender(peer, &requests),
        Box::new(|| {
            timing::pass(inputs.iter(), |input| drop(black_box(peer.render_json(&input.whole))))
        }),
    ];
    contenders.extend(interfaces.iter().map(|&interface| {
        contender(interface, inputs, &|index, ours| {
            if let Err(fault) = bench::check_equal(ours, prompts[index].as_deref()) {
                fail(format_args!("{}, body {index}: {fault}", cell_name(interface, shape)));
            }
        })
    }));
    let names = BASELINES.into_iter().chain(interfaces.iter().map(|interface| interface.name()));
    names.zip(timing::race(budget * contenders.len() as u32, &mut contenders)).collect()
}

fn report(columns: &[(Shape, Column)]) {
    let row = |label: &str, cell: &dyn Fn(Shape, &Column) -> Option<String>| {
        let cells: Vec<_> = columns.iter().map(|(shape, column)| cell(*shape, column)).collect();
        let filled = cells.iter().any(Option::is_some);
        filled.then(|| {
            [label.to_owned()]
                .into_iter()
                .chain(cells.into_iter().map(Option::unwrap_or_default))
                .collect()
        })
    };
    let header = |title| row(title, &|shape, _| Some(shape.name().into()));

    let names = BASELINES.into_iter().chain(Interface::ALL.map(Interface::name));
    let times = names
        .map(|name| row(name, &|_, column| column.get(name).copied().map(bench::microseconds)));
    bench::print_table(
        &[header("µs a call")].into_iter().chain(times).flatten().collect::<Vec<_>>(),
    );

    let ratios = Interface::ALL.map(|interface| {
        let (name, baseline) = (interface.name(), interface.baseline());
        row(name, &|_, column| Some(timing::figure(column[baseline] / column.get(name)?)))
    });
    bench::print_table(
        &[header("times faster")].into_iter().chain(ratios).flatten().collect::<Vec<_>>(),
    );
    println!(
        "\nrender and loaded start from a parsed request, as does their minijinja; the rest from bytes."
    );
    println!("append_json and sync_json add two messages. Every prompt equalled minijinja's.");
}

fn main() {
    let arguments = Arguments::from_env(Duration::from_millis(400));
    let peer = bench::peer(Compiled.source())
        .unwrap_or_else(|error| fail(format_args!("minijinja: {error}")));
    println!("{PATH}, seed {}", arguments.seed);
    let mut columns = Vec::new();
    for shape in Shape::ALL {
        let mut interfaces = Interface::ALL.to_vec();
        interfaces.retain(|&interface| {
            interface.suits(shape) && arguments.selects(&cell_name(interface, shape))
        });
        if interfaces.is_empty() {
            continue;
        }
        let inputs: Vec<_> = shape.rotation(arguments.seed).iter().map(Input::from).collect();
        let Some(passes) = arguments.passes else {
            columns.push((shape, measure(shape, &interfaces, &inputs, &peer, arguments.budget)));
            continue;
        };
        for interface in interfaces {
            let must_render: Check = &|_, prompt| _ = prompt.unwrap_or_else(|error| fail(error));
            bench::profile(
                &cell_name(interface, shape),
                passes,
                contender(interface, &inputs, must_render),
            );
        }
    }
    if !columns.is_empty() {
        report(&columns);
    } else if arguments.passes.is_none() {
        println!("No cell matches. Cells have names like render_json/agent.");
    }
}
