//! Where the values made while rendering live.

use std::iter::once;

use super::room::Room;
use crate::value::{Heap, HeapMark, Kind, Space, Value};

/// How many lanes accumulating variables share.
const LANES: usize = 32;

/// The heap for values made while rendering, and a lane for each variable that accumulates, so
/// that `ns.out = ns.out + x` finds `ns.out` at the end of its buffer.
#[derive(Clone, Debug)]
pub(crate) struct Arena {
    pub(crate) main: Heap,
    lanes: Vec<Heap>,
    /// Bytes that lanes have been given.
    pub(crate) lane_bytes: usize,
    /// A conversation's: that of `main`, and then those of the lanes.
    rooms: Vec<Room>,
    is_crowded: bool,
    /// The first node of `main` that was overwritten since the last release.
    pub(crate) first_overwritten: usize,
}

impl Default for Arena {
    fn default() -> Self {
        let (main, first_overwritten) = (Heap::new(Space::ARENA), usize::MAX);
        let (lanes, lane_bytes, rooms, is_crowded) = Default::default();
        Self { main, lanes, lane_bytes, rooms, is_crowded, first_overwritten }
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
        self.main.capacity()
            + self.lanes.iter().map(Heap::capacity).sum::<usize>()
            + self.lanes.capacity() * size_of::<Heap>()
            + self.rooms.capacity() * size_of::<Room>()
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

    /// Empties it for a conversation's full render.
    pub(crate) fn restart(&mut self) {
        self.clear();
        self.rooms.resize_with(1 + self.lanes.len(), Room::default);
        self.rooms.iter_mut().for_each(Room::restart);
    }

    /// After a conversation's render, leaves room for what its updates make.
    pub(crate) fn make_room(&mut self, is_full_render: bool, prompt_bytes: usize) {
        let slack = 1024 + prompt_bytes / 128;
        self.rooms.resize_with(1 + self.lanes.len(), Room::default);
        self.is_crowded = false;
        for (heap, room) in once(&mut self.main).chain(&mut self.lanes).zip(&mut self.rooms) {
            self.is_crowded |= room.settle(heap, is_full_render, slack);
        }
    }

    /// Whether that room is nearly used, so that it is time for another full render.
    pub(crate) fn is_crowded(&self) -> bool {
        self.is_crowded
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
            if let Some(room) = self.rooms.first_mut() {
                room.note_peak(&self.main);
            }
            self.main.truncate(mark);
        }
        self.first_overwritten = usize::MAX;
    }
}
