//! Times every template beside minijinja on parsed `chat` and `agent` requests, worst ratio first.
//!
//! Cells have names like `qwen3.6/agent`. The arguments are those of `../benches/render.rs`.

use std::hint::black_box;
use std::time::Duration;

use chat_template::{Options, Renderer, Request, Template};
use chat_template_corpus::{Entry, entries, reference_options};
use chat_template_testkit::bench::{self, Arguments};
use chat_template_testkit::peer::{self, CLOCK, Peer, Value};
use chat_template_testkit::timing::{self, Contender};
use chat_template_testkit::workloads::Shape;

type PeerParser = fn(&Peer, &[u8]) -> Result<Value, peer::Error>;

/// Both engines, with requests on which they agree.
struct Pair {
    renderer: Renderer<&'static dyn Template>,
    requests: Vec<Request>,
    peer: Peer,
    peer_requests: Vec<Value>,
}

impl Pair {
    /// The default options may repair more than the peer does, so verbatim ones get a second try.
    fn agreeing(entry: &Entry, bodies: &[String]) -> Result<Self, String> {
        Self::new(entry, bodies, Options::default().now(CLOCK), Peer::parse).or_else(|fault| {
            Self::new(entry, bodies, reference_options(), Peer::parse_verbatim).map_err(|_| fault)
        })
    }

    fn new(
        entry: &Entry,
        bodies: &[String],
        options: Options,
        parse: PeerParser,
    ) -> Result<Self, String> {
        let source = entry.compiled.source();
        let options = bench::special_tokens(source)
            .fold(options, |options, (name, text)| options.variable(name, text));
        let mut renderer = Renderer::with_options(entry.compiled, options);
        let peer = bench::peer(source).map_err(|error| format!("minijinja refuses it: {error}"))?;
        let (mut requests, mut peer_requests) = (Vec::new(), Vec::new());
        for body in bodies {
            let request = renderer
                .parse(body.as_bytes())
                .map_err(|error| format!("request refused: {error}"))?;
            let peer_request = parse(&peer, body.as_bytes()).map_err(|error| error.to_string())?;
            bench::check_equal(renderer.render(&request), peer.render(&peer_request).as_deref())?;
            requests.push(request);
            peer_requests.push(peer_request);
        }
        Ok(Self { renderer, requests, peer, peer_requests })
    }

    /// Ours, then minijinja.
    fn contenders(&mut self) -> [Contender<'_>; 2] {
        let Self { renderer, requests, peer, peer_requests } = self;
        let ours =
            || timing::pass(requests.iter(), |request| drop(black_box(renderer.render(request))));
        [Box::new(ours), bench::peer_contender(peer, peer_requests)]
    }
}

struct Row {
    name: &'static str,
    ours: f64,
    peer: f64,
}

impl Row {
    fn ratio(&self) -> f64 {
        self.peer / self.ours
    }

    fn cells(&self) -> Vec<String> {
        let [peer, ours] = [self.peer, self.ours].map(bench::microseconds);
        vec![self.name.into(), peer, ours, timing::figure(self.ratio())]
    }
}

/// Prints the table of one shape, and returns its summary.
fn report(shape: Shape, mut rows: Vec<Row>) -> Option<Vec<String>> {
    rows.sort_by(|a, b| a.ratio().total_cmp(&b.ratio()));
    let ratios: Vec<_> = rows.iter().map(Row::ratio).collect();
    let figures =
        [timing::geometric_mean(&ratios), *ratios.first()?, *ratios.last()?].map(timing::figure);
    let header =
        [shape.name(), "minijinja µs", "render µs", "times faster"].map(String::from).into();
    bench::print_table(
        &[header].into_iter().chain(rows.iter().map(Row::cells)).collect::<Vec<_>>(),
    );
    Some([shape.name().into(), rows.len().to_string()].into_iter().chain(figures).collect())
}

fn main() {
    let arguments = Arguments::from_env(Duration::from_millis(100));
    let mut summary = vec![
        ["times faster", "templates", "geometric mean", "least", "most"].map(String::from).into(),
    ];
    for shape in [Shape::Chat, Shape::Agent] {
        let bodies: Vec<_> =
            shape.rotation(arguments.seed).iter().map(|body| body.json()).collect();
        let mut rows = Vec::new();
        for entry in entries() {
            let cell = format!("{}/{}", entry.name, shape.name());
            if !arguments.selects(&cell) {
                continue;
            }
            match (Pair::agreeing(entry, &bodies), arguments.passes) {
                (Err(reason), _) => println!("left out {cell}: {:.240}", reason.replace('\n', " ")),
                (Ok(mut pair), Some(passes)) => {
                    let [ours, _] = pair.contenders();
                    bench::profile(&cell, passes, ours);
                }
                (Ok(mut pair), None) => {
                    let times = timing::race(arguments.budget, &mut pair.contenders());
                    rows.push(Row { name: entry.name, ours: times[0], peer: times[1] });
                }
            }
        }
        summary.extend(report(shape, rows));
    }
    if summary.len() > 1 {
        bench::print_table(&summary);
    }
}
