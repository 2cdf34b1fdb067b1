//! Accepts connections, and moves each one's bytes between its socket and the core.

use std::future::{poll_fn, ready};
use std::io::{self, ErrorKind::UnexpectedEof, ErrorKind::WouldBlock};
use std::net::SocketAddr;
use std::pin::Pin;
use std::rc::Rc;
use std::task::{Context, Poll};
use std::time::{Duration, Instant};

use tinore_core::terrain::Generator;
use tinore_core::{ConnId, Link, Transmit};
use tokio::io::{AsyncRead, AsyncWriteExt, ReadBuf};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Notify;
use tokio::task::{spawn_local, yield_now};

use super::hub::{Hub, Peer};

const INPUT_LEN: usize = 16 * 1024;
/// A connection's turn ends once it has this much to send.
const TURN_LEN: usize = 32 * 1024;
/// Or once it has taken this long, as when its chunks are all new.
const TURN_TIME: Duration = Duration::from_millis(2);
/// Leaves the core room for two of its longest packets, and so it writes them in place.
pub(super) const BUFFER_LEN: usize = TURN_LEN + 64 * 1024;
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

/// Bytes pass through the hub's one buffer, so a connection holds only those that have to wait.
struct Connection<G: Generator> {
    hub: Rc<Hub<G>>,
    id: ConnId,
    stream: TcpStream,
    /// What the core has yet to take. Nothing is read until it has.
    untaken: Vec<u8>,
    /// What the socket has yet to take. Nothing more is asked of the core until it has.
    unsent: Vec<u8>,
    /// The core's latest answer.
    transmit: Transmit,
}

impl<G: Generator> Connection<G> {
    fn new(hub: Rc<Hub<G>>, id: ConnId, stream: TcpStream) -> Self {
        Self { hub, id, stream, untaken: Vec::new(), unsent: Vec::new(), transmit: Transmit::Idle }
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
            // Input gives something to transmit, and transmitting makes room for input.
            let mut is_taking = self.offer_input();
            self.send()?;
            if !is_taking && self.offer_input() {
                is_taking = true;
                self.send()?;
            }
            let is_flushed = self.unsent.is_empty();
            let is_busy = match self.transmit {
                Transmit::Close if is_flushed => return Ok(()),
                Transmit::Bytes(_) if is_flushed => true,
                _ => is_taking && !self.untaken.is_empty(),
            };
            // Or a peer that always has more would keep the thread to itself.
            if is_busy {
                yield_now().await;
            }
            tokio::select! {
                biased;
                polled = poll_fn(|context| self.poll_socket(context)) => polled?,
                () = ready(()), if is_busy => {}
                () = wake.notified() => {}
            }
        }
    }

    /// Ready once there is new input, or the socket has room for what is unsent.
    fn poll_socket(&mut self, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        if self.untaken.is_empty() {
            let mut buffer = self.hub.buffer.borrow_mut();
            let mut input = ReadBuf::new(&mut buffer[..INPUT_LEN]);
            // Unlike `try_read`, this knows from a short read that the socket is empty.
            if Pin::new(&mut self.stream).poll_read(context, &mut input)?.is_ready() {
                self.untaken.extend_from_slice(input.filled());
                let has_ended = self.untaken.is_empty();
                return Poll::Ready(if has_ended { Err(UnexpectedEof.into()) } else { Ok(()) });
            }
        }
        if self.unsent.is_empty() { Poll::Pending } else { self.stream.poll_write_ready(context) }
    }

    /// Returns whether the core took any.
    fn offer_input(&mut self) -> bool {
        let (id, bytes) = (self.id, &self.untaken);
        if bytes.is_empty() {
            return false;
        }
        let taken = self.hub.call_for(Some(id), |server, now| server.handle_input(now, id, bytes));
        self.untaken.drain(..taken);
        taken > 0
    }

    /// Finishes an earlier write first: the core may have had more to say since it was blocked.
    fn send(&mut self) -> io::Result<()> {
        let written = self.write(&self.unsent)?;
        self.unsent.drain(..written);
        if !self.unsent.is_empty() || self.transmit == Transmit::Close {
            return Ok(());
        }
        let (mut buffer, start, mut len) = (self.hub.buffer.borrow_mut(), Instant::now(), 0);
        loop {
            let (id, room) = (self.id, &mut buffer[len..]);
            self.transmit = self.hub.call(|server, now| server.poll_transmit(now, id, room));
            let Transmit::Bytes(more) = self.transmit else { break };
            len += more;
            if len >= TURN_LEN || start.elapsed() >= TURN_TIME {
                break;
            }
        }
        let written = self.write(&buffer[..len])?;
        self.unsent = buffer[written..len].to_vec();
        Ok(())
    }

    /// Returns how many bytes the socket had room for.
    fn write(&self, bytes: &[u8]) -> io::Result<usize> {
        if bytes.is_empty() {
            return Ok(0);
        }
        let result = self.stream.try_write(bytes);
        result.or_else(|error| if error.kind() == WouldBlock { Ok(0) } else { Err(error) })
    }

    /// To close with input unread would reset the connection, and the peer could lose the reason.
    async fn linger(&mut self) -> io::Result<u64> {
        self.stream.shutdown().await?;
        tokio::io::copy(&mut self.stream, &mut tokio::io::sink()).await
    }
}
