//! Serves a world over TCP on one thread, until it is told to stop.

mod connection;
mod hub;
mod port;
mod signals;

use std::io;
use std::net::SocketAddr;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use tinore_core::terrain::Generator;
use tinore_core::{Link, Options, ServerMemory};
use tinore_schemas::admin::AdminKey;
use tokio::sync::Notify;
use tokio::task::LocalSet;

use self::connection::accept;
use self::hub::Hub;
pub use self::port::{Port, allow_many_sockets, reachable};
use crate::storage::{self, HostWorld};
use crate::{FolderError, FolderLock, platform};

/// How long players have to take the message that the server is stopping.
const FAREWELL: Duration = Duration::from_secs(1);
/// Long enough for the last replies and log lines to go out.
const FAREWELL_STEP: Duration = Duration::from_millis(20);

pub struct ServeOptions {
    pub game: Port,
    pub admin: Port,
    /// In place of the world's setting, for this run.
    pub view_distance: Option<u8>,
    /// In place of the world's setting, for this run.
    pub max_players: Option<u16>,
    /// Whether closing the terminal stops the server.
    pub stop_on_hangup: bool,
}

/// A server whose ports have just opened.
pub struct Serving {
    pub game: SocketAddr,
    pub admin: SocketAddr,
    /// Where this machine reaches the admin port.
    pub local_admin: SocketAddr,
    pub key: AdminKey,
    pub stopper: Stopper,
}

/// Has a server save and stop, from any thread.
#[derive(Clone, Default)]
pub struct Stopper(Arc<Notify>);

impl Stopper {
    pub fn stop(&self) {
        self.0.notify_one();
    }
}

#[derive(Debug, thiserror::Error)]
pub enum ServeError {
    #[error("cannot start the server: {0}")]
    Start(io::Error),
    #[error(
        "the world could not be saved: {0}. It is as it was at the last save; check the disk's \
         health and free space"
    )]
    Save(io::Error),
    #[error(transparent)]
    Folder(#[from] FolderError),
}

/// Runs until Ctrl-C, SIGTERM or the [`Stopper`], and returns `Ok` once all is saved.
/// `on_ready` is called on the server's thread, so it should not block.
pub fn serve<G: Generator + 'static>(
    lock: &FolderLock,
    world: HostWorld<G>,
    options: ServeOptions,
    on_ready: impl FnOnce(Serving),
) -> Result<(), ServeError> {
    let ServeOptions { game, admin, view_distance, max_players, stop_on_hangup } = options;
    allow_many_sockets();
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    let runtime = runtime.map_err(ServeError::Start)?;
    let _context = runtime.enter();
    let signal = signals::stop_request(stop_on_hangup).map_err(ServeError::Start)?;

    let (key, stopper) = (lock.admin_key()?, Stopper::default());
    let (syncer, memory) = (storage::syncer(&world), ServerMemory::allocate(world.profile()));
    let options = Options { admin_key: Some(key.clone()), view_distance, max_players };
    let (server, clock) = platform::start(world, memory, options);
    let hub = Rc::new(Hub::new(server, clock));
    // Learns the first deadline, and leaves the work until the ports are open.
    hub.call(|_, _| ());

    // Whoever finds the game port open can count on the admin port.
    let (admin_listener, admin) = admin.open().map_err(ServeError::Start)?;
    let local_admin = reachable(admin);
    lock.publish_address(local_admin)?;
    let (game_listener, game) = game.open().map_err(ServeError::Start)?;
    on_ready(Serving { game, admin, local_admin, key, stopper: stopper.clone() });

    let life = async {
        tokio::select! {
            () = accept(&hub, admin_listener, |_| Link::AdminTcp) => {}
            () = accept(&hub, game_listener, |peer| Link::Game { peer: peer.ip() }) => {}
            () = signal => {}
            () = stopper.0.notified() => {}
            () = hub.ended() => {}
        }
        shut_down(&hub).await
    };
    let result = LocalSet::new().block_on(&runtime, async {
        tokio::select! {
            result = life => result,
            error = hub.keep_durable(syncer) => Err(error),
            never = hub.keep_time() => never,
        }
    });
    result.map_err(ServeError::Save)
}

async fn shut_down<G: Generator>(hub: &Hub<G>) -> io::Result<()> {
    hub.call(|server, now| server.handle_shutdown(now));
    hub.ended().await;
    let farewell = async {
        tokio::time::sleep(FAREWELL_STEP).await;
        while hub.has_game_peers() || hub.lingering.get() > 0 {
            tokio::time::sleep(FAREWELL_STEP).await;
        }
    };
    tokio::time::timeout(FAREWELL, farewell).await.ok();
    hub.call(|server, _| platform::check_storage(server))
}
