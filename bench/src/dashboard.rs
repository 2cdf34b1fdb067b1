//! Times the dashboard's World and Changes pages on a pseudo-terminal, against a server with 200,000 changes.

use std::fs::File;
use std::io::{Read, Write};
use std::path::Path;
use std::process::Command;
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use rustix::fs::{Mode, OFlags};
use rustix::pty::{self, OpenptFlags};
use rustix::termios::{self, Winsize};
use xtask::figures::Figure;

use crate::harness::{Bench, Process, median, micros};
use crate::usage::Pid;

const SIZE: Winsize = Winsize { ws_col: 200, ws_row: 60, ws_xpixel: 0, ws_ypixel: 0 };
const CHANGES: u64 = 200_000;
const RUNS: usize = 5;
const CHANGES_PAGE: &str = "5";
/// Moves, and sorts by each column. A prompt shows the cursor, so its frames have no [`FRAME_END`].
const TABLE_KEYS: &str = "jGgsssSs";
const WORLD_PAGE: &str = "6";
/// Every page, and last the World page again.
const TOUR: &str = "12347856";
/// In the order in which `v` brings them.
const VIEWS: [&str; 5] = ["slice", "iso", "height", "biome", "top"];
/// Steps and pans, at each of the zooms that [`ZOOMS`] stops at, out to the widest and in to the closest.
const MOVES: &str = "lljLLJHHK";
const ZOOMS: [&str; 5] = ["", "--", "--", "--------------", "++++++++++++++++++"];
/// Every frame ends by hiding the terminal's cursor.
const FRAME_END: &[u8] = b"\x1b[?25l";
/// A frame with more bytes than this has more in it than a line of text.
const PICTURE_BYTES: usize = 4096;
const QUIET: Duration = Duration::from_millis(120);
const NO_ANSWER: Duration = Duration::from_secs(5);
const LEFT_OPEN: Duration = Duration::from_secs(20);

const FIRST_FRAME: &str = "dashboard.first_frame_us";
const IDLE_CPU: &str = "dashboard.left_open.cpu_us_per_s";
const TOUR_MEMORY: &str = "dashboard.after_tour.resident_kib";
const TABLE_KEY: &str = "dashboard.changes.slowest_key_us";

/// The most that each figure may be.
pub fn targets() -> Vec<Figure> {
    let keys = VIEWS.map(|view| (format!("dashboard.{view}.slowest_key_us"), 16_000));
    let others =
        [(FIRST_FRAME, 50_000), (TABLE_KEY, 16_000), (IDLE_CPU, 10_000), (TOUR_MEMORY, 20 * 1024)];
    others.map(|(name, limit)| (name.into(), limit)).into_iter().chain(keys).collect()
}

pub fn measure(tinore: &Path) -> Result<Vec<Figure>> {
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
    let times = TABLE_KEYS.chars().map(|key| Ok(micros(dashboard.press(&key.to_string())?[0])));
    let times = times.collect::<Result<Vec<_>>>()?;
    figures.push((TABLE_KEY.into(), times.into_iter().fold(0, u64::max)));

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

struct Dashboard {
    process: Process,
    keyboard: File,
    /// When the last byte of each frame was read, and how many it had.
    frames: Receiver<(Instant, usize)>,
}

impl Dashboard {
    /// Also returns the time to its first frame.
    fn open(top: &Command) -> Result<(Self, Duration)> {
        let master = pty::openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC)?;
        pty::grantpt(&master)?;
        pty::unlockpt(&master)?;
        termios::tcsetwinsize(&master, SIZE)?;
        let flags = OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC;
        let slave = rustix::fs::open(pty::ptsname(&master, [])?, flags, Mode::empty())?;

        // In a session of its own, it cannot reach the terminal of whoever runs the benchmark.
        let mut command = Command::new("setsid");
        command.arg("--ctty").arg(top.get_program()).args(top.get_args());
        command.envs(top.get_envs().filter_map(|(name, value)| Some((name, value?))));
        command.env("COLORTERM", "truecolor").env("TERM", "xterm-256color").env_remove("NO_COLOR");
        command.current_dir(top.get_current_dir().context("the command has no folder")?);
        command.stdin(slave.try_clone()?).stdout(slave.try_clone()?).stderr(slave);

        let (keyboard, (sender, frames)) = (File::from(master), mpsc::channel());
        let mut screen = keyboard.try_clone()?;
        thread::spawn(move || {
            let (mut buffer, mut unended) = (vec![0; 1 << 16], Vec::<u8>::new());
            while let Ok(len @ 1..) = screen.read(&mut buffer) {
                let from = unended.len().saturating_sub(FRAME_END.len());
                unended.extend(&buffer[..len]);
                if let Some(at) =
                    unended[from..].windows(FRAME_END.len()).rposition(|it| it == FRAME_END)
                {
                    sender.send((Instant::now(), from + at)).ok();
                    unended.drain(..from + at + FRAME_END.len());
                }
            }
        });
        let start = Instant::now();
        let process = Process(command.spawn().context("cannot run `setsid`")?);
        let (shown, _) = frames.recv_timeout(NO_ANSWER).context("the dashboard drew nothing")?;
        Ok((Self { process, keyboard, frames }, shown - start))
    }

    /// The times until the answering frame has been read, and until the picture that may follow it.
    fn press(&mut self, keys: &str) -> Result<[Duration; 2]> {
        self.frames.try_iter().count();
        let start = Instant::now();
        self.keyboard.write_all(keys.as_bytes())?;
        let (answered, _) = self.frames.recv_timeout(NO_ANSWER).context("a key had no answer")?;
        let later = std::iter::from_fn(|| self.frames.recv_timeout(QUIET).ok());
        let picture = later.filter(|&(_, bytes)| bytes > PICTURE_BYTES).last();
        Ok([answered - start, picture.map_or(answered, |(shown, _)| shown) - start])
    }
}
