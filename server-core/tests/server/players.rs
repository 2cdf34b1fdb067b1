//! Names, texts, claims and comings and goings, in all their forms.

use tinore_core::data::{blocks, items};
use tinore_core::wire::Serverbound;
use tinore_schemas::admin::Command;
use tinore_schemas::*;

use crate::bot::{handshake, position, prefixed, varint};
use crate::script::*;
use crate::sim::*;
use crate::yard::*;

/// Everything that some encoding or screen treats as more than text.
const AWKWARD: &str = "😀\"'\\\0\n\r\t\x1b[2J\u{9b}\x7f\u{202e}\u{feff}\u{10ffff}{}%s§ 語é";

#[test]
fn every_text_that_players_are_shown_arrives_as_it_was_written() {
    let mut sim = Sim::new();
    let (alex, sam) = (sim.join("Alex"), sim.join("Sam"));
    for text in [AWKWARD.into(), "語".repeat(250), "😀".repeat(125), "\0".repeat(250)] {
        sim[sam].messages.clear();
        sim[alex].chat(&text);
        sim[alex].command(&format!("w Sam {text}"));
        sim[alex].command(&text);
        sim[alex].send(Serverbound::TabComplete, &[&[1], &prefixed(text.as_bytes())]);
        sim.run(SECOND);
        assert_eq!(
            sim[sam].messages,
            ["<Alex>", "Alex whispers to you:"].map(|it| format!("{it} {text}"))
        );
    }
    sim.order(Command::Say(AWKWARD));
    assert_eq!(sim[sam].messages.last().unwrap(), &format!("[Server] {AWKWARD}"));
    sim.order(Command::Kick(name("Sam"), AWKWARD.try_into().unwrap()));
    assert!(sim[sam].refusal.as_ref().unwrap().ends_with(AWKWARD));
    assert!(sim[alex].id.is_some());
    assert!(!sim.log.concat().contains(|c: char| c.is_control() || c == '\u{202e}'));
}

#[test]
fn the_longest_and_oddest_texts_are_whole_in_the_server_list_and_in_a_refusal() {
    let mut sim = Sim::new();
    for (text, escaped) in [
        ("\"\\\n\0\x1b§😀".into(), r#"\"\\\n\u0000\u001B§😀"#.into()),
        ("\u{1}".repeat(96), r"\u0001".repeat(96)),
        ("😀".repeat(24), "😀".repeat(24)),
    ] {
        sim.configure(Settings { motd: text.as_str().try_into().unwrap(), ..Settings::default() });
        sim.order(Command::SetBan(name("Sam"), Some(text.as_str().try_into().unwrap())));
        for (intent, request, end) in
            [(1, prefixed(&[0]), "}}"), (2, Phase::Login.step("Sam"), "}")]
        {
            let bot = sim.connect(GAME);
            sim.feed(bot, &[handshake(772, "", intent), request].concat());
            let (_, packet) = postcard::take_from_bytes::<usize>(&sim[bot].incoming).unwrap();
            let (_, json): (u8, &str) = postcard::from_bytes(packet).unwrap();
            assert!(json.ends_with(&format!("{escaped}\"{end}")), "{json}");
        }
    }
}

#[test]
fn a_second_login_gets_the_whole_inventory_whatever_the_first_was_doing() {
    for window in [None, Some(blocks::CHEST), Some(blocks::CRAFTING_TABLE), Some(blocks::FURNACE)] {
        for (is_dead_link, seconds) in [(false, 0), (true, 0), (true, 20), (true, 47)] {
            let mut sim = Sim::with_yard();
            (0..7).for_each(|number| _ = sim.join(&format!("Player{number}")));
            let first = sim.enter_yard("Alex", 0);
            sim.hand("Alex", items::DIAMOND, 5);
            if let Some(block) = window {
                sim.put(BESIDE, block);
                sim.open(first, BESIDE);
            }
            let hotbar = sim[first].window.as_ref().map_or(36, |(_, upper)| upper.len() + 27);
            sim.clicks(first, &[(hotbar as i16, 0, 0)]);
            assert_eq!(sim[first].inventory[46].count, 5);
            if window.is_none_or(|block| block == blocks::CRAFTING_TABLE) {
                sim.clicks(first, &[(1, 1, 0)]);
            }
            sim[first].appetite = if is_dead_link { 0 } else { usize::MAX };
            sim.run(SECOND * seconds);

            let second = sim.join("Alex");
            assert_eq!(sim[second].count(items::DIAMOND), 5, "{window:?} {seconds}");
            assert_eq!((sim.status().players.online, sim[second].tab_list.len()), (8, 8));
            sim.run(SECOND * 7);
            assert!(sim[first].id.is_none() && sim[second].id.is_some());
        }
    }
}

#[test]
fn two_logins_of_one_name_leave_one_player_however_they_overlap() {
    for phase in [Phase::Login, Phase::Acknowledgement, Phase::Packs, Phase::Finish] {
        let mut sim = Sim::new();
        let slow = sim.stop_at(phase, "Alex");
        let quick = sim.join("Alex");
        sim.hand("Alex", items::DIAMOND, 5);
        sim.go_on_from(slow, phase, "Alex");
        assert_eq!((sim[quick].id, sim.status().players.online), (None, 1));
        let last = sim.join("Alex");
        assert_eq!(sim[last].count(items::DIAMOND), 5);
    }
}

#[test]
fn forty_names_of_every_length_are_admitted_and_kept_apart() {
    // The long ones differ only in their last letter.
    let long = ('a'..='x').map(|last| format!("Fifteen_letters{last}"));
    let names: Vec<_> = (1..=16).map(|len| "N".repeat(len)).chain(long).collect();
    let mut sim = Sim::new();
    for (count, player) in (1..).zip(&names) {
        let bot = sim.join(player);
        sim.hand(player, items::DIRT, count);
        assert_eq!(Vec::from_iter(sim[bot].tab_list.values()), [player]);
        sim.hang_up(bot);
    }
    let mut sim = sim.after_power_cut();
    for (count, player) in (1..).zip(&names) {
        let bot = sim.join(player);
        assert_eq!(sim[bot].count(items::DIRT), count);
        sim.hang_up(bot);
    }
    for player in ["", "Seventeen_letters", "é", "a\0"] {
        let bot = sim.try_to_join(player, LOOPBACK);
        assert!(sim[bot].refusal.as_ref().unwrap().contains("1 to 16"));
    }
}

#[test]
fn a_server_that_fills_during_a_login_says_so() {
    let mut sim = Sim::new();
    let late = sim.stop_at(Phase::Finish, "Late");
    (0..10).for_each(|number| _ = sim.join(&format!("Player{number}")));
    sim.go_on_from(late, Phase::Finish, "Late");
    assert!(sim[late].incoming.ends_with(b"the server is full"));
}

#[test]
fn however_the_last_player_goes_their_last_pickup_and_the_time_outlast_a_restart() {
    let ways: [fn(&mut Sim, BotId); 5] = [
        |sim, bot| sim.hang_up(bot),
        |sim, bot| sim.feed(bot, &[0]),
        |sim, _| sim.order(Command::Kick(name("Alex"), Reason::new())),
        |sim, _| sim.server.handle_shutdown(sim.now),
        |sim, bot| {
            sim[bot].appetite = 0;
            sim.run(SECOND * 50);
        },
    ];
    for go in ways {
        let mut sim = Sim::with_yard();
        sim.put(BESIDE, blocks::DIRT);
        let alex = sim.enter_yard("Alex", 0);
        sim.run(SECOND * 3);
        sim[alex].dig(BESIDE);
        sim.feed(alex, &[]);
        go(&mut sim, alex);
        let day_time = sim.status().day_time;

        let mut sim = sim.after_power_cut();
        assert_eq!(sim.status().day_time, day_time);
        let alex = sim.join("Alex");
        assert_eq!((sim[alex].count(items::DIRT), sim.block(BESIDE)), (1, blocks::AIR));
    }
}

#[test]
fn however_items_came_to_lie_on_the_ground_they_are_there_after_a_restart() {
    let ways: [fn(&mut Sim, BotId); 4] = [
        |sim, bot| sim[bot].dig_step(3, YARD),
        |sim, bot| sim.clicks(bot, &[(36, 0, 0), (-999, 0, 0)]),
        |sim, _| sim.order(Command::Kill(name("Alex"))),
        |sim, bot| {
            sim.put(BESIDE, blocks::CHEST);
            sim.open(bot, BESIDE);
            sim.clicks(bot, &[(54, 0, 1)]);
            sim.order(Command::SetGameMode(name("Alex"), GameMode::Creative));
            sim[bot].dig(BESIDE);
        },
    ];
    for drop in ways {
        let mut sim = Sim::with_yard();
        let alex = sim.enter_yard("Alex", 0);
        sim.hand("Alex", items::DIAMOND, 5);
        drop(&mut sim, alex);
        sim.run(TICK);
        sim.hang_up(alex);
        assert_eq!(sim.after_power_cut().on_ground(), [ItemStack::new(items::DIAMOND, 5)]);
    }
}

#[test]
fn nothing_is_dug_placed_or_opened_from_afar_in_any_direction_or_mode() {
    for mode in [GameMode::Survival, GameMode::Creative] {
        let mut sim = Sim::with_yard();
        let alex = sim.enter_yard("Alex", 0);
        sim.hand("Alex", items::DIRT, 9);
        sim.order(Command::SetGameMode(name("Alex"), mode));
        for face in tinore_core::wire::Face::ALL {
            for (distance, block) in [(10, blocks::DIRT), (25, blocks::DIRT), (25, blocks::CHEST)] {
                let far = (0..distance).fold(YARD, |pos, _| face.beside(pos));
                sim.put(far, block);
                sim.dig_for(alex, far, 80);
                sim[alex].place_on(far);
                sim.run(TICK);
                assert_eq!(
                    [far, far.offset(0, 1, 0)].map(|it| sim.block(it)),
                    [block, blocks::AIR]
                );
                assert_eq!((sim[alex].count(items::DIRT), &sim[alex].window), (9, &None));
                assert_eq!(sim[alex].acknowledged, sim[alex].sequence);
            }
        }
        let outside = position(BlockPos::new(-(1 << 25), -2048, (1 << 25) - 1));
        sim[alex].send(Serverbound::BlockDig, &[&[0], &outside, &[1, 99]]);
        sim.run(TICK);
        assert_eq!(sim[alex].acknowledged, 99);
    }
}

#[test]
fn items_that_a_click_claims_for_any_slot_or_the_cursor_are_taken_back() {
    let mut sim = Sim::with_yard();
    let alex = sim.enter_yard("Alex", 0);
    let claimed = [vec![1], varint(items::DIAMOND.0.into()), vec![64, 0, 0]].concat();
    for (slot, mode) in (0..46i16).flat_map(|slot| (0..7).map(move |mode| (slot, mode))) {
        let bot = &mut sim[alex];
        for held in [slot as usize, 46] {
            bot.inventory[held] = ItemStack::new(items::DIAMOND, 64);
        }
        let (revision, slot) = (varint(bot.revision), slot.to_be_bytes());
        let fields = [&[0], &revision[..], &slot, &[0, mode, 1], &slot, &claimed, &claimed];
        bot.send(Serverbound::WindowClick, &fields);
        sim.run(TICK);
        assert!(sim[alex].inventory.iter().all(|stack| stack.count == 0), "{slot:?} {mode}");
    }
}

#[test]
fn a_coordinate_that_is_no_place_is_corrected_on_every_axis_of_both_packets() {
    let mut sim = Sim::with_yard();
    let alex = sim.enter_yard("Alex", 0);
    let home = sim[alex].pos;
    let angles = [f32::NAN, f32::INFINITY].map(f32::to_be_bytes);
    for wild in [f64::NAN, f64::INFINITY, f64::MAX, 3.0001e7].into_iter().flat_map(|it| [it, -it]) {
        for axis in 0..3 {
            for (kind, look) in [
                (Serverbound::Position, &[][..]),
                (Serverbound::PositionLook, angles.as_flattened()),
            ] {
                sim[alex].pos[axis] = wild;
                let pos = sim[alex].pos.map(f64::to_be_bytes);
                sim[alex].send(kind, &[pos.as_flattened(), look, &[1]]);
                sim.run(TICK);
                assert_eq!((sim[alex].pos, &sim[alex].refusal), (home, &None));
            }
        }
    }
}
