//! A pseudo-terminal, and a command on one of its own.

use std::fs::File;
use std::io::{Read, Write};
use std::path::PathBuf;
use std::process::Command;

use rustix::fs::{Mode, OFlags, fcntl_setfl, open};
use rustix::pty::{OpenptFlags, grantpt, openpt, ptsname, unlockpt};
use rustix::termios::{LocalModes, tcgetattr};

use crate::harness::{Outcome, Process, wait_for, wrap};

pub struct Pty {
    pub master: File,
    /// Held open, so that the master is not hung up on between two commands.
    pub slave: File,
    pub name: PathBuf,
}

impl Pty {
    pub fn open() -> Self {
        // A command that inherited the master would keep the cable from being unplugged.
        let master =
            openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC).unwrap();
        grantpt(&master).and_then(|()| unlockpt(&master)).unwrap();
        fcntl_setfl(&master, OFlags::NONBLOCK).unwrap();
        let name = PathBuf::from(ptsname(&master, []).unwrap().to_str().unwrap());
        let slave = open(&name, OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC, Mode::empty());
        Self { master: master.into(), slave: slave.unwrap().into(), name }
    }

    /// All that has been written to the terminal since the last call.
    pub fn drain(&mut self) -> Vec<u8> {
        let mut bytes = Vec::new();
        self.master.read_to_end(&mut bytes).ok();
        bytes
    }
}

pub struct Terminal {
    process: Option<Process>,
    pub pty: Pty,
    unread: String,
}

impl Terminal {
    pub fn run(wanted: &Command) -> Self {
        let pty = Pty::open();
        let side = || pty.slave.try_clone().unwrap();
        let sized = Command::new("stty").args(["rows", "40", "cols", "160"]).stdin(side()).status();
        assert!(sized.unwrap().success());
        // In a session of its own, it cannot reach the terminal of whoever runs the tests.
        let mut command = Command::new("setsid");
        wrap(command.arg("--ctty"), wanted).current_dir(wanted.get_current_dir().unwrap());
        command.stdin(side()).stdout(side()).stderr(side());
        Self { process: Some(Process::start(&mut command)), pty, unread: String::new() }
    }

    /// Returns all that was written up to `text`. A dashboard writes only what has changed.
    #[track_caller]
    pub fn find(&mut self, text: &str) -> String {
        let end = wait_for(|| {
            self.read();
            self.unread.find(text)
        });
        self.unread.drain(..end + text.len()).collect()
    }

    pub fn press(&mut self, keys: &str) {
        self.pty.master.write_all(keys.as_bytes()).unwrap();
    }

    pub fn has_mode(&self, mode: LocalModes) -> bool {
        tcgetattr(&self.pty.slave).unwrap().local_modes.contains(mode)
    }

    #[track_caller]
    pub fn await_hidden_input(&self) {
        wait_for(|| (!self.has_mode(LocalModes::ECHO)).then_some(()));
    }

    /// Waits for the command to end, after sending it the signal, if one is named.
    #[track_caller]
    pub fn finish(&mut self, signal: Option<&'static str>) -> Outcome {
        let process = self.process.take().unwrap();
        let ending = std::thread::spawn(move || match signal {
            Some(name) => process.signal(name),
            None => process.finish(),
        });
        // A terminal that nobody reads would hold up the command's last words.
        wait_for(|| {
            self.read();
            ending.is_finished().then_some(())
        });
        ending.join().unwrap()
    }

    fn read(&mut self) {
        self.unread += &String::from_utf8_lossy(&self.pty.drain());
    }
}
