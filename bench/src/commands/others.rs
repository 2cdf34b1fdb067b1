//! The commands that need a world of their own: rollbacks, Bareiron's files, and metrics.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::Path;
use std::process::Stdio;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use xtask::figures::Figure;

use super::{RUNS, SIZES};
use crate::harness::{Bench, Process, SEED, median, micros};
use crate::link::{ACKNOWLEDGE, DIG, POSITION};
use crate::player::Player;

/// Under the packets that a player may send at once.
const EDITS_A_PLAYER: u64 = 4_000;
/// The top layer of `flat`.
const GRASS: i64 = -61;

pub fn measure(tinore: &Path) -> Result<Vec<Figure>> {
    let mut figures = watching(tinore)?;
    for (size, changes) in SIZES {
        let times = [rollback(tinore, changes)?, bareiron(tinore, changes)?].concat();
        let name = |command| format!("commands.{command}_{size}_us");
        figures.extend(times.into_iter().map(|(command, time)| (name(command), time)));
    }
    Ok(figures)
}

fn median_time(bench: &Bench, line: impl Fn(usize) -> String) -> Result<u64> {
    let times = (0..RUNS).map(|run| Ok(bench.time(&line(run))?.wall_us));
    Ok(median(times.collect::<Result<Vec<_>>>()?))
}

/// Players dig that many blocks, and all are taken back.
fn rollback(tinore: &Path, edits: u64) -> Result<Vec<(&'static str, u64)>> {
    let bench = Bench::with_options(tinore, "--generator flat")?;
    bench.time("config set gamemode creative -t world")?;
    let (_server, address) = bench.serve()?;
    (0..edits / EDITS_A_PLAYER).try_for_each(|number| dig_a_road(&address, number as i64))?;
    let used = || anyhow::Ok(bench.status("world")?["changes"]["used"].clone());
    ensure!(used()? == edits, "the players dug {} blocks, not {edits}", used()?);
    let history = median_time(&bench, |_| "changes history --format csv -t world".into())?;
    let rollback = bench.time("changes rollback --since 1h --yes -t world")?.wall_us;
    ensure!(used()? == 0, "the rollback left {} changes", used()?);
    Ok(vec![("tcp.players_history", history), ("tcp.rollback", rollback)])
}

/// Four blocks wide, in squares of sixteen.
fn dig_a_road(address: &str, number: i64) -> Result<()> {
    let mut player = Player::join(address, &format!("Digger{number}"));
    // By then the server has put the player on the ground, and heeds their moves.
    player.await_chunks(100);
    for square in 0..EDITS_A_PLAYER as i64 / 16 {
        let (x, z) = (4 * square, 64 + 4 * number);
        let feet = [x + 2, GRASS + 1, z + 2].map(|blocks| (blocks as f64).to_be_bytes());
        player.send(&[&[0, POSITION], feet.as_flattened(), &[1]].concat());
        for cell in 0..16 {
            let block = (x + cell % 4) << 38 | (z + cell / 4) << 12 | GRASS & 0xfff;
            player.send(&[&[0, DIG, 0], &block.to_be_bytes()[..], &[1, cell as u8 + 1]].concat());
            while !player.receive()?.starts_with(&[0, ACKNOWLEDGE]) {}
        }
    }
    Ok(())
}

fn bareiron(tinore: &Path, changes: u64) -> Result<Vec<(&'static str, u64)>> {
    let bench = Bench::with_options(tinore, "--generator bareiron")?;
    let top = 159 + changes / 10_000;
    bench.time(&format!("changes fill 0 160 0 99 {top} 99 oak_planks --yes -t world"))?;
    let layout = format!("--layout {changes},16,221 --yes");
    let export = median_time(&bench, |_| format!("export world.bin {layout} -t world"))?;
    let import = |run| format!("import world.bin --seed {SEED} {layout} -t copy{run}");
    let import = median_time(&bench, import)?;
    let imported = &bench.status("copy0")?["changes"]["used"];
    ensure!(*imported == changes, "the import brought {imported} changes, not {changes}");
    Ok(vec![("folder.export_bareiron", export), ("folder.import_bareiron", import)])
}

/// What does not depend on the world's size.
fn watching(tinore: &Path) -> Result<Vec<Figure>> {
    let bench = Bench::new(tinore)?;
    let new = median_time(&bench, |run| format!("new world{run} --seed {SEED}"))?;
    let _server = bench.serve_a_player()?;
    let monitor = median_time(&bench, |_| "monitor --count 1 -t world".into())?;

    let mut metrics = bench.command("metrics --listen 127.0.0.1:0 -t world");
    let mut metrics = Process(metrics.stderr(Stdio::piped()).spawn()?);
    let log = BufReader::new(metrics.0.stderr.as_mut().context("the exporter has no log")?);
    let address = log
        .lines()
        .map_while(Result::ok)
        .find_map(|line| Some(line.strip_prefix("Metrics: ")?.split('/').nth(2)?.to_owned()));
    let address = address.context("the exporter did not start")?;
    let scrapes = (0..RUNS).map(|_| scrape(&address)).collect::<Result<Vec<_>>>()?;
    let times = [("folder.new", new), ("tcp.monitor", monitor), ("tcp.scrape", median(scrapes))];
    Ok(times.map(|(command, time)| (format!("commands.{command}_us"), time)).into())
}

fn scrape(address: &str) -> Result<u64> {
    let (start, mut page) = (Instant::now(), String::new());
    let mut stream = TcpStream::connect(address)?;
    stream.write_all(b"GET /metrics HTTP/1.0\r\n\r\n")?;
    stream.read_to_string(&mut page)?;
    ensure!(page.contains("tinore_players"), "the scrape has no readings: {page}");
    Ok(micros(start.elapsed()))
}
