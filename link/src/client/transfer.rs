//! Requests that move many changes: reading them in pages, and uploading them in batches.

use tinore_schemas::admin::{
    BulkKind, EditOutcome, ReadCursor, ReadScope, Refusal, Reply, Request,
};
use tinore_schemas::{
    AccessRecord, BlockBox, BlockPos, BlockState, Dimension, PlayerRecord, WorldPart, WorldParts,
};

use crate::editing::Patch;
use crate::{Changes, Client, Containers, LinkError, Phase, Snapshot};

/// How often a snapshot starts over before it gives up.
const SNAPSHOT_ATTEMPTS: usize = 20;
/// More than a request adds to its parts, and more than a part adds to its packed changes.
const OVERHEAD: usize = 24;
/// The most packed changes in one uploaded part.
const PART_ROOM: usize = 2048;

impl Client {
    /// Streams the changes in ascending order, each as it is when its page is read.
    pub fn visit_changes<E: From<LinkError>>(
        &mut self,
        dimension: Option<Dimension>,
        area: Option<BlockBox>,
        mut visit: impl FnMut(Dimension, BlockPos, BlockState) -> Result<(), E>,
    ) -> Result<(), E> {
        self.visit_changes_with(dimension, area, |_, of, pos, state| visit(of, pos, state))
    }

    /// As [`Client::visit_changes`], for a visitor that has requests of its own.
    pub fn visit_changes_with<E: From<LinkError>>(
        &mut self,
        dimension: Option<Dimension>,
        area: Option<BlockBox>,
        mut visit: impl FnMut(&mut Self, Dimension, BlockPos, BlockState) -> Result<(), E>,
    ) -> Result<(), E> {
        self.read_with(ReadScope::Changes { dimension, area }, |client, part| {
            let WorldPart::Changes { chunk, changes } = part else {
                return Err(LinkError::Garbled.into());
            };
            changes.iter().try_for_each(|change| {
                let change = change.map_err(|_| LinkError::Garbled)?;
                visit(client, chunk.dimension, chunk.pos.block(change.at()), change.state())
            })
        })
    }

    /// Collects what [`Client::visit_changes`] streams.
    pub fn changes(
        &mut self,
        dimension: Option<Dimension>,
        area: Option<BlockBox>,
    ) -> Result<Changes, LinkError> {
        let mut all = Changes::default();
        self.read(ReadScope::Changes { dimension, area }, |part| match part {
            WorldPart::Changes { chunk, changes } => {
                all.add_packed(chunk, changes).map_err(|_| LinkError::Garbled)
            }
            _ => Err(LinkError::Garbled),
        })?;
        Ok(all)
    }

    /// The containers that hold anything.
    pub fn containers(
        &mut self,
        dimension: Option<Dimension>,
        area: Option<BlockBox>,
    ) -> Result<Containers, LinkError> {
        let (min_x, max_x) = area.map_or((i32::MIN, i32::MAX), |area| (area.min.x, area.max.x));
        let mut all = Containers::new();
        for of in Dimension::ALL.into_iter().filter(|&of| dimension.is_none_or(|it| it == of)) {
            self.read(ReadScope::Containers { dimension: of, min_x, max_x }, |part| {
                let WorldPart::Container(it) = part else { return Err(LinkError::Garbled) };
                if !it.is_empty() && area.is_none_or(|area| area.contains(it.pos)) {
                    all.insert((it.dimension, it.pos), it);
                }
                Ok(())
            })?;
        }
        Ok(all)
    }

    /// Every player whom the world remembers, online or not, by name.
    pub fn all_players(&mut self) -> Result<Vec<PlayerRecord>, LinkError> {
        let mut players = self.records(ReadScope::Players, |part| match part {
            WorldPart::Player(player) => Some(player),
            _ => None,
        })?;
        players.sort_by_cached_key(|player| player.name.to_lowercase());
        Ok(players)
    }

    /// Every name that is whitelisted or banned, in order.
    pub fn access_list(&mut self) -> Result<Vec<AccessRecord>, LinkError> {
        let mut names = self.records(ReadScope::Access, |part| match part {
            WorldPart::Access(record) => Some(record),
            _ => None,
        })?;
        names.sort_by_cached_key(|record| record.name.to_lowercase());
        Ok(names)
    }

    fn records<T>(
        &mut self,
        scope: ReadScope,
        expect: fn(WorldPart<'_>) -> Option<T>,
    ) -> Result<Vec<T>, LinkError> {
        let mut all = Vec::new();
        self.read(scope, |part| expect(part).map(|one| all.push(one)).ok_or(LinkError::Garbled))?;
        Ok(all)
    }

    /// The whole world as it was at one moment, even while people play.
    pub fn snapshot(&mut self) -> Result<Snapshot, LinkError> {
        for _ in 0..SNAPSHOT_ATTEMPTS {
            let mut snapshot = Snapshot::new(self.info()?.spec);
            let add = |part: WorldPart<'_>| snapshot.add(part).map_err(|_| LinkError::Garbled);
            match self.read(ReadScope::Snapshot, add) {
                Err(LinkError::Refused(Refusal::Outpaced) | LinkError::Restarted) => {}
                result => return result.map(|()| snapshot.with_ground_closed_up()),
            }
        }
        Err(LinkError::Refused(Refusal::Outpaced))
    }

    /// Uploads a patch, which has no effect until it is applied. It replaces any that is staged.
    pub(crate) fn stage(&mut self, patch: &Patch) -> Result<(), LinkError> {
        let mut upload = Upload::begin(self, BulkKind::Load, patch.changes.count())?;
        patch.visit_parts(upload.part_room(), |part, count| upload.add(&part, count))?;
        upload.flush()
    }

    pub(crate) fn apply_staged(&mut self) -> Result<EditOutcome, LinkError> {
        self.edit(Request::Apply)
    }

    /// Replaces the world: all of it, durably, or none.
    pub fn restore(&mut self, world: &Snapshot) -> Result<EditOutcome, LinkError> {
        let mut upload = Upload::begin(self, BulkKind::Restore, world.changes.count())?;
        world.visit_parts(upload.part_room(), |part, count| upload.add(&part, count))?;
        upload.flush()?;
        self.apply_staged()
    }

    fn read<E: From<LinkError>>(
        &mut self,
        scope: ReadScope,
        mut visit: impl FnMut(WorldPart<'_>) -> Result<(), E>,
    ) -> Result<(), E> {
        self.read_with(scope, |_, part| visit(part))
    }

    fn read_with<E: From<LinkError>>(
        &mut self,
        scope: ReadScope,
        mut visit: impl FnMut(&mut Self, WorldPart<'_>) -> Result<(), E>,
    ) -> Result<(), E> {
        let total = u64::from(self.status()?.changes.used);
        let (mut cursor, mut done) = (None, 0);
        loop {
            let (parts, next) = self.page(scope, cursor)?;
            for part in WorldParts(&parts).iter() {
                let part = part.map_err(|_| LinkError::Garbled)?;
                if let WorldPart::Changes { changes, .. } = &part {
                    done += changes.iter().count() as u64;
                }
                visit(self, part)?;
            }
            self.report(Phase::Reading, done, total);
            cursor = next;
            if cursor.is_none() {
                return Ok(());
            }
        }
    }

    pub(super) fn page(
        &mut self,
        scope: ReadScope,
        cursor: Option<ReadCursor>,
    ) -> Result<(Vec<u8>, Option<ReadCursor>), LinkError> {
        self.request(Request::Read { scope, cursor }, |reply| match reply {
            Reply::Page(page) => Some((page.parts.0.to_vec(), page.next)),
            _ => None,
        })
    }
}

/// Gathers parts into messages as long as the server takes.
struct Upload<'c> {
    client: &'c mut Client,
    batch: Vec<u8>,
    done: u64,
    total: u64,
}

impl<'c> Upload<'c> {
    fn begin(client: &'c mut Client, kind: BulkKind, total: u64) -> Result<Self, LinkError> {
        client.check_writable()?;
        client.command(Request::Begin(kind))?;
        Ok(Self { client, batch: Vec::new(), done: 0, total })
    }

    fn part_room(&self) -> usize {
        PART_ROOM.min(self.client.max_message.saturating_sub(2 * OVERHEAD))
    }

    fn add(&mut self, part: &WorldPart<'_>, changes: usize) -> Result<(), LinkError> {
        let bytes = postcard::to_vec(part).map_err(|_| LinkError::Garbled)?;
        if self.batch.len() + bytes.len() + OVERHEAD > self.client.max_message {
            self.flush()?;
        }
        self.batch.extend(bytes);
        self.done += changes as u64;
        Ok(())
    }

    fn flush(&mut self) -> Result<(), LinkError> {
        if !self.batch.is_empty() {
            self.client.command(Request::Stage(WorldParts(&self.batch)))?;
            self.client.report(Phase::Sending, self.done, self.total);
            self.batch.clear();
        }
        Ok(())
    }
}
