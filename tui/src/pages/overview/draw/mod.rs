//! Where the panels of the overview go.

mod board;
mod changes;
mod log;
mod mobs;
mod players;
mod ticks;
mod traffic;

use ratatui::Frame;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};

use crate::watch::Watch;

pub fn draw(frame: &mut Frame, area: Rect, watch: &Watch) {
    let heights = [Length((area.height * 2 / 5).max(9)), Length((area.height / 4).max(6)), Fill(1)];
    let [top, middle, log] = area.layout(&Layout::vertical(heights));
    let columns = Layout::horizontal([Fill(1), Length((area.width / 3).max(34))]);
    let [ticks, side] = top.layout(&columns);
    let [changes, traffic] = side.layout(&Layout::vertical([Length(5), Fill(1)]));
    let [players, mobs] = middle.layout(&columns);

    ticks::draw(frame, ticks, watch);
    changes::draw(frame, changes, watch);
    traffic::draw(frame, traffic, watch);
    players::draw(frame, players, watch);
    mobs::draw(frame, mobs, watch);
    let Some(status) = &watch.status.board else { return log::draw(frame, log, watch) };
    let [log, board] = log.layout(&columns);
    log::draw(frame, log, watch);
    board::draw(frame, board, status, &watch.status.changes);
}
