//! What a compiled or loaded template gives the runtime.

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use crate::context::Context;
use crate::error::Result;
use crate::request::Profile;

/// What a new message may change in the prompt, and so in the engine's KV cache.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Verdict {
    /// Only what follows the last message's own content: closing markup and the generation prompt.
    AppendOnly,
    /// Also a bounded number of final messages.
    RewritesLast,
    /// Earlier turns, or nothing better could be proved.
    RewritesHistory,
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::AppendOnly => "append-only",
            Self::RewritesLast => "rewrites-last",
            Self::RewritesHistory => "rewrites-history",
        })
    }
}

/// A chat template that is ready to render.
///
/// `#[chat_template]` implements it, as does `Loaded`. To hold different templates behind one
/// type, use `Arc<dyn Template>` or `&'static dyn Template`.
pub trait Template: Send + Sync {
    /// What a new message may change in the prompt.
    fn verdict(&self) -> Verdict {
        self.info().verdict
    }

    /// The Jinja source. Of a model with named templates, the one for requests without tools.
    fn source(&self) -> &str {
        &self.info().variants[0].source
    }

    #[doc(hidden)]
    fn info(&self) -> &Info;

    #[doc(hidden)]
    fn run(&self, cx: &mut Context<'_>) -> Result<()>;
}

macro_rules! forward_template {
    ($($pointer:ty),*) => {$(
        impl<T: Template + ?Sized> Template for $pointer {
            #[inline]
            fn info(&self) -> &Info {
                (**self).info()
            }

            #[inline]
            fn run(&self, cx: &mut Context<'_>) -> Result<()> {
                (**self).run(cx)
            }
        }
    )*};
}

forward_template!(&T, Box<T>, Arc<T>);

/// The facts about a template that the runtime needs.
#[derive(Clone, Debug)]
pub struct Info {
    /// The text that the template's string values point into.
    pub literals: Cow<'static, str>,
    /// For requests without tools, and with them.
    pub variants: [Variant; 2],
    /// The names of the special tokens that the model's config supplies, such as `bos_token`.
    pub special_tokens: Cow<'static, [Cow<'static, str>]>,
    /// What a new message may change.
    pub verdict: Verdict,
    /// How many sites a conversation keeps a record of.
    pub sites: usize,
    /// The special tokens and fixed variables that were compiled in, spelt out.
    pub constants: Cow<'static, str>,
}

impl Info {
    /// Whether both templates render every request alike, being made from the same things.
    pub fn is_like(&self, other: &Self) -> bool {
        let mut variants = self.variants.iter().zip(&other.variants);
        self.constants == other.constants && variants.all(|(a, b)| a.source == b.source)
    }
}

/// The facts that depend on whether a request has tools.
#[derive(Clone, Debug)]
pub struct Variant {
    /// The file, for errors.
    pub name: Cow<'static, str>,
    /// The Jinja source.
    pub source: Cow<'static, str>,
    /// What the template accepts.
    pub profile: Profile,
}
