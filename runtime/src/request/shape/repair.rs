//! The record of what was changed to suit a template.

use std::fmt::{self, Display};

use super::Shaper;
use crate::error::{Error, Result};
use crate::options::Mode;

/// One change that was made to a request to suit the template.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Repair {
    kind: RepairKind,
    message: Option<u32>,
}

impl Repair {
    /// What was changed.
    pub fn kind(self) -> RepairKind {
        self.kind
    }

    /// The index of the message as the client sent it, or `None` for a top-level field.
    pub fn message(self) -> Option<usize> {
        self.message.map(|index| index as usize)
    }
}

impl Display for Repair {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(index) = self.message {
            write!(f, "messages[{index}]: ")?;
        }
        self.kind.fmt(f)
    }
}

macro_rules! repair_kinds {
    (lossless { $($kept:ident = $kept_text:literal,)* } lossy { $($lost:ident = $lost_text:literal,)* }) => {
        /// What a [`Repair`] changed.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum RepairKind {
            $(#[doc = concat!("Lossless: ", $kept_text, ".")] $kept,)*
            $(#[doc = concat!("Lossy: ", $lost_text, ".")] $lost,)*
        }

        impl RepairKind {
            /// Whether the model is told less than the client said.
            /// [`Options::strict`](crate::Options::strict) makes these errors.
            #[inline]
            pub fn is_lossy(self) -> bool {
                matches!(self, $(Self::$lost)|*)
            }
        }

        impl Display for RepairKind {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(match self {
                    $(Self::$kept => $kept_text,)*
                    $(Self::$lost => $lost_text,)*
                })
            }
        }
    };
}

repair_kinds! {
    lossless {
        ArgumentsDecoded = "a call's arguments are decoded from JSON text",
        ArgumentsEncoded = "a call's arguments are written as JSON text",
        ArgumentsFilled = "a call's empty arguments become `{}`",
        ContentFilled = "null or missing content becomes an empty string",
        EmptyFieldDropped = "a null field or an empty `tool_calls` is left out",
        PartsJoined = "text parts are joined by a newline",
        TextWrapped = "text becomes a part of type `text`",
        DeveloperAsSystem = "a developer message becomes a system message",
        MessagesJoined = "the message is joined to the one before it by a blank line",
        EmptyTurnAdded = "an empty user turn follows, since the template drops a system message that stands alone",
        ResultNamed = "a tool result gets its call's name",
        IdReplaced = "a missing or refused call id is replaced by one that the template takes",
        CallTyped = "a call without a type gets the type `function`",
        EmptyToolsDropped = "an empty `tools` becomes none",
        LegacyFunction = "legacy function calling becomes tool calling",
        EffortRenamed = "`reasoning_effort` gets the template's name for the same level",
    }
    lossy {
        ArgumentsDropped = "a call's arguments are not a JSON object, and become `{}`",
        SystemAsUser = "the template takes no system message here, so it becomes user text",
        TextAsReasoning = "the template refuses text beside reasoning and a call, so it joins the reasoning",
        EffortChanged = "the template refuses this `reasoning_effort`, and gets the nearest level",
        ToolsNotShown = "the template shows tool calls, but leaves out the definitions in `tools`",
        CallsNotShown = "the template leaves out a tool call of this message",
        TextNotShown = "the template leaves out the text beside this message's tool calls",
    }
}

impl Shaper<'_> {
    /// Records a repair of the message at `index`, or of a top-level field.
    #[inline]
    pub(super) fn record(&mut self, kind: RepairKind, index: impl Into<Option<usize>>) {
        self.out.repairs.push(Repair { kind, message: index.into().map(|index| index as u32) });
    }

    /// Records a lossy repair, unless the options are strict.
    pub(super) fn lose(&mut self, kind: RepairKind, index: impl Into<Option<usize>>) -> Result<()> {
        debug_assert!(kind.is_lossy());
        if self.options.mode == Mode::Strict {
            return Err(Error::request(format_args!("strict options forbid this repair: {kind}")));
        }
        self.record(kind, index);
        Ok(())
    }
}
