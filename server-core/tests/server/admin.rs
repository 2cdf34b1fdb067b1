//! An admin's reads and writes: snapshots during play, durability, and repeated requests.

use std::collections::BTreeMap;

use tinore_core::data::{blocks, items};
use tinore_schemas::admin::*;
use tinore_schemas::*;

use crate::sim::*;

const SKY: BlockPos = BlockPos::new(3, 200, 3);

#[derive(Debug, Default, PartialEq)]
struct Picture {
    blocks: BTreeMap<BlockPos, BlockState>,
    players: BTreeMap<PlayerName, Vec<ItemStack>>,
}

/// Reads page by page, letting `meanwhile` play between pages.
fn read(
    sim: &mut Sim,
    scope: ReadScope,
    mut meanwhile: impl FnMut(&mut Sim),
) -> Result<Picture, Refusal> {
    let (mut picture, mut cursor) = (Picture::default(), None);
    loop {
        cursor = sim.ask(Request::Read { scope, cursor }, |reply| {
            let Reply::Page(page) = reply else { panic!() };
            for part in page.parts.iter() {
                match part.unwrap() {
                    WorldPart::Changes { chunk, changes } => {
                        let changes = changes.iter().map(Result::unwrap);
                        picture
                            .blocks
                            .extend(changes.map(|c| (chunk.pos.block(c.at()), c.state())));
                    }
                    WorldPart::Edit { pos, change: Some(state), .. } => {
                        _ = picture.blocks.insert(pos, state)
                    }
                    WorldPart::Edit { pos, change: None, .. } => _ = picture.blocks.remove(&pos),
                    WorldPart::Player(player) => {
                        _ = picture.players.insert(player.name, player.inventory.to_vec())
                    }
                    _ => {}
                }
            }
            page.next
        })?;
        if cursor.is_none() {
            return Ok(picture);
        }
        meanwhile(sim);
    }
}

#[test]
fn a_snapshot_taken_during_play_is_of_one_instant() {
    let mut sim = Sim::new();
    let alex = sim.join("Alex");
    let base = sim[alex].feet().offset(2, 0, 0);
    sim.fill(base, base.offset(0, 1, 0), blocks::DIRT);
    sim.fill(BlockPos::new(100, 100, 0), BlockPos::new(130, 110, 30), blocks::GLASS);
    let mut turns = 0;
    let during = read(&mut sim, ReadScope::Snapshot, |sim| {
        match sim[alex].count(items::DIRT) {
            0 => sim[alex].dig(base.offset(0, 1, 0)),
            _ => sim[alex].place_on(base),
        }
        turns += 1;
        sim.run(TICK);
    });
    assert!(turns > 10);
    assert_eq!(during, read(&mut sim, ReadScope::Snapshot, |_| {}));
}

#[test]
fn a_fill_in_the_middle_of_a_snapshot_spoils_it_openly() {
    let mut sim = Sim::new();
    sim.fill(SKY, SKY.offset(20, 5, 20), blocks::GLASS);
    let spoiled = read(&mut sim, ReadScope::Snapshot, |sim| sim.fill(SKY, SKY, blocks::STONE));
    assert_eq!(spoiled, Err(Refusal::Outpaced));
}

#[test]
fn a_read_of_a_box_has_exactly_the_changes_in_it() {
    let mut sim = Sim::new();
    sim.fill(SKY.offset(-40, 0, -40), SKY.offset(40, 2, 40), blocks::GLASS);
    let area = BlockBox::between(SKY.offset(-21, 1, 5), SKY.offset(17, 9, 30));
    let picture =
        read(&mut sim, ReadScope::Changes { dimension: None, area: Some(area) }, |_| {}).unwrap();
    assert_eq!(picture.blocks.len(), 39 * 2 * 26);
    assert!(picture.blocks.keys().all(|&pos| area.contains(pos)));
    let elsewhere = ReadScope::Changes { dimension: Some(Dimension::TheEnd), area: None };
    assert_eq!(read(&mut sim, elsewhere, |_| {}), Ok(Picture::default()));
}

#[test]
fn an_edit_is_not_reported_before_it_is_durable() {
    let mut sim = Sim::new();
    sim.is_disk_stuck = true;
    sim.request(fill(SKY, SKY, blocks::GLASS));
    assert_eq!(sim.reply(|_| ()), None);
    sim.is_disk_stuck = false;
    assert_eq!(
        sim.reply(|reply| reply == Reply::Edited(EditOutcome { changed: 1 })),
        Some(Ok(true))
    );
    assert_eq!(sim.after_power_cut().block(SKY), blocks::GLASS);
}

#[test]
fn a_repeated_request_repeats_the_reply_and_not_the_effect() {
    let mut sim = Sim::new();
    sim.fill(SKY, SKY, blocks::GLASS);
    sim.repeat(fill(SKY, SKY, blocks::STONE));
    assert_eq!(
        sim.reply(|reply| reply == Reply::Edited(EditOutcome { changed: 1 })),
        Some(Ok(true))
    );
    assert_eq!(sim.block(SKY), blocks::GLASS);
}

#[test]
fn admins_who_read_the_same_settings_and_change_different_ones_both_succeed() {
    let (mut sim, read) = (Sim::new(), Settings::default);
    for to in [Settings { public: true, ..read() }, Settings { max_players: 3, ..read() }] {
        sim.ask(Request::Configure { from: read(), to }, |_| ()).unwrap();
    }
    let expected = Settings { public: true, max_players: 3, ..read() };
    let is_expected =
        |reply: Reply<'_>| matches!(reply, Reply::Info(info) if info.settings == expected);
    assert!(sim.ask(Request::Info, is_expected).unwrap());
}
