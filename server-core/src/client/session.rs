//! A client in play: takes its packets, and works out what it must be sent, most urgent first.

use tinore_schemas::admin::CloseReason;
use tinore_schemas::{ChunkKey, ChunkPos, LocalPos, Settings};

use super::entities::Round;
use super::flow::Flow;
use super::pool::ChunkPool;
use super::view::{Square, View};
use super::{chat, entities, ores, own_player};
use crate::Platform;
use crate::feed::{Cursor, Overrun};
use crate::game::{Entity, Game, Happening, PlayerId, Sight, Unsynced, grammar};
use crate::pace::{self, Effort, Turn};
use crate::terrain::Oreless;
use crate::wire::chunk::{Remainder, write_remainder};
use crate::wire::{Action, Packets, PlayPacket, Sent, Version};

pub(super) struct Session {
    pub version: &'static Version,
    id: PlayerId,
    /// What the client asked for, and the server's limit as the client knows it.
    wanted_distance: u8,
    known_limit: u8,
    /// `None` until the client has been told that it is in the game.
    view: Option<View>,
    /// A chunk whose packet could not hold all of it.
    unfinished: Option<(ChunkKey, Remainder)>,
    /// Where in that chunk to go on looking for ores to show.
    next_ore: Option<LocalPos>,
    /// The setting that the client's chunks follow.
    hides_ores: bool,
    /// Until the ground under the player is complete, their client may let them fall through it.
    awaits_ground: bool,
    teleports: i32,
    awaits_teleport: bool,
    unacknowledged: Option<i32>,
    pub flow: Flow,
    happenings: Cursor,
    effects: Cursor,
    departures: Cursor,
    log: Cursor,
    entities: Round,
}

impl Session {
    pub fn new<P: Platform>(
        version: &'static Version,
        id: PlayerId,
        wanted_distance: u8,
        flow: Flow,
        game: &Game<P>,
    ) -> Self {
        Self {
            version,
            id,
            wanted_distance,
            known_limit: game.view_distance(),
            view: None,
            unfinished: None,
            next_ore: None,
            hides_ores: game.state.settings.hide_ores,
            awaits_ground: true,
            teleports: 0,
            awaits_teleport: true,
            unacknowledged: None,
            flow,
            happenings: game.happenings.head(),
            effects: game.effects.head(),
            departures: game.departures.head(),
            log: game.log.head(),
            entities: Round::FIRST,
        }
    }

    pub fn handle<P: Platform>(&mut self, packet: PlayPacket<'_>, game: &mut Game<P>) {
        match packet {
            PlayPacket::ViewDistance(chunks) => self.wanted_distance = chunks,
            PlayPacket::KeepAlive(id) => self.flow.handle_answer(id, game.now),
            PlayPacket::TeleportConfirmed(id) => self.awaits_teleport &= id != self.teleports,
            PlayPacket::Act { action, sequence } => {
                let is_displaced = self.awaits_ground
                    || self.awaits_teleport
                    || game
                        .player(self.id)
                        .is_some_and(|p| p.unsynced.contains(Unsynced::POSITION));
                if !(is_displaced && matches!(action, Action::Move { .. })) {
                    game.act(self.id, action);
                }
                self.unacknowledged = self.unacknowledged.max(sequence);
            }
        }
    }

    pub fn is_amid_chunk(&self) -> bool {
        self.unfinished.is_some()
    }

    pub fn chunks_owed(&self) -> u16 {
        self.view.as_ref().map_or(0, View::missing) + u16::from(self.is_amid_chunk())
    }

    pub fn handle_tick(&mut self) {
        self.entities.start();
        self.flow.handle_tick();
    }

    pub fn fault<P: Platform>(&self, game: &Game<P>) -> Option<CloseReason> {
        if self.flow.has_timed_out(game.now) {
            return Some(CloseReason::TimedOut);
        }
        // Everything else can be sent afresh, but a tab list can only be told whom to remove.
        game.departures.peek(self.departures).is_err().then_some(CloseReason::TooSlow)
    }

    /// Fills an empty outbox, and returns how much it wrote. A chunk waits for all else.
    pub fn write<P: Platform>(
        &mut self,
        game: &mut Game<P>,
        pool: &mut ChunkPool<P::Memory>,
        outbox: &mut [u8],
        chunks_sent: &mut u64,
        turn: &mut Turn<'_>,
    ) -> usize {
        loop {
            // Each step remembers how far it came, so running out of room only ends this turn.
            let len = Packets::written(self.version, outbox, |out| self.write_updates(game, out));
            self.flow.count_updates(len);
            if len > 0 || !self.flow.has_room_for_chunks() {
                return len;
            }
            let entities_wait = !self.flow.has_room_for_entities();
            let len = self.write_chunk(game, pool, outbox, chunks_sent, turn);
            if len == 0 && turn.is_awaited() {
                // The chunk is still owed, so entities must not fill the window before it.
                return 0;
            }
            self.flow.count_chunk(len);
            turn.rest(pace::AFTER_CHUNK_BYTE * len as u32);
            if len > 0 || !entities_wait {
                return len;
            }
        }
    }

    fn write_updates<P: Platform>(&mut self, game: &mut Game<P>, out: &mut Packets<'_>) -> Sent {
        self.enter_world(game, out)?;
        self.sync_position(game, out)?;
        own_player::sync(self.id, !self.awaits_ground, game, out)?;
        self.flow.keep_alive(game.now, out)?;
        self.sync_blocks(game, out)?;
        chat::sync(self.id, &mut self.log, game, out)?;
        self.sync_view(game, out)?;
        if self.flow.has_room_for_entities() {
            entities::sync_effects(self.id, &mut self.effects, game, out)?;
        }
        self.sync_entities(game, out)
    }

    /// Comes first in an empty outbox, so there is always room for all of it.
    fn enter_world<P: Platform>(&mut self, game: &mut Game<P>, out: &mut Packets<'_>) -> Sent {
        let Some(player) = game.player(self.id) else { return Ok(()) };
        if !player.unsynced.contains(Unsynced::WORLD) {
            return Ok(());
        }
        let square = self.square_around(player.chunk());
        let own_id = game.entity_id(Entity::Player(self.id));
        let dimension = self.view.as_ref().map(|view| view.square().centre.dimension);
        let is_new_world = dimension != Some(square.centre.dimension);
        let starts_afresh = is_new_world || player.unsynced.contains(Unsynced::RESPAWN);
        if dimension.is_none() {
            out.login(own_id, &player.record, game.player_stats().max, self.known_limit)?;
        } else if starts_afresh {
            out.respawn(&player.record)?;
        }
        out.commands(grammar())?;
        out.world_spawn(game.spawn)?;
        self.sync_position(game, out)?;
        if starts_afresh {
            out.expect_chunks()?;
            // Chunks that the client keeps must be unloaded before its centre moves.
            let kept = self.view.as_ref().filter(|_| !is_new_world);
            out.view_centre(kept.map_or(square, View::square).centre.pos)?;
        }
        let kept = self.view.take().filter(|_| !is_new_world);
        if is_new_world {
            // The client has dropped its entities, though not its tab list.
            for entity in game.entity_slots(0) {
                game.set_sight(self.id, entity, game.sight(self.id, entity) & Sight::LISTED);
            }
        }
        self.view.insert(kept.unwrap_or(View::new(square))).resend_all();
        (self.unfinished, self.awaits_ground) = (None, true);
        self.happenings = game.happenings.head();
        if let Some(player) = game.player_mut(self.id) {
            player.unsynced.remove(Unsynced::WORLD | Unsynced::RESPAWN);
        }
        Ok(())
    }

    fn sync_position<P: Platform>(&mut self, game: &mut Game<P>, out: &mut Packets<'_>) -> Sent {
        if let Some(player) = game.player_mut(self.id)
            && player.unsynced.contains(Unsynced::POSITION)
        {
            out.teleport(self.teleports.wrapping_add(1), &player.record)?;
            (self.teleports, self.awaits_teleport) = (self.teleports.wrapping_add(1), true);
            player.unsynced.remove(Unsynced::POSITION);
            // After a long way, the ground there is still to be sent.
            self.awaits_ground = self.view.as_ref().is_none_or(|view| !view.holds(player.chunk()));
        }
        Ok(())
    }

    fn sync_blocks<P: Platform>(&mut self, game: &mut Game<P>, out: &mut Packets<'_>) -> Sent {
        let Some(view) = &mut self.view else { return Ok(()) };
        if self.hides_ores != game.state.settings.hide_ores {
            self.hides_ores = !self.hides_ores;
            view.resend_all();
        }
        loop {
            match game.happenings.peek(self.happenings) {
                Ok(None) => break,
                Ok(Some(Happening::Block { dimension, pos, state })) => {
                    if view.holds(ChunkKey::new(dimension, pos.chunk())) {
                        out.block(pos, state)?;
                    }
                    if self.hides_ores {
                        ores::reveal_around(game, view, (dimension, pos, state), out)?;
                    }
                }
                Ok(Some(Happening::Chunk(chunk))) => {
                    view.resend(chunk);
                    // It may have laid bare the ores of the chunks beside it.
                    for (dx, dz) in ores::SIDES.into_iter().filter(|_| self.hides_ores) {
                        let pos = ChunkPos::new(chunk.pos.x + dx, chunk.pos.z + dz);
                        view.resend(ChunkKey { pos, ..chunk });
                    }
                }
                Ok(Some(_)) => {}
                Err(Overrun) => {
                    view.resend_all();
                    self.happenings = game.happenings.head();
                    break;
                }
            }
            self.happenings.advance(1);
        }
        let dimension = view.square().centre.dimension;
        while let Some(&pos) = game.player(self.id).and_then(|player| player.corrections.front()) {
            out.block(pos, ores::shown(game, dimension, pos))?;
            game.player_mut(self.id).and_then(|player| player.corrections.pop_front());
        }
        // Only now, since the client then trusts the blocks that it has been sent.
        if let Some(sequence) = self.unacknowledged {
            out.acknowledge(sequence)?;
            self.unacknowledged = None;
        }
        Ok(())
    }

    fn sync_view<P: Platform>(&mut self, game: &Game<P>, out: &mut Packets<'_>) -> Sent {
        if self.known_limit != game.view_distance() {
            out.view_distance(game.view_distance())?;
            self.known_limit = game.view_distance();
        }
        let target = game.player(self.id).map(|player| self.square_around(player.chunk()));
        self.view.as_mut().zip(target).map_or(Ok(()), |(view, target)| view.move_to(target, out))
    }

    fn square_around(&self, centre: ChunkKey) -> Square {
        let radius = self.wanted_distance.min(self.known_limit);
        Square { centre, radius: radius.max(*Settings::VIEW_DISTANCES.start()) }
    }

    fn sync_entities<P: Platform>(&mut self, game: &mut Game<P>, out: &mut Packets<'_>) -> Sent {
        // Before any addition, in case the same name has come back.
        if self.departures < game.departures.head() {
            entities::remove_departed(self.id, game, out)?;
        }
        while let Ok(Some(uuid)) = game.departures.peek(self.departures) {
            out.unlist_player(uuid)?;
            self.departures.advance(1);
        }
        let view = self.view.as_mut().filter(|_| self.flow.has_room_for_entities());
        view.map_or(Ok(()), |view| self.entities.go_on(self.id, view, game, out))
    }

    fn write_chunk<P: Platform>(
        &mut self,
        game: &mut Game<P>,
        pool: &mut ChunkPool<P::Memory>,
        outbox: &mut [u8],
        chunks_sent: &mut u64,
        turn: &mut Turn<'_>,
    ) -> usize {
        let Some(view) = &mut self.view else { return 0 };
        self.unfinished.take_if(|&mut (chunk, _)| !view.holds(chunk));
        if self.unfinished.is_none() && view.next_missing().is_none() || !turn.take(Effort::CHUNK) {
            return 0;
        }
        let follow_up = self.unfinished.take();
        let (chunk, mut remainder, mut len) = if let Some((chunk, remainder)) = follow_up {
            (chunk, remainder, 0)
        } else if let Some(chunk) = view.take_missing() {
            let (packet, remainder) = pool.packet(game, self.version, chunk);
            outbox[..packet.len()].copy_from_slice(packet);
            *chunks_sent += 1;
            if remainder.is_overflow() {
                turn.rest(pace::AFTER_OVERFLOW);
            }
            self.next_ore = self.hides_ores.then_some(LocalPos::FIRST);
            (chunk, remainder, packet.len())
        } else {
            return 0;
        };
        len += {
            let (terrain, mut changes) = game.world.chunk(chunk);
            let (terrain, rest) =
                (&Oreless { terrain, is_on: self.hides_ores }, &mut outbox[len..]);
            write_remainder(
                self.version,
                terrain,
                chunk,
                &mut changes,
                &mut remainder,
                pool.scratch(),
                rest,
            )
        };
        if remainder.is_empty() {
            len += Packets::written(self.version, &mut outbox[len..], |out| {
                ores::reveal_in_chunk(game, chunk, &mut self.next_ore, out)
            });
        }
        if !remainder.is_empty() || self.next_ore.is_some() {
            self.unfinished = Some((chunk, remainder));
        } else if self.awaits_ground && chunk == view.square().centre {
            self.awaits_ground = false;
            // The player may have sunk while there was nothing to stand on.
            if let Some(player) = game.player_mut(self.id) {
                player.unsynced |= Unsynced::POSITION;
            }
        }
        len
    }
}
