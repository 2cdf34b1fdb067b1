//! Times the release `tinore` on large worlds, as a user runs it.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, BufWriter, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use wait4::Wait4;

use super::Figure;
use super::player::Player;
use crate::shell;

const SMALL: (&str, u64) = ("200k", 200_000);
const LARGE: (&str, u64) = ("2m", 2_000_000);
const RUNS: usize = 5;
/// In the order that they must run in.
const COMMANDS: [(&str, &str); 5] = [
    ("load", "changes load changes.csv -t world --yes"),
    ("list", "changes list --format csv -t world"),
    ("backup", "backup world.tinore -t world"),
    ("restore", "restore world.tinore -t copy"),
    ("diff", "diff world copy"),
];
const MEASURES: [&str; 3] = ["wall_ms", "cpu_ms", "peak_kib"];

const SMALL_TARGET_MS: u64 = 250;
/// Ten times the changes may cost this many times as much: linear, and a fifth for noise.
const GROWTH_TARGET: u64 = 12;
const FILL_TICK: &str = "toolkit.fill_million.longest_tick_us";
const FILL_TICK_TARGET_US: u64 = 10_000;
/// A server reports its last five seconds of ticks.
const TICK_WINDOW: Duration = Duration::from_millis(5500);

pub fn measure(tinore: &Path) -> Result<Vec<Figure>> {
    let mut figures = Vec::new();
    for (size, changes) in [SMALL, LARGE] {
        let runs = (0..RUNS).map(|_| Bench::new(tinore)?.run_commands(changes));
        let runs = runs.collect::<Result<Vec<_>>>()?;
        for (place, (command, _)) in COMMANDS.iter().enumerate() {
            for (column, measure) in MEASURES.iter().enumerate() {
                let mut values: Vec<_> = runs.iter().map(|run| run[place][column]).collect();
                values.sort_unstable();
                figures.push((name(command, size, measure), values[RUNS / 2]));
            }
        }
    }
    figures.push((FILL_TICK.into(), Bench::new(tinore)?.longest_tick_of_fill()?));
    Ok(figures)
}

/// The most that each figure may be. The large world's follow from the small one's.
pub fn targets(figures: &[Figure]) -> Vec<Figure> {
    let mut targets = vec![(FILL_TICK.into(), FILL_TICK_TARGET_US)];
    for (command, _) in COMMANDS {
        targets.push((name(command, SMALL.0, "wall_ms"), SMALL_TARGET_MS));
        for measure in ["cpu_ms", "peak_kib"] {
            let small = figures.iter().find(|it| it.0 == name(command, SMALL.0, measure));
            let limit = small.map_or(0, |(_, value)| value * GROWTH_TARGET);
            targets.push((name(command, LARGE.0, measure), limit));
        }
    }
    targets
}

fn name(command: &str, size: &str, measure: &str) -> String {
    format!("toolkit.{command}_{size}.{measure}")
}

/// A folder with a new world in it.
pub struct Bench<'a> {
    tinore: &'a Path,
    folder: tempfile::TempDir,
}

impl<'a> Bench<'a> {
    pub fn new(tinore: &'a Path) -> Result<Self> {
        // Beside the binary, as the system's temporary folder may be in RAM, where syncs are free.
        let folder = tempfile::tempdir_in(tinore.parent().context("the binary is in no folder")?)?;
        let bench = Self { tinore, folder };
        shell::output(&mut bench.command("new world --seed 1"))?;
        Ok(bench)
    }

    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(self.tinore);
        command.args(line.split(' ')).current_dir(&self.folder).env_remove("TINORE_TARGET");
        command.env("TINORE_CONFIG_DIR", self.folder.path().join("config"));
        command
    }

    fn status(&self, target: &str) -> Result<Value> {
        let status = shell::output(&mut self.command(&format!("status --json -t {target}")))?;
        Ok(serde_json::from_str(&status)?)
    }

    /// The [`MEASURES`] of each of the [`COMMANDS`].
    fn run_commands(&self, changes: u64) -> Result<Vec<[u64; 3]>> {
        write_changes(&self.folder.path().join("changes.csv"), changes)?;
        let measures = COMMANDS.iter().map(|(_, line)| self.time(line)).collect::<Result<_>>()?;
        let restored = &self.status("copy")?["changes"]["used"];
        ensure!(*restored == changes, "the restored world has {restored} changes, not {changes}");
        Ok(measures)
    }

    fn time(&self, line: &str) -> Result<[u64; 3]> {
        let [out, err] = ["out", "err"].map(|name| self.folder.path().join(name));
        let mut command = self.command(line);
        command.stdout(File::create(out)?).stderr(File::create(&err)?);
        let start = Instant::now();
        let ended = command.spawn()?.wait4()?;
        let (wall, used) = (start.elapsed(), ended.rusage);
        ensure!(ended.status.success(), "`tinore {line}` failed: {}", fs::read_to_string(err)?);
        let millis = |time: Duration| time.as_micros().div_ceil(1000) as u64;
        Ok([millis(wall), millis(used.utime + used.stime), used.maxrss / 1024])
    }

    /// Gives the world that many changes.
    #[cfg(target_os = "linux")]
    pub fn load(&self, changes: u64) -> Result<()> {
        write_changes(&self.folder.path().join("changes.csv"), changes)?;
        self.time(COMMANDS[0].1).map(drop)
    }

    /// Returns the server, and the address of its game port.
    pub fn serve(&self) -> Result<(Process, String)> {
        let mut serve = self.command("serve world --headless --bind 127.0.0.1:0");
        serve.env("TINORE_LAN_LIST", "127.0.0.1:0");
        let mut server = Process(serve.stdout(Stdio::null()).stderr(Stdio::piped()).spawn()?);
        let log = BufReader::new(server.0.stderr.take().context("the server has no log")?);
        let mut log = log.lines().map_while(Result::ok);
        let address = log.find_map(|it| Some(it.strip_prefix("Game: ")?.split(' ').next()?.into()));
        let address: String = address.context("the server did not start")?;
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

    fn longest_tick_of_fill(&self) -> Result<u64> {
        // A player keeps the ticks going to the fill's very end, and has to be shown it.
        let _server = self.serve_a_player()?;
        thread::sleep(TICK_WINDOW);

        let mut fill = self.command("changes fill -50 150 -50 49 249 49 glass -t world --yes");
        let mut fill = fill.stdout(Stdio::null()).spawn()?;
        let mut longest = 0;
        loop {
            let ended = fill.try_wait()?;
            thread::sleep(Duration::from_secs(1));
            let status = self.status("world")?;
            longest = longest.max(status["ticks"]["max_us"].as_u64().context("no tick times")?);
            if let Some(ended) = ended {
                let is_filled = ended.success() && status["changes"]["used"] == 1_000_000;
                ensure!(is_filled && status["players"]["online"] == 1, "the fill failed: {status}");
                return Ok(longest);
            }
        }
    }
}

/// Killed when it is dropped.
pub struct Process(pub Child);

impl Drop for Process {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

/// A hundred changes to a chunk, scattered over its sixteen layers from y = 128, of eight blocks.
fn write_changes(path: &Path, count: u64) -> Result<()> {
    const BLOCKS: [&str; 8] = [
        "oak_planks",
        "cobblestone",
        "glass",
        "torch",
        "stone_bricks",
        "white_wool",
        "oak_log[axis=x]",
        "oak_stairs[facing=east]",
    ];
    let mut file = BufWriter::new(File::create(path)?);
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
