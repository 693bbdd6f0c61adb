//! The values that templates compute with.
//!
//! A [`Value`] is two machine words and is `Copy`. Strings and containers are offsets into a
//! numbered [`Space`], so a value has no lifetime and a conversation can keep it between calls.

mod heap;
mod types;
mod word;

use std::num::NonZeroU64;
use std::ops::Range;

pub(crate) use heap::{Heap, HeapMark, MAX_UNINDEXED, Mark, Workspace, key_order, marks_in};
pub use types::Types;
pub use word::Word;
pub(crate) use word::{JSON_KEYS, WORD_TEXT};

/// What a value is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Kind {
    /// Jinja's `Undefined`. Its text, if any, is the name that was looked up.
    Undefined = 1,
    /// `None`.
    None,
    /// `True` or `False`.
    Bool,
    /// An integer that fits `i64`.
    Int,
    /// Any other integer. Its text is its decimal digits.
    BigInt,
    /// A float.
    Float,
    /// A string.
    Str,
    /// A run of nodes, read as its `Form` says.
    List,
    /// A dict: a run of nodes, keys alternating with values.
    Map,
    /// The list `messages[start..]`. It has no length of its own, so that the store sees every
    /// use that depends on where the conversation ends.
    History,
    /// A `range`.
    Range,
    /// Something with mutable fields, told apart by its `Form`.
    Object,
    /// A macro. Its number stands in place of an author, and its nodes are what it carries.
    Macro,
    /// A built-in function or a bound method that is not being called.
    Builtin,
}

/// The Python type behind a [`Kind::List`] or [`Kind::Object`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub(crate) enum Form {
    List,
    Tuple,
    /// The three views of a dict share its nodes.
    Keys,
    Values,
    Items,
    /// One field: a dict of the attributes.
    Namespace,
    /// A `loop` that the template passes around. Laid out as a namespace.
    Loop,
    /// The items not yet taken, and the failure that follows them. `ops::sequence` reads it.
    Generator,
    Cycler,
    Joiner,
}

/// A store of text and nodes that values point into.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Space(pub(crate) u8);

impl Space {
    /// Its text is that of every [`Word`]; its nodes are the messages that the template sees.
    pub(crate) const COMMON: Self = Self(0);
    pub(crate) const LITERALS: Self = Self(1);
    /// Variables from the options.
    pub(crate) const SERVER: Self = Self(2);
    /// The request, apart from its messages.
    pub(crate) const HEAD: Self = Self(3);
    /// The messages as the client sent them.
    pub(crate) const SENT: Self = Self(4);
    /// What shaping made of those messages.
    pub(crate) const SHAPED: Self = Self(5);
    /// Values made while rendering. Higher spaces are the arena's lanes.
    pub(crate) const ARENA: Self = Self(6);
}

/// Who wrote a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Author(pub(crate) u32);

impl Author {
    pub(crate) const TEMPLATE: Self = Self(0);
    /// The request, outside its messages.
    pub(crate) const HEAD: Self = Self(1);
    /// Not an author: labels the mark of a `{% generation %}` block.
    pub(crate) const GENERATION: Self = Self(u32::MAX);

    /// The message at `index` of those that the client sent.
    pub(crate) const fn message(index: usize) -> Self {
        Self((index as u32).saturating_add(2))
    }
}

/// One bit of a value's head.
#[derive(Clone, Copy)]
pub(crate) struct Flag(u64);

impl Flag {
    /// A string that JSON can hold without escapes. Not every such string has the flag.
    pub(crate) const PLAIN: Self = Self(1 << 24);
    /// A tuple from `groupby`, whose items are also `grouper` and `list`.
    pub(crate) const GROUP: Self = Self::PLAIN;
    /// A string that went through `|safe` or `|escape`.
    pub(crate) const MARKUP: Self = Self(1 << 25);
    /// A list that is read back to front.
    pub(crate) const REVERSED: Self = Self(1 << 26);
    /// A dict whose pairs are followed by their indices in [`key_order`].
    pub(crate) const INDEXED: Self = Self(1 << 27);
    /// An object, or a container that holds one. It cannot be kept between renders.
    pub(crate) const MUTABLE: Self = Self(1 << 28);
    /// The undefined value of an argument that was left out.
    pub(crate) const OMITTED: Self = Self(1 << 29);
    /// The undefined value of a special token that nothing supplied. Printing it is an error.
    pub(crate) const UNSUPPLIED: Self = Self(1 << 30);
}

/// A Jinja value. `==` compares handles; Python's equality is an operation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Value {
    /// From the lowest byte: kind, space, word or form, flags, then the author (four bytes).
    head: NonZeroU64,
    /// A number, or a start (low half) and a length (high half).
    body: u64,
}

impl Default for Value {
    fn default() -> Self {
        Self::UNDEFINED
    }
}

impl Value {
    /// An undefined value with no name.
    pub const UNDEFINED: Self = Self::new(Kind::Undefined, 0, 0);
    /// An argument that was left out.
    pub const OMITTED: Self = Self::UNDEFINED.with(Flag::OMITTED);
    /// `None`.
    pub const NONE: Self = Self::new(Kind::None, 0, 0);
    /// A built-in function or bound method.
    pub const BUILTIN: Self = Self::new(Kind::Builtin, 0, 0);
    /// The variable `messages`.
    pub const MESSAGES: Self = Self::history(0);
    pub(crate) const EMPTY_STR: Self = Self::span(Kind::Str, Space::COMMON, 0, 0);
    pub(crate) const EMPTY_LIST: Self = Self::span(Kind::List, Space::HEAD, 0, 0);
    pub(crate) const EMPTY_MAP: Self = Self::span(Kind::Map, Space::HEAD, 0, 0);

    #[inline]
    const fn new(kind: Kind, rest: u64, body: u64) -> Self {
        Self::from_bits(kind as u64 | rest, body)
    }

    #[inline]
    const fn from_bits(head: u64, body: u64) -> Self {
        let head = match NonZeroU64::new(head) {
            Some(head) => head,
            None => NonZeroU64::MIN,
        };
        Self { head, body }
    }

    /// The handle as bytes, for [`Value::from_bytes`].
    pub(crate) const fn to_bytes(self) -> [u8; 16] {
        (self.head.get() as u128 | (self.body as u128) << 64).to_le_bytes()
    }

    pub(crate) const fn from_bytes(bytes: [u8; 16]) -> Self {
        let bits = u128::from_le_bytes(bytes);
        Self::from_bits(bits as u64, (bits >> 64) as u64)
    }

    /// Replaces the bits of the head that `mask` selects.
    #[inline]
    const fn patch(self, mask: u64, bits: u64) -> Self {
        Self::from_bits(self.head.get() & !mask | bits, self.body)
    }

    /// A boolean.
    #[inline]
    pub const fn bool(value: bool) -> Self {
        Self::new(Kind::Bool, 0, value as u64)
    }

    /// An integer.
    #[inline]
    pub const fn int(value: i64) -> Self {
        Self::new(Kind::Int, 0, value as u64)
    }

    /// A float.
    #[inline]
    pub const fn float(value: f64) -> Self {
        Self::new(Kind::Float, 0, value.to_bits())
    }

    /// The macro with this number.
    pub const fn function(number: usize) -> Self {
        Self::new(Kind::Macro, 0, 0).by(Author(number as u32))
    }

    /// A string at `start` in the template's literals. A [`Word`] must use [`Value::word`].
    pub const fn literal(start: usize, len: usize) -> Self {
        Self::span(Kind::Str, Space::LITERALS, start, len)
    }

    /// A well-known string.
    #[inline]
    pub const fn word(word: Word) -> Self {
        let (start, len) = word.place();
        Self::span(Kind::Str, Space::COMMON, start, len)
            .patch(0, (word as u64 + 1) << 16)
            .with(Flag::PLAIN)
    }

    /// `len` bytes, items, pairs or fields from `start` in `space`.
    #[inline]
    pub(crate) const fn span(kind: Kind, space: Space, start: usize, len: usize) -> Self {
        Self::new(kind, (space.0 as u64) << 8, 0).at(start, len)
    }

    #[inline]
    pub(crate) const fn history(start: usize) -> Self {
        Self::span(Kind::History, Space::COMMON, start, 0)
    }

    #[inline]
    pub(crate) const fn range(start: i32, stop: i32, step: i32) -> Self {
        Self::new(Kind::Range, (step as u32 as u64) << 32, 0)
            .at(start as u32 as usize, stop as u32 as usize)
    }

    /// What the value is.
    #[inline]
    pub const fn kind(self) -> Kind {
        match self.head.get() as u8 {
            1 => Kind::Undefined,
            2 => Kind::None,
            3 => Kind::Bool,
            4 => Kind::Int,
            5 => Kind::BigInt,
            6 => Kind::Float,
            7 => Kind::Str,
            8 => Kind::List,
            9 => Kind::Map,
            10 => Kind::History,
            11 => Kind::Range,
            12 => Kind::Object,
            13 => Kind::Macro,
            _ => Kind::Builtin,
        }
    }

    /// Whether the value is of this kind.
    #[inline]
    pub const fn is(self, kind: Kind) -> bool {
        self.head.get() as u8 == kind as u8
    }

    /// Whether the value is of this kind and points into this space.
    #[inline]
    pub(crate) const fn is_in(self, kind: Kind, space: Space) -> bool {
        self.head.get() as u16 == kind as u16 | (space.0 as u16) << 8
    }

    /// The same handle, read as another kind.
    #[inline]
    pub(crate) const fn as_kind(self, kind: Kind) -> Self {
        self.patch(0xff, kind as u64)
    }

    /// Whether this is a string that no `|safe` or `|escape` made.
    #[inline]
    pub const fn is_ordinary_str(self) -> bool {
        self.head.get() & (0xff | Flag::MARKUP.0) == Kind::Str as u64
    }

    /// The value of a boolean.
    #[inline]
    pub const fn as_bool(self) -> Option<bool> {
        if self.is(Kind::Bool) { Some(self.body != 0) } else { None }
    }

    /// The value of an integer that fits `i64`. A boolean is not one.
    #[inline]
    pub const fn as_int(self) -> Option<i64> {
        if self.is(Kind::Int) { Some(self.body as i64) } else { None }
    }

    /// The value of a float.
    #[inline]
    pub const fn as_float(self) -> Option<f64> {
        if self.is(Kind::Float) { Some(f64::from_bits(self.body)) } else { None }
    }

    /// The start, stop and step of a range.
    #[inline]
    pub(crate) const fn bounds(self) -> (i64, i64, i64) {
        let step = (self.head.get() >> 32) as i32;
        (self.body as i32 as i64, (self.body >> 32) as i32 as i64, step as i64)
    }

    #[inline]
    pub(crate) const fn space(self) -> Space {
        Space((self.head.get() >> 8) as u8)
    }

    #[inline]
    pub(crate) const fn start(self) -> usize {
        self.body as u32 as usize
    }

    /// Bytes of a string, items of a list, pairs of a dict or fields of an object.
    #[inline]
    pub(crate) const fn len(self) -> usize {
        (self.body >> 32) as usize
    }

    #[inline]
    pub(crate) const fn end(self) -> usize {
        self.start() + self.len()
    }

    /// The items of a list or a range.
    #[inline]
    pub(crate) fn count(self) -> usize {
        if !self.is(Kind::Range) {
            return self.len();
        }
        let (start, stop, step) = self.bounds();
        let distance = ((stop - start) * step.signum()).max(0) as u64;
        distance.div_ceil(step.unsigned_abs().max(1)) as usize
    }

    /// The nodes that a container or an object points to.
    #[inline]
    pub(crate) const fn node_range(self) -> Range<usize> {
        let paired = self.is(Kind::Map) || self.is_view();
        self.start()..self.start() + (self.len() << paired as u32)
    }

    /// The same head, pointing elsewhere in its space.
    #[inline]
    pub(crate) const fn at(self, start: usize, len: usize) -> Self {
        let body = start as u32 as u64 | (len as u64) << 32;
        Self { head: self.head, body }
    }

    /// Some bytes of a string. It keeps its author and flags.
    #[inline]
    pub(crate) const fn substring(self, bytes: Range<usize>) -> Self {
        self.patch(0xff << 16, 0).at(self.start() + bytes.start, bytes.end - bytes.start)
    }

    /// Which word a string is known to be. Only dict keys are always recognised.
    #[inline]
    pub(crate) const fn word_id(self) -> u8 {
        (self.head.get() >> 16) as u8
    }

    /// Whether both have one kind and one word or form.
    #[inline]
    pub(crate) const fn is_like(self, other: Self) -> bool {
        (self.head.get() ^ other.head.get()) & 0x00ff_00ff == 0
    }

    /// Whether this is a string that was recognised as `word`.
    #[inline]
    pub(crate) const fn is_word(self, word: Word) -> bool {
        self.is_like(Self::word(word))
    }

    /// Whether this is a list or an object of this form.
    #[inline]
    pub(crate) const fn is_form(self, form: Form) -> bool {
        let kind = if form as u8 <= Form::Items as u8 { Kind::List } else { Kind::Object };
        self.is(kind) && self.word_id() == form as u8
    }

    /// Whether this is the keys, values or items of a dict.
    #[inline]
    pub(crate) const fn is_view(self) -> bool {
        self.is(Kind::List) && self.word_id() >= Form::Keys as u8
    }

    #[inline]
    pub(crate) const fn with_form(self, form: Form) -> Self {
        self.patch(0xff << 16, (form as u64) << 16)
    }

    /// The keys, values or items of a dict.
    #[inline]
    pub(crate) const fn view(self, form: Form) -> Self {
        self.as_kind(Kind::List).with_form(form)
    }

    #[inline]
    pub(crate) const fn has(self, flag: Flag) -> bool {
        self.head.get() & flag.0 != 0
    }

    #[inline]
    pub(crate) const fn with(self, flag: Flag) -> Self {
        self.patch(0, flag.0)
    }

    #[inline]
    pub(crate) const fn with_if(self, flag: Flag, on: bool) -> Self {
        self.patch(flag.0, flag.0 * on as u64)
    }

    /// Who wrote a value that is outside the arena. Ranges and macros have no author.
    #[inline]
    pub(crate) const fn author(self) -> Author {
        Author((self.head.get() >> 32) as u32)
    }

    #[inline]
    pub(crate) const fn by(self, author: Author) -> Self {
        self.patch(0xffff_ffff << 32, (author.0 as u64) << 32)
    }

    /// The undefined result of looking up `key`.
    #[inline]
    pub const fn undefined(key: Self) -> Self {
        if key.is(Kind::Str) { key.as_kind(Kind::Undefined) } else { Self::UNDEFINED }
    }

    /// This argument, or `default` if it was left out.
    #[inline]
    pub(crate) const fn or(self, default: Self) -> Self {
        if self.has(Flag::OMITTED) { default } else { self }
    }

    /// Whether this argument was left out or is `None`.
    #[inline]
    pub(crate) const fn is_absent(self) -> bool {
        self.has(Flag::OMITTED) || self.is(Kind::None)
    }
}
