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
    /// A filter that Python does not have, under an `if`.
    UnknownFilter = "unknown_filter" in Subset,
    /// A test that Python does not have, under an `if`.
    UnknownTest = "unknown_test" in Subset,
    /// A method that no value has in Python.
    UnknownMethod = "unknown_method" in Subset,
    /// A call of a name that nothing defines.
    UnknownFunction = "unknown_function" in Subset,
    /// Arguments that Python refuses.
    WrongArguments = "wrong_arguments" in Subset,
    /// A method that changes a list or a dict, which Python's sandbox refuses.
    Mutation = "mutation" in Subset,
    /// A namespace field that starts with `_`, which transformers refuses.
    UnderscoreField = "underscore_field" in Subset,
    /// A filter, test, method or function that minijinja does not have.
    PythonOnly = "python_only" in Subset,
    /// Arguments that minijinja refuses.
    PythonArguments = "python_arguments" in Subset,
    /// Syntax that minijinja refuses or reads in another way.
    PythonSyntax = "python_syntax" in Subset,
    /// `%` on a string.
    PercentFormat = "percent_format" in Subset,
    /// `+` on the result of `safe`, which escapes the other side.
    SafeInPlus = "safe_in_plus" in Subset,
    /// `escape`, whose entities minijinja spells in another way.
    HtmlEscape = "html_escape" in Subset,
    /// The result of `select`, `map` or the like, used as a list.
    LazySequence = "lazy_sequence" in Subset,
    /// `value.items` and the like, which is the method and not the field.
    MethodAsField = "method_as_field" in Subset,
    /// A macro's default, or a value of `with`, that reads an earlier name of the same tag.
    DependentDefault = "dependent_default" in Subset,
    /// A `set` in a `set` or `filter` block, read after the block.
    LeakingSet = "leaking_set" in Subset,
    /// A loop whose body sets a field that its `if` reads.
    ChangingLoopFilter = "changing_loop_filter" in Subset,
    /// A `break`, `continue`, `else` or `if` of a loop that minijinja runs in another way.
    LoopControl = "loop_control" in Subset,
    /// `loop.previtem` or `loop.nextitem`.
    LegacyLoopItem = "legacy_loop_item" in Legacy,
    /// The `map` or `first` filter.
    LegacyFilter = "legacy_filter" in Legacy,
    /// A variable that nothing sets, with nearly the name of another.
    MisspeltVariable = "misspelt_variable" in Advice,
    /// A message field with nearly the name of a usual one.
    MisspeltField = "misspelt_field" in Advice,
    /// A `set` in a loop, read after the loop.
    LostSet = "lost_set" in Advice,
    /// `is iterable` on a value that may be none.
    IterableNone = "iterable_none" in Advice,
    /// `is sequence` on a value that may be a string or a dict.
    SequenceString = "sequence_string" in Advice,
    /// `value['items']` and the like, which is the method if the key is absent.
    MethodAsKey = "method_as_key" in Advice,
    /// A byte order mark, which is printed.
    ByteOrderMark = "byte_order_mark" in Advice,
    /// Each turn of a conversation costs its whole history.
    WholeHistory = "whole_history" in Advice,
}
