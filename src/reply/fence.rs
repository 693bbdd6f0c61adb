//! Whether prose is inside Markdown code, where markers are examples.

/// A run of backticks or tildes.
#[derive(Clone, Copy, Debug)]
struct Run {
    mark: u8,
    len: usize,
}

/// What the current line has been so far.
#[derive(Clone, Copy, Debug, Default)]
enum Line {
    #[default]
    Indent,
    /// Indentation and a run that may grow.
    Run(Run),
    /// A run long enough for a fence, then whitespace or, if `info`, other text.
    Fence {
        run: Run,
        info: bool,
    },
    Text,
}

/// Follows code fences as CommonMark does, but at any indentation, since lists nest them.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Fences {
    open: Option<Run>,
    line: Line,
    /// Counted within the line.
    odd_backticks: bool,
    /// The line before this one opened the fence.
    first_line: bool,
}

impl Fences {
    #[inline]
    pub fn read(&mut self, text: &str) {
        for byte in text.bytes() {
            if !matches!(self.line, Line::Text) || byte == b'\n' || byte == b'`' {
                self.step(byte);
            }
        }
    }

    fn step(&mut self, byte: u8) {
        if byte == b'\n' {
            let open = self.after_line();
            let first_line = open.is_some() && self.open.is_none();
            *self = Self { open, first_line, ..Self::default() };
            return;
        }
        self.odd_backticks ^= byte == b'`';
        let blank = byte.is_ascii_whitespace();
        self.line = match self.line {
            Line::Indent if blank => Line::Indent,
            // A fence may open after a list item's marker.
            Line::Indent if self.open.is_none() && b"-*+.)0123456789".contains(&byte) => {
                Line::Indent
            }
            Line::Indent if matches!(byte, b'`' | b'~') => Line::Run(Run { mark: byte, len: 1 }),
            Line::Run(run) if byte == run.mark => Line::Run(Run { len: run.len + 1, ..run }),
            Line::Run(run) if run.len >= 3 => Line::Fence { run, info: !blank },
            // More backticks on the line make it a code span.
            Line::Fence { run, .. } if byte == b'`' && run.mark == b'`' => Line::Text,
            Line::Fence { run, info } => Line::Fence { run, info: info || !blank },
            _ => Line::Text,
        };
    }

    /// The fence that is open if the line ends here.
    fn after_line(&self) -> Option<Run> {
        let (run, info) = match self.line {
            Line::Run(run) if run.len >= 3 => (run, false),
            Line::Fence { run, info } => (run, info),
            _ => return self.open,
        };
        match self.open {
            None => Some(run),
            Some(open) if !info && run.mark == open.mark && run.len >= open.len => None,
            open => open,
        }
    }

    pub fn in_fence(&self) -> bool {
        self.after_line().is_some()
    }

    /// Whether what comes after `newlines` more newlines starts the first line in a fence, which
    /// was then opened to show it.
    pub fn starts_fence(mut self, newlines: usize) -> bool {
        (0..newlines).for_each(|_| self.step(b'\n'));
        self.first_line && matches!(self.line, Line::Indent)
    }

    pub fn in_span(&self) -> bool {
        self.odd_backticks && matches!(self.line, Line::Text | Line::Run(Run { len: 1, .. }))
    }
}
