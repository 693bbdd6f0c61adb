//! Chooses the template that benchmarks compile. An attribute cannot read the environment, and a
//! build script in the published package would slow every user's build.

#[path = "src/folders.rs"]
mod folders;

use std::path::Path;
use std::{env, fs};

const VARIABLE: &str = "CHAT_TEMPLATE_BENCH";

fn main() {
    println!("cargo::rerun-if-env-changed={VARIABLE}");
    println!("cargo::rerun-if-env-changed={}", folders::CORPUS_VARIABLE);
    // Cargo runs a benchmark from the root, and the attribute looks there too.
    let Ok(choice) = env::var(VARIABLE) else { return define(Path::new("templates/qwen36.jinja")) };
    let file = format!("templates/{choice}.jinja");
    let places =
        [folders::root().join(&file), folders::corpus().join(&file), folders::root().join(&choice)];
    match places.iter().find(|place| place.exists()) {
        Some(path) => define(path),
        None => println!("cargo::error={VARIABLE} names no template; tried {places:?}"),
    }
}

fn define(path: &Path) {
    let code = format!(
        "/// Expands to `$define!(\"path\")`, with the template that `{VARIABLE}` names.
        #[macro_export]
        macro_rules! with_bench_template {{ ($define:ident) => {{ $define!({path:?}); }}; }}"
    );
    let out = env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR");
    fs::write(Path::new(&out).join("bench_template.rs"), code).expect("OUT_DIR is writable");
}
