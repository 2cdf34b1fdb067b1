//! A TCP port that is held before it is opened, so that a port in use is known before any work;
//! and what else a server and its clients ask of the system's sockets.

use std::io;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};

use tokio::net::{TcpListener, TcpSocket};

const BACKLOG: u32 = 1024;

pub struct Port(TcpSocket);

impl Port {
    pub fn reserve(address: SocketAddr) -> io::Result<Self> {
        let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
        allow_reuse(&socket, true)?;
        socket.bind(address)?;
        // Or a second server could reserve it too, for as long as neither listens.
        allow_reuse(&socket, false)?;
        Ok(Self(socket))
    }

    pub(super) fn open(self) -> io::Result<(TcpListener, SocketAddr)> {
        let address = self.0.local_addr()?;
        allow_reuse(&self.0, true)?;
        Ok((self.0.listen(BACKLOG)?, address))
    }
}

/// Unix needs this to bind where a stopped server's connections linger. Windows does not, and
/// there it would let two servers share the port.
fn allow_reuse(socket: &TcpSocket, allow: bool) -> io::Result<()> {
    socket.set_reuseaddr(allow && cfg!(unix))
}

/// Where this machine reaches a server that listens on all of its addresses.
pub fn reachable(mut address: SocketAddr) -> SocketAddr {
    match address {
        _ if !address.ip().is_unspecified() => {}
        SocketAddr::V4(_) => address.set_ip(Ipv4Addr::LOCALHOST.into()),
        SocketAddr::V6(_) => address.set_ip(Ipv6Addr::LOCALHOST.into()),
    }
    address
}

/// Many systems start a program with room for 256 or 1,024. If this fails, a server lets
/// newcomers wait, and the bots that find no socket say so.
pub fn allow_many_sockets() {
    #[cfg(unix)]
    {
        use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
        // macOS has no maximum, yet refuses more than this.
        const OPEN_MAX: u64 = 10_240;
        let limit = getrlimit(Resource::Nofile);
        let current = limit.current.map(|now| now.max(limit.maximum.unwrap_or(OPEN_MAX)));
        setrlimit(Resource::Nofile, Rlimit { current, ..limit }).ok();
    }
}
