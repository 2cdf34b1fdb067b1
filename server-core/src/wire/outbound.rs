//! What the server says during configuration and play about the world and the client's own player.

use core::fmt;

use tinore_schemas::{BlockPos, BlockState, ChunkPos, Dimension, GameMode, PlayerRecord, Ticks};

use super::writer::{NoRoom, Sent, Writer};
use super::{Clientbound, EntityId, Version};

const SEA_LEVEL: u8 = 63;
/// Among a player's abilities, in both directions.
pub(super) const FLYING: u8 = 0x02;
pub(super) const AT_REST: [u8; 24] = [0; 24];

/// Whole packets for one client, in its version.
pub(crate) struct Packets<'a> {
    pub(super) version: &'static Version,
    writer: Writer<'a>,
}

impl<'a> Packets<'a> {
    /// The length of the packets that `write` finds room for.
    pub fn written(
        version: &'static Version,
        buffer: &'a mut [u8],
        write: impl FnOnce(&mut Self) -> Sent,
    ) -> usize {
        let mut packets = Self { version, writer: Writer::new(buffer) };
        let (Ok(()) | Err(NoRoom)) = write(&mut packets);
        packets.writer.len()
    }

    pub(super) fn reserve(&self, bytes: usize) -> Sent {
        if self.writer.room() >= bytes { Ok(()) } else { Err(NoRoom) }
    }

    pub(super) fn send(
        &mut self,
        kind: Clientbound,
        fields: impl for<'w> FnOnce(&'w mut Writer<'a>) -> &'w mut Writer<'a>,
    ) -> Sent {
        self.writer.packet(self.version.id(kind), fields)
    }

    pub fn start_configuration(&mut self) -> Sent {
        let releases = self.version.releases;
        self.send(Clientbound::ConfigCustomPayload, |w| {
            w.string("minecraft:brand").string("tinore")
        })?;
        self.send(Clientbound::ConfigFeatureFlags, |w| w.varint(1).string("minecraft:vanilla"))?;
        self.send(Clientbound::ConfigSelectKnownPacks, |w| {
            w.varint(releases.len() as i32);
            releases
                .iter()
                .fold(w, |w, release| w.string("minecraft").string("core").string(release))
        })
    }

    pub fn finish_configuration(&mut self) -> Sent {
        self.send(Clientbound::ConfigFinishConfiguration, |w| w)
    }

    pub fn refuse_configuration(&mut self, why: impl fmt::Display) -> Sent {
        self.send(Clientbound::ConfigDisconnect, |w| w.text(why))
    }

    pub fn disconnect(&mut self, why: impl fmt::Display) -> Sent {
        self.send(Clientbound::KickDisconnect, |w| w.text(why))
    }

    pub fn login(
        &mut self,
        entity: EntityId,
        player: &PlayerRecord,
        max_players: u16,
        view_distance: u8,
    ) -> Sent {
        let (hardcore, reduced_debug, respawn_screen) = (false, false, true);
        let (limited_crafting, secure_chat) = (false, false);
        self.send(Clientbound::Login, |w| {
            w.i32(entity.0).bool(hardcore).varint(Dimension::ALL.len() as i32);
            Dimension::ALL.into_iter().fold(&mut *w, dimension_name);
            w.varint(max_players).varint(view_distance).varint(view_distance);
            w.bool(reduced_debug).bool(respawn_screen).bool(limited_crafting);
            spawn_info(w, player).bool(secure_chat)
        })
    }

    pub fn respawn(&mut self, player: &PlayerRecord) -> Sent {
        self.send(Clientbound::Respawn, |w| spawn_info(w, player).u8(0))
    }

    pub fn teleport(&mut self, id: i32, player: &PlayerRecord) -> Sent {
        let relative_fields = 0;
        self.send(Clientbound::Position, |w| {
            w.varint(id).entity_pos(player.pos).raw(&AT_REST);
            w.degrees(player.rotation).i32(relative_fields)
        })
    }

    /// The client leaves its loading screen once the chunk around it follows.
    pub fn expect_chunks(&mut self) -> Sent {
        const WAIT_FOR_CHUNKS: u8 = 13;
        self.send(Clientbound::GameStateChange, |w| w.u8(WAIT_FOR_CHUNKS).f32(0.0))
    }

    pub fn world_spawn(&mut self, pos: BlockPos) -> Sent {
        let layouts = self.version.layouts;
        self.send(Clientbound::SpawnPosition, |w| w.spawn_point(layouts, pos))
    }

    pub fn time(&mut self, age: Ticks, day_time: Ticks) -> Sent {
        let layouts = self.version.layouts;
        self.send(Clientbound::UpdateTime, |w| w.u64(age.0).day_time(layouts, day_time))
    }

    pub fn health(&mut self, player: &PlayerRecord) -> Sent {
        self.send(Clientbound::UpdateHealth, |w| {
            w.whole_f32(player.health).varint(player.food).whole_f32(player.saturation.div_ceil(10))
        })
    }

    pub fn death_screen(&mut self, own: EntityId, text: impl fmt::Display) -> Sent {
        self.send(Clientbound::DeathCombatEvent, |w| w.varint(own.0).text(text))
    }

    pub fn game_mode(&mut self, mode: GameMode, is_flying: bool) -> Sent {
        const CHANGE_GAME_MODE: u8 = 3;
        /// Cannot be hurt, may fly, and breaks blocks at a touch.
        const CREATIVE_ABILITIES: u8 = 0x0D;
        let abilities = match mode {
            GameMode::Creative if is_flying => CREATIVE_ABILITIES | FLYING,
            GameMode::Creative => CREATIVE_ABILITIES,
            GameMode::Survival => 0,
        };
        let (flying_speed, walking_speed) = (0.05, 0.1);
        self.send(Clientbound::GameStateChange, |w| {
            w.u8(CHANGE_GAME_MODE).whole_f32(game_mode(mode))
        })?;
        self.send(Clientbound::Abilities, |w| w.u8(abilities).f32(flying_speed).f32(walking_speed))
    }

    /// What the client draws its armour bar and its attack indicator from.
    pub fn combat_attributes(
        &mut self,
        own: EntityId,
        armour: u8,
        attacks_in_ten_seconds: u8,
    ) -> Sent {
        let (ids, modifiers) = (&self.version.ids, 0);
        self.send(Clientbound::EntityUpdateAttributes, |w| {
            w.varint(own.0)
                .varint(2)
                .varint(ids.armor_attribute)
                .tenths_f64(armour.saturating_mul(10))
                .varint(modifiers);
            w.varint(ids.attack_speed_attribute)
                .tenths_f64(attacks_in_ten_seconds)
                .varint(modifiers)
        })
    }

    pub fn finished_eating(&mut self, own: EntityId) -> Sent {
        const ITEM_USED_UP: u8 = 9;
        self.send(Clientbound::EntityStatus, |w| w.i32(own.0).u8(ITEM_USED_UP))
    }

    pub fn selected_slot(&mut self, key: u8) -> Sent {
        self.send(Clientbound::HeldItemSlot, |w| w.varint(key))
    }

    pub fn view_distance(&mut self, chunks: u8) -> Sent {
        self.send(Clientbound::UpdateViewDistance, |w| w.varint(chunks))
    }

    pub fn view_centre(&mut self, chunk: ChunkPos) -> Sent {
        self.send(Clientbound::UpdateViewPosition, |w| w.varint(chunk.x).varint(chunk.z))
    }

    pub fn unload_chunk(&mut self, chunk: ChunkPos) -> Sent {
        self.send(Clientbound::UnloadChunk, |w| w.i32(chunk.z).i32(chunk.x))
    }

    pub fn block(&mut self, pos: BlockPos, state: BlockState) -> Sent {
        let state = self.version.block(state);
        self.send(Clientbound::BlockChange, |w| w.block_pos(pos).varint(state))
    }

    /// The particles and the sound of a block that breaks.
    pub fn block_broke(&mut self, pos: BlockPos, state: BlockState) -> Sent {
        const BLOCK_BREAK: i32 = 2001;
        let (state, is_heard_everywhere) = (self.version.block(state), false);
        self.send(Clientbound::WorldEvent, |w| {
            w.i32(BLOCK_BREAK).block_pos(pos).i32(state.into()).bool(is_heard_everywhere)
        })
    }

    pub fn acknowledge(&mut self, sequence: i32) -> Sent {
        self.send(Clientbound::AcknowledgePlayerDigging, |w| w.varint(sequence))
    }

    pub fn message(&mut self, text: impl fmt::Display) -> Sent {
        let above_hotbar = false;
        self.send(Clientbound::SystemChat, |w| w.text(text).bool(above_hotbar))
    }

    pub fn keep_alive(&mut self, id: u64) -> Sent {
        self.send(Clientbound::KeepAlive, |w| w.u64(id))
    }
}

pub(super) fn dimension_name<'w, 'a>(
    w: &'w mut Writer<'a>,
    dimension: Dimension,
) -> &'w mut Writer<'a> {
    w.prefixed(|w| _ = w.raw(b"minecraft:").raw(dimension.name().as_bytes()))
}

pub(super) fn game_mode(mode: GameMode) -> u8 {
    match mode {
        GameMode::Survival => 0,
        GameMode::Creative => 1,
    }
}

fn spawn_info<'w, 'a>(w: &'w mut Writer<'a>, player: &PlayerRecord) -> &'w mut Writer<'a> {
    let (hashed_seed, no_previous_mode, portal_cooldown) = (0, 0xFF, 0);
    let (debug_world, flat_world, has_died) = (false, false, false);
    dimension_name(w.varint(player.dimension as u8), player.dimension);
    w.u64(hashed_seed).u8(game_mode(player.game_mode)).u8(no_previous_mode);
    w.bool(debug_world).bool(flat_world).bool(has_died).varint(portal_cooldown).varint(SEA_LEVEL)
}
