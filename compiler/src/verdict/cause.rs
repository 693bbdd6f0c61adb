//! Why the two renders can differ.

use chat_template_runtime::Verdict;

use crate::ir::Place;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Reason {
    Lookahead,
    Length,
    FromEnd,
    Gathered,
    WholeList,
    AfterLoop,
    TooComplex,
}

impl Reason {
    pub(super) fn describe(self) -> &'static str {
        match self {
            Self::Lookahead => "this depends on whether a message follows",
            Self::Length => "this depends on the number of messages",
            Self::FromEnd => "this depends on a message that is counted from the end",
            Self::Gathered => "this depends on what a loop finds in later messages",
            Self::WholeList => "this depends on the list of messages as a whole",
            Self::AfterLoop => "this is written after the place where new messages go",
            Self::TooComplex => "this is nested too deeply to follow",
        }
    }
}

/// Where a difference came from, and the last place that passed it on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Difference<'p> {
    pub(super) reason: Reason,
    pub(super) place: Option<&'p Place>,
}

impl<'p> Difference<'p> {
    pub(super) fn new(reason: Reason, place: &'p Place) -> Self {
        Self { reason, place: Some(place) }
    }

    pub(super) fn at(self, place: &'p Place) -> Self {
        Self::new(self.reason, place)
    }
}

/// What stands in the way of append-only.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Rewrite {
    pub(super) verdict: Verdict,
    pub(super) reason: Reason,
    pub(super) place: Place,
}

/// The worse of the two, or the first if they are as bad.
pub(super) fn worse(first: Option<Rewrite>, second: Option<Rewrite>) -> Option<Rewrite> {
    if second.map(|it| it.verdict) > first.map(|it| it.verdict) { second } else { first }
}
