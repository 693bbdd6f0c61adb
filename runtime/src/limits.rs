//! Bounds on a request and on the work that it causes.

/// Bounds on a request and on the work that it causes. Past one, the error names it.
///
/// Sizes above 1 GiB count as 1 GiB, and a depth above 500 as 500.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// Bytes of a request body, or of all that a conversation was given. Default 64 MiB.
    pub body_bytes: usize,
    /// Nesting of JSON arrays and objects. Default 256.
    pub depth: usize,
    /// Messages in a request or a conversation. Default 100,000.
    pub messages: usize,
    /// Bytes of a prompt. Default 128 MiB.
    pub output_bytes: usize,
    /// Bytes of the values that a template builds while it runs. Default 256 MiB.
    pub memory_bytes: usize,
    /// Steps that a loaded template may take. A step is about one operation, or 64 bytes that
    /// an operation reads. Default 100 million.
    pub steps: u64,
    /// Macro calls within each other. Default 300.
    pub recursion: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            body_bytes: 64 << 20,
            depth: 256,
            messages: 100_000,
            output_bytes: 128 << 20,
            memory_bytes: 256 << 20,
            steps: 100_000_000,
            recursion: 300,
        }
    }
}

impl Limits {
    /// Keeps offsets within 32 bits and the parser within a thread's stack.
    pub(crate) fn clamped(self) -> Self {
        const MAX_BYTES: usize = 1 << 30;
        Self {
            body_bytes: self.body_bytes.min(MAX_BYTES),
            depth: self.depth.min(500),
            output_bytes: self.output_bytes.min(MAX_BYTES),
            memory_bytes: self.memory_bytes.min(MAX_BYTES),
            ..self
        }
    }
}
