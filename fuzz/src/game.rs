//! Game packets into the server, in any phase and version, beside a player who must not suffer.

use tinore_core::wire::{Serverbound, VERSIONS, Version};
use tinore_schemas::{BlockPos, EntityPos};

use crate::input::{choices, compose, pick, steps};
use crate::rig::packets::{login_start, position, prefixed, varint};
use crate::rig::player::{Phase, chat, handshake, packet, settings};
use crate::rig::yard::{self, CREATOR, FURNITURE, NEIGHBOUR, SURVIVOR};
use crate::rig::{Guests, Rig, TICK};
use crate::{Target, rig};

pub const TARGET: Target = Target { name: "game", run, seeds };

const PHASES: [Phase; 7] = [
    Phase::Play,
    Phase::Handshake,
    Phase::Status,
    Phase::Login,
    Phase::Acknowledgement,
    Phase::KnownPacks,
    Phase::Finish,
];
const NAMES: [&str; 3] = [SURVIVOR, CREATOR, "Newcomer"];
/// Ticks to wait after a step, by the low bits of its first byte.
const WAITS: [u32; 4] = [0, 1, 4, 35];
/// The step's bytes go as they are, with no length before them.
const UNFRAMED: u8 = 4;

fn run(input: &[u8]) -> bool {
    let ([phase, version, name], rest) = choices(input);
    let (phase, version) = (pick(&PHASES, phase), &VERSIONS[usize::from(version) % VERSIONS.len()]);
    let mut rig = yard::open(Guests::Players);
    let neighbour = (phase == Phase::Play).then(|| rig.join(NEIGHBOUR));
    let peer = rig.bring(pick(&NAMES, name), version, phase);
    assert_eq!(rig.peers[peer].player.as_ref().map(|player| player.phase), Some(phase));

    for (how, bytes) in steps(rest) {
        let bytes = if how & UNFRAMED == 0 { prefixed(bytes) } else { bytes.to_vec() };
        rig.peers[peer].outgoing.extend(bytes);
        rig.run(TICK * pick(&WAITS, how));
        if !rig.peers[peer].is_open() {
            break;
        }
    }
    let is_accepted = rig.peers[peer].is_open();
    rig.hang_up(peer);
    rig.assert_answers_the_server_list();
    if let Some(neighbour) = neighbour {
        assert_can_chat(&mut rig, neighbour);
        rig.assert_survives_a_restart();
    }
    is_accepted
}

fn assert_can_chat(rig: &mut Rig, peer: usize) {
    const LINE: &str = "still here";
    rig.peers[peer].outgoing.extend(prefixed(&chat(&VERSIONS[0], LINE)));
    let has_heard = |rig: &Rig| {
        let heard = &rig.peers[peer].player.as_ref().expect("it is a player").last_message;
        String::from_utf8_lossy(heard).contains(LINE)
    };
    assert!(rig.run_until(rig::PATIENCE, has_heard), "the neighbour is no longer served");
}

fn seeds() -> Vec<Vec<u8>> {
    let mut seeds = Vec::new();
    for (number, version) in (0..).zip(VERSIONS) {
        let mut add = |phase, name, packets: &[Vec<u8>]| {
            let phase = PHASES.iter().position(|&it| it == phase).unwrap() as u8;
            let steps: Vec<_> = packets.iter().map(|packet| [&[2], &packet[..]].concat()).collect();
            seeds.push(compose(&[phase, number, name], &steps));
        };
        let login = [
            handshake(version, 2),
            login_start(SURVIVOR),
            vec![0, 3],
            settings(version, Serverbound::ConfigSettings),
            packet(version, Serverbound::ConfigSelectKnownPacks, &[&[0]]),
            packet(version, Serverbound::ConfigFinishConfiguration, &[]),
        ];
        add(Phase::Handshake, 0, &login[..2]);
        add(Phase::Status, 0, &[vec![0]]);
        add(Phase::Login, 0, &login[1..3]);
        add(Phase::Acknowledgement, 0, &login[2..4]);
        add(Phase::KnownPacks, 0, &login[3..5]);
        add(Phase::Finish, 0, &login[5..]);
        add(Phase::Play, 0, &moving(version));
        add(Phase::Play, 0, &talking(version));
        add(Phase::Play, 0, &building(version));
        add(Phase::Play, 0, &clicking(version));
        add(Phase::Play, 1, &conjuring(version));
    }
    seeds
}

fn use_on(version: &Version, pos: BlockPos) -> Vec<u8> {
    packet(version, Serverbound::BlockPlace, &[&[0], &position(pos), &[1], &[0; 14], &[1]])
}

fn dig(version: &Version, status: u8, pos: BlockPos) -> Vec<u8> {
    packet(version, Serverbound::BlockDig, &[&[status], &position(pos), &[1, 1]])
}

fn moving(version: &Version) -> Vec<Vec<u8>> {
    let feet = EntityPos::standing_in(yard::home().offset(0, 0, 1)).to_blocks();
    let (feet, angles) = (feet.map(f64::to_be_bytes), [90.0, 45.0].map(f32::to_be_bytes));
    let (feet, angles) = (feet.as_flattened(), angles.as_flattened());
    let mut packets = vec![
        packet(version, Serverbound::Position, &[feet, &[0]]),
        packet(version, Serverbound::PositionLook, &[feet, angles, &[1]]),
        packet(version, Serverbound::Look, &[angles, &[1]]),
        packet(version, Serverbound::Flying, &[&[1]]),
        packet(version, Serverbound::PlayerInput, &[&[0x20]]),
        packet(version, Serverbound::EntityAction, &[&[1, 1, 0]]),
        packet(version, Serverbound::ArmAnimation, &[&[0]]),
        packet(version, Serverbound::HeldItemSlot, &[&[0, 3]]),
        packet(version, Serverbound::UseItem, &[&[0, 1], angles]),
        packet(version, Serverbound::UseEntity, &[&[1, 0, 0, 0]]),
        packet(version, Serverbound::KeepAlive, &[&2000u64.to_be_bytes()]),
        packet(version, Serverbound::ClientCommand, &[&[0]]),
        settings(version, Serverbound::Settings),
    ];
    packets.extend((0..3).map(|entity| attack(version, entity)));
    packets
}

fn attack(version: &Version, entity: u8) -> Vec<u8> {
    match version.serverbound_id(Serverbound::Attack) {
        Some(_) => packet(version, Serverbound::Attack, &[&[entity]]),
        None => packet(version, Serverbound::UseEntity, &[&[entity, 1, 0]]),
    }
}

fn talking(version: &Version) -> Vec<Vec<u8>> {
    let command =
        |text: &str| packet(version, Serverbound::ChatCommand, &[&prefixed(text.as_bytes())]);
    vec![
        chat(version, "Grüße 🌍"),
        command("help"),
        command("msg Alex hello"),
        packet(version, Serverbound::TabComplete, &[&[1], &prefixed(b"/msg A")]),
    ]
}

fn building(version: &Version) -> Vec<Vec<u8>> {
    let mut packets = Vec::new();
    for key in 0..8 {
        packets.push(packet(version, Serverbound::HeldItemSlot, &[&[0, key]]));
        packets.push(use_on(version, yard::home().offset(i32::from(key.min(6)) - 3, -1, 2)));
    }
    let torch = yard::furniture(FURNITURE.iter().position(|&it| it == "torch").unwrap());
    packets.extend([0, 2, 3, 4, 5, 6].map(|status| dig(version, status, torch)));
    packets
}

fn clicking(version: &Version) -> Vec<Vec<u8>> {
    let mut packets = Vec::new();
    for window in 1..=3 {
        packets.push(use_on(version, yard::furniture(usize::from(window) - 1)));
        let clicks =
            [(37, 0, 0), (1, 1, 0), (0, 0, 1), (1, 8, 2), (-999, 0, 5), (2, 1, 5), (2, 0, 6)];
        packets.extend(clicks.map(|(slot, button, mode): (i16, u8, u8)| {
            let fields = [&[window, 0], &slot.to_be_bytes()[..], &[button, mode, 0, 0]];
            packet(version, Serverbound::WindowClick, &fields)
        }));
        packets.push(packet(version, Serverbound::CloseWindow, &[&[window]]));
    }
    packets
}

fn conjuring(version: &Version) -> Vec<Vec<u8>> {
    let ground = yard::home().offset(2, -1, 0);
    vec![
        packet(version, Serverbound::SetCreativeSlot, &[&[0, 36, 5], &varint(300), &[0, 0]]),
        use_on(version, ground),
        dig(version, 0, ground),
        dig(version, 0, yard::furniture(0)),
    ]
}
