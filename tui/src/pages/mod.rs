//! The pages. Each folder has a `PAGE`, and its state, actions and drawing in files of their own.

mod changes;
mod console;
mod fleet;
mod follow;
mod mobs;
mod overview;
mod players;
pub mod timing;
mod world;

use crate::page::Mounted;

/// A fresh set, for one target. The tab bar orders them by their digits.
pub fn all() -> Vec<Box<dyn Mounted>> {
    let mut pages = MOUNTS.iter().map(|mount| mount()).collect::<Vec<_>>();
    pages.sort_by_key(|page| page.tab().digit);
    pages
}

#[rustfmt::skip]
const MOUNTS: &[fn() -> Box<dyn Mounted>] = &[
    || overview::PAGE.mount(),
    || timing::PAGE.mount(),
    || players::PAGE.mount(),
    || mobs::PAGE.mount(),
    || changes::PAGE.mount(),
    || world::PAGE.mount(),
    || follow::PAGE.mount(),
    || console::PAGE.mount(),
    || fleet::PAGE.mount(),
];
