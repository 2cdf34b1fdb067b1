//! Edits from end to end: acknowledged, refused, saved, and shown to others.

use tinore_core::data::{blocks, items};
use tinore_core::wire::Clientbound;
use tinore_schemas::BlockPos;

use crate::sim::*;

/// Puts a block of dirt beside the bot's head.
fn dirt_beside(sim: &mut Sim, bot: BotId) -> BlockPos {
    let pos = sim[bot].feet().offset(2, 1, 0);
    sim.fill(pos, pos, blocks::DIRT);
    // Long enough for a dig that follows at once to pass as lag.
    sim.run(SECOND);
    pos
}

#[test]
fn an_action_is_acknowledged_after_its_block() {
    let mut sim = Sim::new();
    let alex = sim.join("Alex");
    let pos = dirt_beside(&mut sim, alex);
    sim[alex].packets.clear();
    sim[alex].dig(pos);
    sim.run(Default::default());
    let order = [Clientbound::BlockChange, Clientbound::AcknowledgePlayerDigging];
    assert!(sim[alex].packets.windows(2).any(|pair| pair == order));
    assert_eq!((sim[alex].block(pos), sim[alex].acknowledged), (blocks::AIR, sim[alex].sequence));
}

#[test]
fn what_a_player_cannot_do_is_refused_corrected_and_acknowledged() {
    let mut sim = Sim::new();
    let alex = sim.join("Alex");
    let (feet, dirt) = (sim[alex].feet(), dirt_beside(&mut sim, alex));
    sim[alex].place_on(dirt);
    sim[alex].dig(dirt);
    sim.fill(feet.offset(0, -2, 0), feet.offset(0, -2, 0), blocks::BEDROCK);
    let changes = sim.status().changes.used;

    sim[alex].packets.clear();
    sim[alex].dig(feet.offset(25, -2, 0));
    sim[alex].dig(feet.offset(0, -2, 0));
    sim[alex].place_on(feet.offset(0, -1, 0));
    sim[alex].dig(BlockPos::new(0, 2000, 0));
    sim.run(TICK);
    assert_eq!((sim.status().changes.used, sim[alex].count(items::DIRT)), (changes, 1));
    assert_eq!(
        sim[alex].packets.iter().filter(|&&kind| kind == Clientbound::BlockChange).count(),
        4
    );
    assert_eq!(sim[alex].acknowledged, sim[alex].sequence);
}

#[test]
fn after_a_power_cut_a_block_is_in_the_world_or_in_the_pocket() {
    for ticks in 0..=40 {
        let mut sim = Sim::new();
        let alex = sim.join("Alex");
        let pos = dirt_beside(&mut sim, alex);
        sim[alex].dig(pos);
        sim.run(TICK * ticks);

        let mut sim = sim.after_power_cut();
        let alex = sim.join("Alex");
        let (in_world, in_pocket) = (sim.block(pos) == blocks::DIRT, sim[alex].count(items::DIRT));
        assert_eq!(u32::from(in_world) + in_pocket, 1);
        assert!(ticks < 40 || !in_world, "two seconds of play were lost");
    }
}

#[test]
fn a_second_login_and_a_restart_keep_the_inventory_the_place_and_the_time() {
    let mut sim = Sim::new();
    let first = sim.join("Alex");
    let pos = dirt_beside(&mut sim, first);
    sim[first].dig(pos);
    sim[first].go([100.25, 90.0, -7.5]);
    let second = sim.join("Alex");
    assert_eq!((sim[first].id, sim.status().players.online), (None, 1));
    sim.hang_up(second);
    let day_time = sim.status().day_time;

    let mut sim = sim.after_power_cut();
    assert_eq!(sim.status().day_time, day_time);
    let third = sim.join("Alex");
    assert_eq!((sim[third].count(items::DIRT), sim[third].pos), (1, [100.25, 90.0, -7.5]));
}

#[test]
fn a_full_store_warns_the_owner_undoes_the_edit_and_costs_no_item() {
    let mut sim = Sim::new();
    let alex = sim.join("Alex");
    let (feet, dirt) = (sim[alex].feet(), dirt_beside(&mut sim, alex));
    let ground = feet.offset(0, -3, 0);
    sim.dig_for(alex, ground, 20);
    let pocket = sim[alex].inventory.clone();

    let mut corner = BlockPos::new(1600, 100, 1600);
    for size in [[63, 9, 63], [15, 0, 15], [0, 0, 0]] {
        while sim
            .ask(fill(corner, corner.offset(size[0], size[1], size[2]), blocks::GLASS), |_| ())
            .is_ok()
        {
            corner =
                if size[0] > 0 { corner.offset(0, size[1] + 1, 0) } else { corner.offset(1, 0, 0) };
        }
    }
    assert!(sim.has_logged("% full") && sim.status().changes.full_permille == 1000);

    sim[alex].place_on(dirt);
    sim.run(TICK);
    assert!(sim[alex].messages.last().unwrap().contains("no room for more changes"));
    assert_eq!(sim[alex].inventory, pocket);
    sim.assert_sees(alex, dirt, dirt.offset(0, 1, 0));

    sim[alex].dig(dirt);
    sim.run(SECOND * 2);
    assert_eq!(sim.after_power_cut().block(dirt), blocks::AIR);
}

#[test]
fn a_fill_of_any_size_reaches_the_players_who_hold_its_chunks() {
    let mut sim = Sim::new();
    let alex = sim.join("Alex");
    let feet = sim[alex].feet();
    for (reach, block) in [(1, blocks::GLASS), (20, blocks::BRICKS), (12, blocks::AIR)] {
        sim.fill(feet.offset(-reach, 5, -reach), feet.offset(reach, 9, reach), block);
        sim.assert_sees(alex, feet.offset(-22, 4, -22), feet.offset(22, 10, 22));
    }
}

#[test]
fn eight_players_build_in_eight_dense_places_that_no_cache_could_hold() {
    let mut sim = Sim::new();
    let places: Vec<_> = (0..8).map(|number| BlockPos::new(8 + 400 * number, 120, 8)).collect();
    let mut bots = Vec::new();
    for (number, &feet) in places.iter().enumerate() {
        sim.fill(feet.offset(-20, -12, -20), feet.offset(20, -1, 20), blocks::SLIME_BLOCK);
        bots.push(sim.join(&format!("Builder{number}")));
        sim[bots[number]].go(tinore_schemas::EntityPos::standing_in(feet).to_blocks());
    }
    for depth in 1..4 {
        for (&bot, feet) in bots.iter().zip(&places) {
            sim[bot].dig(feet.offset(2, -depth, 0));
            sim[bot].place_on(feet.offset(-2, depth - 2, 0));
        }
        sim.run(SECOND * 2);
    }
    for (&bot, feet) in bots.iter().zip(&places) {
        sim.assert_sees(bot, feet.offset(-22, -13, -3), feet.offset(22, 4, 3));
    }
    let mut sim = sim.after_power_cut();
    for feet in places {
        let built = [feet.offset(2, -3, 0), feet.offset(-2, 2, 0)].map(|pos| sim.block(pos));
        assert_eq!(built, [blocks::AIR, blocks::SLIME_BLOCK]);
    }
}
