//! How a conversation's buffers grow. Doubling would waste half of a long conversation's memory.

/// Growth by a fixed share keeps copying linear.
pub(crate) fn with_slack(len: usize) -> usize {
    len + len / 32 + 16
}

/// Makes room for `total` items in all.
#[inline]
pub(crate) fn reserve<T>(buffer: &mut Vec<T>, total: usize) {
    if buffer.capacity() < total {
        buffer.reserve_exact(with_slack(total) - buffer.len());
    }
}
