//! The pages. Each folder has a `PAGE`, and its state, actions and drawing in files of their own.

mod changes;
mod follow;
mod overview;
pub(crate) mod timing;
mod world;

use crate::page::Mounted;

/// A fresh set, for one target. The tab bar orders them by their digits.
pub(crate) fn all() -> Vec<Box<dyn Mounted>> {
    let mut pages = Vec::new();
    for mount in MOUNTS {
        pages.push(mount());
    }
    pages.sort_by_key(|page| page.tab().digit);
    pages
}

#[rustfmt::skip]
const MOUNTS: &[fn() -> Box<dyn Mounted>] = &[
    || overview::PAGE.mount(),
    || world::PAGE.mount(),
    || timing::PAGE.mount(),
    || follow::PAGE.mount(),
    || changes::PAGE.mount(),
];
