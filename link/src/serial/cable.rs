//! A serial port as a transport, which rides out an unplugged cable.

use std::io::{self, Read, Write};
use std::time::{Duration, Instant};

use serialport::SerialPort;

use super::{NativePort, Port, PortError, SEND_TIMEOUT};
use crate::Transport;

/// How long a port may be away before its link ends. A chip's own USB port leaves at each reset.
const ABSENCE: Duration = Duration::from_secs(10);
const REOPEN_EVERY: Duration = Duration::from_millis(100);

/// While the port is away its bytes are lost, like any others on a cable.
pub(crate) struct Cable {
    port: Port,
    /// The open port, or when it went away.
    line: Result<NativePort, Instant>,
}

impl Cable {
    pub fn open(port: &Port) -> Result<Self, PortError> {
        Ok(Self { line: Ok(port.open()?), port: port.clone() })
    }

    /// Returns `None` if nothing was done in time, or the port is away.
    fn attempt<T>(
        &mut self,
        timeout: Duration,
        work: impl FnOnce(&mut NativePort) -> io::Result<T>,
    ) -> io::Result<Option<T>> {
        if let Err(since) = self.line {
            std::thread::sleep(timeout.min(REOPEN_EVERY));
            match self.port.open() {
                Ok(line) => self.line = Ok(line),
                Err(error) if since.elapsed() > ABSENCE => return Err(io::Error::other(error)),
                Err(_) => {}
            }
        }
        let Ok(line) = &mut self.line else { return Ok(None) };
        match line.set_timeout(timeout).map_err(io::Error::from).and_then(|()| work(line)) {
            Ok(done) => return Ok(Some(done)),
            Err(error) if error.kind() == io::ErrorKind::TimedOut => {}
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            // Closing it at once lets the device have the same name when it returns.
            Err(_) => self.line = Err(Instant::now()),
        }
        Ok(None)
    }
}

impl Transport for Cable {
    fn send(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.attempt(SEND_TIMEOUT, |line| line.write_all(bytes)).map(drop)
    }

    fn receive(&mut self, buffer: &mut [u8], timeout: Duration) -> io::Result<usize> {
        let read = self.attempt(timeout, |line| match line.read(buffer)? {
            0 => Err(io::ErrorKind::UnexpectedEof.into()),
            len => Ok(len),
        });
        read.map(Option::unwrap_or_default)
    }

    fn is_lossy(&self) -> bool {
        true
    }
}
