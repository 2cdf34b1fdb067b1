//! What an admin can ask about time, players, mobs and connections that ended.

use tinore_core::data::{blocks, items};
use tinore_schemas::admin::*;
use tinore_schemas::*;

use crate::sim::*;
use crate::yard::{YARD, name};

#[test]
fn time_is_charged_to_the_work_that_took_it_and_slow_ticks_are_forgotten() {
    let mut sim = Sim::with_yard();
    let alex = sim.enter_yard("Alex", 0);
    sim.order(Command::SetGameMode(name("Alex"), GameMode::Creative));
    sim.run(SECOND * SlowTick::KEPT_SECONDS);
    let before = ask!(sim, Request::Timing, Reply::Timing).unwrap();
    sim[alex].dig(YARD.offset(1, -1, 0));
    sim.run(SECOND * 2);
    assert_eq!(sim.block(YARD.offset(1, -1, 0)), blocks::AIR);
    let after = ask!(sim, Request::Timing, Reply::Timing).unwrap();
    assert!(before.totals[Work::Admin] > 0 && after.totals[Work::Mobs] == 0);
    assert!(after.totals[Work::Storage] > before.totals[Work::Storage]);
    assert_eq!(after.ticks, before.ticks + 40);
    assert!(after.slowest.is_sorted_by_key(|tick| u32::MAX - tick.micros));
    assert!(!after.slowest.is_empty() && after.slowest.iter().all(|it| it.cause != Work::Admin));
    assert!(after.slowest.iter().any(|it| (it.cause, it.players) == (Work::Storage, 1)));
}

#[test]
fn a_disconnect_outlasts_busy_chat_and_a_crowd_of_strangers() {
    let mut sim = Sim::new();
    let (alex, _) = (sim.join("Alex"), sim.join("Sam"));
    sim.order(Command::Kick(name("Sam"), Default::default()));
    for _ in 0..40 {
        sim[alex].chat(&"a".repeat(200));
        sim.try_to_join("no good", LOOPBACK);
    }
    let disconnects = ask!(sim, Request::Disconnects, Reply::Disconnects).unwrap();
    let Disconnect { name: who, reason, .. } = disconnects.recent[0].clone();
    assert_eq!((who, reason), (Some(name("Sam")), CloseReason::Kicked));
    let given: Vec<_> = disconnects.by_reason().filter(|it| it.1 > 0).collect();
    assert_eq!(given, [("invalid_name", 40), ("kicked", 1)]);
}

#[test]
fn removing_a_mob_spares_the_one_that_took_its_slot() {
    let mut sim = Sim::with_yard();
    sim.enter_yard("Alex", 0);
    sim.summon(MobKind::Pig, YARD);
    let MobInfo { slot, generation, .. } = sim.mobs()[0];
    sim.order(Command::RemoveMob { slot, generation });
    assert_eq!(sim.mobs(), []);
    sim.summon(MobKind::Pig, YARD);
    let again = sim.ask(Request::Command(Command::RemoveMob { slot, generation }), |_| ());
    assert_eq!((again, sim.mobs()[0].slot), (Err(Refusal::MobIsGone), slot));
}

#[test]
fn a_stalled_player_has_a_backlog_until_they_catch_up() {
    let mut sim = Sim::new();
    let alex = sim.join("Alex");
    let backlog = |sim: &mut Sim| {
        sim.run(SECOND);
        ask!(sim, Request::Players { from: 0 }, Reply::Players).unwrap().players[0].backlog
    };
    sim[alex].appetite = 1;
    let far = sim[alex].feet().offset(160, 0, 0);
    sim[alex].go(EntityPos::standing_in(far).to_blocks());
    let stalled = backlog(&mut sim);
    assert!(stalled.bytes > 0 && stalled.chunks == 25, "{stalled:?}");
    sim[alex].appetite = usize::MAX;
    assert_eq!(backlog(&mut sim), Backlog::default());
}

#[test]
fn one_player_is_read_online_or_not() {
    let mut sim = Sim::new();
    let alex = sim.join("Alex");
    sim.hand("Alex", items::APPLE, 3);
    let online = ask!(sim, Request::Player(name("Alex")), Reply::Player).unwrap();
    assert!(online.inventory.contains(&ItemStack::new(items::APPLE, 3)));
    sim.hang_up(alex);
    assert_eq!(ask!(sim, Request::Player(name("Alex")), Reply::Player), Ok(online));
    assert_eq!(ask!(sim, Request::Player(name("Sam")), Reply::Player), Err(Refusal::UnknownPlayer));
}
