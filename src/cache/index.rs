//! Finds the key that a body continues or comes close to. In order, those are its neighbours.

use std::collections::BTreeMap;
use std::ops::Bound::{Excluded, Included, Unbounded};
use std::sync::Arc;

use super::key::{BLOCK, Key, Query};

/// A shorter body is rendered in less time than a conversation is copied.
const MIN_BRANCH_BYTES: usize = 4096;

/// Names a conversation on the shelf.
pub(super) type Id = u64;

/// How a body relates to a conversation.
pub(super) enum Found {
    /// It has all of the conversation's messages.
    Continues(Id),
    /// It has most of them.
    Branches(Id),
}

#[derive(Clone, Copy)]
struct Target {
    id: Id,
    text_len: usize,
}

/// The keys of the conversations on the shelf.
#[derive(Default)]
pub(super) struct Index(BTreeMap<Arc<[u8]>, Target>);

impl Index {
    /// Returns the conversation that had this key before.
    pub(super) fn insert(&mut self, key: &Key, id: Id) -> Option<Id> {
        let target = Target { id, text_len: key.text_len };
        self.0.insert(Arc::clone(&key.bytes), target).map(|old| old.id)
    }

    pub(super) fn remove(&mut self, key: &Key) {
        self.0.remove(&key.bytes);
    }

    pub(super) fn find(&self, query: &Query<'_>) -> Option<Found> {
        let shared_blocks = |(len, _)| query.blocks_in(len);
        let mut blocks = self.neighbours(query.digests()).filter_map(shared_blocks).max()?;
        let mut may_branch = query.body_len() >= MIN_BRANCH_BYTES;
        loop {
            let probe = query.probe(blocks);
            let next_len = match self.longest_prefix(&probe, query.rest_at(blocks)) {
                Ok(id) => return Some(Found::Continues(id)),
                Err(len) => len,
            };
            if std::mem::take(&mut may_branch)
                && let Some(id) = self.closest(query, &probe, blocks)
            {
                return Some(Found::Branches(id));
            }
            blocks = query.blocks_in(next_len)?.min(blocks.checked_sub(1)?);
        }
    }

    /// The longest key of at least `min_len` bytes that `probe` starts with. Failing that, the
    /// most that any key before those shares with it.
    fn longest_prefix(&self, mut probe: &[u8], min_len: usize) -> Result<Id, usize> {
        loop {
            let (key, target) = self.at_or_before(probe).ok_or(0_usize)?;
            match common_prefix(key, probe) {
                len if len < min_len => return Err(len),
                len if len == key.len() => return Ok(target.id),
                len => probe = &probe[..len],
            }
        }
    }

    /// The conversation that shares the most text with the query, of those that share at least
    /// half of their own: copying any other would cost more than it saves.
    fn closest(&self, query: &Query<'_>, probe: &[u8], blocks: usize) -> Option<Id> {
        let rest_at = query.rest_at(blocks);
        let longer = self.neighbours(query.digests()).map(|(len, it)| (len.min(rest_at - 1), it));
        (self.neighbours(probe).chain(longer))
            .filter(|&(len, _)| len >= rest_at - 1)
            .map(|(len, target)| (blocks * BLOCK + len.saturating_sub(rest_at), target))
            .filter(|(shared, target)| 2 * shared >= target.text_len)
            .max_by_key(|&(shared, _)| shared)
            .map(|(_, target)| target.id)
    }

    /// The keys on either side of `probe`, and how many bytes each shares with it.
    fn neighbours(&self, probe: &[u8]) -> impl Iterator<Item = (usize, Target)> {
        let after = self.0.range::<[u8], _>((Excluded(probe), Unbounded)).next();
        let both = self.at_or_before(probe).into_iter().chain(after);
        both.map(|(key, target)| (common_prefix(key, probe), *target))
    }

    fn at_or_before(&self, probe: &[u8]) -> Option<(&Arc<[u8]>, &Target)> {
        self.0.range::<[u8], _>((Unbounded, Included(probe))).next_back()
    }
}

fn common_prefix(a: &[u8], b: &[u8]) -> usize {
    const STEP: usize = 32;
    let chunks = a.as_chunks::<STEP>().0.iter().zip(b.as_chunks::<STEP>().0);
    let at = STEP * chunks.take_while(|(a, b)| a == b).count();
    at + a[at..].iter().zip(&b[at..]).take_while(|(a, b)| a == b).count()
}
