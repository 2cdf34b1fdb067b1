//! A dashboard on a pseudo-terminal: keys go in, and the times of frames come out.

use std::fs::File;
use std::io::{Read, Write};
use std::process::Command;
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use rustix::termios::{self, Winsize};

use crate::harness::Process;
use crate::pty::Pty;

const SIZE: Winsize = Winsize { ws_col: 200, ws_row: 60, ws_xpixel: 0, ws_ypixel: 0 };
/// Every frame ends by hiding the terminal's cursor.
const FRAME_END: &[u8] = b"\x1b[?25l";
/// A frame with more bytes than this has more in it than a line of text.
const PICTURE_BYTES: usize = 4096;
const QUIET: Duration = Duration::from_millis(120);
const NO_ANSWER: Duration = Duration::from_secs(5);

pub struct Dashboard {
    pub process: Process,
    pub keyboard: File,
    /// When the last byte of each frame was read, and how many it had.
    frames: Receiver<(Instant, usize)>,
}

impl Dashboard {
    /// Also returns the time to its first frame.
    pub fn open(top: &Command) -> Result<(Self, Duration)> {
        let Pty { master: keyboard, slave, .. } = Pty::open()?;
        termios::tcsetwinsize(&keyboard, SIZE)?;

        // In a session of its own, it cannot reach the terminal of whoever runs the benchmark.
        let mut command = Command::new("setsid");
        command.arg("--ctty").arg(top.get_program()).args(top.get_args());
        command.envs(top.get_envs().filter_map(|(name, value)| Some((name, value?))));
        command.env("COLORTERM", "truecolor").env("TERM", "xterm-256color").env_remove("NO_COLOR");
        command.current_dir(top.get_current_dir().context("the command has no folder")?);
        command.stdin(slave.try_clone()?).stdout(slave.try_clone()?).stderr(slave);

        let (sender, frames) = mpsc::channel();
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
    pub fn press(&mut self, keys: &str) -> Result<[Duration; 2]> {
        self.frames.try_iter().count();
        let start = Instant::now();
        self.keyboard.write_all(keys.as_bytes())?;
        let (answered, _) = self.frames.recv_timeout(NO_ANSWER).context("a key had no answer")?;
        let later = std::iter::from_fn(|| self.frames.recv_timeout(QUIET).ok());
        let picture = later.filter(|&(_, bytes)| bytes > PICTURE_BYTES).last();
        Ok([answered - start, picture.map_or(answered, |(shown, _)| shown) - start])
    }
}
