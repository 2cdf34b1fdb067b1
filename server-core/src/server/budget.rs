//! The board's RAM budget, checked whenever the core is built for a 32-bit target.

use embedded_storage::nor_flash::{ErrorType, NorFlash, NorFlashErrorKind, ReadNorFlash};

use super::{BoardBuffers, BoardServerMemory, Server};
use crate::terrain::Builtin;
use crate::world::{BoardWorldMemory, SECTOR_BYTES};
use crate::{Borrowed, Platform};

/// 144 KiB with eight players, and 5.25 KiB for each further one.
const BOARD_RAM_BUDGET: usize = 144 * 1024 + (BoardServerMemory::PLAYERS - 8) * 5376;
/// All that the core takes on a board, the stack aside.
pub const BOARD_RAM: usize = size_of::<Server<Measured>>()
    + size_of::<BoardServerMemory>()
    + size_of::<BoardBuffers>()
    + size_of::<BoardWorldMemory>();

const _: () = assert!(usize::BITS > 32 || BOARD_RAM <= BOARD_RAM_BUDGET);

/// A driver and a flash that take no memory, so that only the core's is counted.
struct Measured;

impl Platform for Measured {
    type Memory = Borrowed;
    type Flash = Self;
    type Generator = Builtin;

    fn entropy(&mut self) -> [u8; 32] {
        unreachable!("only its size is used")
    }

    fn micros(&self) -> u32 {
        0
    }
}

impl ErrorType for Measured {
    type Error = NorFlashErrorKind;
}

impl ReadNorFlash for Measured {
    const READ_SIZE: usize = 1;

    fn read(&mut self, _: u32, _: &mut [u8]) -> Result<(), Self::Error> {
        Err(NorFlashErrorKind::OutOfBounds)
    }

    fn capacity(&self) -> usize {
        0
    }
}

impl NorFlash for Measured {
    const WRITE_SIZE: usize = 1;
    const ERASE_SIZE: usize = SECTOR_BYTES;

    fn erase(&mut self, _: u32, _: u32) -> Result<(), Self::Error> {
        Err(NorFlashErrorKind::OutOfBounds)
    }

    fn write(&mut self, _: u32, _: &[u8]) -> Result<(), Self::Error> {
        Err(NorFlashErrorKind::OutOfBounds)
    }
}
