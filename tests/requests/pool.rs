//! A pool lends each caller a renderer of its own, and takes it back.

use chat_template::RendererPool;

use crate::{load, saying};

const ECHO: &str = "{{ messages[0].content }}";

#[test]
fn threads_get_their_own_prompts() {
    let pool = RendererPool::new(load(ECHO));
    std::thread::scope(|scope| {
        for thread in 0..8 {
            let pool = pool.clone();
            scope.spawn(move || {
                for text in (0..200).map(|turn| format!("{thread} {turn}")) {
                    assert_eq!(pool.render_json(saying(&text).as_bytes()), Ok(text));
                }
            });
        }
    });
}

#[test]
fn a_renderer_comes_back_from_another_thread_with_its_buffers() {
    let (pool, body) = (RendererPool::new(load(ECHO)), saying("hello"));
    let mut renderer = pool.get();
    assert_eq!(renderer.render_json(body.as_bytes()), Ok("hello"));
    std::thread::scope(|scope| _ = scope.spawn(|| drop(renderer)));
    let warm = allocation_counter::measure(|| {
        assert_eq!(pool.get().render_json(body.as_bytes()), Ok("hello"));
    });
    assert_eq!(warm.count_total, 0);
}

#[test]
fn idle_renderers_are_capped() {
    let pool = RendererPool::new(load(ECHO)).retain_at_most(10_000);
    pool.render_json(saying("small").as_bytes()).unwrap();
    assert!(pool.capacity() > 0);
    pool.render_json(saying(&"a".repeat(100_000)).as_bytes()).unwrap();
    assert!(pool.capacity() <= 10_000);
}
