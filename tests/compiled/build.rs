//! Writes a batch of templates, and puts the attribute on each one that is not refused.

use std::error::Error;
use std::fmt::Write;
use std::path::PathBuf;
use std::{env, fs};

use chat_template_compiler::{Model, Settings, compile};
use chat_template_testkit::templates::{self, Tree};
use chat_template_testkit::{cases, folders};

/// Names the files of `tests/data/semantics` to compile, with commas between them.
const ROWS_VARIABLE: &str = "CHAT_TEMPLATE_ROWS";

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-env-changed={}", templates::SEEDS_VARIABLE);
    println!("cargo::rerun-if-env-changed={ROWS_VARIABLE}");
    let random = |seed| (format!("seed {seed}"), Tree::new(seed).to_string(), None);
    let mut batch: Vec<_> = templates::seeds(20).map(random).collect();
    let files = env::var(ROWS_VARIABLE).unwrap_or("found".into());
    for file in files.split(',').filter(|file| !file.is_empty()) {
        let path = folders::root().join(format!("tests/data/semantics/{file}.jsonl"));
        println!("cargo::rerun-if-changed={}", path.display());
        for row in cases::read(path) {
            batch.push((row.name.clone(), row.template(), row.raw("request").map(str::to_owned)));
        }
    }

    let folder = PathBuf::from(env::var("OUT_DIR")?);
    let mut settings = Settings::default();
    settings.levels.allow("all")?;
    batch.retain(|(name, source, _)| compile(&Model::from_source(name, source), &settings).is_ok());
    let (mut items, mut entries) = (String::new(), String::new());
    for (index, (name, source, request)) in batch.iter().enumerate() {
        let path = folder.join(format!("{index}.jinja"));
        fs::write(&path, source)?;
        writeln!(items, "#[chat_template({path:?}, allow(all))] struct T{index};")?;
        writeln!(entries, "({name:?}, &T{index}, include_str!({path:?}), {request:?}),")?;
    }
    Ok(fs::write(
        folder.join("batch.rs"),
        format!("{items}static BATCH: &[Entry] = &[{entries}];"),
    )?)
}
