//! Where the values made while rendering live.

use crate::value::{Heap, HeapMark, Kind, Space, Value};

/// How many lanes accumulating variables share.
const LANES: usize = 32;

/// The heap for values made while rendering, and a lane for each variable that accumulates, so
/// that `ns.out = ns.out + x` finds `ns.out` at the end of its buffer.
#[derive(Debug)]
pub(crate) struct Arena {
    pub(crate) main: Heap,
    lanes: Vec<Heap>,
    /// Bytes that lanes have been given.
    pub(crate) lane_bytes: usize,
    lane_room: usize,
    /// The first node of `main` that was overwritten since the last release.
    pub(crate) first_overwritten: usize,
}

impl Default for Arena {
    fn default() -> Self {
        let main = Heap::new(Space::ARENA);
        Self { main, lanes: Vec::new(), lane_bytes: 0, lane_room: 0, first_overwritten: usize::MAX }
    }
}

/// A copy has the same room, or it would be [crowded](Arena::is_crowded) from the start.
impl Clone for Arena {
    fn clone(&self) -> Self {
        let mut main = self.main.clone();
        main.text.reserve_exact(self.main.text.capacity() - main.text.len());
        main.nodes.reserve_exact(self.main.nodes.capacity() - main.nodes.len());
        Self { main, lanes: self.lanes.clone(), ..*self }
    }
}

impl Arena {
    #[inline]
    pub(crate) fn heap(&self, space: Space) -> &Heap {
        let lane = usize::from(space.0.wrapping_sub(Space::ARENA.0 + 1));
        self.lanes.get(lane).unwrap_or(&self.main)
    }

    pub(crate) fn lane(&mut self, lane: usize) -> &mut Heap {
        let lane = lane % LANES;
        while self.lanes.len() <= lane {
            self.lanes.push(Heap::new(Space(Space::ARENA.0 + 1 + self.lanes.len() as u8)));
        }
        &mut self.lanes[lane]
    }

    #[inline]
    pub(crate) fn size(&self) -> usize {
        self.main.size() + self.lane_bytes
    }

    pub(crate) fn capacity(&self) -> usize {
        self.main.capacity() + self.lanes.iter().map(Heap::capacity).sum::<usize>()
    }

    #[inline]
    pub(crate) fn clear(&mut self) {
        self.main.clear();
        self.clear_lanes();
    }

    #[inline]
    pub(crate) fn clear_lanes(&mut self) {
        if self.lane_bytes != 0 {
            self.lanes.iter_mut().for_each(Heap::clear);
            self.lane_bytes = 0;
        }
    }

    /// After a conversation's full render, leaves room for what its updates make. They free
    /// little, since earlier records point here.
    pub(crate) fn make_room(&mut self, prompt_bytes: usize) {
        let slack = 1024 + prompt_bytes / 128;
        self.main.text.reserve_exact(self.main.text.len() + slack);
        self.main.nodes.reserve_exact(self.main.nodes.len() + slack / size_of::<Value>());
        self.lane_room = 3 * self.lane_bytes + slack;
    }

    /// Whether that room is nearly used, so that it is time for another full render.
    pub(crate) fn is_crowded(&self) -> bool {
        let Heap { text, nodes, .. } = &self.main;
        text.len() > text.capacity() / 4 * 3
            || nodes.len() > nodes.capacity() / 4 * 3
            || self.lane_bytes > self.lane_room
    }

    /// Frees what was made since `mark`, unless one of `live` or an older object may hold it.
    pub(crate) fn release(&mut self, mark: HeapMark, live: &[Value]) {
        let holds = |value: &Value| match value.kind() {
            _ if value.space() < Space::ARENA => false,
            Kind::Str | Kind::BigInt | Kind::Undefined => {
                value.space() == Space::ARENA && value.end() > mark.text
            }
            _ => value.space() > Space::ARENA || value.node_range().end > mark.nodes,
        };
        if self.first_overwritten >= mark.nodes && !live.iter().any(holds) {
            self.main.truncate(mark);
        }
        self.first_overwritten = usize::MAX;
    }
}
