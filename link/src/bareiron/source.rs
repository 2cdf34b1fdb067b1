//! Gets the bytes of a world from a file, or from a running Bareiron.

use std::fs::File;
use std::io::{ErrorKind, Read, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use super::{BareironError, Layout, MAX_BYTES};
use crate::connection::connect_tcp;
use crate::target::as_address;
use crate::{Phase, Progress};

const DUMP_REQUEST: [u8; 2] = [0xBE, 0xEF];
const LONGEST_SILENCE: Duration = Duration::from_secs(10);
const LONGEST_DUMP: Duration = Duration::from_mins(5);

/// `source` is a file, or else `HOST:PORT`.
pub fn read(source: &Path, on_progress: impl FnMut(Progress)) -> Result<Vec<u8>, BareironError> {
    let bytes = match as_address(source).filter(|_| !source.exists()) {
        Some(address) => pull(address, on_progress)?,
        None => {
            let mut bytes = Vec::new();
            File::open(source)?.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes)?;
            bytes
        }
    };
    if bytes.len() > MAX_BYTES { Err(BareironError::TooLarge) } else { Ok(bytes) }
}

fn pull(address: &str, mut on_progress: impl FnMut(Progress)) -> Result<Vec<u8>, BareironError> {
    let mut stream = connect_tcp(address, LONGEST_SILENCE).map_err(BareironError::Unreachable)?;
    stream.set_read_timeout(Some(LONGEST_SILENCE))?;
    stream.write_all(&DUMP_REQUEST)?;
    let (start, mut bytes, mut buffer) = (Instant::now(), Vec::new(), [0; 16 << 10]);
    while bytes.len() <= MAX_BYTES {
        match stream.read(&mut buffer) {
            Ok(0) => break,
            Ok(len) if start.elapsed() < LONGEST_DUMP => bytes.extend(&buffer[..len]),
            // A reset may follow a whole dump. One that cuts it short leaves no layout that fits.
            Err(error) if error.kind() == ErrorKind::ConnectionReset || bytes.is_empty() => break,
            _ => return Err(BareironError::Stalled(bytes.len())),
        }
        let (done, total) = (bytes.len() as u64, Layout::DEFAULT.bytes().max(bytes.len()) as u64);
        on_progress(Progress { phase: Phase::Reading, done, total });
    }
    if bytes.is_empty() { Err(BareironError::NoDump) } else { Ok(bytes) }
}
