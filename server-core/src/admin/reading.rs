//! Reads a world out, a page at a time. The cursor holds all the state, so any page can be asked
//! for again, and a reader who goes away leaves nothing behind.

use tinore_schemas::admin::{Page, ReadCursor, ReadScope, ReadStage, Refusal};
use tinore_schemas::{
    BlockBox, BlockPos, ChangePacker, ChunkKey, ContainerRecord, Dimension, LocalPos, PlayerRecord,
    SECTIONS, WorldPart, WorldParts,
};

use crate::Platform;
use crate::feed::{Cursor, Overrun};
use crate::game::{Game, Happening};
use crate::terrain::ChunkChanges;

/// What a reply takes besides its parts, and a part besides its changes.
pub(super) const REPLY_OVERHEAD: usize = 56;
const PART_OVERHEAD: usize = 16;
/// Bounds the work of a page in which a filter matches little.
const CHUNKS_PER_KIB: usize = 32;

const ALL_CHANGES: ReadStage = ReadStage::Changes { chunk: ChunkKey::FIRST, index: 0 };
const ALL_ACCESS: ReadStage = ReadStage::Access { from: 0 };
const ALL_PLAYERS: ReadStage = ReadStage::Players { from: 0 };

/// Why a page ends before the world does.
enum Stop {
    PageFull,
    Refused(Refusal),
}

impl<E: Into<Refusal>> From<E> for Stop {
    fn from(error: E) -> Self {
        Self::Refused(error.into())
    }
}

struct PageWriter<'a> {
    room: &'a mut [u8],
    len: usize,
}

impl PageWriter<'_> {
    fn free(&self) -> usize {
        self.room.len() - self.len
    }

    fn push(&mut self, part: &WorldPart<'_>) -> Result<(), Stop> {
        let written = postcard::to_slice(part, &mut self.room[self.len..]);
        self.len += written.map_err(|_| Stop::PageFull)?.len();
        Ok(())
    }
}

pub(super) fn page<'a, P: Platform>(
    game: &mut Game<P>,
    scope: ReadScope,
    cursor: Option<ReadCursor>,
    scratch: &mut [u8],
    room: &'a mut [u8],
) -> Result<Page<'a>, Refusal> {
    // Half of a fill is a state that the world must never be seen in.
    if game.world.job().is_some() {
        return Err(Refusal::Busy);
    }
    let limit = room.len().saturating_sub(REPLY_OVERHEAD);
    let stage = match scope {
        ReadScope::Changes { dimension: Some(dimension), area: Some(area) } => {
            ReadStage::Changes { chunk: ChunkKey::new(dimension, area.min.chunk()), index: 0 }
        }
        ReadScope::Containers { dimension, min_x, .. } => {
            let before = BlockPos::new(min_x.saturating_sub(1), i32::MAX, i32::MAX);
            ReadStage::Containers { after: Some((dimension, before)) }
        }
        ReadScope::Changes { .. } | ReadScope::Snapshot => ALL_CHANGES,
        ReadScope::Players => ALL_PLAYERS,
        ReadScope::Access => ALL_ACCESS,
    };
    let start = ReadCursor { stage, edits: game.happenings.head().0, era: game.era };
    let mut reader = Reader {
        game,
        cursor: cursor.unwrap_or(start),
        page: PageWriter { room: &mut room[..limit], len: 0 },
        scratch,
    };
    let outcome = match scope {
        ReadScope::Changes { dimension, area } => reader.changes(dimension, area),
        ReadScope::Snapshot => reader.snapshot(cursor.is_none()),
        ReadScope::Players => reader.players(),
        ReadScope::Access => reader.access(),
        ReadScope::Containers { dimension, max_x, .. } => reader.containers((dimension, max_x)),
    };
    let next = match outcome {
        Ok(()) => None,
        Err(Stop::PageFull) => Some(reader.cursor),
        Err(Stop::Refused(refusal)) => return Err(refusal),
    };
    let len = reader.page.len;
    if game.world.has_failed() {
        return Err(Refusal::Storage);
    }
    Ok(Page { parts: WorldParts(&room[..len]), next })
}

struct Reader<'a, P: Platform> {
    game: &'a mut Game<P>,
    cursor: ReadCursor,
    page: PageWriter<'a>,
    scratch: &'a mut [u8],
}

impl<P: Platform> Reader<'_, P> {
    /// Nothing happens in the game during a call. So a page that catches up on edits and also
    /// reaches the end completes a picture of one instant.
    fn snapshot(&mut self, is_first_page: bool) -> Result<(), Stop> {
        if self.cursor.era != self.game.era {
            return Err(Refusal::Outpaced.into());
        }
        if is_first_page {
            self.page.push(&WorldPart::Spec(self.game.world.spec().clone()))?;
        }
        self.game.announce_changes();
        self.catch_up()?;
        self.changes(None, None)?;
        self.containers((Dimension::TheEnd, i32::MAX))?;
        while let ReadStage::Ground { page } = self.cursor.stage {
            self.cursor.stage = if page < self.game.ground.page_count() {
                self.page.push(&WorldPart::Ground(self.game.ground.page(page)))?;
                ReadStage::Ground { page: page + 1 }
            } else {
                ALL_ACCESS
            };
        }
        self.access()?;
        self.players()?;
        self.page.push(&WorldPart::State(self.game.state.clone()))
    }

    /// Up to a dimension and an x.
    fn containers(&mut self, last: (Dimension, i32)) -> Result<(), Stop> {
        while let ReadStage::Containers { after } = self.cursor.stage {
            let next = self.game.world.next_container(after)?;
            self.cursor.stage = match next.filter(|it| (it.dimension, it.pos.x) <= last) {
                None => ReadStage::Ground { page: 0 },
                Some(container) => {
                    let after = Some((container.dimension, container.pos));
                    self.page.push(&WorldPart::Container(container))?;
                    ReadStage::Containers { after }
                }
            };
        }
        Ok(())
    }

    fn access(&mut self) -> Result<(), Stop> {
        while let ReadStage::Access { from } = self.cursor.stage {
            self.cursor.stage = match self.game.world.next_access(from)? {
                None => ALL_PLAYERS,
                Some((slot, record)) => {
                    self.page.push(&WorldPart::Access(record))?;
                    ReadStage::Access { from: slot + 1 }
                }
            };
        }
        Ok(())
    }

    fn players(&mut self) -> Result<(), Stop> {
        while let ReadStage::Players { from } = self.cursor.stage {
            self.cursor.stage = match self.game.world.next_player(from)? {
                None => ReadStage::Finishing,
                Some((slot, saved)) => {
                    self.page.push(&WorldPart::Player(self.as_of_now(saved)))?;
                    ReadStage::Players { from: slot + 1 }
                }
            };
        }
        Ok(())
    }

    fn as_of_now(&self, saved: PlayerRecord) -> PlayerRecord {
        self.game.live_record(&saved.name).cloned().unwrap_or(saved)
    }

    fn catch_up(&mut self) -> Result<(), Stop> {
        loop {
            let has_read_players =
                matches!(self.cursor.stage, ReadStage::Players { .. } | ReadStage::Finishing);
            match self.game.happenings.peek(Cursor(self.cursor.edits)) {
                Ok(None) => return Ok(()),
                Ok(Some(Happening::Block { dimension, pos, .. })) => {
                    let change = self.game.world.change_at(dimension, pos);
                    self.page.push(&WorldPart::Edit { dimension, pos, change })?;
                }
                Ok(Some(Happening::Container { dimension, pos })) => {
                    let saved = self.game.world.container(dimension, pos)?;
                    self.page.push(&WorldPart::Container(
                        saved.unwrap_or(ContainerRecord::empty(dimension, pos)),
                    ))?;
                }
                Ok(Some(Happening::Ground(page))) => {
                    self.page.push(&WorldPart::Ground(self.game.ground.page(page)))?
                }
                Ok(Some(Happening::Inventory(id))) if has_read_players => {
                    if let Some(player) = self.game.player(id) {
                        self.page.push(&WorldPart::Player(player.record.clone()))?;
                    }
                }
                Ok(Some(Happening::Roster)) if has_read_players => self.cursor.stage = ALL_PLAYERS,
                Ok(Some(Happening::Inventory(_) | Happening::Roster)) => {}
                Ok(Some(Happening::Chunk(_))) | Err(Overrun) => {
                    return Err(Refusal::Outpaced.into());
                }
            }
            self.cursor.edits += 1;
        }
    }

    fn changes(
        &mut self,
        dimension: Option<Dimension>,
        area: Option<BlockBox>,
    ) -> Result<(), Stop> {
        let last = dimension.zip(area).map(|(of, area)| ChunkKey::new(of, area.max.chunk()));
        for _ in 0..CHUNKS_PER_KIB * self.page.room.len().div_ceil(1024) {
            let ReadStage::Changes { chunk: from, index } = self.cursor.stage else {
                return Ok(());
            };
            let next = self.game.world.next_chunk(from);
            let Some(chunk) = next.filter(|&chunk| last.is_none_or(|last| chunk <= last)) else {
                self.cursor.stage = ReadStage::Containers { after: None };
                return Ok(());
            };
            if dimension.is_none_or(|dimension| dimension == chunk.dimension)
                && area.is_none_or(|area| area.touches(chunk.pos))
            {
                self.chunk(chunk, if chunk == from { index } else { 0 }, area)?;
            }
            let mut after = chunk;
            after.pos.z += 1;
            self.cursor.stage = ReadStage::Changes { chunk: after, index: 0 };
        }
        Err(Stop::PageFull)
    }

    fn chunk(&mut self, chunk: ChunkKey, from: u32, area: Option<BlockBox>) -> Result<(), Stop> {
        let Some(from) = LocalPos::from_index(from) else { return Ok(()) };
        let room = self.page.free().saturating_sub(PART_OVERHEAD);
        let mut packer = ChangePacker::new(&mut self.scratch[..room]);
        let mut left_out = None;
        let (_, mut changes) = self.game.world.chunk(chunk);
        let sections = changes.sections();
        for section in (from.section()..SECTIONS).filter(|section| sections >> section & 1 != 0) {
            changes.visit(section, &mut |slice| {
                let mut wanted = slice.iter().filter(|change| {
                    change.at() >= from
                        && area.is_none_or(|area| area.contains(chunk.pos.block(change.at())))
                });
                left_out =
                    left_out.or_else(|| wanted.find(|&&change| !packer.push(change)).copied());
            });
            if left_out.is_some() {
                break;
            }
        }
        let changes = packer.finish();
        if !changes.0.is_empty() {
            self.page.push(&WorldPart::Changes { chunk, changes })?;
        }
        let Some(change) = left_out else { return Ok(()) };
        self.cursor.stage = ReadStage::Changes { chunk, index: change.at().index() };
        Err(Stop::PageFull)
    }
}
