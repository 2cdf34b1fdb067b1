//! Stopped worlds and backups, reached through the same core as a server, in this process.

use std::io;
use std::path::Path;
use std::time::{Duration, SystemTime};

use tinore_desktop::storage::{self, HostWorld};
use tinore_desktop::{Draft, Folder, FolderLock, LocalServer};
use tinore_schemas::{Profile, WorldSpec};

use crate::{Client, LinkError, Mode, Snapshot, Transport};

/// How often a watcher looks whether its copy is still the world.
const WATCH_EVERY: Duration = Duration::from_millis(250);

struct InProcess {
    server: LocalServer,
    /// Dropped after the server, which has the world's file open.
    source: Source,
}

enum Source {
    Held { _lock: FolderLock },
    Copied { folder: Folder, revision: [Option<SystemTime>; 2] },
    Private,
}

impl Transport for InProcess {
    fn send(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.server.send(bytes);
        Ok(())
    }

    fn receive(&mut self, buffer: &mut [u8], timeout: Duration) -> io::Result<usize> {
        let Source::Copied { folder, revision } = &self.source else {
            return self.server.receive(buffer, timeout);
        };
        // What is already on its way is delivered first, so that a request is not cut in half.
        match self.server.receive(buffer, Duration::ZERO)? {
            0 if folder.revision() != *revision => Err(io::ErrorKind::UnexpectedEof.into()),
            0 => self.server.receive(buffer, timeout.min(WATCH_EVERY)),
            len => Ok(len),
        }
    }
}

fn open(world: HostWorld, source: Source, mode: Mode) -> Result<Client, LinkError> {
    Client::new(InProcess { server: LocalServer::new(world)?, source }, mode)
}

pub(super) fn hold(lock: FolderLock) -> Result<Client, LinkError> {
    open(lock.open()?, Source::Held { _lock: lock }, Mode::Stopped)
}

pub(super) fn watch(lock: FolderLock) -> Result<Client, LinkError> {
    let (world, folder) = (lock.open_copy()?, lock.folder().clone());
    let source = Source::Copied { revision: folder.revision(), folder };
    drop(lock);
    let mut client = open(world, source, Mode::Stopped)?;
    client.is_read_only = true;
    Ok(client)
}

/// Restores a backup to a world in memory.
pub(super) fn view(backup: &Snapshot) -> Result<Client, LinkError> {
    let world = storage::in_memory(&backup.spec, Profile::Desktop).map_err(LinkError::Unopened)?;
    let mut client = open(world, Source::Private, Mode::Backup)?;
    client.restore(backup)?;
    client.is_read_only = true;
    Ok(client)
}

/// Reads a store, such as a copy of a board's world partition.
pub fn read_store(path: &Path) -> Result<Snapshot, LinkError> {
    let world = storage::open_copy(path).map_err(LinkError::Unopened)?;
    open(world, Source::Private, Mode::Backup)?.snapshot()
}

/// Creates a world, which appears in its folder only if `fill` succeeds.
pub fn create_world<E: From<LinkError>>(
    folder: &Folder,
    spec: &WorldSpec,
    profile: Profile,
    fill: impl FnOnce(&mut Client) -> Result<(), E>,
) -> Result<(), E> {
    complete(Draft::begin(folder, spec, profile).map_err(LinkError::from)?, fill)
}

/// As [`create_world`], in place of the folder's store, which is not opened.
pub fn overwrite_world<E: From<LinkError>>(
    lock: FolderLock,
    spec: &WorldSpec,
    profile: Profile,
    fill: impl FnOnce(&mut Client) -> Result<(), E>,
) -> Result<(), E> {
    complete(Draft::begin_over(lock, spec, profile).map_err(LinkError::from)?, fill)
}

fn complete<E: From<LinkError>>(
    (draft, world): (Draft, HostWorld),
    fill: impl FnOnce(&mut Client) -> Result<(), E>,
) -> Result<(), E> {
    fill(&mut open(world, Source::Private, Mode::Stopped)?)?;
    draft.finish().map_err(LinkError::from)?;
    Ok(())
}
