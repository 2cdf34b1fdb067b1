//! How many bytes a cable has to carry, counted both ways with all framing.

use std::time::{Duration, Instant};

use tinore_core::terrain::{Builtin, Generator};
use tinore_link::Snapshot;
use tinore_link::names::parse_block;
use tinore_schemas::Dimension::Overworld;
use tinore_schemas::{BlockPos, EntityPos};

use crate::Desk;
use crate::harness::wait_for;
use crate::player::Player;
use crate::rig::board::Board;

fn ground(x: i32, z: i32) -> BlockPos {
    let terrain = Builtin::for_world(&Board::spec()).unwrap();
    BlockPos::new(x, terrain.surface_height(Overworld, x, z), z)
}

/// The middles of meadows, where animals spawn, so far out that positions are at their longest.
fn meadows() -> impl Iterator<Item = BlockPos> {
    let terrain = Builtin::for_world(&Board::spec()).unwrap();
    let is_grass = move |x, z| {
        let [top, above] =
            [0, 1].map(|up| terrain.block_at(Overworld, ground(x, z).offset(0, up, 0)));
        top == parse_block("grass_block").unwrap() && above == parse_block("air").unwrap()
    };
    let places = (0..2000).map(|step| ground(1_000_000 + 200 * step, -1_000_000));
    places.filter(move |at| {
        (0..49).filter(|n| is_grass(at.x + n % 7 * 16 - 48, at.z + n / 7 * 16 - 48)).count() >= 44
    })
}

#[test]
fn the_dashboard_of_a_full_board_needs_under_a_kilobyte_a_second() {
    let desk = Desk::new();
    let mut client = desk.connect();
    let names: Vec<_> = (0..8).map(|number| format!("a_long_name_no_{number}")).collect();
    let join = || -> Vec<_> {
        names.iter().map(|name| Player::join(&desk.board.game().to_string(), name)).collect()
    };
    let players = join();
    wait_for(|| (client.status().unwrap().players.online == 8).then_some(()));
    drop(players);
    wait_for(|| (client.status().unwrap().players.online == 0).then_some(()));
    let mut world = client.snapshot().unwrap();
    for (record, meadow) in world.players.values_mut().zip(meadows()) {
        record.pos = EntityPos::standing_in(meadow.offset(0, 1, 0));
    }
    client.restore(&world).unwrap();
    let _players = join();
    wait_for(|| (client.status().unwrap().mobs.alive == 64).then_some(()));
    drop(client);

    let mut dashboard = desk.dashboard();
    dashboard.find("a_long_name_no_7");
    std::thread::sleep(Duration::from_millis(1500));
    let (before, start) = (desk.line.wire().moved, Instant::now());
    // Two rounds of the mob table.
    while start.elapsed() < Duration::from_secs(10) {
        dashboard.pty.drain();
        std::thread::sleep(Duration::from_millis(50));
    }
    let rate = (desk.line.wire().moved - before) as f64 / start.elapsed().as_secs_f64();
    drop(dashboard);
    println!("{rate:.0} bytes a second");
    assert!((400.0..1000.0).contains(&rate), "{rate}");
    let status = desk.connect().status().unwrap();
    assert_eq!((status.players.online, status.mobs.alive), (8, 64));
}

/// Houses, roads, mines, felled trees and stray blocks, in plots that follow the ground.
fn village(changes: u64) -> Snapshot {
    let (mut world, mut luck) = (Snapshot::new(Board::spec()), 1u64);
    let mut pick = |choices: i32| {
        luck = luck.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (luck >> 33) as i32 % choices
    };
    let terrain = Builtin::for_world(&Board::spec()).unwrap();
    let materials = ["oak_planks", "cobblestone", "stone_bricks", "oak_log", "dirt", "sand"];
    while world.changes.count() < changes {
        let mut put = |pos, block| {
            let state = parse_block(block).unwrap();
            if world.changes.count() < changes && terrain.block_at(Overworld, pos) != state {
                world.changes.set(Overworld, pos, Some(state));
            }
        };
        let corner = ground(pick(400) - 200, pick(400) - 200);
        let (width, depth, walls) = (5 + pick(6), 5 + pick(6), materials[pick(3) as usize]);
        for n in 0..width * depth * 5 {
            let (x, z, y) = (n % width, n / width % depth, n / width / depth);
            let edges = [x == 0 || x == width - 1, z == 0 || z == depth - 1];
            let block = match (y, edges) {
                (0, _) => "cobblestone",
                (4, _) => "oak_slab",
                (_, [true, true]) => "oak_log",
                (1, [false, false]) if pick(12) == 0 => "crafting_table",
                (_, [false, false]) => "air",
                (2, _) if pick(3) == 0 => "glass",
                _ => walls,
            };
            put(corner.offset(x, y, z), block);
        }
        let mut miner = corner;
        for step in 0..60 + pick(60) {
            let (dx, dz) = [(1, 0), (0, 1), (-1, 0), (0, -1)][(step / 25 % 4) as usize];
            miner = miner.offset(dx, -i32::from(step < 30), dz);
            put(miner, if step % 9 == 0 { "torch" } else { "air" });
            put(miner.offset(0, 1, 0), "air");
        }
        (0..pick(40)).for_each(|step| put(ground(corner.x - step, corner.z), "gravel"));
        for _ in 0..25 {
            let at = ground(corner.x + pick(60) - 30, corner.z + pick(60) - 30);
            put(at.offset(0, 1, 0), materials[pick(6) as usize]);
        }
    }
    world
}

#[test]
fn a_backup_of_twenty_thousand_changes_moves_at_most_forty_kilobytes() {
    let desk = Desk::new();
    let world = village(20_000);
    desk.connect().restore(&world).unwrap();
    let before = desk.line.wire().moved;
    desk.sandbox.ok("backup village.tinore -t tty");
    let moved = desk.line.wire().moved - before;
    println!("{moved} bytes for {} chunks", world.changes.chunk_count());
    assert!(moved <= 40_000, "{moved}");
    let copy = tinore_link::backup::read(&desk.sandbox.path("village.tinore")).unwrap();
    assert!(copy.changes == world.changes && copy.changes.count() == 20_000);
}
