//! NOR flash that keeps only the sectors in use, so that a copy for each input is cheap.

use embedded_storage::nor_flash::{ErrorType, NorFlash, NorFlashErrorKind, ReadNorFlash};
use tinore_core::world::SECTOR_BYTES;

pub const ERASED: u8 = 0xFF;
const WORD: usize = 4;

#[derive(Clone, PartialEq, Eq)]
pub struct Flash {
    /// All beyond these is erased.
    pub bytes: Vec<u8>,
    pub sectors: u32,
}

impl Flash {
    fn range(&self, offset: u32, len: usize) -> std::ops::Range<usize> {
        let start = offset as usize;
        assert!(start.is_multiple_of(WORD) && len.is_multiple_of(WORD), "unaligned at {start:#x}");
        assert!(start + len <= self.capacity(), "{start:#x} is outside the flash");
        start..start + len
    }
}

impl ErrorType for Flash {
    type Error = NorFlashErrorKind;
}

impl ReadNorFlash for Flash {
    const READ_SIZE: usize = WORD;

    fn read(&mut self, offset: u32, bytes: &mut [u8]) -> Result<(), Self::Error> {
        let range = self.range(offset, bytes.len());
        let kept = self.bytes.get(range.start..range.end.min(self.bytes.len())).unwrap_or_default();
        bytes[..kept.len()].copy_from_slice(kept);
        bytes[kept.len()..].fill(ERASED);
        Ok(())
    }

    fn capacity(&self) -> usize {
        self.sectors as usize * SECTOR_BYTES
    }
}

impl NorFlash for Flash {
    const WRITE_SIZE: usize = WORD;
    const ERASE_SIZE: usize = SECTOR_BYTES;

    fn erase(&mut self, from: u32, to: u32) -> Result<(), Self::Error> {
        let range = self.range(from, (to - from) as usize);
        assert!(range.start.is_multiple_of(SECTOR_BYTES) && range.len() == SECTOR_BYTES);
        self.bytes.get_mut(range).unwrap_or_default().fill(ERASED);
        Ok(())
    }

    fn write(&mut self, offset: u32, bytes: &[u8]) -> Result<(), Self::Error> {
        let range = self.range(offset, bytes.len());
        self.bytes.resize(self.bytes.len().max(range.end.next_multiple_of(SECTOR_BYTES)), ERASED);
        let place = &mut self.bytes[range];
        assert!(*place == [ERASED; SECTOR_BYTES][..bytes.len()], "{offset:#x} is not erased");
        place.copy_from_slice(bytes);
        Ok(())
    }
}
