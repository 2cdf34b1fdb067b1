//! A file, or bytes in memory, that the store can use as NOR flash.

use std::fs::File;
use std::io::{self, Read, Write};
use std::ops::Range;
#[cfg(unix)]
use std::os::unix::fs::FileExt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use embedded_storage::nor_flash::{ErrorType, NorFlash, NorFlashErrorKind, ReadNorFlash};
use tinore_core::world::SECTOR_BYTES;

pub(super) const ERASED: u8 = 0xFF;

#[derive(Clone)]
enum Medium {
    File(Arc<File>),
    Memory(Arc<Mutex<Vec<u8>>>),
}

fn locked(bytes: &Mutex<Vec<u8>>) -> MutexGuard<'_, Vec<u8>> {
    bytes.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Medium {
    fn read(&self, at: usize, into: &mut [u8]) -> io::Result<()> {
        match self {
            #[cfg(unix)]
            Self::File(file) => file.read_exact_at(into, at as u64),
            #[cfg(not(unix))]
            Self::File(file) => seek(file, at)?.read_exact(into),
            Self::Memory(bytes) => (&locked(bytes)[at..]).read_exact(into),
        }
    }

    fn write(&self, at: usize, from: &[u8]) -> io::Result<()> {
        match self {
            #[cfg(unix)]
            Self::File(file) => file.write_all_at(from, at as u64),
            #[cfg(not(unix))]
            Self::File(file) => seek(file, at)?.write_all(from),
            Self::Memory(bytes) => (&mut locked(bytes)[at..]).write_all(from),
        }
    }
}

#[cfg(not(unix))]
fn seek(mut file: &File, to: usize) -> io::Result<&File> {
    io::Seek::seek(&mut file, io::SeekFrom::Start(to as u64)).map(|_| file)
}

/// Makes what has been written to a world's file durable, from any thread.
#[derive(Clone)]
pub struct Syncer(Medium);

impl Syncer {
    pub fn sync(&self) -> io::Result<()> {
        match &self.0 {
            Medium::File(file) => file.sync_data(),
            Medium::Memory(_) => Ok(()),
        }
    }
}

/// Every write goes straight to the medium, so a killed process loses none of them.
pub struct HostFlash {
    medium: Medium,
    len: usize,
    /// The sector last read: the store reads in small pieces, mostly one after another.
    sector: Box<[u8; SECTOR_BYTES]>,
    sector_start: Option<usize>,
    failure: Option<io::Error>,
}

impl HostFlash {
    fn new(medium: Medium, len: usize) -> Self {
        Self { medium, len, sector: Box::new([0; SECTOR_BYTES]), sector_start: None, failure: None }
    }

    pub(super) fn in_file(file: File) -> io::Result<Self> {
        let len = usize::try_from(file.metadata()?.len()).map_err(io::Error::other)?;
        Ok(Self::new(Medium::File(Arc::new(file)), len))
    }

    pub(super) fn in_memory(bytes: Vec<u8>) -> Self {
        let len = bytes.len();
        Self::new(Medium::Memory(Arc::new(Mutex::new(bytes))), len)
    }

    /// Another handle on the same medium.
    pub(super) fn reopen(&self) -> Self {
        Self::new(self.medium.clone(), self.len)
    }

    pub(super) fn syncer(&self) -> Syncer {
        Syncer(self.medium.clone())
    }

    /// The new sectors hold zeroes, which take no room on most disks until the store erases them.
    pub(super) fn enlarge(&mut self, len: usize) -> io::Result<()> {
        if len > self.len {
            match &self.medium {
                Medium::File(file) => file.set_len(len as u64)?,
                Medium::Memory(bytes) => locked(bytes).resize(len, 0),
            }
            self.len = len;
        }
        Ok(())
    }

    /// Why the first read or write to fail did so.
    pub fn failure(&self) -> Option<&io::Error> {
        self.failure.as_ref()
    }

    fn range(&self, offset: u32, len: usize) -> Result<Range<usize>, NorFlashErrorKind> {
        let range = offset as usize..(offset as usize).saturating_add(len);
        if range.end <= self.len { Ok(range) } else { Err(NorFlashErrorKind::OutOfBounds) }
    }

    fn check(&mut self, result: io::Result<()>) -> Result<(), NorFlashErrorKind> {
        result.map_err(|error| {
            self.sector_start = None;
            self.failure.get_or_insert(error);
            NorFlashErrorKind::Other
        })
    }
}

impl ErrorType for HostFlash {
    type Error = NorFlashErrorKind;
}

impl ReadNorFlash for HostFlash {
    const READ_SIZE: usize = 1;

    fn read(&mut self, offset: u32, bytes: &mut [u8]) -> Result<(), Self::Error> {
        let range = self.range(offset, bytes.len())?;
        let start = range.start / SECTOR_BYTES * SECTOR_BYTES;
        // A sector's header is mostly read alone.
        let is_header = range.start == start && self.sector_start != Some(start);
        if is_header || range.end > start + SECTOR_BYTES {
            return self.check(self.medium.read(range.start, bytes));
        }
        if self.sector_start.replace(start) != Some(start) {
            let result = self.medium.read(start, &mut *self.sector);
            self.check(result)?;
        }
        bytes.copy_from_slice(&self.sector[range.start - start..range.end - start]);
        Ok(())
    }

    fn capacity(&self) -> usize {
        self.len
    }
}

impl NorFlash for HostFlash {
    const WRITE_SIZE: usize = 1;
    const ERASE_SIZE: usize = SECTOR_BYTES;

    fn erase(&mut self, from: u32, to: u32) -> Result<(), Self::Error> {
        (from..to).step_by(SECTOR_BYTES).try_for_each(|at| self.write(at, &[ERASED; SECTOR_BYTES]))
    }

    fn write(&mut self, offset: u32, bytes: &[u8]) -> Result<(), Self::Error> {
        let range = self.range(offset, bytes.len())?;
        if let Some(start) = self.sector_start {
            let overlap = range.start.max(start)..range.end.min(start + SECTOR_BYTES);
            if !overlap.is_empty() {
                self.sector[overlap.start - start..overlap.end - start]
                    .copy_from_slice(&bytes[overlap.start - range.start..][..overlap.len()]);
            }
        }
        self.check(self.medium.write(range.start, bytes))
    }
}
