//! Probes the forms of content: strings, text parts and other parts.

use super::{DUMPED, MARK, Outcome, Prober, SECOND_MARK, parts, string, text_part};
use crate::request::shape::content::{MEDIA, THINKING};
use crate::request::shape::profile::{Quirk, Speaker};

impl Prober<'_> {
    pub(super) fn probe_text(&mut self, speaker: Speaker) {
        let is_clean = |outcome: &Outcome| outcome.shows(MARK) && !outcome.shows(DUMPED);
        let takes_string = self.say(speaker, &string(MARK)).shows(MARK);
        let wants_part = !takes_string && self.say(speaker, &parts(&[text_part(MARK)])).shows(MARK);
        self.profile.set(Quirk::NoStrings(speaker), wants_part);
        if takes_string || wants_part {
            let two = self.say_with(speaker, None);
            self.profile
                .set(Quirk::NoTextParts(speaker), !(is_clean(&two) && two.shows(SECOND_MARK)));
        }
    }

    /// Many templates leave out the text beside a call, so it starts as the assistant's other text.
    pub(super) fn probe_text_beside_calls(&mut self) {
        for quirk in [Quirk::NoStrings, Quirk::NoTextParts] {
            self.profile.set(quirk(Speaker::Caller), self.profile.has(quirk(Speaker::Assistant)));
        }
        if !self.profile.has(Quirk::NoTextParts(Speaker::Caller)) {
            self.probe_text(Speaker::Caller);
        }
    }

    /// A part counts as shown if it adds anything to the prompt, such as a placeholder, and is not
    /// printed whole as data.
    pub(super) fn probe_media(&mut self) {
        if !self.say_with(Speaker::User, None).shows(MARK)
            && !self.profile.has(Quirk::NoTextParts(Speaker::User))
        {
            return;
        }
        let mut sample = None;
        for (index, kind) in MEDIA.into_iter().enumerate() {
            let speaker = if index == THINKING { Speaker::Assistant } else { Speaker::User };
            let shown = self.shows_medium(speaker, kind);
            self.profile.set(Quirk::NoMedium(index), !shown);
            sample = sample.or((shown && index != THINKING).then_some(kind));
        }
        for speaker in [Speaker::System, Speaker::Assistant, Speaker::Tool] {
            let shown = sample.is_some_and(|kind| self.shows_medium(speaker, kind));
            self.profile.set(Quirk::NoMedia(speaker), !shown);
        }
        let hidden = self.profile.has(Quirk::NoMedia(Speaker::Assistant));
        self.profile.set(Quirk::NoMedia(Speaker::Caller), hidden);
    }

    fn shows_medium(&self, speaker: Speaker, kind: &str) -> bool {
        if self.profile.has(Quirk::NoTextParts(speaker)) {
            return false;
        }
        let payload = match kind {
            _ if kind.ends_with("_url") => r#"{"url":"data:,"}"#,
            "input_audio" => r#"{"data":"AAAA","format":"wav"}"#,
            "file" => r#"{"filename":"a.pdf","file_data":"AAAA"}"#,
            _ => r#""AAAA""#,
        };
        let part = format!(r#"{{"type":"{kind}","{kind}":{payload},"note":"{DUMPED}"}}"#);
        let outcome = self.say_with(speaker, Some(part));
        outcome.shows(MARK)
            && !outcome.shows(DUMPED)
            && outcome.shows(SECOND_MARK)
            && outcome.says_more_than(&self.say_with(speaker, None))
    }

    /// Renders two text parts, and perhaps another part after them.
    fn say_with(&self, speaker: Speaker, other: Option<String>) -> Outcome {
        let all = [text_part(MARK), text_part(SECOND_MARK)].into_iter().chain(other);
        self.say(speaker, &parts(&all.collect::<Vec<_>>()))
    }
}
