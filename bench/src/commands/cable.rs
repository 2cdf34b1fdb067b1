//! A serial cable that counts the bytes that it carries.

use std::fs::File;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::thread;

use anyhow::Result;
use rustix::termios::{self, OptionalActions};

use crate::pty::{Pty, open_terminal};

pub struct Cable {
    /// The port for the toolkit.
    pub path: PathBuf,
    bytes: Arc<AtomicU64>,
    /// While this is open, the port outlasts each command.
    _port: File,
}

impl Cable {
    pub fn to(board: &Path) -> Result<Self> {
        let (board, Pty { master, slave, path }) = (open_terminal(board)?, Pty::open()?);
        let mut settings = termios::tcgetattr(&slave)?;
        settings.make_raw();
        termios::tcsetattr(&slave, OptionalActions::Now, &settings)?;
        let bytes = Arc::<AtomicU64>::default();
        for (mut from, mut to) in [(board.try_clone()?, master.try_clone()?), (master, board)] {
            let bytes = bytes.clone();
            thread::spawn(move || {
                let mut buffer = [0; 4096];
                while let Ok(len @ 1..) = from.read(&mut buffer) {
                    bytes.fetch_add(len as u64, Ordering::Relaxed);
                    to.write_all(&buffer[..len]).ok();
                }
            });
        }
        Ok(Self { path, bytes, _port: slave })
    }

    /// In both directions, since the last call.
    pub fn take_bytes(&self) -> u64 {
        self.bytes.swap(0, Ordering::Relaxed)
    }
}
