//! The real binary, over real sockets and folders.

mod backups;
mod bareiron;
mod bots;
mod changes;
mod console;
mod copies;
mod crashes;
#[cfg(target_os = "linux")]
mod dashboard;
mod editing;
mod harness;
mod manual;
mod maps;
mod metrics;
mod player;
mod prometheus;
#[cfg(target_os = "linux")]
#[path = "../rig/terminal.rs"]
pub mod pty;
mod serving;
mod targets;
#[cfg(target_os = "linux")]
mod terminal;
mod throttle;
#[cfg(target_os = "linux")]
mod tmux;
