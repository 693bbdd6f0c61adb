//! Every kind of finding.

/// A family of lints, which decides what happens to them by default.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Group {
    /// Always stops the build.
    Error,
    /// Outside what minijinja runs as Python does. Denied by default.
    Subset,
    /// Breaks older embedded engines. Off by default.
    Legacy,
    /// Probably a mistake. Shown, and stops nothing by default.
    Advice,
}

impl Group {
    /// Its name in `allow(..)` and `deny(..)`.
    pub fn id(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Subset => "subset",
            Self::Legacy => "legacy",
            Self::Advice => "advice",
        }
    }
}

macro_rules! lints {
    ($($(#[$doc:meta])* $variant:ident = $id:literal in $group:ident,)*) => {
        /// A kind of finding.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Lint {
            $($(#[$doc])* $variant,)*
        }

        impl Lint {
            /// Every lint.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// Its name in messages, `allow(..)` and `deny(..)`.
            pub fn id(self) -> &'static str {
                match self {
                    $(Self::$variant => $id,)*
                }
            }

            /// Its family.
            pub fn group(self) -> Group {
                match self {
                    $(Self::$variant => Group::$group,)*
                }
            }
        }
    };
}

lints! {
    /// Python's Jinja refuses the template.
    Syntax = "syntax" in Error,
    /// Python's meaning cannot be given to this.
    Unsupported = "unsupported" in Error,
    /// `append_only` was asked for, and a new message can change earlier text.
    NotAppendOnly = "not_append_only" in Error,
    /// Each turn of a conversation costs its whole history.
    WholeHistory = "whole_history" in Advice,
}
