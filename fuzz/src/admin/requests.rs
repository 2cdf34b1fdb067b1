//! Admin frames into the server: over a cable, sealed over TCP, or from a peer with no key.

use std::time::Duration;

use tinore_core::Link;
use tinore_link::names::{parse_block, parse_item};
use tinore_schemas::admin::{
    BoardRequest, BulkKind, Command, FrameDecoder, Handshake, Hello, MobKind, ReadCursor,
    ReadScope, ReadStage, Request, Session, Stream, ToServer, ToToolkit, Topics, ViewMode,
    ViewRequest,
};
use tinore_schemas::{BlockBox, EntityPos, GameMode, Settings, Ticks, WorldParts};

use crate::backup;
use crate::input::{choices, compose, steps};
use crate::rig::yard::{self, OVERWORLD, SURVIVOR};
use crate::rig::{Guests, KEY, PATIENCE, Rig, TICK, frame};

// The choice of link.
const WITH_A_PLAYER: u8 = 1;
const SEALED: u8 = 2;
const STRANGER: u8 = 4;
// A step is a request, which is numbered, sealed and framed, unless it says otherwise.
const WHOLE_MESSAGE: u8 = 1;
const UNFRAMED: u8 = 2;
const THEN_WAIT: u8 = 4;
/// Fills that the server may take, and that would leave little time for other inputs.
const SLOW_FILLS: std::ops::Range<u64> = 4096..1 << 32;
const MAX_MESSAGE: usize = 1 << 16;

struct Admin {
    peer: usize,
    session: Option<Session>,
    decoder: FrameDecoder,
    buffer: Vec<u8>,
    /// What the server takes.
    max_message: usize,
    /// The number of the last request that was answered, and whether it was carried out.
    last_reply: Option<(u32, bool)>,
}

impl Admin {
    fn greet(rig: &mut Rig, is_sealed: bool) -> Self {
        let mut admin = Self {
            peer: rig.connect(if is_sealed { Link::AdminTcp } else { Link::AdminTrusted }),
            session: None,
            decoder: FrameDecoder::new(),
            buffer: vec![0; MAX_MESSAGE],
            max_message: 0,
            last_reply: None,
        };
        if is_sealed {
            let (handshake, greeting) = Handshake::greet(&KEY, [3; 32]).unwrap();
            admin.send(rig, &greeting);
            rig.run_until(TICK, |rig| !rig.peers[admin.peer].incoming.is_empty());
            let answer = std::mem::take(&mut rig.peers[admin.peer].incoming);
            let len = admin.decoder.decode(&mut &answer[..], &mut admin.buffer).unwrap().unwrap();
            admin.session = Some(handshake.finish(&admin.buffer[..len]).unwrap());
        }
        admin.send(rig, &hello());
        admin.listen(rig, Duration::ZERO);
        assert!(admin.max_message > 0, "the server did not greet");
        admin
    }

    fn send(&mut self, rig: &mut Rig, message: &[u8]) {
        let mut payload = message.to_vec();
        if let Some(session) = &mut self.session {
            payload.resize(message.len() + Session::TAG_LEN, 0);
            session.seal(&mut payload, message.len());
        }
        rig.peers[self.peer].outgoing.extend(frame(&payload));
    }

    /// Whatever the server is sent, all that it says must be well formed.
    fn listen(&mut self, rig: &mut Rig, duration: Duration) {
        rig.run(duration);
        let bytes = std::mem::take(&mut rig.peers[self.peer].incoming);
        let mut rest = &bytes[..];
        while let Some(len) = self.decoder.decode(&mut rest, &mut self.buffer) {
            let mut len = len.unwrap();
            if let Some(session) = &mut self.session {
                len = session.open(&mut self.buffer[..len]).unwrap();
            }
            match postcard::from_bytes(&self.buffer[..len]).unwrap() {
                ToToolkit::Hello(hello) => self.max_message = hello.max_message as usize,
                ToToolkit::Reply { id, reply } => self.last_reply = Some((id, reply.is_ok())),
                ToToolkit::Event(_) => {}
            }
        }
    }

    /// A request must be answered, or else its link closed. Returns whether it was carried out.
    fn await_reply(&mut self, rig: &mut Rig, id: u32) -> bool {
        for waited in 0..PATIENCE.div_duration_f32(TICK) as u32 {
            self.listen(rig, TICK * waited.min(1));
            match self.last_reply {
                Some((answered, is_done)) if answered == id => return is_done,
                _ if !rig.peers[self.peer].is_open() => return false,
                _ => {}
            }
        }
        panic!("request {id} has no answer");
    }
}

fn hello() -> Vec<u8> {
    postcard::to_vec(&ToServer::Hello(Hello::new(MAX_MESSAGE, 1 << 30))).unwrap()
}

pub fn run(input: &[u8]) -> bool {
    let ([link], rest) = choices(input);
    if link & STRANGER != 0 {
        return assert_stranger_gets_nothing(rest);
    }
    let has_player = link & WITH_A_PLAYER != 0;
    // A server for admins alone has one place, which a quiet admin on TCP would have to give up.
    let is_small = link & (WITH_A_PLAYER | SEALED) == 0;
    let mut rig = yard::open(if is_small { Guests::Admins } else { Guests::Players });
    if has_player {
        rig.join(SURVIVOR);
    }
    let mut admin = Admin::greet(&mut rig, link & SEALED != 0);
    // After a message that is not ours, the server may rightly be waiting for a hello.
    let (mut is_in_step, mut is_accepted) = (true, true);
    for (id, (how, bytes)) in (1..).zip(steps(rest)) {
        let is_ours = how & (WHOLE_MESSAGE | UNFRAMED) == 0;
        let message = if is_ours { [&[1, id], bytes].concat() } else { bytes.to_vec() };
        let request = match postcard::from_bytes(&message) {
            Ok(ToServer::Request { request, .. }) => Some(request),
            _ => None,
        };
        if matches!(request, Some(Request::Fill { area, .. }) if SLOW_FILLS.contains(&area.volume()))
        {
            continue;
        }
        match how & UNFRAMED {
            0 => admin.send(&mut rig, &message),
            _ => rig.peers[admin.peer].outgoing.extend(&message),
        }
        is_in_step &= is_ours;
        let is_due = is_in_step && request.is_some() && message.len() <= admin.max_message;
        is_accepted &= is_due && admin.await_reply(&mut rig, id.into());
        admin.listen(&mut rig, TICK * if how & THEN_WAIT == 0 { 0 } else { 6 });
    }
    rig.hang_up(admin.peer);
    if has_player && !rig.server.is_stopped() {
        rig.assert_answers_the_server_list();
    }
    rig.assert_survives_a_restart();
    is_accepted
}

fn assert_stranger_gets_nothing(rest: &[u8]) -> bool {
    let mut rig = yard::open(Guests::Admins);
    let peer = rig.connect(Link::AdminTcp);
    for (how, bytes) in steps(rest) {
        let bytes = if how & UNFRAMED == 0 { frame(bytes) } else { bytes.to_vec() };
        rig.peers[peer].outgoing.extend(bytes);
    }
    rig.run(PATIENCE);
    assert!(!rig.peers[peer].is_open(), "a stranger keeps its place");
    assert!(rig.peers[peer].incoming.is_empty(), "a stranger is answered");
    assert!(*rig.flash() == *yard::ON_A_BOARD, "a stranger changed the world");
    true
}

pub fn seeds() -> Vec<Vec<u8>> {
    let (name, dimension, pos) = (|| yard::name(SURVIVOR), OVERWORLD, yard::home());
    let (area, feet) = (BlockBox::between(pos, pos.offset(-3, 2, -3)), EntityPos::standing_in(pos));
    let read = |scope| Request::Read { scope, cursor: None };
    let cursor = Some(ReadCursor { stage: ReadStage::Players { from: 0 }, edits: 0, era: 0 });
    let readings = vec![
        Request::Info,
        Request::Status,
        Request::Players { from: 0 },
        Request::Mobs { from: 0 },
        Request::Block { dimension, pos },
        Request::History { stream: Stream::Admins, from: 0 },
        Request::Anchors,
        Request::Timing,
        Request::Disconnects,
        Request::Player(name()),
    ];
    let pages = vec![
        read(ReadScope::Changes { dimension: Some(dimension), area: Some(area) }),
        read(ReadScope::Snapshot),
        read(ReadScope::Access),
        read(ReadScope::Containers { dimension, min_x: -20, max_x: 20 }),
        Request::Read { scope: ReadScope::Players, cursor },
    ];
    let to = Settings { view_distance: 3, hide_ores: true, ..Settings::default() };
    let edits = vec![
        Request::Fill { dimension, area, state: parse_block("water").unwrap() },
        Request::Configure { from: Settings::default(), to },
    ];
    let follow =
        |mode| Request::Follow(Some(ViewRequest { name: name(), mode, width: 9, height: 7 }));
    let watching = vec![
        Request::Subscribe(Topics { status_ms: 100, mobs: true, logs: true }),
        follow(ViewMode::Above),
        follow(ViewMode::Sight),
    ];
    let commands = [
        Command::Say("hello"),
        Command::Give { name: name(), item: parse_item("coal").unwrap(), count: 70 },
        Command::Teleport { name: name(), dimension, pos: feet, rotation: None },
        Command::SetTime(Ticks(13_000)),
        Command::AddTime(Ticks(5)),
        Command::Summon { kind: MobKind::Zombie, dimension, pos: feet },
        Command::RemoveMobs(None),
        Command::Kill(name()),
        Command::SetGameMode(name(), GameMode::Creative),
        Command::SetWhitelisted(name(), true),
        Command::Kick(name(), "bye".try_into().unwrap()),
        Command::SetBan(name(), Some("lava".try_into().unwrap())),
        Command::Forget(yard::name(yard::CREATOR)),
        Command::Save,
    ];
    let parts = backup::parts(&yard::WORLD);
    let upload = |kind, parts| {
        let stages = <[Vec<u8>]>::iter(parts).map(|part| Request::Stage(WorldParts(part)));
        [Request::Begin(kind)].into_iter().chain(stages).chain([Request::Apply]).collect()
    };
    let scripts = [
        (0, readings),
        (0, pages),
        (SEALED, edits.clone()),
        (WITH_A_PLAYER, edits),
        (WITH_A_PLAYER, watching),
        (WITH_A_PLAYER, commands.map(Request::Command).to_vec()),
        (0, upload(BulkKind::Load, &parts[2..4])),
        (0, upload(BulkKind::Restore, &parts)),
        (WITH_A_PLAYER, upload(BulkKind::Restore, &parts)),
        (STRANGER, vec![Request::Board(BoardRequest::Info)]),
    ];
    let step = |request: &Request<'_>| postcard::to_vec(&(THEN_WAIT, request)).unwrap();
    let seed = |(link, requests): (u8, Vec<_>)| {
        compose(&[link], &requests.iter().map(step).collect::<Vec<_>>())
    };
    let mut seeds = Vec::from(scripts.map(seed));
    seeds.push(compose(&[STRANGER], &[[vec![WHOLE_MESSAGE], hello()].concat()]));
    seeds
}
