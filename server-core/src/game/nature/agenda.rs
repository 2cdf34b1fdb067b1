//! The blocks that nature has yet to look at, in bounded memory. Those that find no room are
//! remembered as areas to sweep, so none is ever forgotten.

use embedded_storage::nor_flash::NorFlash;
use heapless::Vec;
use tinore_schemas::{BlockBox, BlockPos, ChunkKey, ChunkPos, Dimension};

use crate::Memory;
use crate::game::blocks::Site;
use crate::terrain::Generator;
use crate::world::{Unsettled, World};

const VISITS: usize = 128;
/// A block that is further from every area starts its own, while there is one to spare.
const NEARBY: u32 = 32;

/// A [`Site`] and its delay, in twelve bytes.
#[derive(Clone, Copy)]
struct Visit {
    x: i32,
    z: i32,
    y: i16,
    dimension: Dimension,
    ticks_left: u8,
}

impl Visit {
    fn site(&self) -> Site {
        Site { dimension: self.dimension, pos: BlockPos::new(self.x, self.y.into(), self.z) }
    }
}

#[derive(Default)]
pub(super) struct Agenda {
    visits: Vec<Visit, VISITS>,
    overflow: Unsettled,
    sweep: Option<Sweep>,
}

impl Agenda {
    pub fn add(&mut self, site: Site, ticks_left: u8) {
        let Site { dimension, pos: pos @ BlockPos { x, y, z } } = site;
        if !pos.is_in_world() {
            return;
        }
        if let Some(visit) = self.visits.iter_mut().find(|visit| visit.site() == site) {
            visit.ticks_left = visit.ticks_left.min(ticks_left);
        } else if self.visits.push(Visit { x, z, y: y as i16, dimension, ticks_left }).is_err() {
            cover(&mut self.overflow, dimension, BlockBox::between(pos, pos));
        }
    }

    /// Areas that cover all that waits.
    pub fn unsettled(&self) -> Unsettled {
        let mut areas = self.overflow.clone();
        if let Some(Sweep { area, chunk, is_done: false, .. }) = self.sweep {
            cover(&mut areas, chunk.dimension, area);
        }
        for Site { dimension, pos } in self.visits.iter().map(Visit::site) {
            cover(&mut areas, dimension, BlockBox::between(pos, pos));
        }
        areas
    }

    pub fn resume(&mut self, areas: Unsettled) {
        self.overflow = areas;
    }

    pub fn tick(&mut self) {
        self.visits
            .iter_mut()
            .for_each(|visit| visit.ticks_left = visit.ticks_left.saturating_sub(1));
    }

    /// The longest waiting of those that are due.
    pub fn take_due(&mut self) -> Option<Site> {
        let place = self.visits.iter().position(|visit| visit.ticks_left == 0)?;
        Some(self.visits.remove(place).site())
    }

    /// The sweep to go on with, if there is one and there is room for what it finds.
    pub fn sweep(&mut self) -> Option<&mut Sweep> {
        if self.visits.len() > VISITS * 3 / 4 {
            return None;
        }
        if self.sweep.as_ref().is_none_or(|sweep| sweep.is_done) {
            let mut dimensions = Dimension::ALL.into_iter().zip(&mut self.overflow);
            let (dimension, areas) = dimensions.find(|(_, areas)| !areas.is_empty())?;
            self.sweep = Some(Sweep::new(dimension, areas.remove(0)));
        }
        self.sweep.as_mut()
    }
}

/// Widens the nearest area to take in `more`, or starts another.
fn cover(areas: &mut Unsettled, dimension: Dimension, more: BlockBox) {
    let (areas, pos) = (&mut areas[dimension as usize], more.min);
    let distance = |area: &BlockBox| {
        let across = pos.x.abs_diff(pos.x.clamp(area.min.x, area.max.x));
        across.max(pos.z.abs_diff(pos.z.clamp(area.min.z, area.max.z)))
    };
    let is_full = areas.is_full();
    match areas.iter_mut().min_by_key(|area| distance(area)) {
        Some(area) if is_full || distance(area) <= NEARBY => {
            area.min = BlockBox::between(area.min, more.min).min;
            area.max = BlockBox::between(area.max, more.max).max;
        }
        _ => areas.extend([more]),
    }
}

/// A walk through the stored changes of the chunks in and around an area.
pub(super) struct Sweep {
    pub area: BlockBox,
    chunk: ChunkKey,
    /// The index within the chunk to go on from.
    next: u32,
    is_done: bool,
}

impl Sweep {
    fn new(dimension: Dimension, area: BlockBox) -> Self {
        let chunk = ChunkKey::new(dimension, area.min.offset(-1, 0, -1).chunk());
        Self { area, chunk, next: 0, is_done: false }
    }

    /// The next change, or `None` for a step that only moved on to another chunk.
    pub fn advance<M: Memory, F: NorFlash, G: Generator>(
        &mut self,
        world: &mut World<M, F, G>,
    ) -> Option<Site> {
        let ChunkKey { dimension, pos } = self.chunk;
        if let Some(at) = world.next_change(self.chunk, self.next) {
            self.next = at.index() + 1;
            return Some(Site { dimension, pos: pos.block(at) });
        }
        let first = self.area.min.offset(-1, 0, -1).chunk();
        let last = self.area.max.offset(1, 0, 1).chunk();
        let after = ChunkKey::new(dimension, ChunkPos::new(pos.x, pos.z + 1));
        match world.next_chunk(after).filter(|chunk| chunk.dimension == dimension) {
            Some(ChunkKey { pos: ChunkPos { x, z }, .. }) => {
                let (x, z) = if z > last.z { (x + 1, first.z) } else { (x, z.max(first.z)) };
                (self.chunk.pos, self.next, self.is_done) = (ChunkPos::new(x, z), 0, x > last.x);
            }
            None => self.is_done = true,
        }
        None
    }
}
