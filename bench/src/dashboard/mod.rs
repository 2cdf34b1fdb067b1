//! Times the dashboard's keys, and measures what it takes when left open: at length against a
//! server with 200,000 changes, and in brief against other sizes and over a serial port.

mod terminal;

use std::io::Write;
use std::path::Path;
use std::thread;
use std::time::Duration;

use anyhow::Result;
use xtask::figures::Figure;

use self::terminal::Dashboard;
use crate::board::machine::SERIAL;
use crate::harness::{Bench, median, micros};
use crate::usage::Pid;

const CHANGES: u64 = 200_000;
const RUNS: usize = 5;
const CHANGES_PAGE: &str = "5";
/// Moves, and sorts by each column. A prompt would show the cursor, whose hiding ends a frame.
const TABLE_KEYS: &str = "jGgsssSs";
const WORLD_PAGE: &str = "6";
const FOLLOW_PAGE: &str = "7";
/// Every page, and last the World page again.
const TOUR: &str = "12347856";
/// In the order in which `v` brings them.
const VIEWS: [&str; 5] = ["slice", "iso", "height", "biome", "top"];
/// Steps and pans, at each of the zooms that [`ZOOMS`] stops at, out to the widest and in to the closest.
const MOVES: &str = "lljLLJHHK";
const ZOOMS: [&str; 5] = ["", "--", "--", "--------------", "++++++++++++++++++"];
const LEFT_OPEN: Duration = Duration::from_secs(20);

const FIRST_FRAME: &str = "dashboard.first_frame_us";
const IDLE_CPU: &str = "dashboard.left_open.cpu_us_per_s";
const FOLLOW_CPU: &str = "dashboard.following.cpu_us_per_s";
const TOUR_MEMORY: &str = "dashboard.after_tour.resident_kib";
const TABLE_KEY: &str = "dashboard.changes.slowest_key_us";

/// The most that each figure may be.
pub fn targets() -> Vec<Figure> {
    let keys = VIEWS.map(|view| (format!("dashboard.{view}.slowest_key_us"), 16_000));
    let others =
        [(FIRST_FRAME, 50_000), (TABLE_KEY, 16_000), (IDLE_CPU, 10_000), (TOUR_MEMORY, 20 * 1024)];
    let others = others.into_iter().chain([(FOLLOW_CPU, 10_000)]);
    let brief = ["20k", "2m", "serial"].map(|case| in_brief_named(case, [50_000, 16_000]));
    let others = others.map(|(name, limit)| (name.into(), limit));
    others.chain(keys).chain(brief.into_iter().flatten()).collect()
}

pub fn measure(tinore: &Path) -> Result<Vec<Figure>> {
    let mut figures = at_length(tinore)?;
    figures.push((FOLLOW_CPU.into(), following_a_bot(tinore)?));
    for (case, changes) in [("20k", 20_000), ("2m", 2_000_000)] {
        let bench = Bench::new(tinore)?;
        bench.load(changes)?;
        let _server = bench.serve_a_player()?;
        figures.extend(in_brief_named(case, in_brief(&bench, "world")?));
    }
    let bench = Bench::new(tinore)?;
    let _board = bench.load_a_board(20_000)?;
    figures.extend(in_brief_named("serial", in_brief(&bench, SERIAL)?));
    Ok(figures)
}

fn in_brief_named(case: &str, [first_frame, slowest_key]: [u64; 2]) -> [Figure; 2] {
    let name = |measure| format!("dashboard.{case}.{measure}");
    [(name("first_frame_us"), first_frame), (name("slowest_key_us"), slowest_key)]
}

/// The first frame, and the slowest key on the map and on the table of changes.
fn in_brief(bench: &Bench, target: &str) -> Result<[u64; 2]> {
    let (mut dashboard, first_frame) =
        Dashboard::open(&bench.command(&format!("top -t {target}")))?;
    let mut slowest = 0;
    for (page, keys) in [(WORLD_PAGE, MOVES), (CHANGES_PAGE, TABLE_KEYS)] {
        thread::sleep(Duration::from_secs(1));
        dashboard.press(page)?;
        thread::sleep(Duration::from_secs(3));
        slowest = slowest.max(slowest_key(&mut dashboard, keys)?);
    }
    Ok([micros(first_frame), slowest])
}

fn slowest_key(dashboard: &mut Dashboard, keys: &str) -> Result<u64> {
    keys.chars()
        .try_fold(0, |most, key| Ok(micros(dashboard.press(&key.to_string())?[0]).max(most)))
}

fn following_a_bot(tinore: &Path) -> Result<u64> {
    let bench = Bench::new(tinore)?;
    let _server = bench.serve_with("--bots 1")?;
    let (mut dashboard, _) = Dashboard::open(&bench.command("top -t world"))?;
    thread::sleep(Duration::from_secs(2));
    dashboard.keyboard.write_all(FOLLOW_PAGE.as_bytes())?;
    Pid(dashboard.process.0.id()).cpu_us_per_s(LEFT_OPEN)
}

fn at_length(tinore: &Path) -> Result<Vec<Figure>> {
    let bench = Bench::new(tinore)?;
    bench.load(CHANGES)?;
    let _server = bench.serve_a_player()?;
    let top = bench.command("top -t world");
    let firsts = (0..RUNS).map(|_| Ok(Dashboard::open(&top)?.1));
    let firsts = firsts.collect::<Result<Vec<_>>>()?;
    let mut figures = vec![(FIRST_FRAME.into(), micros(median(firsts)))];

    let (mut dashboard, _) = Dashboard::open(&top)?;
    thread::sleep(Duration::from_secs(1));
    dashboard.press(WORLD_PAGE)?;
    thread::sleep(Duration::from_secs(2));
    for view in VIEWS {
        let keys = ZOOMS.map(|zoom| [zoom, MOVES].concat()).concat();
        let times = format!("v{keys}")
            .chars()
            .map(|key| dashboard.press(&key.to_string()))
            .collect::<Result<Vec<_>>>()?;
        for (place, name) in ["slowest_key_us", "slowest_picture_us"].into_iter().enumerate() {
            let slowest = times.iter().map(|times| micros(times[place])).fold(0, u64::max);
            figures.push((format!("dashboard.{view}.{name}"), slowest));
        }
    }

    // The isometric view holds the most, and the player is in sight of the spawn point.
    ["v", "v", "-", "-", "g"].into_iter().try_for_each(|keys| dashboard.press(keys).map(drop))?;
    let pid = Pid(dashboard.process.0.id());
    figures.push((IDLE_CPU.into(), pid.cpu_us_per_s(LEFT_OPEN)?));

    dashboard.press(CHANGES_PAGE)?;
    thread::sleep(Duration::from_secs(2));
    figures.push((TABLE_KEY.into(), slowest_key(&mut dashboard, TABLE_KEYS)?));

    // What each page leaves behind adds up, so the figure is the most that any holds in a last round.
    let mut most = 0;
    for page in TOUR.chars() {
        dashboard.keyboard.write_all(page.to_string().as_bytes())?;
        thread::sleep(Duration::from_secs(1));
        most = most.max(pid.resident_kib()?);
    }
    figures.push((TOUR_MEMORY.into(), most));
    Ok(figures)
}
