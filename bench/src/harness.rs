//! A scratch world, and the `tinore` processes that the benchmarks run on it.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, BufWriter, Write};
use std::net::SocketAddr;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use wait4::Wait4;
use xtask::shell;

use crate::board::machine::Machine;
use crate::player::Player;

/// No test uses it, and no table was trained on it.
pub const SEED: u64 = 7_310_442_905;
/// What changes are made of. None of them is ever terrain.
pub const BLOCKS: [&str; 8] = [
    "oak_planks",
    "cobblestone",
    "glass",
    "torch",
    "stone_bricks",
    "white_wool",
    "oak_log[axis=x]",
    "oak_stairs[facing=east]",
];

/// Ten times the size may cost this many times as much: linear, and a fifth for noise.
pub const GROWTH_TARGET: u64 = 12;

/// What a command took, from the start of its process to its end.
pub struct Cost {
    pub wall_us: u64,
    pub cpu_us: u64,
    pub peak_kib: u64,
}

/// A folder with a new world in it.
pub struct Bench<'a> {
    tinore: &'a Path,
    folder: tempfile::TempDir,
}

impl<'a> Bench<'a> {
    pub fn new(tinore: &'a Path) -> Result<Self> {
        Self::with_options(tinore, "")
    }

    /// With more options for `tinore new`.
    pub fn with_options(tinore: &'a Path, options: &str) -> Result<Self> {
        // Beside the binary, as the system's temporary folder may be in RAM, where syncs are free.
        let folder = tempfile::tempdir_in(tinore.parent().context("the binary is in no folder")?)?;
        let bench = Self { tinore, folder };
        shell::output(&mut bench.command(&format!("new world --seed {SEED} {options}")))?;
        Ok(bench)
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(self.tinore);
        command.args(line.split_whitespace()).current_dir(&self.folder).env_remove("TINORE_TARGET");
        command.env("TINORE_CONFIG_DIR", self.path().join("config"));
        command.env("TINORE_PORTS", "").env("TINORE_LAN_LIST", "127.0.0.1:0");
        command
    }

    pub fn status(&self, target: &str) -> Result<Value> {
        let status = shell::output(&mut self.command(&format!("status --json -t {target}")))?;
        Ok(serde_json::from_str(&status)?)
    }

    /// Runs `tinore`, which must succeed.
    pub fn time(&self, line: &str) -> Result<Cost> {
        let [out, err] = ["out", "err"].map(|name| self.path().join(name));
        let mut command = self.command(line);
        command.stdout(File::create(out)?).stderr(File::create(&err)?);
        let start = Instant::now();
        let ended = command.spawn()?.wait4()?;
        let (wall, used) = (start.elapsed(), ended.rusage);
        ensure!(ended.status.success(), "`tinore {line}` failed: {}", fs::read_to_string(err)?);
        let cpu_us = micros(used.utime + used.stime);
        Ok(Cost { wall_us: micros(wall), cpu_us, peak_kib: used.maxrss / 1024 })
    }

    /// Gives the world that many changes.
    pub fn load(&self, changes: u64) -> Result<()> {
        self.write_changes(changes)?;
        self.time("changes load changes.csv -t world --yes").map(drop)
    }

    /// A virtual board whose world has that many changes.
    pub fn load_a_board(&self, changes: u64) -> Result<Machine> {
        self.load(changes)?;
        self.time("backup first.tinore -t world")?;
        let board = Machine::start(self, &[])?;
        self.time(&format!("restore first.tinore --yes -t {}", board.tcp_target()))?;
        Ok(board)
    }

    pub fn exec(&self, command: &str) -> Result<()> {
        shell::output(self.command("exec -t world").arg(command)).map(drop)
    }

    /// Returns the server, and the address of its game port.
    pub fn serve(&self) -> Result<(Process, String)> {
        self.serve_with("").map(|(server, address)| (server, address.to_string()))
    }

    /// With more options for `tinore serve`.
    pub fn serve_with(&self, options: &str) -> Result<(Process, SocketAddr)> {
        let mut serve =
            self.command(&format!("serve world --headless --bind 127.0.0.1:0 {options}"));
        let mut server = Process(serve.stdout(Stdio::null()).stderr(Stdio::piped()).spawn()?);
        let log = BufReader::new(server.0.stderr.take().context("the server has no log")?);
        let mut log = log.lines().map_while(Result::ok);
        let address = log.find_map(|it| it.strip_prefix("Game: ")?.split(' ').next()?.parse().ok());
        let address = address.context("the server did not start")?;
        thread::spawn(move || log.count());
        Ok((server, address))
    }

    /// Serves the world, with one player online.
    pub fn serve_a_player(&self) -> Result<Process> {
        let (server, address) = self.serve()?;
        let watcher = Player::join(&address, "Watcher");
        thread::spawn(move || watcher.last_words());
        Ok(server)
    }

    /// A hundred changes to a chunk, scattered over its sixteen layers from y = 128, of eight blocks.
    pub fn write_changes(&self, count: u64) -> Result<()> {
        let mut file = BufWriter::new(File::create(self.path().join("changes.csv"))?);
        writeln!(file, "dimension,x,y,z,block")?;
        let mut random = 1u64;
        for (chunk, nth) in (0..count).map(|number| (number / 100, number % 100)) {
            random = random.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            let cell = nth * 40 + (random >> 32) % 40;
            let (x, z) = (chunk % 128 * 16 + cell % 16, chunk / 128 * 16 + cell / 16 % 16);
            writeln!(
                file,
                "overworld,{x},{},{z},{}",
                128 + cell / 256,
                BLOCKS[(random >> 61) as usize]
            )?;
        }
        Ok(file.flush()?)
    }
}

/// Of at least one value.
pub fn median<T: Ord>(values: impl IntoIterator<Item = T>) -> T {
    let mut values = Vec::from_iter(values);
    values.sort_unstable();
    values.swap_remove(values.len() / 2)
}

pub fn micros(time: Duration) -> u64 {
    time.as_micros() as u64
}

/// Killed when it is dropped.
pub struct Process(pub Child);

impl Drop for Process {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}
