//! Backup files: writing and reading one, keeping a series of them, and restoring from one.

mod format;
pub mod restoring;
pub mod rotation;

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use tinore_desktop::Folder;
pub use tinore_desktop::files::Existing;
use tinore_desktop::files::{parent, write_whole};

pub use self::format::{VERSION, decode, encode};
use crate::Snapshot;

pub const EXTENSION: &str = "tinore";

#[derive(Debug, thiserror::Error)]
#[error("{}: {fault}", path.display())]
pub struct BackupError {
    pub path: PathBuf,
    pub fault: Fault,
}

#[derive(Debug, thiserror::Error)]
pub enum Fault {
    #[error("cannot read the backup: {0}")]
    Unreadable(io::Error),
    #[error("cannot write the backup: {0}")]
    Unwritable(io::Error),
    #[error("this is not a tinore backup; `tinore backup FILE` makes one")]
    NotABackup,
    #[error("this backup has format {0}, and this tinore reads up to {VERSION}; update tinore")]
    Newer(u16),
    #[error("this backup is damaged or cut short; use another copy")]
    Damaged,
    #[error("a backup may hold at most {limit} {of}, and this is more")]
    TooLarge { limit: u64, of: &'static str },
}

/// The present time in UTC, for a file's name. Windows allows no colon in one.
pub fn file_time() -> String {
    humantime::format_rfc3339_millis(SystemTime::now()).to_string().replace(':', "")
}

/// Says why `file` is no place for a backup or an export.
pub fn check_destination(file: &Path) -> Result<(), String> {
    let (name, folder) = (file.display(), parent(file));
    if file.metadata().is_ok_and(|found| !found.is_file()) {
        Err(format!("{name} is not a file; give a name such as world.tinore"))
    } else if !folder.is_dir() {
        Err(format!("there is no folder {}; create it first", folder.display()))
    } else if Folder::owns(file) {
        Err(format!("{name} is part of a world; choose another name"))
    } else {
        Ok(())
    }
}

/// Writes a file that appears only when it is complete, and returns its length.
pub fn write(path: &Path, world: &Snapshot, existing: Existing) -> Result<u64, BackupError> {
    let written = encode(world).and_then(|bytes| {
        write_whole(path, &bytes, existing).map_err(Fault::Unwritable)?;
        Ok(bytes.len() as u64)
    });
    written.map_err(|fault| BackupError { path: path.to_owned(), fault })
}

pub fn read(path: &Path) -> Result<Snapshot, BackupError> {
    let world = File::open(path).map_err(Fault::Unreadable).and_then(format::read);
    world.map_err(|fault| BackupError { path: path.to_owned(), fault })
}
