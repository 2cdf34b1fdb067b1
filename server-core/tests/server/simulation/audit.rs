//! The invariants: the ledger, the clients' blocks and pockets, and the server's places.

use tinore_core::{BoardServerMemory, Link, most_players};
use tinore_schemas::admin::{BulkKind, Command, Reply, Request, Work};
use tinore_schemas::*;

use super::backup::Backup;
use super::events::Event;
use super::ledger::{Census, Ledger};
use super::people::{Line, NAMES, Person};
use super::run::Run;
use crate::sim::*;
use crate::yard::name;

impl Run {
    pub fn audit(&mut self) {
        // Speech can wait in a socket, with actions behind it. Others hear of those a tick later.
        while self
            .people
            .iter()
            .any(|it| it.is_in_game(&self.sim) && !self.sim[it.bot].outgoing.is_empty())
        {
            self.pass(TICK);
        }
        self.pass(TICK);
        // Or a power cut could bring back a stack that this audit finds expired.
        self.sim.ask(Request::Command(Command::Save), |_| ()).unwrap();
        let world = self.read_world(false).unwrap();
        let census = Census::of(&world);
        let agreement = self.ledger.check(&census);
        self.ledger = Ledger { settled: census, in_doubt: None };
        self.events.note(Event::Audited);
        self.events.note_if(agreement.is_exact, Event::ExactlyAudited);
        self.events.note_if(agreement.has_expired, Event::Expired);
        (0..self.people.len()).for_each(|person| self.compare_client(person, &world));
        self.check_readings();
    }

    fn compare_client(&mut self, person: usize, world: &Backup) {
        let Person { name: who, bot, line, .. } = self.people[person];
        if line != Line::Good || !self.people[person].is_in_game(&self.sim) {
            return;
        }
        let player = &world.players[&name(who)];
        let pockets = 9..45;
        assert_eq!(
            self.sim[bot].inventory[pockets.clone()],
            player.inventory[pockets],
            "{who}'s pockets"
        );
        let (feet, radius) = (player.pos.block(), u32::from(self.sim[bot].view_distance));
        let mut scenery = self.sim[bot].scenery.take().unwrap();
        let mut count = 0;
        for (chunk, held) in
            scenery.differences(self.sim.server.world().generator(), &mut self.decoded)
        {
            let is_in_view =
                chunk.dimension == player.dimension && chunk.pos.distance(feet.chunk()) <= radius;
            assert!(is_in_view, "{who} at {feet} holds {chunk:?}");
            let stored = world.changes.get(&chunk).map_or(&[][..], Vec::as_slice);
            if held != stored {
                let alone = |a: &[LocalChange], b: &[LocalChange]| {
                    let change = a.iter().find(|change| b.binary_search(change).is_err())?;
                    Some((chunk.pos.block(change.at()), change.state()))
                };
                let (client, server) = (alone(held, stored), alone(stored, held));
                panic!("{who}'s blocks differ: the client has {client:?}, the server {server:?}");
            }
            self.events.note(Event::ChunkCompared);
            count += 1;
        }
        assert_eq!(count, (2 * radius + 1).pow(2), "{who} lacks chunks");
        self.sim[bot].scenery = Some(scenery);
        let is_followed = self.sim[bot].feet() == feet;
        self.events.note_if(is_followed && !feet.is_within(2, self.spawn), Event::Walked);
        let is_far = !feet.is_within(80, self.spawn) && feet.is_within(1000, self.spawn);
        self.events.note_if(is_far && player.dimension == Dimension::Overworld, Event::WalkedFar);
    }

    fn check_readings(&mut self) {
        let status = self.sim.status();
        assert_eq!(status.changes.damaged, 0);
        self.events.note_if(status.mobs.alive > 0, Event::MobsSeen);
        // The stopwatch counts the bytes written, and wraps soon after each start.
        let totals = ask!(self.sim, Request::Timing, Reply::Timing).unwrap().totals;
        let timed: u64 = Work::ALL.into_iter().map(|work| totals[work]).sum();
        assert!(timed <= self.sim.flash.traffic().bytes_written - self.written_at_start);
    }

    /// Everyone leaves, and then every connection, player, job and view must be free to take.
    pub fn retake_every_place(&mut self) {
        // Mobs go with the last player. Those summoned into an empty world wait for the next.
        let before = self.sim.status();
        let mobs = if before.players.online == 0 { before.mobs.alive } else { 0 };
        let (silent, others) =
            std::mem::take(&mut self.people).into_iter().partition(|it| it.line == Line::Silent);
        self.people = silent;
        for Person { bot, .. } in Vec::into_iter(others) {
            if self.sim[bot].id.is_some() {
                self.sim.hang_up(bot);
            }
        }
        self.pass(SECOND * 50);
        self.people.clear();
        let status = self.sim.status();
        assert_eq!((status.players.online, status.mobs.alive), (0, mobs), "leaked players or mobs");
        assert_eq!(self.sim.ask(Request::Begin(BulkKind::Load), |_| ()), Ok(()), "leaked a job");
        self.sim.ask(Request::Apply, |_| ()).unwrap();
        self.pass(SECOND);
        assert_eq!(self.sim.server.poll_timeout(), None, "leaked a deadline");

        let (server, now) = (&mut self.sim.server, self.sim.now);
        // The simulation's own admin holds one place.
        let links = [Link::Game { peer: LOOPBACK }; BoardServerMemory::GAME_CONNECTIONS]
            .into_iter()
            .chain([Link::AdminTrusted; BoardServerMemory::ADMIN_CONNECTIONS - 1]);
        let opened: Vec<_> = links.map(|link| server.handle_open(now, link)).collect();
        assert_eq!(server.poll_evicted(), None, "leaked a connection");
        opened
            .into_iter()
            .for_each(|id| server.handle_close(now, id.expect("leaked a connection")));

        let most = most_players(Profile::Esp32c3);
        for name in &NAMES[..most.into()] {
            self.arrive(name);
            self.pass(TICK * 2);
        }
        assert_eq!(self.sim.status().players.online, most, "leaked a player's place");
        let request = self.view_of(name(NAMES[0]));
        self.sim.ask(request, |_| ()).unwrap();
        self.sim.run(TICK * 4);
        let is_view = |bytes: &Vec<u8>| {
            let event = postcard::from_bytes(bytes);
            matches!(event, Ok(admin::ToToolkit::Event(admin::Event::View(_))))
        };
        assert!(self.sim.view_messages.iter().any(is_view), "leaked the view");
        self.sim.ask(Request::Follow(None), |_| ()).unwrap();
        self.events.note(Event::PlacesRetaken);
    }
}
