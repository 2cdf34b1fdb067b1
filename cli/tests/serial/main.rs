//! The commands and the dashboard against a board, over a pseudo-terminal and by its saved name.
#![cfg(target_os = "linux")]

#[path = "../cli/harness.rs"]
pub mod harness;
#[path = "../cli/player.rs"]
pub mod player;
#[path = "../cli/prometheus.rs"]
pub mod prometheus;
#[path = "../rig/mod.rs"]
pub mod rig;
#[path = "../cli/tmux.rs"]
pub mod tmux;

mod faults;
mod follow;
mod metrics;
mod pages;
mod secrets;
mod settings;
mod targets;
mod traffic;

use harness::Sandbox;
use rig::board::Board;
use rig::line::Line;
use rig::terminal::Terminal;
use tinore_link::{Client, Target};

/// A running board on the port `tty`.
struct Desk {
    sandbox: Sandbox,
    board: Board,
    line: Line,
}

impl Desk {
    fn new() -> Self {
        let sandbox = Sandbox::new();
        let (board, line) =
            (Board::new(sandbox.path("flash")), Line::plugged_in_at(sandbox.path("tty")));
        line.attach(board.boot());
        Self { sandbox, board, line }
    }

    fn restart(&self) {
        self.line.wire().device = None;
        self.line.attach(self.board.boot());
    }

    fn connect(&self) -> Client {
        Target::resolve(Some(&self.line.path), None).unwrap().connect().unwrap()
    }

    fn dashboard(&self) -> Terminal {
        Terminal::run(&self.sandbox.command("top -t tty"))
    }
}
