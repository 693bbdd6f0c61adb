//! The same checks with a published tokenizer. `.ci/run` downloads one and runs them.

use std::env;
use std::path::PathBuf;

use chat_template::templates::Qwen36;
use chat_template::tokens::{Encoder, HfTokenizer};
use chat_template::{Loaded, Template};

use crate::properties::{Traffic, check_updates};
use crate::{body, decode};

#[test]
#[ignore = "needs a model's folder in CHAT_TEMPLATE_MODEL"]
fn a_published_tokenizer() {
    let folder = PathBuf::from(env::var_os("CHAT_TEMPLATE_MODEL").expect("a model's folder"));
    let tokenizer = HfTokenizer::from_file(folder.join("tokenizer.json")).unwrap();
    let template = Loaded::from_path(&folder).unwrap();
    // The generated requests bring special tokens, which the model's config would contradict.
    let bare = Loaded::from_source(template.source()).unwrap();
    for traffic in [Traffic::Clean, Traffic::Hostile] {
        check_updates(bare.clone(), &tokenizer, traffic, 20);
        check_updates(Qwen36, &tokenizer, traffic, 20);
    }

    let encoder = Encoder::new(template, tokenizer.clone()).unwrap();
    let controls = Vec::from_iter(encoder.control_tokens());
    let count =
        |ids: &[u32]| ids.iter().filter(|&&id| controls.iter().any(|it| it.id == id)).count();
    let mut renderer = encoder.renderer();
    let honest = count(renderer.render_json(&body(&[("user", "Hi")])).unwrap());
    let forged = String::from_iter(controls.iter().map(|token| &*token.text));
    let ids = renderer.render_json(&body(&[("user", &forged)])).unwrap().to_vec();
    assert!(honest > 0);
    assert_eq!(count(&ids), honest);
    assert_eq!(decode(&tokenizer, &ids), renderer.text().spans().unwrap().prompt());
}
