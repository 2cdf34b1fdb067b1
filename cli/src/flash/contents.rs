//! What a board's flash holds before it is written, and keeping a copy of it.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Context;
use tinore_desktop::files::{Existing, write_whole};
use tinore_link::{backup, read_store};
use tinore_schemas::layout::{APP, PROJECT_NAME, Partition, SETTINGS, WORLD};

use super::Loader;
use crate::output::{file_time, note, printable};

/// Where every ESP32 bootloader looks for the partition table.
pub const TABLE_OFFSET: u32 = 0x8000;
const SECTOR: u32 = 4096;
const TABLE_ENTRY_LEN: usize = 32;
const DESCRIPTOR_MAGIC: u32 = 0xabcd_5432;

#[derive(PartialEq, Eq)]
pub enum Contents {
    Blank,
    Tinore,
    /// With the other firmware's name, if it has one.
    Foreign(Option<String>),
}

impl Contents {
    /// A write that was cut short leaves the table or the program whole, and either is enough.
    pub fn survey(loader: &mut Loader) -> anyhow::Result<Self> {
        let (table, app) = (loader.read(TABLE_OFFSET, SECTOR)?, loader.read(APP.offset, SECTOR)?);
        Ok(match project_name(&app) {
            Some(name) if name == PROJECT_NAME => Self::Tinore,
            Some(name) => Self::Foreign(Some(printable(&name)).filter(|name| !name.is_empty())),
            None if lists(&table, WORLD) => Self::Tinore,
            None if loader.is_blank(0, loader.board.flash_size.size())? => Self::Blank,
            None => Self::Foreign(None),
        })
    }

    pub fn name(&self) -> &'static str {
        match self {
            Self::Blank => "blank",
            Self::Tinore => "tinore",
            Self::Foreign(_) => "foreign",
        }
    }

    /// The world goes first: settings that outlive it do less harm than the reverse.
    pub fn wipe(loader: &mut Loader) -> anyhow::Result<()> {
        [WORLD, SETTINGS].into_iter().try_for_each(|partition| loader.erase(partition))
    }
}

/// From the descriptor that follows the image's header and its first segment's.
pub(super) fn project_name(app: &[u8]) -> Option<String> {
    let descriptor = app.get(32..)?.strip_prefix(&DESCRIPTOR_MAGIC.to_le_bytes())?;
    let name = descriptor.get(44..76)?.split(|&byte| byte == 0).next()?;
    String::from_utf8(name.into()).ok()
}

fn lists(table: &[u8], Partition { name, offset, len }: Partition) -> bool {
    let wanted = [&offset.to_le_bytes(), &len.to_le_bytes(), name.as_bytes(), &[0]].concat();
    table.as_chunks::<TABLE_ENTRY_LEN>().0.iter().any(|entry| entry[4..].starts_with(&wanted))
}

/// Writes the whole flash to a file, which `esptool write-flash 0 FILE` puts back.
pub fn keep_flash(loader: &mut Loader, folder: &Path) -> anyhow::Result<PathBuf> {
    let bytes = loader.read(0, loader.board.flash_size.size())?;
    keep_bytes(&bytes, folder.join(format!("before-flash-{}.bin", file_time())))
}

/// Writes the world as a backup. One that cannot be opened is kept as it lies in the flash.
pub fn keep_world(loader: &mut Loader, folder: &Path) -> anyhow::Result<PathBuf> {
    let bytes = loader.read(WORLD.offset, WORLD.len)?;
    let mut store = tempfile::NamedTempFile::new()?;
    store.write_all(&bytes)?;
    let path = folder.join(format!("before-erase-{}.{}", file_time(), backup::EXTENSION));
    match read_store(store.path()) {
        Ok(world) => Ok(backup::write(&path, &world, Existing::Keep).map(|_| path)?),
        Err(error) => {
            note!("The world is kept as raw flash, not as a backup ({error}).");
            keep_bytes(&bytes, path.with_extension("bin"))
        }
    }
}

fn keep_bytes(bytes: &[u8], path: PathBuf) -> anyhow::Result<PathBuf> {
    write_whole(&path, bytes, Existing::Keep).with_context(|| path.display().to_string())?;
    Ok(path)
}
