//! The bots of `serve --bots`.

use std::net::SocketAddr;
use std::sync::atomic::Ordering;
use std::thread::{self, JoinHandle};

use anyhow::Context;
use tinore_bots::{Crowd, Report, Stop};
use tinore_desktop::{Folder, reachable};
use tinore_link::Target;
use tinore_schemas::PlayerName;

/// Not that of `tinore bots`, so that those can join a server that has bots of its own.
const PREFIX: &str = "demo";

/// The server's own log says what becomes of them.
pub struct Residents {
    crowd: Crowd,
    stop: Stop,
    thread: JoinHandle<std::io::Result<Report>>,
}

impl Residents {
    pub fn start(game: SocketAddr, count: u16, may_build: bool) -> Self {
        let prefix = PlayerName::new(PREFIX).expect("it is a name");
        let crowd = Crowd { address: reachable(game), count, prefix, duration: None, may_build };
        let stop = Stop::default();
        let (their_crowd, their_stop) = (crowd.clone(), stop.clone());
        let thread = thread::spawn(move || their_crowd.run(&their_stop));
        Self { crowd, stop, thread }
    }

    /// For a server that has stopped. It sent the bots away with whatever they had dug, and
    /// would keep their places for good.
    pub fn forget(self, folder: &Folder) -> anyhow::Result<()> {
        self.stop.store(true, Ordering::Relaxed);
        self.thread.join().ok().transpose().context("the bots could not start")?;
        let names: Vec<_> = (0..self.crowd.count).map(|index| self.crowd.name(index)).collect();
        let mut world = Target::Folder(folder.clone()).connect()?;
        for player in world.all_players()?.into_iter().filter(|it| names.contains(&it.name)) {
            // What a bot that does not dig holds is somebody's, and it gives that back next time.
            if self.crowd.may_build || !player.owns_anything() {
                world.forget_player(player.name)?;
            }
        }
        Ok(())
    }
}

pub fn describe(may_build: bool, take_every_place: bool) -> String {
    let work =
        if may_build { "dig and build in this new world" } else { "change nothing in this world" };
    let room = if take_every_place {
        ", and leave no place for a person; ask for fewer to join them"
    } else {
        ""
    };
    format!("{work}{room}")
}
