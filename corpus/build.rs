//! Lists the corpus, and puts the attribute on each of its templates.

use std::error::Error;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

use chat_template_testkit::folders::{self, CORPUS_VARIABLE};

const FILTER_VARIABLE: &str = "CHAT_TEMPLATE_ONLY";
const IF_COMPILED: &str = r#"#[cfg(feature = "compiled")]"#;

fn main() {
    if let Err(error) = generate() {
        println!("cargo::error={error}");
    }
}

fn generate() -> Result<(), Box<dyn Error>> {
    let folder = folders::corpus();
    let templates = folder.join("templates");
    println!("cargo::rerun-if-env-changed={CORPUS_VARIABLE}");
    println!("cargo::rerun-if-env-changed={FILTER_VARIABLE}");
    println!("cargo::rerun-if-changed={}", templates.display());
    println!("cargo::rustc-env=CORPUS_FOLDER={}", folder.display());

    let mut found = list(&templates).map_err(|error| {
        format!("{}: {error}; set {CORPUS_VARIABLE} to the corpus folder", templates.display())
    })?;
    if let Ok(filter) = env::var(FILTER_VARIABLE) {
        narrow(&mut found, &filter)?;
    }

    let (mut modules, mut entries) = (String::new(), String::new());
    for (index, (name, path)) in found.iter().enumerate() {
        // A module each, so that rustc builds them in parallel and profiles show their names.
        let module = format!(
            "t{index}_{}",
            name.to_lowercase().replace(|c: char| !c.is_ascii_alphanumeric(), "_")
        );
        let item =
            format!("#[chat_template::chat_template({path:?}, allow(all))] pub struct Compiled;");
        writeln!(modules, "{IF_COMPILED} #[deny(clippy::pedantic)] mod {module} {{ {item} }}")?;
        writeln!(
            entries,
            "Entry {{ name: {name:?}, {IF_COMPILED} compiled: &{module}::Compiled }},"
        )?;
    }
    let code = format!("{modules}\nstatic ENTRIES: &[Entry] = &[\n{entries}];\n");
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("entries.rs"), code)?)
}

/// The name and path of each template, in order.
fn list(folder: &Path) -> Result<Vec<(String, PathBuf)>, Box<dyn Error>> {
    let mut found = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        if let Some(name) = entry.file_name().to_string_lossy().strip_suffix(".jinja") {
            found.push((name.to_owned(), entry.path()));
        }
    }
    found.sort();
    if found.is_empty() { Err("no .jinja files".into()) } else { Ok(found) }
}

/// Keeps what the patterns of `filter` match, or everything if they all start with `!`.
fn narrow(found: &mut Vec<(String, PathBuf)>, filter: &str) -> Result<(), String> {
    let (mut wanted, mut unwanted) = (Vec::new(), Vec::new());
    for pattern in filter.split(',') {
        let (list, pattern) = match pattern.strip_prefix('!') {
            Some(pattern) => (&mut unwanted, pattern),
            None => (&mut wanted, pattern),
        };
        if !found.iter().any(|(name, _)| matches(pattern, name)) {
            return Err(format!("{FILTER_VARIABLE}: no template matches `{pattern}`"));
        }
        list.push(pattern);
    }
    let any = |patterns: &[&str], name: &str| patterns.iter().any(|pattern| matches(pattern, name));
    found.retain(|(name, _)| (wanted.is_empty() || any(&wanted, name)) && !any(&unwanted, name));
    if found.is_empty() { Err(format!("{FILTER_VARIABLE} leaves no template")) } else { Ok(()) }
}

fn matches(pattern: &str, name: &str) -> bool {
    pattern.strip_suffix('*').map_or(name == pattern, |prefix| name.starts_with(prefix))
}
