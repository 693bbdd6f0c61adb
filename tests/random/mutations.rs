//! The fuzz targets, on their examples and on seeded changes to them.

use std::fs;
use std::panic::catch_unwind;

use chat_template_testkit::{Rng, folders};

use crate::checks::{conversation, reply, request, template};

/// A name, the check, and what draws its examples.
type Target = (&'static str, fn(&[u8]), fn(&mut Rng) -> Vec<u8>);

const TARGETS: [Target; 4] = [
    ("template", template::check, template::example),
    ("request", request::check, request::example),
    ("conversation", conversation::check, conversation::example),
    ("reply", reply::check, reply::example),
];

fn mutate(bytes: &mut Vec<u8>, rng: &mut Rng) {
    let mut range = || {
        let start = rng.usize(..=bytes.len());
        start..bytes.len().min(start + rng.usize(..12))
    };
    let (from, to) = (range(), range());
    let new = if rng.u8(..8) == 0 { vec![rng.u8(..)] } else { bytes[from].to_vec() };
    bytes.splice(to, new);
}

#[test]
fn each_target_passes_on_changed_examples() {
    for (name, check, example) in TARGETS {
        let mut rng = Rng::with_seed(0);
        for _ in 0..400 {
            let mut bytes = example(&mut rng);
            (0..rng.u8(..3)).for_each(|_| mutate(&mut bytes, &mut rng));
            assert!(catch_unwind(|| check(&bytes)).is_ok(), "{name}: {}", bytes.escape_ascii());
        }
    }
}

#[test]
#[ignore = "writes the inputs that the fuzzers start from"]
fn seed_the_fuzzers() {
    for (name, check, example) in TARGETS {
        let folder = folders::root().join("fuzz/corpus").join(name);
        fs::create_dir_all(&folder).unwrap();
        for seed in 0..1000 {
            let bytes = example(&mut Rng::with_seed(seed));
            check(&bytes);
            fs::write(folder.join(format!("seed-{seed}")), bytes).unwrap();
        }
    }
}
