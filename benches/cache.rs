//! Times each way that a call to the conversation cache can go, beside minijinja and `render_json`.
//!
//! ```text
//! cargo bench --bench cache                          every shape
//! cargo bench --bench cache -- hit/agent --loop 100  one cell alone, for a profiler
//! ```

use std::hint::black_box;
use std::time::Duration;

use chat_template::cache::ConversationCache;
use chat_template::templates::Qwen36;
use chat_template::{Conversation, Renderer, Template};
use chat_template_testkit::Body;
use chat_template_testkit::bench::{self, Arguments, fail};
use chat_template_testkit::peer::Peer;
use chat_template_testkit::timing::{self, Contender};
use chat_template_testkit::workloads::Shape;

type Cache = ConversationCache<Conversation<Qwen36>>;

/// One body, the same with two messages less and one more, and minijinja's prompt for it.
struct Input {
    whole: Vec<u8>,
    earlier: Vec<u8>,
    later: Vec<u8>,
    prompt: String,
}

fn inputs(shape: Shape, seed: u64, peer: &Peer) -> Vec<Input> {
    let input = |mut body: Body| {
        let (whole, earlier) = (body.json().into_bytes(), body.split_last(2).0.json().into());
        let prompt = peer.render_json(&whole).unwrap_or_else(|error| fail(error));
        body.messages.push(r#"{"role":"assistant","content":"Done."}"#.into());
        Input { whole, earlier, later: body.json().into(), prompt }
    };
    shape.rotation(seed).into_iter().map(input).collect()
}

/// A cache with room for about `count` conversations.
fn cache_for(count: usize, inputs: &[Input]) -> Cache {
    let largest = inputs.iter().map(|input| input.whole.len()).max().unwrap_or(0);
    ConversationCache::new(Conversation::new(Qwen36), count * 6 * largest)
}

fn check(cache: &Cache, inputs: &[Input]) {
    for input in inputs {
        let ours = cache.sync_json("", &input.whole).unwrap_or_else(|error| fail(error));
        bench::check_equal(Ok::<_, &str>(ours.prompt()), Ok(&input.prompt))
            .unwrap_or_else(|fault| fail(fault));
    }
}

/// Times one call for each body, and checks how many of them were hits.
fn pass(cache: &Cache, tenant: &[u8], inputs: &[Input], hits: usize) -> f64 {
    let before = cache.stats().hits;
    let time =
        timing::pass(inputs.iter(), |it| drop(black_box(cache.sync_json(tenant, &it.whole))));
    assert_eq!(cache.stats().hits - before, hits as u64);
    time
}

/// Each body finds the conversation that `held` gives for it.
fn after(inputs: &[Input], held: fn(&Input) -> &[u8]) -> Contender<'_> {
    let cache = cache_for(3 * inputs.len(), inputs);
    let begin = move |cache: &Cache, tenant: &[u8]| {
        for input in inputs {
            cache.sync_json(tenant, held(input)).unwrap_or_else(|error| fail(error));
        }
    };
    begin(&cache, b"");
    check(&cache, inputs);
    // A new tenant for each pass keeps the last pass's conversations out of reach.
    let mut tenant = 0_u64;
    Box::new(move || {
        tenant += 1;
        begin(&cache, &tenant.to_le_bytes());
        pass(&cache, &tenant.to_le_bytes(), inputs, inputs.len())
    })
}

/// Each body adds two messages to a conversation in the cache.
fn hit(inputs: &[Input]) -> Contender<'_> {
    after(inputs, |input| &input.earlier)
}

/// Each body leaves out the last message of a conversation in the cache, which is copied.
fn branch(inputs: &[Input]) -> Contender<'_> {
    after(inputs, |input| &input.later)
}

/// Each body comes to a cache that has room, so its buffers are new.
fn first(inputs: &[Input]) -> Contender<'_> {
    Box::new(|| pass(&cache_for(2 * inputs.len(), inputs), b"", inputs, 0))
}

/// Each body has been evicted from a full cache by the time that it comes again.
fn miss(inputs: &[Input]) -> Contender<'_> {
    let cache = cache_for(inputs.len() / 2, inputs);
    check(&cache, inputs);
    Box::new(move || pass(&cache, b"", inputs, 0))
}

fn render_json(inputs: &[Input]) -> Contender<'_> {
    let mut renderer = Renderer::new(Qwen36);
    Box::new(move || {
        timing::pass(inputs.iter(), |input| drop(black_box(renderer.render_json(&input.whole))))
    })
}

fn minijinja<'a>(peer: &'a Peer, inputs: &'a [Input]) -> Contender<'a> {
    Box::new(|| timing::pass(inputs.iter(), |it| drop(black_box(peer.render_json(&it.whole)))))
}

type Call = fn(&[Input]) -> Contender<'_>;

const CALLS: [(&str, Call); 4] =
    [("hit", hit), ("branch", branch), ("miss", miss), ("first", first)];

fn main() {
    let arguments = Arguments::from_env(Duration::from_millis(400));
    let peer = bench::peer(Qwen36.source()).unwrap_or_else(|error| fail(error));
    let header = ["cell", "µs a call", "times faster than minijinja", "cost in render_json calls"];
    let mut rows = vec![header.map(String::from).to_vec()];
    for shape in [Shape::Chat, Shape::Agent, Shape::Long] {
        let cells = CALLS.iter().map(|(name, call)| (format!("{name}/{}", shape.name()), call));
        let cells: Vec<_> = cells.filter(|(name, _)| arguments.selects(name)).collect();
        if cells.is_empty() {
            continue;
        }
        let inputs = &inputs(shape, arguments.seed, &peer);
        for (name, call) in cells {
            if let Some(passes) = arguments.passes {
                bench::profile(&name, passes, call(inputs));
                continue;
            }
            let mut contenders = [call(inputs), minijinja(&peer, inputs), render_json(inputs)];
            let times = timing::race(arguments.budget * 3, &mut contenders);
            let [faster, cost] = [times[1] / times[0], times[0] / times[2]].map(timing::figure);
            rows.push(vec![name, bench::microseconds(times[0]), faster, cost]);
        }
    }
    if rows.len() > 1 {
        bench::print_table(&rows);
        println!("\nAll start from bytes. A hit adds two messages, and a branch drops one.");
        println!("A miss evicts a conversation; a first request finds room and allocates.");
    }
}
