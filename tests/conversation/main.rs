//! A conversation gives what a full render gives, at the cost of what changed.
//!
//! Each template in `flat/` and `whole_history/` is a test, named for the trap that it holds.

mod memory;
mod play;
mod traps;
mod work;

use std::path::Path;

use chat_template::templates::{ChatMl, Hy3, Qwen36, Qwen36AppendOnly};
use chat_template::{Loaded, Options, Template};
use chat_template_testkit::cases::assert_none;
use work::Talk;

const BUNDLED: [&dyn Template; 4] = [&ChatMl, &Hy3, &Qwen36, &Qwen36AppendOnly];

/// Checks that a template is exact, and that both its work and the lint show whether it `is_flat`.
fn check(source: &str, is_flat: bool) -> Result<(), String> {
    let template = Loaded::from_source(source).map_err(|error| error.to_string())?;
    play::check(&template, 0..8)?;
    // Default options refuse tools that a template does not show.
    let measured = Talk::Tools.is_flat(&template, &work::options(Options::verbatim()));
    if measured.map_err(|error| error.to_string())? != is_flat {
        return Err(format!("whether its work is flat is not {is_flat}"));
    }
    match Loaded::builder().allow("all").deny("whole_history").source(source) {
        Err(error) if is_flat => Err(error.to_string()),
        Ok(_) if !is_flat => Err("the lint misses it".into()),
        _ => Ok(()),
    }
}

fn check_folder(name: &str, is_flat: bool) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/conversation").join(name);
    let paths: Vec<_> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(!paths.is_empty());
    let faults = paths.iter().filter_map(|path| {
        let fault = check(&std::fs::read_to_string(path).unwrap(), is_flat).err()?;
        Some(format!("{}: {fault}", path.display()))
    });
    assert_none(&faults.collect::<Vec<_>>());
}

#[test]
fn flat_templates_cost_what_changed() {
    check_folder("flat", true);
}

#[test]
fn other_templates_are_exact_and_linted() {
    check_folder("whole_history", false);
}

#[test]
fn bundled_templates_are_exact() {
    let faults = BUNDLED.iter().filter_map(|template| play::check(template, 0..24).err());
    assert_none(&faults.collect::<Vec<_>>());
}

#[test]
fn bundled_templates_cost_what_changed() {
    let options = work::options(Options::default());
    for template in BUNDLED {
        let loader = Loaded::builder().deny("whole_history");
        let loaded = loader.source(template.source()).unwrap();
        for talk in [Talk::Plain, Talk::Tools] {
            assert!(talk.is_flat(template, &options).unwrap(), "{talk:?}");
            assert!(talk.is_flat(&loaded, &options).unwrap(), "{talk:?}, loaded");
        }
    }
}
