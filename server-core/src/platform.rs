//! What a driver supplies besides bytes and the time.

use embedded_storage::nor_flash::NorFlash;
use tinore_schemas::admin::{BoardRequest, BoardStatus, Refusal, Reply};

use crate::Memory;
use crate::terrain::Generator;
use crate::world::World;

pub trait Platform {
    type Memory: Memory;
    type Flash: NorFlash;
    type Generator: Generator;

    /// Unpredictable bytes, fit for a key.
    fn entropy(&mut self) -> [u8; 32];

    /// A wrapping stopwatch in microseconds. It feeds the tick timings and nothing else.
    fn micros(&self) -> u32;

    /// Whether chunks, compaction and admins' heavy work are to be spaced out while anyone plays.
    /// That is for a processor on which a few of them would fill a tick.
    fn is_paced(&self) -> bool {
        false
    }

    fn board_status(&self) -> Option<BoardStatus> {
        None
    }

    /// A request whose reply was lost comes again, so doing one twice must do no harm.
    fn board_request(&mut self, _request: BoardRequest) -> Result<Reply<'static>, Refusal> {
        Err(Refusal::NotABoard)
    }
}

pub type WorldOf<P> =
    World<<P as Platform>::Memory, <P as Platform>::Flash, <P as Platform>::Generator>;

pub(crate) type Slice<P, T> = <<P as Platform>::Memory as Memory>::Slice<T>;
