//! Compaction beside jobs and play.

use tinore_core::data::blocks;
use tinore_core::world::Author;
use tinore_schemas::admin::BulkKind;
use tinore_schemas::*;

use crate::model::*;
use crate::rig::*;
use crate::support::flash::SECTOR;

/// Saves one player over and over, until about this many sectors of the log are garbage.
fn churn(rig: &mut Rig, model: &mut Model, sectors: usize) {
    let random = &mut seeded(1);
    let players = [laden_player(0, random), laden_player(0, random)];
    for player in players.iter().cycle().take(sectors * SECTOR / 450) {
        rig.tend();
        rig.world.save_player(player).unwrap();
        rig.save();
        model.players.insert(player.name.clone(), player.clone());
    }
}

#[test]
fn what_a_job_removes_stays_removed_though_compaction_moved_it_meanwhile() {
    let mut model = Model::mixed(1, 40, 20, 4, 1);
    let mut rig = Rig::holding(Profile::Esp32c3, &model);
    churn(&mut rig, &mut model, 300);
    rig.world.begin_upload(BulkKind::Load).unwrap();
    for (dimension, pos, _) in model.edits().collect::<Vec<_>>() {
        rig.stage(&WorldPart::Edit { dimension, pos, change: None }).unwrap();
    }
    let first_sector = |rig: &Rig| rig.flash.erases()[1];
    let erases = first_sector(&rig);
    while first_sector(&rig) == erases {
        churn(&mut rig, &mut model, 10);
    }
    rig.world.apply_upload(0).unwrap();
    rig.finish_job().unwrap();
    (model.changes, model.containers) = Default::default();
    for _ in 0..14 {
        churn(&mut rig, &mut model, 50);
        rig.assert_holds(&model);
    }
}

#[test]
fn compaction_leaves_room_to_save_a_player_with_the_edit() {
    let model = Model::mixed(1, 200_000, 2000, 0, 1);
    let (mut rig, random) = (Rig::holding(Profile::Esp32c3, &model), &mut seeded(2));
    let (_, pos, _) = model.edits().next().unwrap();
    churn(&mut rig, &mut model.clone(), 400);
    rig.set(pos, any_block(random)).unwrap();
    rig.world.begin_upload(BulkKind::Load).unwrap();
    assert!(!rig.world.can_stage(500));
    while rig.world.needs_maintenance() {
        rig.world.maintain().unwrap();
    }
    assert_eq!(rig.world.save_player(&laden_player(0, random)), Ok(()));
}

#[test]
fn a_store_whose_room_was_used_up_beside_an_upload_recovers_without_a_save() {
    let mut rig = Rig::new(Profile::Esp32c3);
    let random = &mut seeded(3);
    rig.world.begin_upload(BulkKind::Restore).unwrap();
    while rig.world.save_player(&laden_player(0, random)).is_ok() {
        rig.save();
        rig.tend();
    }
    rig.world.abort_upload();
    while rig.world.needs_maintenance() || rig.world.wants_commit() {
        rig.world.maintain().unwrap();
        rig.world.commit_upkeep();
        rig.sync();
    }
    assert_eq!(rig.set(BlockPos::new(0, 70, 0), blocks::DIRT), Ok(blocks::AIR));
}

#[test]
fn a_full_file_that_cannot_grow_is_not_compacted_without_end() {
    let (mut rig, random) = (Rig::new(Profile::Desktop), &mut seeded(4));
    rig.can_grow = false;
    let settles = |rig: &mut Rig| {
        (0..10_000).any(|_| {
            rig.grow();
            rig.world.maintain().unwrap();
            rig.world.commit_upkeep();
            rig.save();
            !rig.world.needs_maintenance()
        })
    };
    let mut players = 0;
    while rig.world.save_player(&laden_player(players, random)).is_ok() {
        players += 1;
        assert!(settles(&mut rig), "with {players} players");
    }
    let pos = BlockPos::new(0, 70, 0);
    assert!(rig.world.set_block(OVERWORLD, pos, blocks::DIRT, Author::Admin, 0).is_err());
    assert_eq!(rig.copy().world.usage().players, players);
}
