//! The follow view: what the toolkit rebuilds, and what it costs.

use std::collections::HashSet;
use std::time::Duration;

use proptest::prelude::RngExt;
use tinore_core::data::{Block, blocks};
use tinore_core::terrain::Generator;
use tinore_core::{Instant, Link};
use tinore_schemas::admin::*;
use tinore_schemas::*;

use crate::sim::*;
use crate::yard::{YARD, name};

const LOOK_US: u64 = 100_000;
/// Of the blocks that these tests and their terrain have at a player's level.
const CLEAR: [BlockState; 4] = [blocks::AIR, blocks::GLASS, blocks::TORCH, blocks::SHORT_GRASS];

/// The toolkit's end, following Alex.
struct Watcher {
    request: ViewRequest,
    since: Instant,
    replica: Replica,
    frame: Option<(ViewWindow, Vec<ViewCell>)>,
    /// The messages since the last look.
    messages: Vec<Vec<u8>>,
}

impl Watcher {
    fn start(sim: &mut Sim, mode: ViewMode, width: u8, height: u8) -> Self {
        let request = ViewRequest { name: name("Alex"), mode, width, height };
        sim.view_messages.clear();
        sim.ask(Request::Follow(Some(request.clone())), |_| ()).unwrap();
        let (replica, frame, messages) = Default::default();
        let mut watcher = Self { request, since: sim.now, replica, frame, messages };
        watcher.look(sim).unwrap();
        watcher
    }

    fn again(&self, sim: &mut Sim) -> Self {
        Self::start(sim, self.request.mode, self.request.width, self.request.height)
    }

    /// Runs to the server's next look, and returns the bytes that came, with their framing.
    fn look(&mut self, sim: &mut Sim) -> Result<usize, FrameLost> {
        sim.run(Duration::from_micros(LOOK_US - (sim.now.0 - self.since.0) % LOOK_US));
        self.messages = std::mem::take(&mut sim.view_messages);
        for message in &self.messages {
            let Ok(ToToolkit::Event(Event::View(part))) = postcard::from_bytes(message) else {
                panic!("the view ended")
            };
            if let Some((window, cells)) = self.replica.apply(&part)? {
                self.frame = Some((window, cells.to_vec()));
            }
        }
        Ok(self.messages.iter().map(|message| frame(message).len()).sum())
    }

    fn cell_at(&self, pos: BlockPos) -> ViewCell {
        let (window, cells) = self.frame.as_ref().unwrap();
        cells[window.index_of(pos.x, pos.z).unwrap()]
    }

    /// Works the frame out from the world, block by block.
    fn assert_true_to(&self, sim: &mut Sim, alex: BotId, others: &[BotId]) {
        let (window, cells) = self.frame.as_ref().unwrap();
        assert_eq!(window.centre, sim[alex].feet());
        let (level, is_sight) = (window.centre.y, window.mode == ViewMode::Sight);
        let is_open = |sim: &mut Sim, feet: BlockPos| {
            [feet, feet.offset(0, 1, 0)].iter().any(|&pos| CLEAR.contains(&sim.block(pos)))
        };
        let (mut seen, mut edge) = (HashSet::new(), vec![window.centre]);
        while let Some(at) = edge.pop() {
            if window.index_of(at.x, at.z).is_some()
                && seen.insert(at)
                && (!is_sight || is_open(sim, at))
            {
                edge.extend([(1, 0), (-1, 0), (0, 1), (0, -1)].map(|(x, z)| at.offset(x, 0, z)));
            }
        }
        let mut figures: Vec<_> =
            others.iter().map(|&it| (Figure::Player, sim[it].feet())).collect();
        figures.extend(sim.mobs().iter().map(|mob| (Figure::Mob(mob.kind), mob.pos.block())));
        for (index, &cell) in cells.iter().enumerate() {
            let at = window.place_of(index);
            if !seen.contains(&at) {
                assert_eq!(cell, ViewCell::HIDDEN, "at {at}");
                continue;
            }
            let heights = match window.dimension {
                _ if is_sight => level - 3..=level + 1,
                Dimension::TheNether => MIN_Y..=(level + 1) | 3,
                _ => MIN_Y..=YARD.y + 8,
            };
            let mut block =
                |y| sim.server.world_mut().block_at(window.dimension, BlockPos { y, ..at });
            let mut column = heights.rev().map(|y| (block(y), y));
            let (state, y) = column.find(|it| it.0 != blocks::AIR).unwrap_or((blocks::AIR, 0));
            let ground = ViewCell::new(Block::of(state).index(), y);
            let figure = figures.iter().find(|(_, feet)| {
                (feet.x, feet.z) == (at.x, at.z)
                    && (!is_sight || feet.y.abs_diff(level) <= 1 && is_open(sim, at))
            });
            assert_eq!(cell, figure.map_or(ground, |it| ground.with_figure(it.0)), "at {at}");
        }
    }
}

fn step_to(sim: &mut Sim, bot: BotId, feet: BlockPos) {
    sim[bot].go(EntityPos::standing_in(feet).to_blocks());
}

/// Alex in a room of 7 by 7, whose walls are 4 from the middle.
fn room() -> (Sim, BotId) {
    let mut sim = Sim::with_yard();
    sim.fill(YARD.offset(-4, 0, -4), YARD.offset(4, 1, 4), blocks::STONE);
    sim.fill(YARD.offset(-3, 0, -3), YARD.offset(3, 1, 3), blocks::AIR);
    let alex = sim.enter_yard("Alex", 0);
    (sim, alex)
}

#[test]
fn the_rebuilt_frame_equals_the_world_through_moves_edits_and_lost_frames() {
    for seed in 0..8 {
        let ((mut sim, alex), mut random) = (room(), seeded(seed));
        let sam = sim.enter_yard("Sam", 2);
        for player in ["Alex", "Sam"] {
            sim.order(Command::SetGameMode(name(player), GameMode::Creative));
        }
        let mode = if seed % 2 == 0 { ViewMode::Sight } else { ViewMode::Above };
        let (width, height) = (random.random_range(1..60), random.random_range(1..40));
        let mut watcher = Watcher::start(&mut sim, mode, width, height);
        for _ in 0..60 {
            let mut near = |reach: i32| random.random_range(-reach..=reach);
            let (place, corner) = (YARD.offset(near(11), 0, near(11)), [near(9), near(1), near(9)]);
            let step = sim[alex].feet().offset(near(2), 0, near(2));
            let state = [blocks::STONE, blocks::AIR, blocks::GLASS][(near(1) + 1) as usize];
            match random.random_range(0..12) {
                0..4 => step_to(&mut sim, alex, step),
                4 => step_to(&mut sim, alex, place.offset(0, corner[1], 0)),
                5 => step_to(&mut sim, sam, place),
                6 => sim.summon(MobKind::Pig, place),
                7 => sim.fill(place, place.offset(corner[0], corner[1], corner[2]), state),
                8 => sim.fill(place, place.offset(corner[0], 1, 0), state),
                9 => {
                    step_to(&mut sim, alex, step);
                    let beside = sim[sam].feet().offset(1, 0, 0);
                    sim[sam].dig(beside);
                }
                10 => {
                    step_to(&mut sim, alex, step.offset(1, 0, 0));
                    watcher.look(&mut sim).unwrap();
                    step_to(&mut sim, alex, step);
                    sim.run(Duration::from_micros(LOOK_US));
                    assert!(!std::mem::take(&mut sim.view_messages).is_empty());
                    step_to(&mut sim, alex, step.offset(0, 0, 1));
                    if watcher.look(&mut sim).is_err() {
                        watcher = watcher.again(&mut sim);
                    }
                }
                _ => {}
            }
            watcher.look(&mut sim).unwrap();
            watcher.assert_true_to(&mut sim, alex, &[sam]);
        }
    }
}

#[test]
fn a_view_follows_its_player_to_other_dimensions_and_to_the_border() {
    let (mut sim, alex) = room();
    sim.order(Command::SetGameMode(name("Alex"), GameMode::Creative));
    let mut watcher = Watcher::start(&mut sim, ViewMode::Above, 29, 19);
    let corner = BlockPos::new(WORLD_BORDER - 2, 150, 2 - WORLD_BORDER);
    for (dimension, feet) in [
        (Dimension::TheNether, BlockPos::new(8, 60, 8)),
        (Dimension::TheEnd, BlockPos::new(8, 100, 8)),
        (Dimension::Overworld, corner),
    ] {
        let pos = EntityPos::standing_in(feet);
        sim.order(Command::Teleport { name: name("Alex"), dimension, pos, rotation: None });
        watcher.look(&mut sim).unwrap();
        let area = BlockBox::between(feet.offset(-1, -1, 0), feet.offset(1, -1, 0));
        sim.ask(Request::Fill { dimension, area, state: blocks::GOLD_BLOCK }, |_| ()).unwrap();
        watcher.look(&mut sim).unwrap();
        watcher.assert_true_to(&mut sim, alex, &[]);
        assert_eq!(watcher.frame.as_ref().unwrap().0.dimension, dimension);
    }
}

#[test]
fn worlds_that_differ_only_behind_walls_give_the_same_bytes() {
    let traffic = |secrets: Option<u8>| {
        let ((mut sim, alex), mut walk) = (room(), seeded(0));
        let sam = sim.enter_yard("Sam", 8);
        let mut watcher = Watcher::start(&mut sim, ViewMode::Sight, 29, 19);
        let (mut all, mut secrets) = (watcher.messages.clone(), secrets.map(seeded));
        for _ in 0..40 {
            if let Some(random) = &mut secrets {
                let side = [-1, 1][random.random_range(0..2)];
                let place =
                    YARD.offset(side * random.random_range(5..12), 0, random.random_range(-9..9));
                match random.random_range(0..3) {
                    0 => sim.put(place, blocks::DIAMOND_ORE),
                    1 => sim.summon(MobKind::Cow, place),
                    _ => step_to(&mut sim, sam, place),
                }
            }
            assert_eq!(watcher.look(&mut sim), Ok(0));
            step_to(
                &mut sim,
                alex,
                YARD.offset(walk.random_range(-3..4), 0, walk.random_range(-3..4)),
            );
            watcher.look(&mut sim).unwrap();
            all.append(&mut watcher.messages);
        }
        all
    };
    let plain = traffic(None);
    assert!(plain.len() > 30);
    (1..4).for_each(|seed| assert_eq!(traffic(Some(seed)), plain));
}

#[test]
fn glass_and_an_open_door_show_what_a_wall_and_a_shut_door_hide() {
    use tinore_core::data::{Property, State};
    let ((mut sim, _), ore) = (room(), YARD.offset(7, 0, 0));
    sim.put(ore, blocks::DIAMOND_ORE);
    let mut watcher = Watcher::start(&mut sim, ViewMode::Sight, 29, 19);
    let open = blocks::OAK_DOOR.with(Property::Open, true);
    for (state, shows) in [(blocks::GLASS, true), (blocks::OAK_DOOR, false), (open, true)] {
        sim.fill(YARD.offset(4, 0, 0), YARD.offset(4, 1, 0), state);
        watcher.look(&mut sim).unwrap();
        let expected = shows.then_some(Block::of(blocks::DIAMOND_ORE).index());
        assert_eq!(watcher.cell_at(ore).block(), expected);
    }
}

#[test]
fn a_still_scene_costs_no_bytes_and_a_move_with_an_edit_is_one_message() {
    for mode in [ViewMode::Above, ViewMode::Sight] {
        let (mut sim, alex) = room();
        sim.order(Command::SetGameMode(name("Alex"), GameMode::Creative));
        let mut watcher = Watcher::start(&mut sim, mode, 29, 19);
        (0..50).for_each(|_| assert_eq!(watcher.look(&mut sim), Ok(0)));
        step_to(&mut sim, alex, YARD.offset(1, 0, 0));
        sim[alex].dig(YARD.offset(0, -1, 1));
        watcher.look(&mut sim).unwrap();
        assert_eq!((watcher.messages.len(), sim.block(YARD.offset(0, -1, 1))), (1, blocks::AIR));
        watcher.assert_true_to(&mut sim, alex, &[]);
    }
}

#[test]
fn a_walk_costs_at_most_a_tenth_of_whole_frames() {
    for (dx, dz) in [(1, 0), (0, -1)] {
        let mut sim = Sim::of("classic");
        let alex = sim.join("Alex");
        sim.order(Command::SetGameMode(name("Alex"), GameMode::Creative));
        let mut watcher = Watcher::start(&mut sim, ViewMode::Above, 29, 19);
        let (mut steps, mut wholes) = (0, 0);
        for _ in 0..60 {
            let BlockPos { x, z, .. } = sim[alex].feet().offset(dx, 0, dz);
            let ground = sim.server.world().generator().surface_height(Dimension::Overworld, x, z);
            step_to(&mut sim, alex, BlockPos::new(x, ground + 1, z));
            steps += watcher.look(&mut sim).unwrap();
            watcher = watcher.again(&mut sim);
            wholes += watcher.messages.iter().map(|it| frame(it).len()).sum::<usize>();
        }
        watcher.assert_true_to(&mut sim, alex, &[]);
        println!("{steps} bytes in steps, {wholes} in whole frames");
        assert!(steps > 0 && steps * 10 <= wholes, "{steps} of {wholes}");
    }
}

/// At the game's 4.3 blocks a second, so that about three looks in seven meet a step.
#[test]
fn a_winding_walk_costs_at_most_a_tenth_in_either_mode() {
    const TURNS: [(i32, i32); 7] = [(1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1)];
    let shares = [ViewMode::Above, ViewMode::Sight].map(|mode| {
        let mut sim = Sim::of("classic");
        let alex = sim.join("Alex");
        sim.order(Command::SetGameMode(name("Alex"), GameMode::Creative));
        let mut watcher = Watcher::start(&mut sim, mode, 29, 19);
        let (mut steps, mut wholes, mut centimetres) = (0, 0, 0);
        for (dx, dz) in TURNS.into_iter().flat_map(|turn| [turn; 20]) {
            let stride = if dx != 0 && dz != 0 { 141 } else { 100 };
            centimetres += 43;
            if centimetres >= stride {
                centimetres -= stride;
                let BlockPos { x, z, .. } = sim[alex].feet().offset(dx, 0, dz);
                let y = sim.server.world().generator().surface_height(Dimension::Overworld, x, z);
                step_to(&mut sim, alex, BlockPos::new(x, y + 1, z));
            }
            steps += watcher.look(&mut sim).unwrap();
            watcher = watcher.again(&mut sim);
            wholes += watcher.messages.iter().map(|it| frame(it).len()).sum::<usize>();
        }
        println!("{mode:?}: {steps} bytes in steps, {wholes} in whole frames");
        (steps, wholes)
    });
    assert!(shares.iter().all(|&(steps, wholes)| steps > 0 && steps * 10 <= wholes), "{shares:?}");
}

#[test]
fn a_whole_frame_is_sent_when_it_is_the_smaller() {
    let (mut sim, _) = room();
    sim.put(YARD.offset(4, 1, 0), blocks::AIR);
    let mut watcher = Watcher::start(&mut sim, ViewMode::Sight, 29, 19);
    sim.put(YARD.offset(4, 1, 0), blocks::STONE);
    assert!(watcher.look(&mut sim).unwrap() < 250);
    let Ok(ToToolkit::Event(Event::View(part))) = postcard::from_bytes(&watcher.messages[0]) else {
        panic!()
    };
    assert!(matches!(part.base, ViewBase::Whole(_)));
}

#[test]
fn a_window_too_large_for_a_board_keeps_its_shape() {
    let (mut sim, _) = room();
    let (window, _) = Watcher::start(&mut sim, ViewMode::Above, 100, 50).frame.unwrap();
    assert_eq!((window.width, window.height), (34, 16));
}

#[test]
fn a_view_ends_when_its_player_leaves_or_another_admin_needs_its_room() {
    let last_event = |sim: &mut Sim| {
        sim.run(SECOND);
        match postcard::from_bytes(sim.view_messages.last().unwrap()) {
            Ok(ToToolkit::Event(Event::ViewEnded(why))) => why,
            other => panic!("{other:?}"),
        }
    };
    let (mut sim, alex) = room();
    let watcher = Watcher::start(&mut sim, ViewMode::Above, 9, 9);
    let request = Request::Follow(Some(watcher.request.clone()));
    let other = sim.server.handle_open(sim.now, Link::AdminTrusted).unwrap();
    for said in [ToServer::Hello(Hello::new(999, 0)), ToServer::Request { id: 1, request }] {
        sim.server.handle_input(sim.now, other, &frame(&message(&said)));
        sim.server.poll_transmit(sim.now, other, &mut [0; 999]);
    }
    assert_eq!(last_event(&mut sim), ViewEnd::TakenOver);
    watcher.again(&mut sim);
    sim.hang_up(alex);
    assert_eq!(last_event(&mut sim), ViewEnd::Offline);
    sim.run(SECOND * 2);
    assert_eq!(sim.server.poll_timeout(), None);
}
