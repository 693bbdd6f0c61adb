//! Lends renderers to tasks that move between threads.

use std::fmt;
use std::ops::{Deref, DerefMut};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::error::Result;
use crate::options::Options;
use crate::renderer::Renderer;
use crate::template::Template;

/// Renderers beyond this many are freed when they come back, so that a burst leaves little.
const MAX_IDLE: usize = 256;

type Idle<T> = Vec<Box<Renderer<Arc<T>>>>;

/// Renderers for one template, shared by any number of tasks or threads.
///
/// Put it in a server's state and call [`render_json`](Self::render_json) from a handler. Clones
/// share the renderers. No call waits for another's render: a renderer is made when none is idle.
pub struct RendererPool<T> {
    /// Never used, so its clones start with empty buffers.
    model: Arc<Renderer<Arc<T>>>,
    idle: Arc<Mutex<Idle<T>>>,
}

impl<T: Template> RendererPool<T> {
    /// A pool with the default options.
    pub fn new(template: T) -> Self {
        Self::with_options(template, Options::default())
    }

    /// A pool with these options.
    pub fn with_options(template: T, options: Options) -> Self {
        Self::of(Renderer::with_options(Arc::new(template), options))
    }

    fn of(model: Renderer<Arc<T>>) -> Self {
        Self { model: Arc::new(model), idle: Arc::default() }
    }

    /// Caps the memory of each idle renderer. The default is 16 MiB.
    #[must_use]
    pub fn retain_at_most(self, bytes: usize) -> Self {
        Self::of(Arc::unwrap_or_clone(self.model).retain_at_most(bytes))
    }

    /// Renders the body of an OpenAI chat request. The string is the only allocation of a warm
    /// call; [`get`](Self::get) avoids that too.
    ///
    /// # Errors
    /// If the request is malformed or past a limit, or the template refuses it.
    pub fn render_json(&self, body: &[u8]) -> Result<String> {
        self.get().render_json(body).map(str::to_owned)
    }

    /// Borrows a renderer until the result is dropped. It may be held across an `.await`.
    pub fn get(&self) -> PooledRenderer<'_, T> {
        let idle = self.idle().pop();
        let renderer = idle.unwrap_or_else(|| Box::new(Renderer::clone(&self.model)));
        PooledRenderer { pool: self, renderer: Some(renderer) }
    }

    /// Bytes allocated for the buffers of the idle renderers.
    pub fn capacity(&self) -> usize {
        self.idle().iter().map(|renderer| renderer.capacity()).sum()
    }

    fn idle(&self) -> MutexGuard<'_, Idle<T>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<T> Clone for RendererPool<T> {
    fn clone(&self) -> Self {
        Self { model: Arc::clone(&self.model), idle: Arc::clone(&self.idle) }
    }
}

impl<T: Template> fmt::Debug for RendererPool<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("RendererPool").field(&self.model).finish()
    }
}

/// A [`Renderer`] that goes back to its [`RendererPool`] when it is dropped.
pub struct PooledRenderer<'a, T: Template> {
    pool: &'a RendererPool<T>,
    /// Taken only by `drop`.
    renderer: Option<Box<Renderer<Arc<T>>>>,
}

impl<T: Template> Deref for PooledRenderer<'_, T> {
    type Target = Renderer<Arc<T>>;

    fn deref(&self) -> &Self::Target {
        self.renderer.as_deref().unwrap_or(&self.pool.model)
    }
}

impl<T: Template> DerefMut for PooledRenderer<'_, T> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        self.renderer.get_or_insert_with(|| Box::new(Renderer::clone(&self.pool.model)))
    }
}

impl<T: Template> Drop for PooledRenderer<'_, T> {
    fn drop(&mut self) {
        let Some(mut renderer) = self.renderer.take() else { return };
        renderer.rest();
        let mut idle = self.pool.idle();
        if idle.len() < MAX_IDLE {
            idle.push(renderer);
        }
    }
}

impl<T: Template> fmt::Debug for PooledRenderer<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Renderer::fmt(self, f)
    }
}
