//! What players type after a slash, the owner's commands, and who may join.

use tinore_core::data::items;
use tinore_schemas::admin::*;
use tinore_schemas::*;

use crate::script::GAME;
use crate::sim::*;
use crate::yard::name;

fn ban(who: &str, reason: &str) -> Command<'static> {
    Command::SetBan(name(who), Some(reason.try_into().unwrap()))
}

fn order(sim: &mut Sim, command: Command<'_>) -> Result<u64, Refusal> {
    let outcome = ask!(sim, Request::Command(command), Reply::Edited);
    sim.run(TICK);
    outcome.map(|it| it.changed)
}

fn answer(sim: &mut Sim, bot: BotId, line: &str) -> String {
    sim[bot].messages.clear();
    sim[bot].command(line);
    sim.run(TICK);
    sim[bot].messages.join("\n")
}

fn refusal(sim: &mut Sim, who: &str) -> String {
    let bot = sim.try_to_join(who, LOOPBACK);
    sim[bot].refusal.clone().expect("a refusal")
}

fn whispers(sim: &Sim, bot: BotId, from: &str) -> Vec<String> {
    let start = format!("{from} whispers to you: ");
    sim[bot].messages.iter().filter_map(|it| it.strip_prefix(&start)).map(String::from).collect()
}

#[test]
fn every_command_gets_an_answer_and_none_is_the_owners() {
    let mut sim = Sim::new();
    let (alex, _) = (sim.join("Alex"), sim.join("Sam"));
    let answers = [
        ("help", "/msg <player> <message>"),
        ("list", "There are 2 of a max of 10 players online: Alex, Sam"),
        ("msg Sam", "Write it as /msg"),
        ("msg @a hello", "Write it as /msg"),
        ("w Kai hello", "Kai is not online"),
        ("tell  sam  §chello ", "You whisper to Sam: &chello"),
        (&format!("w Sam {}", "é".repeat(251)), "may have 256 characters"),
        ("", "no such command"),
        ("give Alex diamond", "no such command"),
        ("stop", "no such command"),
    ];
    for (line, expected) in answers {
        let answer = answer(&mut sim, alex, line);
        assert!(answer.contains(expected), "{line}: {answer}");
    }
    assert!(sim[alex].count(items::DIAMOND) == 0 && !sim.server.is_stopped());
}

#[test]
fn a_whisper_reaches_its_two_players_alone() {
    let mut sim = Sim::new();
    let [alex, sam, kai, twin] = ["Alex", "Sam", "Kai", "SAM"].map(|name| sim.join(name));
    assert_eq!(answer(&mut sim, alex, "msg Sam a secret"), "You whisper to Sam: a secret");
    assert_eq!(whispers(&sim, sam, "Alex"), ["a secret"]);
    assert!(answer(&mut sim, alex, "msg sam a secret").contains("not online"));

    // One that is never fetched does not go to the next player in that slot.
    sim[sam].appetite = 0;
    answer(&mut sim, alex, "msg Sam another secret");
    sim.hang_up(sam);
    let heir = sim.join("Heir");
    let others = [kai, twin, heir].into_iter().flat_map(|bot| &sim[bot].messages);
    assert!(!others.chain(&sim.log).any(|line| line.contains("secret")));
    assert!(sim.has_logged("Heir joined"));
}

#[test]
fn no_whisper_is_lost_when_everyone_sends_many_at_once() {
    let mut sim = Sim::new();
    let bots: Vec<_> = (0..10).map(|number| sim.join(&format!("Player{number}"))).collect();
    let texts: Vec<_> = (0..5).map(|number| format!("{number}{}", "語".repeat(245))).collect();
    for &bot in &bots[1..] {
        for text in &texts {
            sim[bot].command(&format!("w Player0 {text}"));
            sim[bot].chat(text);
        }
    }
    sim.run(SECOND * 10);
    for number in 1..10 {
        assert_eq!(whispers(&sim, bots[0], &format!("Player{number}")), texts);
        let echoes = sim[bots[number]].messages.iter().filter(|it| it.starts_with("You whisper"));
        assert_eq!(echoes.count(), texts.len());
    }
}

#[test]
fn a_stalled_hearer_holds_speech_up_for_a_second_and_learns_of_the_loss() {
    let mut sim = Sim::new();
    let (alex, sam) = (sim.join("Alex"), sim.join("Sam"));
    sim[sam].appetite = 0;
    (0..12).for_each(|_| sim[alex].command(&format!("w Sam {}", "x".repeat(240))));
    sim[alex].chat("done");
    // Lines as long as these are taken one to a tick.
    sim.run(SECOND + TICK * 8);
    assert!(sim.has_logged("<Alex> done"));
    sim[sam].appetite = usize::MAX;
    sim.run(TICK);
    assert!(sim[sam].messages.iter().any(|line| line.contains("missed some messages")));
}

#[test]
fn a_gift_is_whole_or_refused_and_outlasts_a_power_cut() {
    let mut sim = Sim::new();
    let (alex, sam) = (sim.join("Alex"), sim.join("Sam"));
    sim.hang_up(sam);
    let give = |who, count| Command::Give { name: name(who), item: items::STONE, count };
    for who in ["Alex", "Sam"] {
        assert_eq!(order(&mut sim, give(who, 300)), Ok(1));
        assert_eq!(order(&mut sim, give(who, 36 * 64 - 299)), Err(Refusal::InventoryFull));
    }
    assert_eq!(order(&mut sim, give("Kai", 1)), Err(Refusal::UnknownPlayer));
    assert_eq!(sim[alex].count(items::STONE), 300);

    let mut sim = sim.after_power_cut();
    let bots = ["Alex", "Sam"].map(|name| sim.join(name));
    assert_eq!(bots.map(|bot| sim[bot].count(items::STONE)), [300, 300]);
}

#[test]
fn a_command_is_answered_once_it_is_durable_and_is_not_done_twice() {
    let mut sim = Sim::new();
    let add = Request::Command(Command::AddTime(Ticks(500)));
    let before = sim.status().day_time.0;
    sim.is_disk_stuck = true;
    sim.request(add.clone());
    assert_eq!(sim.reply(|_| ()), None);
    sim.is_disk_stuck = false;
    assert_eq!(sim.reply(|_| ()), Some(Ok(())));
    sim.repeat(add);
    assert_eq!(sim.reply(|_| ()), Some(Ok(())));
    assert_eq!(sim.after_power_cut().status().day_time.0, before + 500);
}

#[test]
fn nothing_is_sent_outside_the_world() {
    let mut sim = Sim::new();
    sim.join("Alex");
    let dimension = Dimension::Overworld;
    for x in [i64::MAX, i64::MIN, 1 << 44, 30_000_000 * EntityPos::UNIT] {
        let pos = EntityPos { x, y: 0, z: 0 };
        let teleport = Command::Teleport { name: name("Alex"), dimension, pos, rotation: None };
        assert_eq!(order(&mut sim, teleport), Err(Refusal::OutsideWorld));
        let summon = Command::Summon { kind: MobKind::Cow, dimension, pos };
        assert_eq!(order(&mut sim, summon), Err(Refusal::OutsideWorld));
    }
}

#[test]
fn a_ban_removes_a_player_and_keeps_the_name_out_in_any_case() {
    let mut sim = Sim::new();
    let (alex, sam) = (sim.join("Alex"), sim.join("Sam"));
    let reason = "\"".repeat(96);
    assert_eq!(order(&mut sim, ban("ALEX", &reason)), Ok(1));
    assert_eq!(sim[alex].refusal, Some(format!("banned by the server's owner: {reason}")));
    assert_eq!(sim[sam].refusal, None);

    let mut sim = sim.after_power_cut();
    assert!(refusal(&mut sim, "alex").contains(&"\\\"".repeat(96)));
    assert_eq!(order(&mut sim, Command::SetBan(name("aLeX"), None)), Ok(1));
    sim.join("Alex");
}

#[test]
fn a_ban_stops_a_login_that_has_begun() {
    let mut sim = Sim::new();
    let alex = sim.connect(GAME);
    sim[alex].appetite = 0;
    sim[alex].log_in(772, "Alex");
    sim.run(TICK);
    order(&mut sim, ban("Alex", "")).unwrap();
    sim[alex].appetite = usize::MAX;
    sim.run(TICK);
    assert_eq!(sim[alex].refusal.as_deref(), Some("banned by the server's owner"));
    assert!(!sim.has_logged("Alex joined"));
}

#[test]
fn the_whitelist_applies_to_those_online_and_yields_to_a_ban() {
    let mut sim = Sim::new();
    let (alex, sam) = (sim.join("Alex"), sim.join("Sam"));
    for who in ["alex", "Kai"] {
        order(&mut sim, Command::SetWhitelisted(name(who), true)).unwrap();
    }
    order(&mut sim, ban("Kai", "")).unwrap();
    sim.configure(Settings { whitelist: true, ..Settings::default() });
    assert!(sim[sam].refusal.as_ref().unwrap().contains("whitelist"));
    assert_eq!(sim[alex].refusal, None);
    assert!(refusal(&mut sim, "Sam").contains("whitelist"));
    assert!(refusal(&mut sim, "Kai").contains("banned"));

    order(&mut sim, Command::SetWhitelisted(name("Alex"), false)).unwrap();
    assert!(sim[alex].refusal.is_some());
}

#[test]
fn a_full_list_refuses_new_names_until_one_is_removed() {
    let mut sim = Sim::new();
    for number in 0..48 {
        order(&mut sim, ban(&format!("Name{number}"), &"x".repeat(96))).unwrap();
    }
    assert_eq!(order(&mut sim, ban("Alex", "")), Err(Refusal::TooManyNames { limit: 48 }));
    assert_eq!(order(&mut sim, Command::SetWhitelisted(name("Name0"), true)), Ok(1));
    order(&mut sim, Command::SetBan(name("Name1"), None)).unwrap();
    assert_eq!(order(&mut sim, ban("Alex", "")), Ok(1));
    assert_eq!(sim.after_power_cut().status().changes.names, 48);
}

#[test]
fn a_ban_during_a_backup_makes_it_start_over() {
    let mut sim = Sim::new();
    for number in 0..12 {
        order(&mut sim, ban(&format!("Name{number}"), &"x".repeat(96))).unwrap();
    }
    let read = |cursor| Request::Read { scope: ReadScope::Snapshot, cursor };
    let next = |reply: Reply<'_>| if let Reply::Page(page) = reply { page.next } else { None };
    let cursor = sim.ask(read(None), next).unwrap();
    order(&mut sim, ban("Alex", "")).unwrap();
    assert_eq!(sim.ask(read(cursor), next), Err(Refusal::Outpaced));
}

#[test]
fn only_an_offline_player_can_be_forgotten() {
    let mut sim = Sim::new();
    let alex = sim.join("Alex");
    assert_eq!(order(&mut sim, Command::Forget(name("Alex"))), Err(Refusal::PlayerIsOnline));
    order(&mut sim, Command::Kick(name("Alex"), "bedtime".try_into().unwrap())).unwrap();
    assert_eq!(sim[alex].refusal.as_deref(), Some("kicked by the server's owner: bedtime"));
    assert_eq!(order(&mut sim, Command::Forget(name("Alex"))), Ok(1));
    assert_eq!(sim.after_power_cut().status().changes.players, 0);
}

#[test]
fn stop_is_answered_before_the_server_stops() {
    let mut sim = Sim::new();
    let alex = sim.join("Alex");
    sim.is_disk_stuck = true;
    sim.request(Request::Command(Command::Stop));
    sim.run(SECOND);
    assert!(!sim.server.is_stopped());
    sim.is_disk_stuck = false;
    assert_eq!(sim.reply(|_| ()), Some(Ok(())));
    assert!(sim.server.is_stopped());
    assert_eq!(sim[alex].refusal.as_deref(), Some("the server stopped"));
}
