//! The commands, a module each. `replace` and `whole_world` hold what several of them share.

mod backup;
mod block;
mod boards;
mod bots;
mod changes;
mod completions;
mod config;
mod diff;
mod exec;
mod export;
mod flash;
mod import;
mod manual;
mod map;
mod metrics;
mod mobs;
mod monitor;
mod new;
mod players;
mod replace;
mod restore;
mod seeds;
mod serve;
pub mod status;
mod top;
mod whole_world;

use crate::args::{PosArgs, SpecArgs};
use crate::global::Global;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Run a world, creating it if need be
    Serve(serve::Args),
    /// Create a world without serving it
    New(new::Args),
    /// Show the dashboard; repeat -t for several targets, or give a --seed to browse
    Top(SpecArgs),
    /// Show a world's changes, players, mobs and tick times
    Status,
    /// List the players, show an inventory, or forget a player
    Players(players::Args),
    /// List the mobs
    Mobs,
    /// Follow a server's log and readings
    Monitor(monitor::Args),
    /// Serve readings to Prometheus; repeat -t for several targets
    Metrics(metrics::Args),
    /// Run a console command, such as give, tp, ban or stop
    Exec(exec::Args),
    /// Show or change a world's settings
    #[command(subcommand)]
    Config(config::Command),
    /// Show the block at one place
    Block(PosArgs),
    /// List or edit the blocks that differ from generated terrain
    #[command(subcommand)]
    Changes(changes::Command),
    /// Write a world to one file, even while people play
    Backup(backup::Args),
    /// Replace a world with a backup, or create one from it
    Restore(restore::Args),
    /// List attached and saved boards, or look after one
    Boards(boards::Args),
    /// Put the firmware on a board, and get it on Wi-Fi
    Flash(flash::Args),
    /// Bring in a Bareiron world, from its world.bin or its server
    Import(import::Args),
    /// Write a world as Bareiron's world.bin, or a box as a .schem for WorldEdit
    Export(export::Args),
    /// Compare any two targets; the exit status is 1 if they differ
    Diff(diff::Args),
    /// Draw a seed, or a world with its changes and players
    Map(map::Args),
    /// Search for seeds by what is near their spawn point
    Seeds(seeds::Args),
    /// Send players to a server, as a demo or a load test
    Bots(bots::Args),
    /// Print a script that lets a shell complete tinore's commands
    Completions { shell: clap_complete::Shell },
    /// Print the manual page, for `man -l -` or a file named tinore.1
    Manual,
}

impl Command {
    pub fn run(self, global: &Global) -> anyhow::Result<()> {
        match self {
            Self::Serve(args) => serve::run(args, global),
            Self::New(args) => new::run(args, global),
            Self::Top(args) => top::run(&args, global),
            Self::Status => status::run(global),
            Self::Players(args) => players::run(args, global),
            Self::Mobs => mobs::run(global),
            Self::Monitor(args) => monitor::run(args, global),
            Self::Metrics(args) => metrics::run(args, global),
            Self::Exec(args) => exec::run(args, global),
            Self::Config(command) => config::run(command, global),
            Self::Block(place) => block::run(place, global),
            Self::Changes(command) => changes::run(command, global),
            Self::Backup(args) => backup::run(args, global),
            Self::Restore(args) => restore::run(args, global),
            Self::Boards(args) => boards::run(args, global),
            Self::Flash(args) => flash::run(args, global),
            Self::Import(args) => import::run(args, global),
            Self::Export(args) => export::run(args, global),
            Self::Diff(args) => diff::run(args, global),
            Self::Map(args) => map::run(args, global),
            Self::Seeds(args) => seeds::run(args, global),
            Self::Bots(args) => bots::run(args, global),
            Self::Completions { shell } => completions::run(shell),
            Self::Manual => manual::run(),
        }
    }
}
