//! What people type or save: lists of changes, block names, console commands and option values.

use tinore_link::bareiron::Layout;
use tinore_link::console::{self, ConsoleError, Order};
use tinore_link::dump::{self, Format, Writer};
use tinore_link::{names, typed};

use crate::input::{choices, pick};
use crate::rig::{Guests, Shared, TICK, yard};
use crate::{Target, assert_printable};

pub const TARGET: Target = Target { name: "text", run, seeds };

const PARSERS: [fn(&[u8]) -> bool; 5] = [list, name, command, command_on_a_server, option];

fn run(input: &[u8]) -> bool {
    let ([parser], text) = choices(input);
    pick(&PARSERS, parser)(text)
}

fn list(bytes: &[u8]) -> bool {
    let Ok(read) = dump::read(bytes).map_err(assert_printable) else { return false };
    assert!(read.containers.keys().all(|&(of, pos)| read.changes.get(of, pos).is_some()));
    for format in [Format::Csv, Format::Json] {
        let mut written = Vec::new();
        let mut writer = Writer::new(&mut written, format).unwrap();
        for (dimension, pos, state) in read.changes.iter() {
            assert!(pos.is_in_world() && state.exists());
            writer.push(dimension, pos, state).unwrap();
        }
        writer.finish().unwrap();
        assert_eq!(dump::read(&written[..]).unwrap().changes, read.changes);
    }
    true
}

fn name(bytes: &[u8]) -> bool {
    let text = String::from_utf8_lossy(bytes);
    if let Ok(item) = names::parse_item(&text).map_err(assert_printable) {
        assert_eq!(names::parse_item(names::item_name(item)).ok(), Some(item));
    }
    let Ok(state) = names::parse_block(&text).map_err(assert_printable) else { return false };
    assert!(typed::parse_states(&text).unwrap().contains(&state));
    for name in [names::block_name(state), names::full_block_name(state)] {
        assert_eq!(names::parse_block(&name).ok(), Some(state));
    }
    true
}

fn command(bytes: &[u8]) -> bool {
    let line = String::from_utf8_lossy(bytes);
    console::complete(&line, &[yard::name(yard::SURVIVOR)]).into_iter().for_each(assert_printable);
    line.parse::<Order>().map_err(assert_printable).is_ok()
}

fn command_on_a_server(bytes: &[u8]) -> bool {
    let Ok(order) = String::from_utf8_lossy(bytes).parse::<Order>() else { return false };
    let rig = Shared::new(yard::open(Guests::Players));
    rig.lock().join(yard::SURVIVOR);
    let outcome = rig.toolkit().execute(&order);
    match &outcome {
        Ok(outcome) => assert_printable(&outcome.text),
        Err(ConsoleError::Link(error)) => panic!("the command broke the link: {error}"),
        Err(error) => assert_printable(error),
    }
    let mut rig = rig.lock();
    rig.run(TICK * 4);
    rig.assert_survives_a_restart();
    outcome.is_ok()
}

fn option(bytes: &[u8]) -> bool {
    let text = String::from_utf8_lossy(bytes);
    if let Ok(layout) = text.parse::<Layout>().map_err(assert_printable) {
        assert_eq!(layout.to_string().parse(), Ok(layout));
    }
    if let Ok(area) = typed::parse_box(&text).map_err(assert_printable) {
        assert!(area.contains(area.min) && area.contains(area.max) && area.volume() > 0);
    }
    typed::parse_since(&text).ok();
    typed::parse_seed(&text).map_err(assert_printable).is_ok()
}

fn seeds() -> Vec<Vec<u8>> {
    let lists = [
        "dimension,x,y,z,block\noverworld,12,70,-1200,stone\nthe_end,1,2,3,\"oak_log[axis=x]\"\n",
        "\u{feff}sep=;\r\n# a note\r\nBlock;Z;Y;X\r\nstone;-1 200;70,0;1.2E+01\r\n",
        r#"[{"x":1,"y":"2","z":3e0,"block":"chest","items":[{"slot":0,"item":"coal","count":3}]}]"#,
        r#"{"changes":[{"x":1,"y":2,"z":3,"block":"stone","dimension":"the_nether"}]}"#,
    ];
    let names = ["stone", "minecraft:oak_stairs[facing=east, half=top]"];
    let commands = [
        "/give Steve minecraft:torch 3",
        "execute in the_end at Steve run tp @a ~1 70.5 ~-2 90 -10",
        "execute at Steve run summon pig ~ ~ ~",
        "time add 0.25d",
        "kill @e[type=cow]",
        "gamemode creative Steve",
        "ban Steve too much lava",
        "whitelist add Alex",
        "say Grüße",
        "stop",
    ];
    let options = ["1,2,3,-4,5,6", "20000,16,221", "90m", "2026-05-01T18:00:00Z", "-0xA103DE6C"];
    let texts = (0..).zip([&lists[..], &names, &commands, &commands, &options]);
    let seed = |parser: u8, text: &str| [&[parser], text.as_bytes()].concat();
    texts.flat_map(|(parser, all)| all.iter().map(move |text| seed(parser, text))).collect()
}
