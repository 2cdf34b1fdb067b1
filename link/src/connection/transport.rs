//! The byte streams that carry the admin link.

use std::io::{self, Read, Write};
use std::net::{TcpStream, ToSocketAddrs};
use std::time::Duration;

const SEND_TIMEOUT: Duration = Duration::from_secs(20);

/// A byte stream to a server.
pub trait Transport: Send {
    fn send(&mut self, bytes: &[u8]) -> io::Result<()>;

    /// Waits up to `timeout` for bytes, and returns how many came, which may be none.
    /// The end of the stream is [`io::ErrorKind::UnexpectedEof`].
    fn receive(&mut self, buffer: &mut [u8], timeout: Duration) -> io::Result<usize>;

    /// Whether bytes may be lost or changed on the way, so that requests must be repeated.
    fn is_lossy(&self) -> bool {
        false
    }
}

/// Connects to the first of a name's addresses that answers.
pub(crate) fn connect_tcp(address: &str, timeout: Duration) -> io::Result<TcpStream> {
    let mut result = Err(io::ErrorKind::AddrNotAvailable.into());
    for address in address.to_socket_addrs()? {
        result = result.or_else(|_| TcpStream::connect_timeout(&address, timeout));
    }
    let stream = result?;
    stream.set_nodelay(true)?;
    stream.set_write_timeout(Some(SEND_TIMEOUT))?;
    Ok(stream)
}

impl Transport for TcpStream {
    fn send(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.write_all(bytes)
    }

    fn receive(&mut self, buffer: &mut [u8], timeout: Duration) -> io::Result<usize> {
        use io::ErrorKind::{Interrupted, TimedOut, UnexpectedEof, WouldBlock};
        // A socket takes no timeout of zero.
        self.set_read_timeout(Some(timeout.max(Duration::from_millis(1))))?;
        match self.read(buffer) {
            Ok(0) => Err(UnexpectedEof.into()),
            Err(error) if matches!(error.kind(), WouldBlock | TimedOut | Interrupted) => Ok(0),
            result => result,
        }
    }
}
