//! The game port and the admin port. Each socket has a task, which serves one peer after another.

use embassy_executor::Spawner;
use embassy_net::Stack;
use embassy_net::tcp::{TcpReader, TcpSocket, TcpWriter};
use embassy_time::{Duration, Timer, with_timeout};
use tinore_core::{BoardServerMemory, Link, Transmit};
use tinore_schemas::admin::{ADMIN_PORT, GAME_PORT};

use crate::app::spawn;
use crate::board::Board;
use crate::hub::Hub;
use crate::link::{self, Ending, Sink, Source};
use crate::{network, serial};

/// One more than the core has places, so that one is listening even when all those are taken.
pub const GAME_SOCKETS: usize = BoardServerMemory::GAME_CONNECTIONS + 1;
/// Likewise, beside the serial ports.
pub const ADMIN_SOCKETS: usize = BoardServerMemory::ADMIN_CONNECTIONS - serial::PORTS + 1;

/// A peer that opens half a connection holds a socket for this long.
const HANDSHAKE_TIMEOUT: Duration = Duration::from_secs(5);
const KEEP_ALIVE: Duration = Duration::from_secs(10);
/// Longer than the core waits for a player, so that the log has the core's reason.
const SILENCE_TIMEOUT: Duration = Duration::from_secs(60);
/// How long a peer has to read our last words.
const LINGER: Duration = Duration::from_millis(500);

#[embassy_executor::task(pool_size = GAME_SOCKETS)]
pub async fn serve_players(stack: Stack<'static>, hub: &'static Hub) {
    // A round trip carries one bufferful at most. A player sends about 1 KB a second.
    let (mut received, mut unsent) = ([0; 448], [0; 2048]);
    loop {
        serve(&mut TcpSocket::new(stack, &mut received, &mut unsent), GAME_PORT, hub).await;
    }
}

/// Nothing listens until the board has a key.
#[embassy_executor::task]
pub async fn open_admin_port(
    spawner: Spawner,
    stack: Stack<'static>,
    board: &'static Board,
    hub: &'static Hub,
) {
    board.has_key.wait().await;
    for _ in 0..ADMIN_SOCKETS {
        spawn(spawner, serve_admins(stack, hub));
    }
}

#[embassy_executor::task(pool_size = ADMIN_SOCKETS)]
async fn serve_admins(stack: Stack<'static>, hub: &'static Hub) {
    // The longest request, and the longest reply.
    let (mut received, mut unsent) = ([0; 576], [0; 832]);
    loop {
        serve(&mut TcpSocket::new(stack, &mut received, &mut unsent), ADMIN_PORT, hub).await;
    }
}

async fn serve(socket: &mut TcpSocket<'_>, port: u16, hub: &Hub) -> Option<()> {
    socket.set_timeout(Some(HANDSHAKE_TIMEOUT));
    socket.accept(port).await.ok()?;
    socket.set_timeout(Some(SILENCE_TIMEOUT));
    socket.set_keep_alive(Some(KEEP_ALIVE));
    socket.set_nagle_enabled(false);

    let link = match socket.remote_endpoint()? {
        peer if port == GAME_PORT => Link::Game { peer: peer.addr.into() },
        _ => Link::AdminTcp,
    };
    let (reader, writer) = socket.split();
    if let Some(connection) = hub.open(link)
        && link::exchange(connection, reader, writer).await == Ending::Closed
        && with_timeout(LINGER, linger(socket)).await.is_ok()
    {
        return Some(());
    }
    // A socket that is only dropped says nothing to its peer.
    socket.abort();
    with_timeout(LINGER, socket.flush()).await.ok()?.ok()
}

/// To close with input unread would reset the connection, and the peer could lose the reason.
async fn linger(socket: &mut TcpSocket<'_>) {
    socket.close();
    while socket.read_with(|bytes| (bytes.len(), ())).await.is_ok() {}
    socket.flush().await.ok();
    // The stack's next turn acknowledges the peer's own close.
    Timer::after(network::TURNS_APART * 2).await;
}

impl Source for TcpReader<'_> {
    async fn offer(&mut self, take: impl FnOnce(&[u8]) -> usize) -> Option<usize> {
        let taken = self.read_with(|bytes| {
            let taken = take(bytes);
            (taken, taken)
        });
        taken.await.ok()
    }
}

impl Sink for TcpWriter<'_> {
    async fn fill(&mut self, fill: impl FnOnce(&mut [u8]) -> Transmit) -> Option<Transmit> {
        let filled = self.write_with(|room| {
            let transmit = fill(room);
            (link::len(transmit), transmit)
        });
        filled.await.ok()
    }
}
