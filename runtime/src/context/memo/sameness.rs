//! Decides whether a value of this render is the one that the last render had.

use crate::context::Store;
use crate::value::{Author, Flag, Kind, Space, Value};

/// Containers nested deeper than this count as changed.
const MAX_DEPTH: usize = 8;

/// What has become of the request since the last render.
pub(super) struct Sameness<'s> {
    pub(super) store: &'s Store<'s>,
    /// How many leading messages are as they were.
    pub(super) untouched: usize,
    /// Whether that is all that there were.
    pub(super) only_added: bool,
    /// Whether equal strings must also have equal authors.
    pub(super) authors: bool,
}

fn is_in_message(value: Value) -> bool {
    matches!(value.space(), Space::SENT | Space::SHAPED)
}

impl Sameness<'_> {
    /// Whether a value from the last render still points at what it did.
    fn survives(&self, value: Value) -> bool {
        if is_in_message(value) {
            // No message stands later in the history than it stood in the request.
            let messages = Author::message(0)..Author::message(self.untouched);
            self.only_added || messages.contains(&value.author())
        } else {
            value.space() != Space::COMMON || !value.is(Kind::List) || value.end() <= self.untouched
        }
    }

    /// Whether code that was given `old` would do the same with `new`.
    #[inline]
    pub(super) fn holds(&self, old: Value, new: Value) -> bool {
        self.holds_at(old, new, 0)
    }

    #[inline]
    fn holds_at(&self, old: Value, new: Value, depth: usize) -> bool {
        if old.has(Flag::MUTABLE) {
            false
        } else if old == new {
            self.survives(old)
        } else {
            // A record may keep either handle, and only one of them is checked from now on. So
            // neither may point into a message.
            !is_in_message(old) && !is_in_message(new) && self.is_copy(old, new, depth)
        }
    }

    fn is_copy(&self, old: Value, new: Value, depth: usize) -> bool {
        let store = self.store;
        if old.len() != new.len() {
            return false;
        }
        if old.is_ordinary_str() && new.is_ordinary_str() {
            store.owe(old.len() / 64);
            return store.same_text(old, new)
                && (!self.authors || store.marks(old, 0).eq(store.marks(new, 0)));
        }
        let is_made = old.space() >= Space::ARENA && (old.is(Kind::List) || old.is(Kind::Map));
        is_made && depth < MAX_DEPTH && old.at(0, 0) == new.at(0, 0) && {
            let nodes = old.node_range().len();
            store.owe(nodes);
            (0..nodes).all(|at| self.holds_at(store.node(old, at), store.node(new, at), depth + 1))
        }
    }

    /// How many passes of a loop see the same item, and the same next one, as before.
    pub(super) fn passes(&self, old: Value, new: Value) -> usize {
        if old.is(Kind::History) && old == new {
            // Looking ahead in a history counts towards the reach.
            return self.untouched.saturating_sub(old.start());
        }
        if self.holds(old, new) { usize::MAX } else { self.items(old, new).saturating_sub(1) }
    }

    /// How many leading items two sequences share.
    fn items(&self, old: Value, new: Value) -> usize {
        let shorter = old.count().min(new.count());
        if old.is(Kind::Range) && new.is(Kind::Range) {
            let ((start, _, step), (new_start, _, new_step)) = (old.bounds(), new.bounds());
            if (start, step) == (new_start, new_step) { shorter } else { 0 }
        } else if !old.is(Kind::List) || !new.is(Kind::List) || old.has(Flag::MUTABLE) {
            0
        } else if old.at(old.start(), 0) == new.at(new.start(), 0) && !old.has(Flag::REVERSED) {
            match old.space() {
                Space::COMMON => shorter.min(self.untouched.saturating_sub(old.start())),
                _ if self.survives(old) => shorter,
                _ => 0,
            }
        } else if old.space() >= Space::ARENA && !old.is_view() {
            let holds = |&at: &usize| self.holds(self.store.nth(old, at), self.store.nth(new, at));
            let shared = (0..shorter).take_while(holds).count();
            self.store.owe(shared);
            shared
        } else {
            0
        }
    }
}
