//! Starts every task, and then keeps the watchdog fed until it is time to restart.

use core::cell::RefCell;

use embassy_executor::Spawner;
use embassy_futures::select::select;
use embassy_net::Stack;
use embassy_time::{Duration, Timer};
use static_cell::StaticCell;
use tinore_schemas::admin::ResetCause;

use crate::board::Board;
use crate::hub::Hub;
use crate::partition::Partition;
use crate::{announce, chip, network, reset, serial, tcp, wifi, world};

/// Far longer than any one call to the core, a slow erase included.
pub const WATCHDOG_TIMEOUT: Duration = Duration::from_secs(10);
const FEED_EVERY: Duration = Duration::from_secs(1);
/// For a reply to leave, before the thing that it promised cuts the link.
pub const LAST_WORDS: Duration = Duration::from_millis(300);

pub struct Hardware {
    pub mac: [u8; 6],
    pub flash: chip::Flash,
    pub network: chip::Network,
    pub radio: chip::Radio,
    pub uart: (chip::UartRx, chip::UartTx),
    pub usb: (chip::UsbRx, chip::UsbTx),
    pub watchdog: chip::Watchdog,
}

#[embassy_executor::task]
pub async fn run(spawner: Spawner, hardware: Hardware) {
    static FLASH: StaticCell<RefCell<chip::Flash>> = StaticCell::new();
    static BOARD: StaticCell<Board> = StaticCell::new();

    let Hardware { mac, flash, network, radio, mut uart, mut usb, mut watchdog } = hardware;
    let flash = &*FLASH.init(RefCell::new(flash));
    let board = &*BOARD.init(Board::new(mac, Partition::settings(flash)));
    if let Some(message) = board.last_run.fresh_panic() {
        serial::print_panic(&mut uart.1, message).await;
        serial::print_panic(&mut usb.1, message).await;
    }
    let stack = network::start(spawner, network);
    spawn(spawner, wifi::supervise(radio, stack, board));

    // A chip's random numbers, and so a new world's seed, come from its radio's noise.
    board.radio_started.wait().await;
    let hub = world::serve(Partition::world(flash), board);
    board.world_fault.set(hub.err());
    spawn(spawner, serial::serve_uart(uart, board, hub));
    spawn(spawner, serial::serve_usb(usb, board, hub));
    if let Ok(hub) = hub {
        serve(spawner, stack, board, hub);
    }

    watchdog.start();
    let feeding = async {
        loop {
            Timer::after(FEED_EVERY).await;
            watchdog.feed();
        }
    };
    select(feeding, wind_down(board, hub.ok())).await;
    reset::restart(ResetCause::Requested)
}

#[inline(never)]
fn serve(spawner: Spawner, stack: Stack<'static>, board: &'static Board, hub: &'static Hub) {
    spawn(spawner, keep_time(board, hub));
    spawn(spawner, announce::announce(stack, board, hub));
    spawn(spawner, tcp::open_admin_port(spawner, stack, board, hub));
    for _ in 0..tcp::GAME_SOCKETS {
        spawn(spawner, tcp::serve_players(stack, hub));
    }
}

pub fn spawn<S>(
    spawner: Spawner,
    task: Result<embassy_executor::SpawnToken<S>, embassy_executor::SpawnError>,
) {
    spawner.spawn(task.expect("each task has as many places as it is started"));
}

/// Returns when an admin has asked for a reboot or stopped the server, and the world is saved.
async fn wind_down(board: &Board, hub: Option<&Hub>) {
    if let Some(hub) = hub {
        select(board.reboot.wait(), hub.stopped()).await;
        Timer::after(LAST_WORDS).await;
        hub.call(|server, now| server.handle_shutdown(now));
        hub.stopped().await;
    } else {
        board.reboot.wait().await;
    }
    Timer::after(LAST_WORDS).await;
}

#[embassy_executor::task]
async fn keep_time(board: &'static Board, hub: &'static Hub) {
    let logging = async {
        loop {
            let event = board.events.receive().await;
            hub.call(|server, now| server.handle_log(now, event));
        }
    };
    select(hub.keep_time(), logging).await;
}
