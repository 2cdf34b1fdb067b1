//! Files that appear whole or not at all.

use std::io::{self, Write};
use std::path::Path;

use tempfile::NamedTempFile;

/// What to do when the file is already there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Existing {
    Replace,
    /// Fail with [`io::ErrorKind::AlreadyExists`].
    Keep,
}

/// Writes a durable file. On Unix only its owner can read it; on Windows it has its folder's rights.
pub fn write_whole(path: &Path, bytes: &[u8], existing: Existing) -> io::Result<()> {
    let file = unfinished(path, bytes)?;
    file.as_file().sync_all()?;
    match existing {
        Existing::Replace => file.persist(path)?,
        Existing::Keep => file.persist_noclobber(path)?,
    };
    sync_name(path)
}

/// Replaces a file that means nothing once this process has ended, and so waits for no disk.
pub(crate) fn write_passing(path: &Path, bytes: &[u8]) -> io::Result<()> {
    Ok(unfinished(path, bytes)?.persist(path).map(drop)?)
}

fn unfinished(path: &Path, bytes: &[u8]) -> io::Result<NamedTempFile> {
    let mut file = NamedTempFile::with_prefix_in(".unfinished-", parent(path))?;
    file.write_all(bytes)?;
    Ok(file)
}

/// Makes a new name durable. Windows cannot sync a folder, and journals names by itself.
pub(crate) fn sync_name(path: &Path) -> io::Result<()> {
    if cfg!(unix) { std::fs::File::open(parent(path))?.sync_all() } else { Ok(()) }
}

/// The folder that holds `path`.
pub fn parent(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
