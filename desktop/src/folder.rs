//! A world's folder: who holds it, and how to reach the server that runs it.

use std::fs::{self, File, TryLockError};
use std::io;
use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use tinore_core::terrain::Generator;
use tinore_core::world::OpenError;
use tinore_schemas::admin::AdminKey;

use crate::files::{parent, write_passing};
use crate::key::{self, KeyError};
use crate::storage::{self, HostWorld, StorageError};

const STORE: &str = "world.store";
pub(crate) const LOCK: &str = "world.lock";
pub(crate) const KEY: &str = "admin.key";
pub(crate) const ADDRESS: &str = "admin.address";
pub(crate) const BACKUPS: &str = "backups";
pub(crate) const UNDO: &str = "undo";

/// How long another command may take with the world before we give up.
const COMMAND_WAIT: Duration = Duration::from_secs(10);
/// Long enough for a stale address to be cleared, and for a server that is stopping to finish.
const SERVER_WAIT: Duration = Duration::from_millis(500);
const RETRY: Duration = Duration::from_millis(10);

#[derive(Debug, thiserror::Error)]
pub enum FolderError {
    #[error("there is no world in {0}; name another with -t, or create one with `tinore new {0}`")]
    NoWorld(Folder),
    #[error("{0} already holds a world; choose another folder")]
    HasWorld(Folder),
    #[error("{folder} holds other things ({example:?}) and no world; choose a new or empty folder")]
    NotEmpty { folder: Folder, example: String },
    #[error(
        "{0} is already being served by another process; stop that one, or choose another world"
    )]
    Served(Folder),
    #[error("another tinore command is using {0}; try again when it has finished")]
    InUse(Folder),
    #[error("cannot use {}: {cause}", path.display())]
    Io { path: PathBuf, cause: io::Error },
    #[error("the world in {folder}: {cause}")]
    Store { folder: Folder, cause: StorageError },
    #[error(transparent)]
    Key(#[from] KeyError),
}

impl FolderError {
    /// Whether the store is past opening, by this tinore or a later one.
    pub fn is_damage(&self) -> bool {
        use OpenError::{Blank, Unreadable};
        matches!(self, Self::Store { cause: StorageError::Open(Blank | Unreadable), .. })
    }

    pub(crate) fn at(path: &Path) -> impl FnOnce(io::Error) -> Self {
        |cause| Self::Io { path: path.to_owned(), cause }
    }
}

/// A folder that holds a world, or may come to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Folder(PathBuf);

/// The way into a world at this moment.
pub enum Access {
    Stopped(FolderLock),
    /// A server holds it, and listens for admins here.
    Running(SocketAddr),
}

impl Folder {
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self(path.into())
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    pub fn store_path(&self) -> PathBuf {
        self.0.join(STORE)
    }

    pub fn key_path(&self) -> PathBuf {
        self.0.join(KEY)
    }

    /// Where a restore keeps the world that it replaces.
    pub fn backups_path(&self) -> PathBuf {
        self.0.join(BACKUPS)
    }

    /// Where edits keep what they replace.
    pub fn undo_path(&self) -> PathBuf {
        self.0.join(UNDO)
    }

    /// A world that we may not look at counts, so that the error is about permission.
    pub fn has_world(&self) -> bool {
        match fs::metadata(self.store_path()) {
            Ok(_) => true,
            Err(error) => error.kind() == io::ErrorKind::PermissionDenied,
        }
    }

    /// Whether `file` is one of the files that make up some world.
    pub fn owns(file: &Path) -> bool {
        let is_ours = [STORE, LOCK, KEY, ADDRESS].iter().any(|name| file.ends_with(name));
        is_ours && Self::new(parent(file)).has_world()
    }

    /// A value that changes when the world is written to, or a server starts on it.
    pub fn revision(&self) -> [Option<SystemTime>; 2] {
        [STORE, ADDRESS].map(|name| fs::metadata(self.0.join(name)).and_then(|m| m.modified()).ok())
    }

    /// Takes the world or finds its server, after waiting for any other command to finish.
    pub fn access(&self) -> Result<Access, FolderError> {
        if !self.has_world() {
            return Err(FolderError::NoWorld(self.clone()));
        }
        self.wait_for_access()
    }

    /// Takes the folder for this process alone.
    pub fn lock(&self) -> Result<FolderLock, FolderError> {
        let start = Instant::now();
        loop {
            match self.wait_for_access()? {
                Access::Stopped(lock) => return Ok(lock),
                Access::Running(_) if start.elapsed() < SERVER_WAIT => std::thread::sleep(RETRY),
                Access::Running(_) => return Err(FolderError::Served(self.clone())),
            }
        }
    }

    fn wait_for_access(&self) -> Result<Access, FolderError> {
        let path = self.0.join(LOCK);
        let mut options = File::options();
        let file = options.write(true).create(true).open(&path).map_err(FolderError::at(&path))?;
        let start = Instant::now();
        while start.elapsed() < COMMAND_WAIT {
            match file.try_lock() {
                Ok(()) => return Ok(Access::Stopped(FolderLock::new(self.clone(), file))),
                Err(TryLockError::Error(cause)) => return Err(FolderError::Io { path, cause }),
                Err(TryLockError::WouldBlock) => match self.admin_address() {
                    Some(address) => return Ok(Access::Running(address)),
                    None => std::thread::sleep(RETRY),
                },
            }
        }
        Err(FolderError::InUse(self.clone()))
    }

    fn admin_address(&self) -> Option<SocketAddr> {
        fs::read_to_string(self.0.join(ADDRESS)).ok()?.trim().parse().ok()
    }
}

impl std::fmt::Display for Folder {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.display().fmt(f)
    }
}

/// The sole right to a folder. The operating system takes it back however the process ends.
pub struct FolderLock {
    folder: Folder,
    _file: File,
}

impl FolderLock {
    fn new(folder: Folder, file: File) -> Self {
        let lock = Self { folder, _file: file };
        // A server that was killed has left its address behind.
        lock.withdraw_address();
        lock
    }

    pub fn folder(&self) -> &Folder {
        &self.folder
    }

    /// The world, which must not outlive this lock.
    pub fn open<G: Generator>(&self) -> Result<HostWorld<G>, FolderError> {
        storage::open(&self.folder.store_path()).map_err(|cause| self.store_error(cause))
    }

    /// A copy of the world in memory, which needs the lock no longer.
    pub fn open_copy<G: Generator>(&self) -> Result<HostWorld<G>, FolderError> {
        storage::open_copy(&self.folder.store_path()).map_err(|cause| self.store_error(cause))
    }

    pub(crate) fn store_error(&self, cause: StorageError) -> FolderError {
        FolderError::Store { folder: self.folder.clone(), cause }
    }

    /// The world's key, made now if it has none.
    pub fn admin_key(&self) -> Result<AdminKey, FolderError> {
        let path = self.folder.key_path();
        if !path.exists() {
            key::write(&path, &AdminKey(key::entropy())).map_err(FolderError::at(&path))?;
        }
        // Copying or unpacking a folder can open its files to everyone.
        #[cfg(unix)]
        {
            use std::os::unix::fs::PermissionsExt;
            let mode = fs::metadata(&path).map_err(FolderError::at(&path))?.permissions().mode();
            if mode & 0o077 != 0 {
                let key = key::read(&path)?;
                key::write(&path, &key).map_err(FolderError::at(&path))?;
            }
        }
        Ok(key::read(&path)?)
    }

    /// Tells other commands where the admin port is, until the lock is dropped.
    pub fn publish_address(&self, address: SocketAddr) -> Result<(), FolderError> {
        let path = self.folder.0.join(ADDRESS);
        write_passing(&path, format!("{address}\n").as_bytes()).map_err(FolderError::at(&path))
    }

    fn withdraw_address(&self) {
        // Usually there is none.
        fs::remove_file(self.folder.0.join(ADDRESS)).ok();
    }
}

impl Drop for FolderLock {
    fn drop(&mut self) {
        self.withdraw_address();
    }
}
