//! Runs the TCP/IP stack.

use core::future::poll_fn;
use core::pin::pin;
use core::task::Poll;

use embassy_executor::Spawner;
use embassy_net::{Runner, Stack, StackResources};
use embassy_time::{Duration, Instant, Timer};
use portable_atomic::AtomicBool;
use portable_atomic::Ordering::Relaxed;
use static_cell::StaticCell;

use crate::app::spawn;
use crate::{chip, tcp};

/// DHCP and the announcement take one each.
const SOCKETS: usize = tcp::GAME_SOCKETS + tcp::ADMIN_SOCKETS + 2;
/// Any frame and any call on a socket asks for a turn of the stack, which then visits every socket.
/// So while anyone plays, its turns come at least this far apart, and each serves many.
pub const TURNS_APART: Duration = Duration::from_millis(4);

pub static IS_PACED: AtomicBool = AtomicBool::new(false);

// Not inlined, so that its large frame is gone before the world is opened.
#[inline(never)]
pub fn start(spawner: Spawner, network: chip::Network) -> Stack<'static> {
    static RESOURCES: StaticCell<StackResources<SOCKETS>> = StaticCell::new();
    let seed = u64::from_le_bytes(chip::entropy());
    let resources = RESOURCES.init_with(StackResources::new);
    let (stack, runner) = embassy_net::new(network, Default::default(), resources, seed);
    spawn(spawner, move_packets(runner));
    stack
}

#[embassy_executor::task]
async fn move_packets(mut runner: Runner<'static, chip::Network>) {
    let (mut running, mut next_turn) = (pin!(runner.run()), Instant::MIN);
    poll_fn(|context| {
        let now = Instant::now();
        if now < next_turn && IS_PACED.load(Relaxed) {
            // A new timer is never ready, and wakes the task even after it is dropped.
            return pin!(Timer::at(next_turn)).poll(context);
        }
        next_turn = now + TURNS_APART;
        let Poll::Pending = running.as_mut().poll(context);
        Poll::Pending
    })
    .await
}
