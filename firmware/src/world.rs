//! Opens the world partition, and lends the core its memory.

use static_cell::{ConstStaticCell, StaticCell};
use tinore_core::terrain::Builtin;
use tinore_core::world::{self, BoardWorldMemory, OpenError, World};
use tinore_core::{BoardBuffers, BoardServerMemory, Borrowed, Options, Platform, Server, WorldOf};
use tinore_schemas::admin::{BoardRequest, BoardStatus, LogEvent, Refusal, Reply, WorldFault};
use tinore_schemas::{Profile, WorldSpec};

use crate::board::Board;
use crate::chip;
use crate::hub::{self, Hub};
use crate::partition::Partition;

pub struct OnBoard(&'static Board);

impl Platform for OnBoard {
    type Memory = Borrowed;
    type Flash = Partition;
    type Generator = Builtin;

    fn entropy(&mut self) -> [u8; 32] {
        chip::entropy()
    }

    fn micros(&self) -> u32 {
        hub::now().0 as u32
    }

    fn is_paced(&self) -> bool {
        true
    }

    fn board_status(&self) -> Option<BoardStatus> {
        Some(self.0.status())
    }

    fn board_request(&mut self, request: BoardRequest) -> Result<Reply<'static>, Refusal> {
        self.0.request(request)
    }
}

// Each step has a frame of its own, as together they would be the deepest that the stack gets.
#[inline(never)]
pub fn serve(partition: Partition, board: &'static Board) -> Result<&'static Hub, WorldFault> {
    Ok(start_hub(start_server(open(partition)?, board), board))
}

/// Only a blank partition is given a new world. Anything else that does not open is left as it is.
#[inline(never)]
fn open(mut partition: Partition) -> Result<WorldOf<OnBoard>, WorldFault> {
    static MEMORY: ConstStaticCell<BoardWorldMemory> =
        ConstStaticCell::new(BoardWorldMemory::new());

    if !partition.exists() {
        return Err(WorldFault::Flash);
    }
    match world::create(&mut partition, &random_spec(), Profile::Esp32c3) {
        Ok(()) | Err(OpenError::NotBlank) => {}
        Err(error) => return Err(fault(error)),
    }
    World::open(partition, MEMORY.take().lend()).map_err(fault)
}

#[inline(never)]
fn start_server(world: WorldOf<OnBoard>, board: &'static Board) -> &'static mut Server<OnBoard> {
    static MEMORY: ConstStaticCell<BoardServerMemory> =
        ConstStaticCell::new(BoardServerMemory::new());
    static BUFFERS: ConstStaticCell<BoardBuffers> = ConstStaticCell::new(BoardBuffers::new());
    static SERVER: StaticCell<Server<OnBoard>> = StaticCell::new();

    let options = Options { admin_key: board.settings.borrow().key.clone(), ..Options::default() };
    let (memory, now) = (MEMORY.take().lend(BUFFERS.take()), hub::now());
    SERVER.init_with(|| Server::new(OnBoard(board), world, memory, options, now))
}

#[inline(never)]
fn start_hub(server: &'static mut Server<OnBoard>, board: &Board) -> &'static Hub {
    static HUB: StaticCell<Hub> = StaticCell::new();
    let hub = HUB.init(Hub::new(server));
    let cause = board.last_run.ended_by;
    hub.call(|server, now| {
        server.handle_log(now, LogEvent::BoardStarted { cause });
        if let Some(message) = board.last_run.fresh_panic() {
            server.handle_log(now, LogEvent::Panicked { message });
        }
    });
    hub
}

fn random_spec() -> WorldSpec {
    WorldSpec {
        seed: i64::from_le_bytes(chip::entropy()),
        generator: Builtin::DEFAULT_NAME.try_into().unwrap_or_default(),
        options: Default::default(),
    }
}

fn fault(error: OpenError) -> WorldFault {
    match error {
        OpenError::Newer { version } => WorldFault::Newer { version },
        OpenError::Generator(_) => WorldFault::UnknownGenerator,
        OpenError::Flash | OpenError::TooSmall => WorldFault::Flash,
        _ => WorldFault::Unreadable,
    }
}
