//! What a template refuses, drops or garbles.

use crate::value::Word;

/// What a template accepts, as [`Profile::probe`] found it. The default accepts everything.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Profile(u64);

impl Profile {
    /// The profile that gave these [bits](Self::to_bits).
    pub const fn from_bits(bits: u64) -> Self {
        Self(bits)
    }

    /// The profile as a number that generated code can hold.
    pub const fn to_bits(self) -> u64 {
        self.0
    }

    #[inline]
    pub(super) const fn has(self, quirk: Quirk) -> bool {
        self.0 & quirk.bit() != 0
    }

    pub(super) fn set(&mut self, quirk: Quirk, on: bool) {
        self.0 |= quirk.bit() * u64::from(on);
    }
}

/// Where a system or developer message stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Place {
    First,
    /// After the first message, with only system and developer messages before it.
    Leading,
    Later,
}

/// The kinds of message whose content a template may treat differently.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Speaker {
    System,
    User,
    Assistant,
    /// The assistant, in a message that has calls.
    Caller,
    Tool,
}

impl Speaker {
    #[inline]
    pub(super) fn of(role: Option<Word>) -> Self {
        match role {
            Some(Word::System | Word::Developer) => Self::System,
            Some(Word::Assistant) => Self::Assistant,
            Some(Word::Tool) => Self::Tool,
            _ => Self::User,
        }
    }
}

/// One thing that a template cannot take.
#[derive(Clone, Copy, Debug)]
pub(super) enum Quirk {
    /// It refuses two user turns in a row.
    Alternates,
    /// It takes a call's arguments only as JSON text.
    TextArguments,
    /// It fails on arguments that are an object, and takes them as text.
    NoObjectArguments,
    /// It refuses or drops a call without a `type`.
    NeedsCallType,
    /// It refuses a call or a result without an id.
    NeedsIds,
    /// It refuses ids of more than nine characters.
    NoLongIds,
    /// It refuses ids of fewer than nine characters.
    NoShortIds,
    /// It refuses ids with anything but letters and digits.
    NoPunctuatedIds,
    /// It reads the `name` of a tool result.
    NamesResults,
    NoTools,
    NoCalls,
    /// It shows only the first call of a message.
    NoSecondCall,
    /// It leaves out the calls of a message that has text.
    NoCallsBesideText,
    /// It leaves out the text of a message that has calls.
    NoTextBesideCalls,
    /// Beside a call, it takes reasoning or text, and refuses both.
    NoReasoningWithText,
    NoResults,
    /// It drops a result that does not come straight after the calls or another result.
    NoStrayResults,
    /// It drops system messages that no other message follows.
    NoLoneSystem,
    /// An empty user turn after them does not help.
    NoEmptyTurn,
    /// It takes two leading system messages, and refuses or drops a third.
    NoThirdSystem,
    /// It drops a message whose role is misspelt as `User` is.
    NoMisspeltRoles,
    /// It drops the first system message unless the last message is the user's.
    SystemNeedsFinalUser,
    /// Beside a call, it takes empty content only as a part.
    SilenceNeedsPart,
    NoSystem(Place),
    NoDeveloper(Place),
    NoStrings(Speaker),
    NoTextParts(Speaker),
    /// It shows no part but text for this speaker.
    NoMedia(Speaker),
    /// An index into [`EFFORTS`](super::effort::EFFORTS).
    NoEffort(usize),
    /// An index into [`MEDIA`](super::content::MEDIA).
    NoMedium(usize),
}

impl Quirk {
    #[inline]
    const fn bit(self) -> u64 {
        1 << match self {
            Self::Alternates => 0,
            Self::TextArguments => 1,
            Self::NoLongIds => 2,
            Self::NoShortIds => 3,
            Self::NoPunctuatedIds => 4,
            Self::NamesResults => 5,
            Self::NoTools => 6,
            Self::NoCalls => 7,
            Self::NoSecondCall => 8,
            Self::NoResults => 9,
            Self::SystemNeedsFinalUser => 10,
            Self::SilenceNeedsPart => 11,
            Self::NoLoneSystem => 12,
            Self::NoThirdSystem => 13,
            Self::NoStrayResults => 14,
            Self::NoObjectArguments => 15,
            Self::NoSystem(place) => 16 + place as usize,
            Self::NoEmptyTurn => 19,
            Self::NoDeveloper(place) => 20 + place as usize,
            Self::NoStrings(speaker) => 24 + speaker as usize,
            Self::NoTextParts(speaker) => 29 + speaker as usize,
            Self::NoMedia(speaker) => 34 + speaker as usize,
            Self::NoEffort(index) => 39 + index,
            Self::NoMedium(index) => 48 + index,
            Self::NeedsCallType => 58,
            Self::NeedsIds => 59,
            Self::NoCallsBesideText => 60,
            Self::NoTextBesideCalls => 61,
            Self::NoReasoningWithText => 62,
            Self::NoMisspeltRoles => 63,
        }
    }
}
