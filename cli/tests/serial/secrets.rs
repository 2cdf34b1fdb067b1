//! Keys and Wi-Fi passwords are in nothing that the toolkit prints, serves or backs up.

use std::fs;
use std::io::Read;

use crate::Desk;
use crate::harness::{Process, Sandbox};
use crate::prometheus::Exporter;
use crate::rig::board::PASSWORD;
use crate::rig::terminal::Terminal;

const REPORTS: [&str; 11] = [
    "status",
    "players",
    "mobs",
    "config get",
    "changes list",
    "changes stats",
    "changes history",
    "monitor --count 1",
    "boards",
    "backup copy.tinore",
    "export world.bin",
];
const MISTAKES: [&str; 3] = ["config get key", "config get password", "stauts"];
const BACKUP_HEADER: usize = 18;

/// All that the commands, the dashboard, the exporter and a backup show of a target.
fn everything_from(sandbox: &Sandbox, target: &str, key: &str) -> Vec<u8> {
    let command = |line: &str| {
        let mut command = sandbox.command(&format!("{line} --yes -t {target}"));
        command.env("TINORE_KEY", key).env("TINORE_WIFI_PASSWORD", PASSWORD);
        command
    };
    let mut text = String::new();
    let reports = REPORTS.iter().flat_map(|line| [line.to_string(), format!("{line} --json")]);
    let others = MISTAKES.into_iter().chain(["--help", "flash --help"]).map(String::from);
    for line in reports.chain(others) {
        let outcome = Process::start(&mut command(&line)).finish();
        assert_eq!(outcome.code == Some(0), !MISTAKES.contains(&&*line), "{line}: {outcome:?}");
        text.extend([outcome.out, outcome.err]);
    }
    let is_up = format!("tinore_up{{target=\"{target}\"}} 1");
    text += &Exporter::start(&mut command("metrics")).scrape_with(&is_up);
    let mut dashboard = Terminal::run(&command("top"));
    text += &(dashboard.find("paused") + &dashboard.find("Traffic"));
    dashboard.press("q");
    dashboard.finish(None);

    let mut bytes = text.into_bytes();
    let backup = fs::read(sandbox.path("copy.tinore")).unwrap();
    flate2::read::ZlibDecoder::new(&backup[BACKUP_HEADER..]).read_to_end(&mut bytes).unwrap();
    [bytes, backup, fs::read(sandbox.path("world.bin")).unwrap()].concat()
}

/// Whether any part of the key is there, as bytes, digits or a list of numbers, or the password.
fn has_a_secret(output: &[u8], key: &[u8; 32]) -> bool {
    let has = |part: &[u8]| output.windows(part.len()).any(|window| window == part);
    let is_shown = |part: &[u8]| {
        let list = part.iter().map(u8::to_string).collect::<Vec<_>>();
        let texts = [hex::encode(part), hex::encode_upper(part), list.join(", "), list.join(",")];
        has(part) || texts.iter().any(|text| has(text.as_bytes()))
    };
    key.chunks(16).any(is_shown) || has(PASSWORD.as_bytes())
}

#[test]
fn a_desktop_world_gives_away_no_secret() {
    let sandbox = Sandbox::with_world();
    let key = tinore_desktop::key::read(&sandbox.path("world/admin.key")).unwrap().0;
    assert!(has_a_secret(&fs::read(sandbox.path("world/admin.key")).unwrap(), &key));

    let server = sandbox.start("serve --bind 127.0.0.1:0 --headless");
    let greeting = server.err.find("Admin: ");
    let address = greeting.split_whitespace().nth(1).unwrap();
    let shown = everything_from(&sandbox, address, &hex::encode(key));
    let log = server.signal("TERM");
    let (log, store) =
        (greeting + &log.out + &log.err, fs::read(sandbox.path("world/world.store")));
    assert!(!has_a_secret(&[shown, log.into(), store.unwrap()].concat(), &key));
}

#[test]
fn a_board_gives_away_no_secret() {
    let Desk { sandbox, board, .. } = &Desk::new();
    let mut set_up = sandbox.command("flash -t tty --set-up-only --wifi home --name kitchen");
    let set_up = Process::start(set_up.env("TINORE_WIFI_PASSWORD", PASSWORD)).finish();
    assert_eq!(set_up.code, Some(0), "{set_up:?}");
    let key = board.kept().key.clone().unwrap().0;
    assert!(has_a_secret(&fs::read(sandbox.path("config/boards/kitchen.json")).unwrap(), &key));

    let info = sandbox.ok("boards info -t tty") + &sandbox.ok("boards info -t tty --json");
    let shown = everything_from(sandbox, "tty", &hex::encode(key));
    assert!(!has_a_secret(&[shown, (set_up.out + &set_up.err + &info).into()].concat(), &key));
}
