//! Ids through the conversation cache.

use chat_template::cache::ConversationCache;
use chat_template::templates::Qwen36;
use chat_template::tokens::Encoder;
use chat_template_testkit::conversations::Generator;

use crate::byte_level;

/// The small cache evicts, so conversations also start in the buffers of others.
#[test]
fn ids_do_not_depend_on_what_the_cache_holds() {
    let encoder = Encoder::new(Qwen36, byte_level()).unwrap();
    let mut renderer = encoder.renderer();
    for max_bytes in [1 << 26, 1 << 17] {
        let cache = ConversationCache::new(encoder.conversation(), max_bytes);
        let mut generator = Generator::wire(1);
        let mut bodies = Vec::from_iter((0..8).map(|_| generator.request()));
        for step in 0..200 {
            let body = &mut bodies[generator.rng.usize(..8)];
            generator.edit(body);
            let json = body.json();
            let cached = cache.sync_json("tenant", json.as_bytes());
            let ids = cached.as_ref().map(|conversation| conversation.ids());
            assert_eq!(ids.ok(), renderer.render_json(json.as_bytes()).ok(), "step {step}");
        }
        let stats = cache.stats();
        assert!(stats.hits > 0, "{stats:?}");
        assert_eq!(stats.evictions > 0, max_bytes < 1 << 20, "{stats:?}");
    }
}
