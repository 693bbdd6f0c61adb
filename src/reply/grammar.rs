//! The markers of each format, and the phrases that they make.
//!
//! Both formats have one shape: a group holds calls, and a call holds a name and then keys with
//! values. They differ in their tags, in how a name and a key end, and in their framing.

use super::cursor::{Alternative, Cursor, Match, Miss, Tag, common_prefix, require};
use super::format::Format;
use super::message::Stop;
use super::tools::Tools;

/// The most bytes between the brackets of a tag that the format does not have.
const MAX_TAG: usize = 64;

#[derive(Clone, Debug)]
pub(super) struct Grammar {
    /// A damaged call is believed only if it names one of these.
    pub tools: Tools,
    dialect: Dialect,
    turn_start: String,
    /// The end-of-turn marker, and the newline that may follow it.
    turn_end: String,
    pub think_open: Tag,
    pub think_close: Tag,
    /// What the models sometimes write for `think_close`.
    pub think_misspelt: Vec<Tag>,
    pub group_open: Tag,
    pub group_close: Tag,
    call_open: Tag,
    pub call_close: Tag,
    key_open: Tag,
    value_close: Tag,
}

#[derive(Clone, Debug)]
enum Dialect {
    Qwen,
    Hy { name_close: Tag, key_close: Tag, value_open: Tag },
}

/// The start of a call.
#[derive(Clone, Copy, Debug)]
pub(super) struct Opener<'a> {
    pub name: &'a str,
    /// The output ends inside the name.
    pub cut_off: bool,
}

/// How far a call that comes without the opening tag of its group is believed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Bare {
    Never,
    /// If it names a declared tool and goes on as a call does.
    Declared,
    Always,
}

impl Grammar {
    pub fn new(format: &Format, tools: Tools) -> Self {
        match format {
            Format::Qwen3Xml => Self {
                tools,
                dialect: Dialect::Qwen,
                turn_start: "<|im_start|>".into(),
                turn_end: "<|im_end|>\n".into(),
                think_open: Tag::exact("<think>"),
                think_close: Tag::exact("</think>"),
                think_misspelt: ["</thinking>", "</ think>", "</think >"].map(Tag::exact).into(),
                group_open: Tag::exact("<tool_call>"),
                group_close: Tag::exact("</tool_call>"),
                call_open: Tag::exact("<function="),
                call_close: Tag::exact("</function>"),
                key_open: Tag::loose("<parameter="),
                value_close: Tag::loose("</parameter>"),
            },
            Format::Hy3 { marker_suffix } => {
                let tag = |name| Tag::exact(format!("<{name}{marker_suffix}>"));
                Self {
                    tools,
                    dialect: Dialect::Hy {
                        name_close: tag("tool_sep"),
                        key_close: tag("/arg_key"),
                        value_open: tag("arg_value"),
                    },
                    turn_start: format!("<｜hy_Assistant{marker_suffix}｜>"),
                    turn_end: format!("<｜hy_eos{marker_suffix}｜>\n"),
                    think_open: tag("think"),
                    think_close: tag("/think"),
                    think_misspelt: Vec::new(),
                    group_open: tag("tool_calls"),
                    group_close: tag("/tool_calls"),
                    call_open: tag("tool_call"),
                    call_close: tag("/tool_call"),
                    key_open: tag("arg_key"),
                    value_close: tag("/arg_value"),
                }
            }
        }
    }

    /// Whether newlines round the markers belong to the format. Otherwise text is verbatim.
    pub fn is_framed(&self) -> bool {
        matches!(self.dialect, Dialect::Qwen)
    }

    /// Whether the models are known to misplace think tags, call while thinking, and leave out the
    /// outer tags of a call.
    pub fn is_lax(&self) -> bool {
        matches!(self.dialect, Dialect::Qwen)
    }

    /// False if the byte after this `<` shows that it is text, as it does for most in code.
    #[inline]
    pub fn may_start_tag(&self, at: Cursor<'_>) -> bool {
        let openers = [&self.think_open, &self.group_open, &self.call_open, &self.key_open];
        let Some(byte) = at.rest.as_bytes().get(1) else { return true };
        let opens = |tag: &Tag| tag.as_str().as_bytes()[1] == *byte;
        b"/ ".contains(byte)
            || openers.into_iter().any(opens)
            || matches!(&self.dialect, Dialect::Hy { name_close, value_open, .. }
                if opens(name_close) || opens(value_open))
    }

    /// Whether the last turn of `prompt` leaves a think block open.
    pub fn ends_in_reasoning(&self, prompt: &str) -> bool {
        let turn = &prompt[prompt.rfind(&self.turn_start).unwrap_or(0)..];
        turn.rfind(self.think_open.as_str()) > turn.rfind(self.think_close.as_str())
    }

    /// The length of an end-of-turn marker, or of what may yet become one, at the end of `text`.
    #[inline]
    pub fn turn_end_len(&self, text: &[u8], ended: bool) -> usize {
        let marker = self.turn_end.as_bytes();
        let after = text.iter().rev().take(marker.len()).position(|&byte| byte == b'<');
        let Some(len) = after.map(|after| after + 1) else { return 0 };
        let counts = !ended || len + 1 >= marker.len();
        if counts && common_prefix(&text[text.len() - len..], marker) == len { len } else { 0 }
    }

    /// Matches the start of a call, up to the end of its name.
    pub fn opener<'a>(&self, at: Cursor<'a>, bare: Bare) -> Match<(Opener<'a>, Cursor<'a>)> {
        let grouped = at.tag(&self.group_open).and_then(|at| {
            let (opener, after) = self.name_or_cut(at.gap().tag(&self.call_open)?)?;
            // Unless all else is as in a real call, a sentence that goes on makes it a mention.
            if !(at.rest.starts_with('\n') && self.tools.find(opener.name).is_some()) {
                require(matches!(after.next_in_line()?, b'\n' | b'<'))?;
            }
            Ok((opener, after))
        });
        grouped.or_try(|| {
            require(bare != Bare::Never)?;
            let at = at.tag(&self.call_open)?;
            if bare == Bare::Always {
                return self.name_or_cut(at);
            }
            let (name, after) = self.name(at)?;
            require(self.tools.find(name).is_some())?;
            self.call_goes_on(after)?;
            Ok((Opener { name, cut_off: false }, after))
        })
    }

    fn name_or_cut<'a>(&self, at: Cursor<'a>) -> Match<(Opener<'a>, Cursor<'a>)> {
        match self.name(at) {
            Err(Miss::Short(_)) if at.stop.is_some() => {
                let name = at.rest.split('<').next().unwrap_or_default().trim_ascii();
                // Several words are prose.
                require(!name.contains(char::is_whitespace))?;
                Ok((Opener { name, cut_off: true }, at.skip(at.rest.len())))
            }
            found => found.map(|(name, after)| (Opener { name, cut_off: false }, after)),
        }
    }

    fn name<'a>(&self, at: Cursor<'a>) -> Match<(&'a str, Cursor<'a>)> {
        let (name, end) = at.gap().label(Ok)?;
        require(!name.is_empty())?;
        let after = match &self.dialect {
            Dialect::Qwen if end.rest.starts_with('>') => end.skip(1),
            Dialect::Qwen => self.call_goes_on(end).map(|()| end)?,
            Dialect::Hy { name_close, .. } => end.gap().tag(name_close).or_try(|| {
                require(self.tools.find(name).is_some())?;
                self.wrong_tag(end.gap()).or_try(|| {
                    self.stray(end.gap()).map(drop).or_try(|| self.call_goes_on(end)).and(Ok(end))
                })
            })?,
        };
        Ok((name, after))
    }

    /// Matches any tag that stands where the one that closes a name should.
    fn wrong_tag<'a>(&self, at: Cursor<'a>) -> Match<Cursor<'a>> {
        require(at.starts_with(|byte| byte == b'<')?)?;
        require(at.any_tag([&self.call_close, &self.group_close]).is_err())?;
        let name = at.rest.bytes().skip(1).take(MAX_TAG);
        let len = name.take_while(|b| b.is_ascii_alphanumeric() || b"/_:".contains(b)).count();
        let end = at.skip(1 + len);
        require(end.starts_with(|byte| byte == b'>')?)?;
        self.call_goes_on(end.skip(1)).and(Ok(end.skip(1)))
    }

    /// Matches if the next tag is one that may follow a name or a value.
    fn call_goes_on(&self, at: Cursor<'_>) -> Match<()> {
        let at = at.gap();
        let inside = at.any_tag([&self.key_open, &self.call_close, &self.group_close]);
        inside.or_try(|| self.next_call(at)).map(drop)
    }

    fn next_call<'a>(&self, at: Cursor<'a>) -> Match<Cursor<'a>> {
        at.tag(&self.group_open).map(Cursor::gap).or_try(|| Ok(at))?.tag(&self.call_open)
    }

    /// Matches a key, up to the start of its value.
    pub fn key<'a>(&self, at: Cursor<'a>) -> Match<(&'a str, Cursor<'a>)> {
        let at = at.tag(&self.key_open)?;
        match &self.dialect {
            Dialect::Qwen => {
                let (key, end) =
                    at.label(|end| require(!end.rest.starts_with('<')).and(Ok(end)))?;
                // A key that lacks its `>` ends with its line.
                Ok((key, end.skip(usize::from(end.rest.starts_with('>')))))
            }
            Dialect::Hy { key_close, value_open, .. } => {
                let others = [value_open, &self.call_close, &self.group_close];
                let (key, end) =
                    at.label(|end| end.tag(key_close).or_try(|| end.any_tag(others).and(Ok(end))))?;
                Ok((key, end.gap().tag(value_open)?))
            }
        }
    }

    /// Matches a tag of a call that means nothing between two arguments.
    pub fn stray<'a>(&self, at: Cursor<'a>) -> Match<Cursor<'a>> {
        at.tag(&self.value_close).or_try(|| match &self.dialect {
            Dialect::Qwen => Err(Miss::No),
            Dialect::Hy { name_close, key_close, value_open } => {
                at.any_tag([name_close, key_close, value_open])
            }
        })
    }

    /// Matches the end of a value. Nothing is escaped, so a tag counts only if what follows fits.
    ///
    /// `is_sibling` says whether a key names another of the tool's parameters.
    pub fn value_end<'a>(
        &self,
        at: Cursor<'a>,
        starts_line: bool,
        is_sibling: impl FnOnce(&str) -> bool,
    ) -> Match<Cursor<'a>> {
        let closed = at.tag(&self.value_close).and_then(|after| match self.call_goes_on(after) {
            Err(Miss::Short(_)) if at.stop.is_some() => Ok(after),
            next => next.and(Ok(after)),
        });
        closed.or_try(|| {
            let in_place = starts_line || !self.is_framed();
            let next_key = self.key(at).and_then(|(key, _)| require(in_place || is_sibling(key)));
            next_key.or_try(|| self.call_ends(at, in_place)).and(Ok(at))
        })
    }

    /// Matches the end of a call whose last value was never closed.
    fn call_ends(&self, at: Cursor<'_>, in_place: bool) -> Match<()> {
        let last = |after: Cursor<'_>| {
            require(in_place)?;
            if after.rest.is_empty() && after.stop == Some(Stop::EndOfTurn) {
                return Ok(());
            }
            self.next_call(after).map(drop)
        };
        // Closing tags that stand together in a line that goes on are part of the value.
        let both = |between: Cursor<'_>| {
            let after = between.gap().tag(&self.group_close)?;
            match between.next_in_line()? {
                b'\n' => Ok(()),
                _ if after.next_in_line()? == b'\n' => Ok(()),
                _ => self.next_call(after.gap()).map(drop),
            }
        };
        (at.tag(&self.call_close).and_then(|after| last(after.gap()).or_try(|| both(after))))
            .or_try(|| last(at.tag(&self.group_close)?.gap()))
    }
}
