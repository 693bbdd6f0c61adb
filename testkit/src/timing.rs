//! Times several pieces of code against each other, on a machine that may be busy.
//!
//! Repeating one input trains the branch predictor and flatters native code severalfold, so a
//! *pass* calls the code once for each of many inputs. Contenders take turns, so a change in the
//! machine's speed affects them all, and the result is the median pass.

use std::hint::black_box;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use cpu_time::ThreadTime;

/// How long a contender keeps its turn, after a pass that refills the caches which the others used.
const TURN: Duration = Duration::from_millis(4);
const MIN_ROUNDS: usize = 5;

/// Some systems advance a thread's clock only every few milliseconds.
static THREAD_CLOCK_IS_FINE: LazyLock<bool> =
    LazyLock::new(|| (0..20).all(|_| !ThreadTime::now().elapsed().is_zero()));

/// Code under test: it does any setup, then returns the result of [`pass`].
pub type Contender<'a> = Box<dyn FnMut() -> f64 + 'a>;

/// Calls `call` on each of `inputs`, and returns the mean nanoseconds a call.
// Never inlined, so that a profiler can collect this function alone.
#[inline(never)]
pub fn pass<I: ExactSizeIterator>(inputs: I, mut call: impl FnMut(I::Item)) -> f64 {
    let count = inputs.len();
    let (thread, wall) = (ThreadTime::now(), Instant::now());
    inputs.for_each(|input| call(black_box(input)));
    // The wall clock is cheaper to read, but also counts the time that other processes took.
    let (wall, thread) = (wall.elapsed(), thread.elapsed());
    let elapsed = if *THREAD_CLOCK_IS_FINE { wall.min(thread) } else { wall };
    elapsed.as_secs_f64() * 1e9 / count as f64
}

/// The median nanoseconds a call of each contender, from at least `budget` of taking turns.
pub fn race(budget: Duration, contenders: &mut [Contender<'_>]) -> Vec<f64> {
    let mut passes = vec![Vec::new(); contenders.len()];
    let (start, mut rounds) = (Instant::now(), 0);
    while rounds < MIN_ROUNDS || start.elapsed() < budget {
        for (contender, passes) in contenders.iter_mut().zip(&mut passes) {
            contender();
            let turn = Instant::now();
            passes.push(contender());
            while turn.elapsed() < TURN {
                passes.push(contender());
            }
        }
        rounds += 1;
    }
    passes.into_iter().map(median).collect()
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// The mean that suits ratios.
pub fn geometric_mean(ratios: &[f64]) -> f64 {
    (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp()
}

/// `value` to three significant digits, or whole if it is longer.
pub fn figure(value: f64) -> String {
    let decimals = (2.0 - value.log10().floor()).clamp(0.0, 4.0) as usize;
    format!("{value:.decimals$}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_race_ignores_slow_passes() {
        let mut passes = [2.0, 900.0, 2.0, 2.0, 2.0].into_iter().cycle();
        let mut contenders: [Contender; 2] =
            [Box::new(|| passes.next().unwrap()), Box::new(|| 8.0)];
        let medians = race(Duration::ZERO, &mut contenders);
        assert_eq!(medians, [2.0, 8.0]);
        assert_eq!(figure(geometric_mean(&medians)), "4.00");
    }
}
