//! The virtual board's clock and its counts of instructions, as QEMU reads them out.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::ops::Range;
use std::sync::Mutex;

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde_json::{Value, json};

use super::machine::Machine;
use crate::harness::Bench;

/// As `firmware/qemu.x` has it.
const TIMELINE: usize = 0x8100_2000;
/// The low half of the machine's timer, which lasts seven minutes.
const TIME: usize = 0x200_BFF8;
const COUNTS_PER_MILLISECOND: usize = 10_000;

/// Milliseconds since power-on, by the board's clock. While QEMU works, that clock counts a
/// nanosecond an instruction, and so falls behind the host's.
pub type Millis = usize;

pub struct Meter {
    monitor: Mutex<BufReader<TcpStream>>,
}

impl Meter {
    /// Starts a board that counts.
    pub fn start(bench: &Bench) -> Result<(Machine, Self)> {
        let listener = TcpListener::bind("127.0.0.1:0")?;
        let monitor = format!("tcp:{},nodelay=on", listener.local_addr()?);
        let machine = Machine::start(bench, &["-icount", "shift=0", "-qmp", &monitor])?;
        let (stream, _) = listener.accept()?;
        stream.set_nodelay(true)?;
        let meter = Self { monitor: Mutex::new(BufReader::new(stream)) };
        meter.ask("qmp_capabilities", json!({}))?;
        Ok((machine, meter))
    }

    pub fn now(&self) -> Result<Millis> {
        let line = format!("xp /1wu {TIME:#x}");
        let reply = self.ask("human-monitor-command", json!({ "command-line": line }))?;
        let counts = reply.as_str().and_then(|it| it.split_whitespace().last()?.parse().ok());
        let counts: usize = counts.with_context(|| format!("not a time: {reply}"))?;
        Ok(counts / COUNTS_PER_MILLISECOND)
    }

    /// The instructions that the board ran in each of those milliseconds, waiting left out.
    pub fn instructions(&self, during: Range<Millis>) -> Result<Vec<u64>> {
        let file = tempfile::NamedTempFile::new()?;
        let (val, size) = (TIMELINE + 4 * during.start, 4 * during.len());
        self.ask("pmemsave", json!({ "val": val, "size": size, "filename": file.path() }))?;
        let bytes = fs::read(file)?;
        let words = bytes.as_chunks().0.iter().map(|&word| u64::from(u32::from_le_bytes(word)));
        let counts: Vec<_> = words.collect();
        ensure!(counts.iter().any(|&count| count > 0), "the board counted no instructions");
        Ok(counts)
    }

    fn ask(&self, execute: &str, arguments: Value) -> Result<Value> {
        let mut monitor = self.monitor.lock().map_err(|_| anyhow!("QEMU's monitor is lost"))?;
        let request = json!({ "execute": execute, "arguments": arguments });
        monitor.get_mut().write_all(request.to_string().as_bytes())?;
        for line in (&mut *monitor).lines() {
            let mut reply: Value = serde_json::from_str(&line?)?;
            ensure!(reply["error"].is_null(), "QEMU refused {execute}: {reply}");
            if let Some(value) = reply.get_mut("return") {
                return Ok(value.take());
            }
        }
        bail!("QEMU has stopped")
    }
}
