//! A series of backups in a folder, of which only the newest are kept.
//!
//! A ledger in the folder lists the files that were made, with their lengths and checksums.
//! Nothing is deleted unless it is listed there and is still that file. The last backup from
//! before a world was damaged leaves the list, since it alone has what was lost.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use tinore_desktop::files::{Existing, write_whole};

use super::{BackupError, Fault, file_time};
use crate::{Snapshot, Target, backup};

/// Ends the name of a backup that lacks a world's damaged records.
const DAMAGED: &str = "-damaged";

pub struct Rotation {
    folder: PathBuf,
    /// Each target has its own, so that several can share the folder.
    ledger: PathBuf,
    keep: Option<NonZeroUsize>,
}

#[derive(Debug)]
pub struct Rotated {
    pub file: PathBuf,
    pub bytes: u64,
    pub deleted: Vec<PathBuf>,
    /// The last backup from before the damage, if that is new. It will never be deleted.
    pub spared: Option<PathBuf>,
}

impl Rotation {
    /// With no `keep`, nothing is deleted.
    pub fn new(folder: &Path, target: &Target, keep: Option<NonZeroUsize>) -> Self {
        let name = match target {
            Target::Folder(world) => std::path::absolute(world.path()).ok(),
            _ => None,
        };
        let name = name.map(|path| PathBuf::from_iter(path.components()).display().to_string());
        let id = crc32fast::hash(name.unwrap_or_else(|| target.to_string()).as_bytes());
        let ledger = folder.join(format!(".tinore-rotation-{id:08x}"));
        Self { folder: folder.to_owned(), ledger, keep }
    }

    /// Writes one more backup, and only then deletes the oldest.
    pub fn add(&self, world: &Snapshot, is_damaged: bool) -> Result<Rotated, BackupError> {
        let unwritable =
            |cause| BackupError { path: self.folder.clone(), fault: Fault::Unwritable(cause) };
        fs::create_dir_all(&self.folder).map_err(unwritable)?;
        let mark = if is_damaged { DAMAGED } else { "" };
        let name = format!("backup-{}{mark}.{}", file_time(), backup::EXTENSION);
        let file = self.folder.join(&name);
        let bytes = backup::write(&file, world, Existing::Keep)?;
        let mut names = self.listed().map_err(unwritable)?;
        let spared = names.pop_if(|last| is_damaged && !last.contains(DAMAGED));
        names.push(name);
        let deleted = self.delete_oldest(&mut names);
        self.list(&names).map_err(unwritable)?;
        Ok(Rotated { file, bytes, deleted, spared: spared.map(|name| self.folder.join(name)) })
    }

    /// The files of the ledger that are still as they were made, oldest first.
    fn listed(&self) -> io::Result<Vec<String>> {
        let ledger = match fs::read(&self.ledger) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
            read => String::from_utf8_lossy_owned(read?),
        };
        let ours = (ledger.split_inclusive('\n'))
            .filter_map(|line| Some((line.split_once(' ')?.0, line)))
            .filter(|&(name, _)| Path::new(name).file_name() == Some(name.as_ref()))
            .filter(|&(name, line)| self.line(name).is_ok_and(|now| now == line));
        Ok(ours.map(|(name, _)| name.into()).collect())
    }

    /// One that cannot be deleted now stays among `names`, for the next time.
    fn delete_oldest(&self, names: &mut Vec<String>) -> Vec<PathBuf> {
        let surplus = self.keep.map_or(0, |keep| names.len().saturating_sub(keep.get()));
        let gone =
            names.extract_if(..surplus, |name| fs::remove_file(self.folder.join(name)).is_ok());
        gone.map(|name| self.folder.join(name)).collect()
    }

    fn list(&self, names: &[String]) -> io::Result<()> {
        let ledger: String = names.iter().filter_map(|name| self.line(name).ok()).collect();
        write_whole(&self.ledger, ledger.as_bytes(), Existing::Replace)
    }

    /// A file's line in the ledger. A backup ends with its checksum.
    fn line(&self, name: &str) -> io::Result<String> {
        let (mut file, mut checksum) = (File::open(self.folder.join(name))?, [0; 4]);
        let len = file.seek(SeekFrom::End(-4))? + 4;
        file.read_exact(&mut checksum)?;
        Ok(format!("{name} {len} {}\n", hex::encode(checksum)))
    }
}
