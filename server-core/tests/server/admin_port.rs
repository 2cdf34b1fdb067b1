//! The admin port: who gets in, and what anyone else gets.

use tinore_core::Link;
use tinore_core::data::blocks;
use tinore_schemas::admin::*;
use tinore_schemas::*;

use crate::sim::*;

const SKY: BlockPos = BlockPos::new(3, 200, 3);

/// An admin with the key, who keeps what an eavesdropper would.
struct Owner {
    bot: BotId,
    session: Session,
    sent: Vec<u8>,
}

impl Owner {
    /// As far as the server's answer.
    fn greet(sim: &mut Sim, entropy: u8) -> Option<Self> {
        let bot = sim.connect(Link::AdminTcp);
        let (handshake, greeting) = Handshake::greet(&KEY, [entropy; 32]).unwrap();
        let sent = frame(&greeting);
        let answer = payloads(&send(sim, bot, &sent)).pop()?;
        Some(Self { bot, session: handshake.finish(&answer).unwrap(), sent })
    }

    fn connect(sim: &mut Sim, entropy: u8) -> Self {
        let mut owner = Self::greet(sim, entropy).expect("an answer");
        let hello = owner.seal(&ToServer::Hello(Hello::new(4096, 0)));
        assert_eq!(owner.send(sim, &frame(&hello)).len(), 1);
        owner
    }

    fn seal(&mut self, to_server: &ToServer<'_>) -> Vec<u8> {
        let mut sealed = message(to_server);
        let len = sealed.len();
        sealed.resize(len + Session::TAG_LEN, 0);
        self.session.seal(&mut sealed, len);
        sealed
    }

    /// Returns the messages that came back, opened.
    fn send(&mut self, sim: &mut Sim, bytes: &[u8]) -> Vec<Vec<u8>> {
        self.sent.extend(bytes);
        let mut messages = payloads(&send(sim, self.bot, bytes));
        for message in &mut messages {
            let len = self.session.open(message).unwrap();
            message.truncate(len);
        }
        messages
    }

    fn edit(&mut self, id: u32, pos: BlockPos) -> Vec<u8> {
        self.seal(&ToServer::Request { id, request: fill(pos, pos, blocks::GLASS) })
    }

    fn sets(&mut self, sim: &mut Sim, id: u32, pos: BlockPos) -> Vec<u8> {
        let edit = frame(&self.edit(id, pos));
        let reply = Ok(Reply::Edited(EditOutcome { changed: 1 }));
        let replies = self.send(sim, &edit);
        assert_eq!(postcard::from_bytes(&replies[0]), Ok(ToToolkit::Reply { id, reply }));
        assert_eq!(sim.block(pos), blocks::GLASS);
        edit
    }
}

fn send(sim: &mut Sim, bot: BotId, bytes: &[u8]) -> Vec<u8> {
    sim[bot].outgoing.extend(bytes);
    sim.run(TICK);
    std::mem::take(&mut sim[bot].incoming)
}

fn payloads(mut bytes: &[u8]) -> Vec<Vec<u8>> {
    let mut buffer = [0; 1024];
    let next = || {
        let len = FrameDecoder::new().decode(&mut bytes, &mut buffer)?.unwrap();
        Some(buffer[..len].to_vec())
    };
    std::iter::from_fn(next).collect()
}

#[track_caller]
fn assert_closed(sim: &mut Sim, bot: BotId, reason: CloseReason) {
    assert_eq!(sim[bot].id, None);
    assert_eq!(sim.log.pop(), Some(LogEvent::Rejected { reason }.to_string()));
    assert_eq!(sim.block(SKY), blocks::AIR);
}

#[track_caller]
fn assert_gets_nothing(sim: &mut Sim, bot: BotId, bytes: &[u8], reason: CloseReason) {
    assert_eq!(send(sim, bot, bytes), []);
    assert_closed(sim, bot, reason);
}

#[test]
fn a_wrong_key_or_no_handshake_gets_nothing_and_changes_nothing() {
    let mut sim = Sim::new();
    let hello = frame(&message(&ToServer::Hello(Hello::new(4096, 0))));
    let edit =
        frame(&message(&ToServer::Request { id: 1, request: fill(SKY, SKY, blocks::GLASS) }));
    let (_, wrong_greeting) = Handshake::greet(&AdminKey([8; 32]), [1; 32]).unwrap();
    for (opening, reason) in [
        (frame(&wrong_greeting), CloseReason::WrongKey),
        (vec![], CloseReason::WrongKey),
        (frame(&[]), CloseReason::WrongKey),
        (b"GET / HTTP/1.1\r\n\0".to_vec(), CloseReason::DamagedFrame),
    ] {
        let stranger = sim.connect(Link::AdminTcp);
        assert_gets_nothing(&mut sim, stranger, &[&opening[..], &hello, &edit].concat(), reason);
    }
}

#[test]
fn wrong_keys_however_many_never_keep_the_right_one_out() {
    let mut sim = Sim::new();
    for guess in 100..200 {
        let (_, greeting) = Handshake::greet(&AdminKey([guess; 32]), [guess; 32]).unwrap();
        let stranger = sim.connect(Link::AdminTcp);
        assert_gets_nothing(&mut sim, stranger, &frame(&greeting), CloseReason::WrongKey);
    }
    Owner::connect(&mut sim, 1).sets(&mut sim, 1, SKY);
}

#[test]
fn a_frame_altered_anywhere_ends_the_link_and_changes_nothing() {
    let mut sim = Sim::new();
    for at in 0.. {
        let mut owner = Owner::connect(&mut sim, at);
        let mut edit = owner.edit(1, SKY);
        let Some(byte) = edit.get_mut(usize::from(at)) else { return assert!(at > 16) };
        *byte ^= 1 << (at % 8);
        // With a checksum to match, so that it is the seal that refuses it.
        assert_gets_nothing(&mut sim, owner.bot, &frame(&edit), CloseReason::DamagedFrame);
    }
}

#[test]
fn a_frame_that_is_repeated_or_comes_out_of_turn_ends_the_link() {
    let mut sim = Sim::new();
    let mut owner = Owner::connect(&mut sim, 1);
    let edit = owner.sets(&mut sim, 1, SKY);
    owner.sets(&mut sim, 2, SKY.offset(1, 0, 0));
    sim.fill(SKY, SKY, blocks::AIR);
    assert_gets_nothing(&mut sim, owner.bot, &edit, CloseReason::DamagedFrame);

    let mut owner = Owner::connect(&mut sim, 2);
    let [_, second] = [1, 2].map(|id| owner.edit(id, SKY));
    assert_gets_nothing(&mut sim, owner.bot, &frame(&second), CloseReason::DamagedFrame);
}

#[test]
fn a_recorded_conversation_is_of_no_use_even_after_a_restart() {
    let mut sim = Sim::new();
    let mut owner = Owner::connect(&mut sim, 1);
    owner.sets(&mut sim, 1, SKY);
    sim.fill(SKY, SKY, blocks::AIR);
    let stranger = sim.connect(Link::AdminTcp);
    assert_gets_nothing(&mut sim, stranger, &owner.sent, CloseReason::DamagedFrame);

    // The greeting is now forgotten, and its answer is a fresh public key and no more.
    let mut sim = sim.after_power_cut();
    let stranger = sim.connect(Link::AdminTcp);
    let (greeting, rest) = owner.sent.split_at(frame(&[1; Handshake::MESSAGE_LEN]).len());
    let answers = payloads(&send(&mut sim, stranger, greeting));
    assert_eq!(answers.iter().map(Vec::len).collect::<Vec<_>>(), [Handshake::MESSAGE_LEN]);
    assert_gets_nothing(&mut sim, stranger, rest, CloseReason::DamagedFrame);
}

#[test]
fn answers_that_prove_nothing_are_rationed_and_soon_forgiven() {
    let mut sim = Sim::new();
    let mut earlier = Owner::connect(&mut sim, 0);
    for entropy in 1..=10 {
        let unproven = Owner::greet(&mut sim, entropy).expect("an answer");
        sim.hang_up(unproven.bot);
    }
    assert!(Owner::greet(&mut sim, 11).is_none());
    assert!(sim.has_logged(&CloseReason::TooManyHandshakes.to_string()));
    earlier.sets(&mut sim, 1, SKY);
    sim.run(SECOND);
    Owner::connect(&mut sim, 12);
}

#[test]
fn a_frame_past_the_limit_is_refused_before_it_ends() {
    let mut sim = Sim::new();
    let owner = Owner::connect(&mut sim, 1);
    for bot in [sim.connect(Link::AdminTcp), owner.bot] {
        send(&mut sim, bot, &[1; 576]);
        assert!(sim[bot].id.is_some());
        assert_gets_nothing(&mut sim, bot, &[1], CloseReason::OversizedFrame);
    }
}

#[test]
fn a_stranger_who_trickles_bytes_is_closed_after_ten_seconds() {
    let mut sim = Sim::new();
    let stranger = sim.connect(Link::AdminTcp);
    for _ in 0..9 {
        sim[stranger].outgoing.push(1);
        sim.run(SECOND);
    }
    assert!(sim[stranger].id.is_some());
    sim.run(SECOND);
    assert_closed(&mut sim, stranger, CloseReason::TimedOut);
}

#[test]
fn idle_connections_with_or_without_the_key_do_not_lock_the_owner_out() {
    let mut sim = Sim::new();
    for round in 0..12 {
        (0..6).for_each(|_| _ = sim.connect(Link::AdminTcp));
        let mut owner = Owner::connect(&mut sim, round);
        owner.sets(&mut sim, 1, SKY.offset(round.into(), 0, 0));
        sim.run(SECOND / 4);
    }
    assert!(sim.has_logged(&CloseReason::Evicted.to_string()));
}

#[test]
fn two_admins_take_turns_and_each_hears_only_its_own_replies() {
    let mut sim = Sim::new();
    let mut owners = [1, 2].map(|entropy| Owner::connect(&mut sim, entropy));
    for id in 1..=5 {
        for (z, owner) in (0..).zip(&mut owners) {
            owner.sets(&mut sim, id, SKY.offset(id as i32, 0, z));
        }
    }
    assert!(owners.iter().all(|owner| sim[owner.bot].incoming.is_empty()));
    assert_eq!(sim.status().changes.used, 10);
}
