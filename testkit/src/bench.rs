//! What the benchmarks share: their command line, their template and their tables.

use std::fmt::Display;
use std::hint::black_box;
use std::process;
use std::time::Duration;

use lexopt::prelude::*;

use crate::cases::difference;
use crate::peer::{Error, Peer, Value};
use crate::timing::{self, Contender};

include!(concat!(env!("OUT_DIR"), "/bench_template.rs"));

const USAGE: &str = "\
Arguments: [FILTER]... [--seed N] [--seconds S] [--loop PASSES]
  FILTER         run only the cells whose name contains it
  --seed N       of the request bodies
  --seconds S    to spend on each cell
  --loop PASSES  run the cells this many times with no peer, for a profiler";

/// A benchmark's command line.
#[derive(Clone, Debug)]
pub struct Arguments {
    filters: Vec<String>,
    /// Of the request bodies.
    pub seed: u64,
    /// To spend on each cell.
    pub budget: Duration,
    /// How many passes to run for a profiler, instead of comparing.
    pub passes: Option<usize>,
}

impl Arguments {
    /// Reads the command line, or exits with the usage. `budget` is the default for `--seconds`.
    pub fn from_env(budget: Duration) -> Self {
        Self::parse(budget).unwrap_or_else(|error| fail(format_args!("{error}\n\n{USAGE}")))
    }

    fn parse(budget: Duration) -> Result<Self, Box<dyn std::error::Error>> {
        let mut this = Self { filters: Vec::new(), seed: 1, budget, passes: None };
        let mut parser = lexopt::Parser::from_env();
        while let Some(argument) = parser.next()? {
            match argument {
                Value(filter) => this.filters.push(filter.string()?),
                Long("seed") => this.seed = parser.value()?.parse()?,
                Long("seconds") => {
                    this.budget = Duration::try_from_secs_f64(parser.value()?.parse()?)?
                }
                Long("loop") => this.passes = Some(parser.value()?.parse()?),
                // `cargo bench` adds it.
                Long("bench") => {}
                _ => return Err(argument.unexpected().into()),
            }
        }
        Ok(this)
    }

    /// Whether the filters let the cell called `name` run.
    pub fn selects(&self, name: &str) -> bool {
        self.filters.is_empty() || self.filters.iter().any(|filter| name.contains(filter))
    }
}

/// Runs the cell called `name` for a profiler, and prints its mean time.
pub fn profile(name: &str, passes: usize, mut contender: Contender<'_>) {
    let nanoseconds = (0..passes).map(|_| contender()).sum::<f64>() / passes as f64;
    println!("{name}: {} µs a call", microseconds(nanoseconds));
}

/// The special tokens that `source` reads, with a text for each. Workloads set none.
pub fn special_tokens(source: &str) -> impl Iterator<Item = (&'static str, &'static str)> {
    let tokens = [
        ("bos_token", "<s>"),
        ("eos_token", "</s>"),
        ("pad_token", "<pad>"),
        ("unk_token", "<unk>"),
    ];
    tokens.into_iter().filter(|(name, _)| source.contains(name))
}

/// minijinja with `source` and its [`special_tokens`].
///
/// # Errors
/// If minijinja cannot parse it.
pub fn peer(source: &str) -> Result<Peer, Error> {
    Ok(special_tokens(source)
        .fold(Peer::new(source)?, |peer, (name, text)| peer.variable(name, text)))
}

/// minijinja rendering parsed `requests`.
pub fn peer_contender<'a>(peer: &'a Peer, requests: &'a [Value]) -> Contender<'a> {
    Box::new(|| timing::pass(requests.iter(), |request| drop(black_box(peer.render(request)))))
}

/// Checks that we gave the prompt that minijinja gave.
///
/// # Errors
/// Which engine failed, or where they differ.
pub fn check_equal(
    ours: Result<&str, impl Display>,
    peers: Result<&str, &Error>,
) -> Result<(), String> {
    match (ours, peers) {
        (Err(error), _) => Err(format!("chat-template fails: {error}")),
        (_, Err(error)) => Err(format!("minijinja fails: {error}")),
        (Ok(ours), Ok(peers)) if ours == peers => Ok(()),
        (Ok(ours), Ok(peers)) => Err(format!("differs from minijinja {}", difference(peers, ours))),
    }
}

/// Prints `message` and exits.
pub fn fail(message: impl Display) -> ! {
    eprintln!("error: {message}");
    process::exit(2)
}

/// `nanoseconds` as a figure in microseconds.
pub fn microseconds(nanoseconds: f64) -> String {
    timing::figure(nanoseconds / 1e3)
}

/// Prints an aligned Markdown table. The first row is the header, and the first column the labels.
pub fn print_table(rows: &[Vec<String>]) {
    let width =
        |column: usize| rows.iter().map(|row| row[column].chars().count()).fold(3, usize::max);
    let widths: Vec<_> = (0..rows[0].len()).map(width).collect();
    let mut rule: Vec<_> = widths.iter().map(|width| "-".repeat(width - 1) + ":").collect();
    rule[0] = "-".repeat(widths[0]);
    println!();
    for row in [&rows[0], &rule].into_iter().chain(&rows[1..]) {
        print!("| {:<1$} |", row[0], widths[0]);
        row.iter().zip(&widths).skip(1).for_each(|(cell, width)| print!(" {cell:>width$} |"));
        println!();
    }
}
