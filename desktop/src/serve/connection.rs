//! Accepts connections, and moves each one's bytes between its socket and the core.

use std::io;
use std::net::SocketAddr;
use std::ops::Range;
use std::rc::Rc;
use std::time::{Duration, Instant};

use tinore_core::terrain::Generator;
use tinore_core::{ConnId, Link, Transmit};
use tokio::io::AsyncWriteExt;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Notify;
use tokio::task::{spawn_local, yield_now};

use super::hub::{Hub, Peer};

const INPUT_LEN: usize = 16 * 1024;
/// A connection's turn ends once it has this much to send.
const TURN_LEN: usize = 16 * 1024;
/// Or once it has taken this long, as when its chunks are all new.
const TURN_TIME: Duration = Duration::from_millis(2);
/// The least room that the core is given to write in.
const PACKET_ROOM: usize = 48 * 1024;
/// How long a peer has to read our last words.
const LINGER: Duration = Duration::from_millis(500);
const ACCEPT_RETRY: Duration = Duration::from_millis(50);

pub(super) async fn accept<G: Generator + 'static>(
    hub: &Rc<Hub<G>>,
    listener: TcpListener,
    link: fn(SocketAddr) -> Link,
) {
    loop {
        let Ok((stream, address)) = listener.accept().await else {
            // Out of file handles, most likely, until some connection closes.
            tokio::time::sleep(ACCEPT_RETRY).await;
            continue;
        };
        let link = link(SocketAddr::new(address.ip().to_canonical(), address.port()));
        if let Ok(id) = hub.call(|server, now| server.handle_open(now, link)) {
            let wake = Rc::new(Notify::new());
            let task = spawn_local(Connection::new(hub.clone(), id, stream).run(wake.clone()));
            hub.add_peer(Peer { id, link, wake, task: task.abort_handle() });
        }
        // Before the next arrival can take its place, this one gets to speak.
        yield_now().await;
    }
}

struct Connection<G: Generator> {
    hub: Rc<Hub<G>>,
    id: ConnId,
    stream: TcpStream,
    input: Vec<u8>,
    /// What the core has yet to take. Nothing is read until it has.
    untaken: Range<usize>,
    output: Vec<u8>,
    /// What the socket has yet to take. Nothing more is asked of the core until it has.
    unsent: Range<usize>,
    /// The core's latest answer.
    transmit: Transmit,
}

impl<G: Generator> Connection<G> {
    fn new(hub: Rc<Hub<G>>, id: ConnId, stream: TcpStream) -> Self {
        Self {
            hub,
            id,
            stream,
            input: vec![0; INPUT_LEN],
            untaken: 0..0,
            output: vec![0; TURN_LEN + PACKET_ROOM],
            unsent: 0..0,
            transmit: Transmit::Idle,
        }
    }

    async fn run(mut self, wake: Rc<Notify>) {
        let ending = self.exchange(&wake).await;
        self.hub.close(self.id);
        if ending.is_ok() {
            self.hub.lingering.update(|count| count + 1);
            tokio::time::timeout(LINGER, self.linger()).await.ok();
            self.hub.lingering.update(|count| count - 1);
        }
    }

    /// Returns `Ok` when the core has ended the connection and all its words are sent.
    async fn exchange(&mut self, wake: &Notify) -> io::Result<()> {
        self.stream.set_nodelay(true)?;
        loop {
            // Transmitting makes room for input, and input gives something to transmit.
            self.send()?;
            let taken = self.offer_input();
            if taken > 0 {
                self.send()?;
            }
            let is_flushed = self.unsent.is_empty();
            let has_more_input = taken > 0 && !self.untaken.is_empty();
            match self.transmit {
                Transmit::Close if is_flushed => return Ok(()),
                Transmit::Bytes(_) if is_flushed => {}
                _ if has_more_input => {}
                _ => tokio::select! {
                    () = wake.notified() => {}
                    ready = self.stream.writable(), if !is_flushed => ready?,
                    ready = self.stream.readable(), if self.untaken.is_empty() => ready?,
                },
            }
            // Or a peer that always has more would keep the thread to itself.
            if taken > 0 || self.transmit != Transmit::Idle {
                yield_now().await;
            }
            self.read()?;
        }
    }

    fn read(&mut self) -> io::Result<()> {
        if self.untaken.is_empty() {
            match self.stream.try_read(&mut self.input) {
                Ok(0) => return Err(io::ErrorKind::UnexpectedEof.into()),
                result => self.untaken = 0..or_nothing(result)?,
            }
        }
        Ok(())
    }

    fn offer_input(&mut self) -> usize {
        let (id, bytes) = (self.id, &self.input[self.untaken.clone()]);
        if bytes.is_empty() {
            return 0;
        }
        let taken = self.hub.call_for(Some(id), |server, now| server.handle_input(now, id, bytes));
        self.untaken.start += taken;
        taken
    }

    /// Finishes an earlier write first: the core may have had more to say since it was blocked.
    fn send(&mut self) -> io::Result<()> {
        self.write()?;
        if !self.unsent.is_empty() || self.transmit == Transmit::Close {
            return Ok(());
        }
        self.unsent = 0..0;
        let start = Instant::now();
        loop {
            let (id, room) = (self.id, &mut self.output[self.unsent.end..]);
            self.transmit = self.hub.call(|server, now| server.poll_transmit(now, id, room));
            let Transmit::Bytes(len) = self.transmit else { break };
            self.unsent.end += len;
            if self.unsent.end >= TURN_LEN || start.elapsed() >= TURN_TIME {
                break;
            }
        }
        self.write()
    }

    fn write(&mut self) -> io::Result<()> {
        if !self.unsent.is_empty() {
            let bytes = &self.output[self.unsent.clone()];
            self.unsent.start += or_nothing(self.stream.try_write(bytes))?;
        }
        Ok(())
    }

    /// To close with input unread would reset the connection, and the peer could lose the reason.
    async fn linger(&mut self) -> io::Result<u64> {
        self.stream.shutdown().await?;
        tokio::io::copy(&mut self.stream, &mut tokio::io::sink()).await
    }
}

fn or_nothing(result: io::Result<usize>) -> io::Result<usize> {
    result
        .or_else(|error| if error.kind() == io::ErrorKind::WouldBlock { Ok(0) } else { Err(error) })
}
