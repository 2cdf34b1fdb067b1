//! Joins the toolkit's real client to a rig.

use std::io;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use tinore_core::Link;
use tinore_link::{Client, Mode, Transport};
use tinore_schemas::admin::encode_frame;

use super::{PATIENCE, Rig};

pub fn frame(payload: &[u8]) -> Vec<u8> {
    let mut out = vec![0; 2 * payload.len() + 16];
    let len = encode_frame(payload, &mut out).expect("there is room");
    out.truncate(len);
    out
}

#[derive(Clone)]
pub struct Shared(Arc<Mutex<Rig>>);

impl Shared {
    pub fn new(rig: Rig) -> Self {
        Self(Arc::new(Mutex::new(rig)))
    }

    pub fn lock(&self) -> MutexGuard<'_, Rig> {
        self.0.lock().unwrap()
    }

    /// Lets a job end first, since a client that is told to wait would sleep in real time.
    pub fn cable(&self) -> Cable {
        let mut rig = self.lock();
        assert!(rig.run_until(PATIENCE, |rig| rig.server.world().job().is_none()), "a stuck job");
        Cable { rig: self.clone(), peer: rig.connect(Link::AdminTrusted) }
    }

    pub fn toolkit(&self) -> Client {
        Client::new(self.cable(), Mode::Live).expect("the server greets an admin")
    }
}

pub struct Cable {
    rig: Shared,
    peer: usize,
}

impl Transport for Cable {
    fn send(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.rig.lock().peers[self.peer].outgoing.extend(bytes);
        Ok(())
    }

    fn receive(&mut self, buffer: &mut [u8], timeout: Duration) -> io::Result<usize> {
        let mut rig = self.rig.lock();
        let has_ended = |rig: &Rig| !rig.peers[self.peer].is_open() || rig.server.is_stopped();
        let has_news = |rig: &Rig| !rig.peers[self.peer].incoming.is_empty() || has_ended(rig);
        if !rig.run_until(timeout, has_news) {
            return Err(io::ErrorKind::TimedOut.into());
        }
        let incoming = &mut rig.peers[self.peer].incoming;
        let len = incoming.len().min(buffer.len());
        buffer[..len].copy_from_slice(incoming.drain(..len).as_slice());
        if len == 0 { Err(io::ErrorKind::UnexpectedEof.into()) } else { Ok(len) }
    }
}
