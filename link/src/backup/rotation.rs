//! A series of backups in a folder, of which only the newest are kept.
//!
//! A ledger in the folder lists the files that were made, with their lengths and checksums.
//! Nothing is deleted unless it is listed there and is still that file.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use tinore_desktop::files::{Existing, write_whole};

use super::{BackupError, Fault, file_time};
use crate::{Snapshot, Target, backup};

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
    pub fn add(&self, world: &Snapshot) -> Result<Rotated, BackupError> {
        let unwritable =
            |cause| BackupError { path: self.folder.clone(), fault: Fault::Unwritable(cause) };
        fs::create_dir_all(&self.folder).map_err(unwritable)?;
        let name = format!("backup-{}.{}", file_time(), backup::EXTENSION);
        let file = self.folder.join(&name);
        let bytes = backup::write(&file, world, Existing::Keep)?;
        Ok(Rotated { file, bytes, deleted: self.enter(&name).map_err(unwritable)? })
    }

    fn enter(&self, name: &str) -> io::Result<Vec<PathBuf>> {
        let ledger = match fs::read(&self.ledger) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Vec::new(),
            read => read?,
        };
        let ledger = String::from_utf8_lossy(&ledger).into_owned() + &self.line(name)?;
        let mut ours: Vec<_> = (ledger.split_inclusive('\n'))
            .filter_map(|line| Some((line.split_once(' ')?.0, line)))
            .filter(|&(name, _)| Path::new(name).file_name() == Some(name.as_ref()))
            .filter(|&(name, line)| self.line(name).is_ok_and(|now| now == line))
            .collect();
        let (mut surplus, mut deleted) =
            (self.keep.map_or(0, |keep| ours.len().saturating_sub(keep.get())), Vec::new());
        // One that cannot be deleted now stays listed, for the next time.
        ours.retain(|(name, _)| {
            let path = self.folder.join(name);
            let is_gone = surplus > 0 && fs::remove_file(&path).is_ok();
            surplus = surplus.saturating_sub(1);
            deleted.extend(is_gone.then_some(path));
            !is_gone
        });
        let ledger: String = ours.iter().map(|&(_, line)| line).collect();
        write_whole(&self.ledger, ledger.as_bytes(), Existing::Replace)?;
        Ok(deleted)
    }

    /// A file's line in the ledger. A backup ends with its checksum.
    fn line(&self, name: &str) -> io::Result<String> {
        let (mut file, mut checksum) = (File::open(self.folder.join(name))?, [0; 4]);
        let len = file.seek(SeekFrom::End(-4))? + 4;
        file.read_exact(&mut checksum)?;
        Ok(format!("{name} {len} {}\n", hex::encode(checksum)))
    }
}
