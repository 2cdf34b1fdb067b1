//! `--peer`: measures another running server and the release `tinore` by turns, with one client.

use std::io::ErrorKind;
use std::net::{SocketAddr, ToSocketAddrs, UdpSocket};
use std::path::Path;
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Map, Value, json};
use tinore_schemas::Settings;

use crate::harness::{Bench, median, micros};
use crate::usage::Pid;
use crate::visits::{ChunkCost, fly, headings, time_round_trip, time_view, visit};

const ROUNDS: usize = 9;
const IDLE: Duration = Duration::from_secs(3);
/// For a server to finish with the last visit.
const PAUSE: Duration = Duration::from_millis(200);
const VISITOR: &str = "Visitor";

/// A running server, and what its rounds have shown.
struct Side {
    address: SocketAddr,
    pid: Pid,
    flights: Vec<ChunkCost>,
    joins: Vec<Duration>,
    round_trips: Vec<Duration>,
}

pub struct Comparison {
    view_distance: u32,
    /// A name, our figure and theirs. Less is better.
    rows: Vec<(&'static str, u64, u64)>,
}

pub fn compare(tinore: &Path, address: &str, pid: u32) -> Result<Comparison> {
    let mut theirs = Side::new(find(address, Pid(pid))?, Pid(pid));
    let view_distance = visit(theirs.address, VISITOR, async |client| Ok(client.view_distance()))
        .with_context(|| format!("cannot join {address}"))?;
    let allowed = Settings::VIEW_DISTANCES;
    ensure!(
        u8::try_from(view_distance).is_ok_and(|distance| allowed.contains(&distance)),
        "the peer's view distance is {view_distance}; set it to between {} and {}",
        allowed.start(),
        allowed.end()
    );
    let bench = Bench::with_options(tinore, "--generator bareiron")?;
    let (server, our_address) = bench.serve_with(&format!("--view-distance {view_distance}"))?;
    let mut ours = Side::new(our_address, Pid(server.0.id()));
    visit(our_address, VISITOR, async |_| Ok(()))?;

    let at_rest = [ours.at_rest()?, theirs.at_rest()?];
    for heading in headings().take(ROUNDS) {
        ours.play_round(view_distance, heading)?;
        theirs.play_round(view_distance, heading).context("the peer")?;
    }
    let ours = ours.in_play().into_iter().chain(at_rest[0]);
    let theirs = theirs.in_play().into_iter().chain(at_rest[1]);
    let rows = ours.zip(theirs).map(|((name, ours), (_, theirs))| (name, ours, theirs));
    Ok(Comparison { view_distance, rows: rows.collect() })
}

/// Nothing is sent until the port is known to be that process's.
fn find(address: &str, pid: Pid) -> Result<SocketAddr> {
    let found = address.to_socket_addrs().ok().and_then(|all| all.min_by_key(SocketAddr::is_ipv6));
    let found = found.context("give --peer an address and a port, such as 127.0.0.1:25565")?;
    let is_here = UdpSocket::bind((found.ip(), 0)).is_ok();
    ensure!(is_here, "{address} is not on this machine, so its CPU time cannot be read");
    let (Pid(number), port) = (pid, found.port());
    match pid.ports() {
        Ok(ports) if ports.contains(&port) => Ok(found),
        Ok(ports) if ports.is_empty() => {
            bail!("process {number} listens on no port; `ss -ltnp` shows the id for --peer-pid")
        }
        Ok(ports) => bail!(
            "process {number} listens on {ports:?}, not on {port}; check --peer and --peer-pid"
        ),
        Err(error) if error.kind() == ErrorKind::NotFound => {
            bail!("there is no process {number}; `ss -ltnp` shows the id for --peer-pid")
        }
        Err(error) => bail!("cannot look at process {number}: {error}; run this as its user"),
    }
}

impl Side {
    fn new(address: SocketAddr, pid: Pid) -> Self {
        Self { address, pid, flights: Vec::new(), joins: Vec::new(), round_trips: Vec::new() }
    }

    fn at_rest(&self) -> Result<[(&'static str, u64); 3]> {
        thread::sleep(PAUSE);
        let cpu = self.pid.cpu_us_per_s(IDLE)?;
        let (resident, own) = (self.pid.resident_kib()?, self.pid.own_kib()?);
        Ok([("idle_cpu_us_per_s", cpu), ("idle_resident_kib", resident), ("idle_own_kib", own)])
    }

    fn play_round(&mut self, view_distance: u32, heading: (i32, i32)) -> Result<()> {
        thread::sleep(PAUSE);
        self.joins.push(time_view(self.address, VISITOR, view_distance)?);
        thread::sleep(PAUSE);
        self.round_trips.push(time_round_trip(self.address, VISITOR)?);
        self.flights.push(fly(self.address, self.pid, heading)?);
        Ok(())
    }

    fn in_play(self) -> [(&'static str, u64); 4] {
        let ChunkCost { cpu, bytes } = ChunkCost::of_all(&self.flights);
        [
            ("new_chunk_cpu_ns", cpu.as_nanos() as u64),
            ("new_chunk_bytes", bytes),
            ("join_us", micros(median(self.joins))),
            ("round_trip_us", micros(median(self.round_trips))),
        ]
    }
}

impl Comparison {
    pub fn print_table(&self) {
        let title = format!("at view distance {}", self.view_distance);
        println!("{title:<24}{:>11}{:>11}{:>15}", "tinore", "peer", "peer / tinore");
        for &(name, ours, theirs) in &self.rows {
            let ratio = ratio(ours, theirs).map_or("-".into(), |ratio| format!("{ratio:.2}"));
            println!("{name:<24}{ours:>11}{theirs:>11}{ratio:>15}");
        }
    }

    pub fn to_json(&self) -> Value {
        let rows = self.rows.iter().map(|&(name, ours, theirs)| {
            (name.into(), json!({ "tinore": ours, "peer": theirs, "ratio": ratio(ours, theirs) }))
        });
        json!({ "view_distance": self.view_distance, "figures": rows.collect::<Map<_, _>>() })
    }
}

fn ratio(ours: u64, theirs: u64) -> Option<f64> {
    (ours > 0).then(|| theirs as f64 / ours as f64)
}
