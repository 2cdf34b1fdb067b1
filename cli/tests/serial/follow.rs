//! The follow view on a cable that loses frames.

use std::time::Duration;

use tinore_link::names::parse_block;
use tinore_link::{Client, Event};
use tinore_schemas::admin::{Topics, ViewMode, ViewRequest};
use tinore_schemas::{BlockBox, BlockPos, PlayerName};

use crate::Desk;
use crate::harness::wait_for;
use crate::player::Player;
use crate::rig::line::Device;

/// Drops, without a trace, the first frame that has these bytes.
struct Censored(Box<dyn Device>, Option<[u8; 2]>);

impl Device for Censored {
    fn exchange(&mut self, input: &[u8]) -> Vec<u8> {
        let output = self.0.exchange(input);
        let mut is_dropped = |frame: &[u8]| {
            self.1.take_if(|bytes| frame.windows(2).any(|pair| pair == bytes)).is_some()
        };
        output
            .split_inclusive(|&byte| byte == 0)
            .filter(|it| !is_dropped(it))
            .flatten()
            .copied()
            .collect()
    }
}

fn await_frame(
    client: &mut Client,
    is_wanted: impl Fn(&tinore_link::Surroundings) -> bool,
) -> usize {
    wait_for(|| match client.next_event(Duration::from_millis(50)).unwrap() {
        Some(Event::View(Ok(frame))) if is_wanted(&frame) => Some(frame.bytes),
        _ => None,
    })
}

#[test]
fn a_last_frame_that_vanishes_is_noticed_and_healed() {
    let desk = Desk::new();
    let mut client = desk.connect();
    let _alex = Player::join(&desk.board.game().to_string(), "Alex");
    let alex = wait_for(|| client.players().unwrap().pop());
    client.subscribe(Topics { status_ms: 100, ..Topics::default() }).unwrap();
    let name = PlayerName::new("Alex").unwrap();
    client.follow(Some(ViewRequest { name, mode: ViewMode::Above, width: 3, height: 3 })).unwrap();
    let whole = await_frame(&mut client, |_| true);

    let (gold, above) =
        (parse_block("gold_block").unwrap(), BlockPos { y: 207, ..alex.pos.block() });
    let index = tinore_core::data::Block::of(gold).index();
    let cell = tinore_schemas::admin::ViewCell::new(index, above.y);
    let board = desk.line.wire().device.take().unwrap();
    desk.line.attach(Censored(board, Some(cell.0.to_le_bytes())));
    client.fill(alex.dimension, BlockBox::between(above, above), gold).unwrap();
    assert_eq!(await_frame(&mut client, |frame| frame.cells[4] == cell), whole);
}

#[test]
fn the_dashboard_follows_a_player_again_when_they_come_back() {
    let desk = Desk::new();
    let join = || Player::join(&desk.board.game().to_string(), "Alex");
    let (alex, mut dashboard) = (join(), desk.dashboard());
    dashboard.find("Alex");
    dashboard.press("7");
    dashboard.find("from above");
    dashboard.press("v");
    dashboard.find("their sight");
    drop(alex);
    dashboard.find("online");
    let _alex = join();
    dashboard.find("their sight");
    dashboard.press("2");
    dashboard.find("Slowest");
}
