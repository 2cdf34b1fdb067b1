//! A running virtual board, with its game port, admin port and serial port.

use std::fs;
use std::net::SocketAddr;
use std::process::Stdio;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use tinore_link::{Client, Target};
use xtask::board::{self, Options, Wired};
use xtask::shell;

use crate::harness::{Bench, Process};

/// In the benchmark's folder, where `tinore` runs.
pub const FLASH: &str = "board.flash";
pub const SERIAL: &str = "./serial";
pub const KEY: &str = "key";

const JOIN_WIFI_WITHIN: Duration = Duration::from_secs(30);
const ASK_EVERY: Duration = Duration::from_millis(250);

/// Its power is cut when it is dropped.
pub struct Machine {
    pub game: SocketAddr,
    pub admin: SocketAddr,
    _qemu: Process,
}

impl Machine {
    /// Builds the firmware and runs it on [`FLASH`], which is blank if it is missing. Returns once
    /// the board answers on its admin port to [`KEY`]. `qemu` are more arguments for the emulator.
    pub fn start(bench: &Bench, qemu: &[&str]) -> Result<Self> {
        let any_port = "127.0.0.1:0".parse()?;
        let Wired { mut qemu, game, admin } = board::wire(Options {
            bind: any_port,
            admin: Some(any_port),
            flash: bench.path().join(FLASH),
            serial: Some(bench.path().join(SERIAL)),
            image: None,
            qemu: qemu.iter().map(ToString::to_string).collect(),
        })?;
        let machine = Self {
            game: game.into(),
            admin: admin.context("the board has no admin port")?.into(),
            _qemu: Process(qemu.stdin(Stdio::null()).spawn()?),
        };
        fs::write(bench.path().join(KEY), "5a".repeat(32))?;
        let set_up = format!("flash --set-up-only --key-file {KEY} -t {SERIAL}");
        shell::output(&mut bench.command(&set_up))?;
        let start = Instant::now();
        loop {
            match machine.connect(bench) {
                Err(_) if start.elapsed() < JOIN_WIFI_WITHIN => thread::sleep(ASK_EVERY),
                link => return link.map(|_| machine),
            }
        }
    }

    /// What follows `-t` to reach the board over TCP.
    pub fn tcp_target(&self) -> String {
        format!("{} --key-file {KEY}", self.admin)
    }

    pub fn connect(&self, bench: &Bench) -> Result<Client> {
        let (address, key) = (self.admin.to_string(), bench.path().join(KEY));
        Ok(Target::resolve(Some(address.as_ref()), Some(&key))?.connect()?)
    }
}
