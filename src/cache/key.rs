//! Abridges the text of a body's messages to a key, without parsing it.
//!
//! A key is the tenant, a digest of each whole block of the text, and the rest as it is. So texts
//! that start alike have keys that start alike. A key only chooses a conversation, which then
//! compares every byte: a collision costs time, and cannot cross tenants or change a prompt.

use std::hash::{BuildHasher, Hasher};
use std::sync::{Arc, LazyLock};

use memchr::memmem::Finder;

/// Bytes of text to a digest.
pub(super) const BLOCK: usize = 1024;

/// What precedes a digest in a key, and what precedes the rest.
const DIGEST_TAG: u8 = 1;
const REST_TAG: u8 = 0;
const DIGEST_BYTES: usize = 1 + size_of::<u64>();

/// What a conversation is found by.
pub(super) struct Key {
    pub(super) bytes: Arc<[u8]>,
    /// The length of the text that it stands for.
    pub(super) text_len: usize,
}

/// A body, from where its messages start. Where they end is known only once it has been read.
pub(super) struct Query<'b> {
    body: &'b [u8],
    start: usize,
    /// The tenant and all the digests.
    digests: Vec<u8>,
    tenant_len: usize,
}

impl<'b> Query<'b> {
    pub(super) fn new(tenant: &[u8], body: &'b [u8], hasher: &impl BuildHasher) -> Self {
        let start = messages_start(body).unwrap_or(0);
        let blocks = body[start..].as_chunks::<BLOCK>().0;
        let tenant_len = size_of::<usize>() + tenant.len();
        let mut digests = Vec::with_capacity(tenant_len + blocks.len() * DIGEST_BYTES);
        digests.extend(tenant.len().to_le_bytes());
        digests.extend(tenant);
        for block in blocks {
            let mut digest = hasher.build_hasher();
            digest.write(block);
            digests.push(DIGEST_TAG);
            digests.extend(digest.finish().to_le_bytes());
        }
        Self { body, start, digests, tenant_len }
    }

    pub(super) fn body_len(&self) -> usize {
        self.body.len()
    }

    /// The tenant and all the digests.
    pub(super) fn digests(&self) -> &[u8] {
        &self.digests
    }

    /// How many digests lie within the first `len` bytes of a key. `None` if the tenant does not.
    pub(super) fn blocks_in(&self, len: usize) -> Option<usize> {
        Some(len.checked_sub(self.tenant_len)? / DIGEST_BYTES)
    }

    /// Where the rest starts in a key with this many digests.
    pub(super) fn rest_at(&self, blocks: usize) -> usize {
        self.tenant_len + blocks * DIGEST_BYTES + 1
    }

    /// What starts with the key of every prefix of the text that has this many whole blocks.
    pub(super) fn probe(&self, blocks: usize) -> Vec<u8> {
        self.spell(blocks, self.body.len().min(self.start + (blocks + 1) * BLOCK))
    }

    /// The key of the body, whose last message ends at `end`.
    pub(super) fn key(&self, end: usize) -> Key {
        // What looked like the messages may be something that follows them.
        let end = if (self.start..=self.body.len()).contains(&end) { end } else { self.body.len() };
        let text_len = end - self.start;
        Key { bytes: self.spell(text_len / BLOCK, end).into(), text_len }
    }

    fn spell(&self, blocks: usize, end: usize) -> Vec<u8> {
        let digests = &self.digests[..self.rest_at(blocks) - 1];
        [digests, &[REST_TAG], &self.body[self.start + blocks * BLOCK..end]].concat()
    }
}

/// Where the first list of objects that is named `messages` starts, at any depth. A string cannot
/// look like one, as its quotes are escaped.
fn messages_start(body: &[u8]) -> Option<usize> {
    static NAME: LazyLock<Finder<'static>> = LazyLock::new(|| Finder::new(r#""messages""#));
    NAME.find_iter(body).find_map(|at| {
        let value = body[at + NAME.needle().len()..].trim_ascii_start().strip_prefix(b":")?;
        let items = value.trim_ascii_start().strip_prefix(b"[")?.trim_ascii_start();
        items.starts_with(b"{").then_some(body.len() - items.len())
    })
}
