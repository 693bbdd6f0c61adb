//! A warm render that succeeds allocates nothing.

use chat_template::{Options, Renderer, Template};
use chat_template_corpus::{folder, reference_options, requests};
use chat_template_testkit::cases::Case;

use crate::{Engine, check_all};

/// The allocations of the second call of `render`, or none if the first fails.
fn warm_allocations(mut render: impl FnMut() -> bool) -> Option<u64> {
    render().then(|| allocation_counter::measure(|| assert!(render())).count_total)
}

fn faults(template: &dyn Template, mode: &str, options: Options, requests: &[Case]) -> Vec<String> {
    let mut renderer = Renderer::with_options(template, options);
    let (mut faults, mut rendered) = (Vec::new(), false);
    for case in requests {
        let from_bytes = warm_allocations(|| renderer.render_json(case.request()).is_ok());
        let request = renderer.parse(case.request()).ok();
        let parsed =
            request.and_then(|request| warm_allocations(|| renderer.render(&request).is_ok()));
        for (call, count) in [("render_json", from_bytes), ("render", parsed)] {
            rendered |= count.is_some();
            if let Some(count @ 1..) = count {
                faults.push(format!("{}: {count} allocations in `{call}`, {mode}", case.name));
            }
        }
    }
    if !rendered {
        faults.push(format!("no request renders, {mode}"));
    }
    faults
}

fn check_allocations(engine: Engine) {
    let requests = requests(folder());
    // The default options also read the system's clock.
    let modes = [("verbatim", reference_options()), ("default options", Options::default())];
    check_all(engine, |_, template| {
        modes
            .iter()
            .flat_map(|(mode, options)| faults(template, mode, options.clone(), &requests))
            .collect()
    });
}

#[test]
fn loaded() {
    check_allocations(crate::LOADED);
}

#[test]
#[cfg(feature = "compiled")]
fn compiled() {
    check_allocations(crate::COMPILED);
}
