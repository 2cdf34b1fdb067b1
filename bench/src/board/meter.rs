//! The virtual board's clock and its counts of instructions, as QEMU reads them out.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::ops::Range;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde_json::{Value, json};

use super::machine::Machine;
use crate::harness::Bench;

/// As `firmware/qemu.x` has it.
const TIMELINE: usize = 0x8100_2000;
/// The low half of the machine's timer, which lasts seven minutes.
const TIME: usize = 0x200_BFF8;
const COUNTS_PER_MILLISECOND: usize = 10_000;
const INSTRUCTIONS_PER_MILLISECOND: u64 = 1_000_000;
/// A reading is slow, and holds up QEMU.
const READ_EVERY: Duration = Duration::from_millis(10);

/// Milliseconds since power-on, by the board's clock. While QEMU works, that clock counts a
/// nanosecond an instruction, and so falls behind the host's.
pub type Millis = usize;

pub struct Meter {
    monitor: Mutex<BufReader<TcpStream>>,
    timer: Mutex<Reading>,
}

struct Reading {
    counts: usize,
    changed: Instant,
    read: Instant,
}

impl Meter {
    /// Starts a board that counts.
    pub fn start(bench: &Bench) -> Result<(Machine, Self)> {
        let listener = TcpListener::bind("127.0.0.1:0")?;
        let monitor = format!("tcp:{},nodelay=on", listener.local_addr()?);
        let machine = Machine::start(bench, &["-icount", "shift=0", "-qmp", &monitor])?;
        let (stream, _) = listener.accept()?;
        stream.set_nodelay(true)?;
        let timer =
            Mutex::new(Reading { counts: 0, changed: Instant::now(), read: Instant::now() });
        let meter = Self { monitor: Mutex::new(BufReader::new(stream)), timer };
        meter.ask("qmp_capabilities", json!({}))?;
        Ok((machine, meter))
    }

    /// While the board sleeps its time goes as the host's, though its timer shows that only later.
    pub fn now(&self) -> Result<Millis> {
        let mut timer = self.timer.lock().map_err(|_| anyhow!("the board's time is lost"))?;
        if timer.read.elapsed() >= READ_EVERY {
            let line = format!("xp /1wu {TIME:#x}");
            let reply = self.ask("human-monitor-command", json!({ "command-line": line }))?;
            let counts = reply.as_str().and_then(|it| it.split_whitespace().last()?.parse().ok());
            let counts = counts.with_context(|| format!("not a time: {reply}"))?;
            timer.read = Instant::now();
            if counts > timer.counts {
                (timer.counts, timer.changed) = (counts, timer.read);
            }
        }
        Ok(timer.counts / COUNTS_PER_MILLISECOND + timer.changed.elapsed().as_millis() as Millis)
    }

    /// The instructions that the board ran in each of those milliseconds, waiting left out.
    pub fn instructions(&self, during: Range<Millis>) -> Result<Vec<u64>> {
        let file = tempfile::NamedTempFile::new()?;
        let (val, size) = (TIMELINE + 4 * during.start, 4 * during.len());
        self.ask("pmemsave", json!({ "val": val, "size": size, "filename": file.path() }))?;
        let bytes = fs::read(file)?;
        let words = bytes.as_chunks().0.iter().map(|&word| u64::from(u32::from_le_bytes(word)));
        let mut counts: Vec<_> = words.collect();
        // A long stretch of work is counted where it ended, and began in the milliseconds before.
        for end in (1..counts.len()).rev() {
            let earlier = counts[end].saturating_sub(INSTRUCTIONS_PER_MILLISECOND);
            counts[end] -= earlier;
            counts[end - 1] += earlier;
        }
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
