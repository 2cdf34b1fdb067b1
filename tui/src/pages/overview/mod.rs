//! The overview page: a server at a glance. It has no state and no keys of its own.

mod draw;

use crate::page::{Moves, Needs, Page, Tab};

pub const PAGE: Page<(), ()> = Page {
    tab: Tab { digit: '1', title: "Overview", needs: Needs::Target, moves: Moves::None },
    keys: &[],
    act: |_, _, _| Ok(()),
    react: |_, _, _| Ok(()),
    draw: |frame, area, _, scene| draw::draw(frame, area, scene.watch),
};
