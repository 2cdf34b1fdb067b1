//! What a client makes of the server's packets. Those that it has no use for are not inflated.

use tinore_core::wire::Clientbound::{self, *};
use tinore_core::wire::{Malformed, Reader, Serverbound, Version};
use tinore_schemas::{BlockPos, ChunkPos, EntityPos, ItemStack};

use super::greeting::Phase;
use super::{Client, text};
use crate::error::{BotError, Result};
use crate::ground::Packed;

const IN_CONFIGURATION: &[Clientbound] = &[
    ConfigDisconnect,
    ConfigFinishConfiguration,
    ConfigKeepAlive,
    ConfigPing,
    ConfigSelectKnownPacks,
];
const IN_PLAY: &[Clientbound] = &[
    AcknowledgePlayerDigging,
    BlockChange,
    ChunkBatchFinished,
    EntityDestroy,
    EntityMoveLook,
    GameStateChange,
    HeldItemSlot,
    KeepAlive,
    KickDisconnect,
    Login,
    MapChunk,
    MultiBlockChange,
    Ping,
    PlayerChat,
    Position,
    RelEntityMove,
    Respawn,
    SetSlot,
    SpawnEntity,
    SpawnPosition,
    SyncEntityPosition,
    SystemChat,
    UnloadChunk,
    UpdateHealth,
    UpdateViewDistance,
    WindowItems,
];

/// A packet's id and, for a chunk, its place.
const HEAD_BYTES: usize = 1 + 4 + 4;
const CHANGE_GAME_MODE: u8 = 3;
const CREATIVE: u8 = 1;
const OWN_WINDOW: i32 = 0;
const DAMAGE_COMPONENT: i32 = 3;
/// The most that the game asks for.
const CHUNKS_PER_TICK: f32 = 64.0;

/// The packets that a client acts on, by id.
pub(super) struct Ears {
    configuration: [Option<Clientbound>; 256],
    play: [Option<Clientbound>; 256],
}

impl Ears {
    pub fn new(version: &Version) -> Self {
        let by_id = |kinds: &[Clientbound]| {
            let mut table = [None; _];
            kinds.iter().for_each(|&kind| table[usize::from(version.id(kind))] = Some(kind));
            table
        };
        Self { configuration: by_id(IN_CONFIGURATION), play: by_id(IN_PLAY) }
    }
}

impl Client {
    pub(super) fn hear(&mut self, packet: Packed<&[u8]>) -> Result {
        let head = self.ground.atlas().inflate(packet, HEAD_BYTES)?;
        let mut head = Reader(&head);
        let id = head.varint()?;
        let known = |table: &[Option<Clientbound>]| *table.get(usize::try_from(id).ok()?)?;
        let kind = match self.phase {
            Phase::Login => None,
            Phase::Configuration => known(&self.ears.configuration),
            Phase::Play => known(&self.ears.play),
        };
        if kind == Some(MapChunk) {
            self.tally.chunks_received += 1;
            self.ground.add(ChunkPos::new(int(&mut head)?, int(&mut head)?), packet);
            return Ok(());
        } else if kind.is_none() && self.phase != Phase::Login {
            return Ok(());
        }
        let whole = self.ground.atlas().inflate(packet, usize::MAX)?;
        let mut r = Reader(&whole);
        r.varint()?;
        match kind {
            None => self.hear_login(id, r)?,
            Some(ConfigDisconnect | KickDisconnect) => {
                return Err(text::from_nbt(r.0).map_or(BotError::Closed, BotError::SentAway));
            }
            Some(kind) if self.phase == Phase::Configuration => self.hear_configuration(kind, r),
            Some(kind) => self.hear_play(kind, r)?,
        }
        Ok(())
    }

    fn hear_play(&mut self, kind: Clientbound, mut r: Reader<'_>) -> Result {
        match kind {
            KeepAlive => self.connection.send(Serverbound::KeepAlive, |w| w.raw(r.0)),
            Ping => self.connection.send(Serverbound::Pong, |w| w.raw(r.0)),
            ChunkBatchFinished => {
                self.connection.send(Serverbound::ChunkBatchReceived, |w| w.f32(CHUNKS_PER_TICK));
            }
            PlayerChat | SystemChat => self.tally.messages_heard += 1,
            Login => self.hear_arrival(r)?,
            Respawn => self.hear_spawn(r)?,
            Position => self.hear_teleport(r)?,
            SpawnPosition => self.spawn = Some(r.block_pos()?),
            UpdateViewDistance => self.ground.view_distance = r.varint()?.unsigned_abs(),
            AcknowledgePlayerDigging => self.acknowledged = self.acknowledged.max(r.varint()?),
            HeldItemSlot => self.selected = r.varint()? as usize,
            GameStateChange => {
                if r.u8()? == CHANGE_GAME_MODE {
                    self.is_creative = r.fraction()? == i64::from(CREATIVE) * EntityPos::UNIT;
                }
            }
            UpdateHealth => {
                let was_dead = std::mem::replace(&mut self.is_dead, r.fraction()? <= 0);
                self.tally.deaths += u64::from(self.is_dead && !was_dead);
                self.food = r.varint()? as u8;
            }
            UnloadChunk => {
                let (z, x) = (int(&mut r)?, int(&mut r)?);
                self.ground.remove(ChunkPos::new(x, z));
            }
            BlockChange => self.ground.set(r.block_pos()?, r.varint()? as u16),
            MultiBlockChange => self.hear_section(r)?,
            SetSlot | WindowItems => self.hear_slots(kind, r)?,
            _ => self.entities.hear(kind, r, self.connection.version)?,
        }
        Ok(())
    }

    fn hear_arrival(&mut self, mut r: Reader<'_>) -> Result {
        self.own_id = int(&mut r)?;
        let _is_hardcore = r.u8()?;
        for _ in 0..r.varint()? {
            let _dimension = r.bytes()?;
        }
        let _max_players = r.varint()?;
        self.ground.view_distance = r.varint()?.unsigned_abs();
        let (_simulation_distance, _flags) = (r.varint()?, r.array::<3>()?);
        self.hear_spawn(r)
    }

    fn hear_spawn(&mut self, mut r: Reader<'_>) -> Result {
        let (dimension, _name, _hashed_seed) = (r.varint()?, r.bytes()?, r.u64()?);
        self.is_creative = r.u8()? == CREATIVE;
        if self.ground.enter(dimension) {
            self.entities = Default::default();
        }
        (self.is_dead, self.is_placed, self.is_sprinting) = (false, false, false);
        (self.has_moved, self.has_loaded) = (false, false);
        Ok(())
    }

    fn hear_teleport(&mut self, mut r: Reader<'_>) -> Result {
        let (id, to) = (r.varint()?, r.entity_pos()?.ok_or(Malformed)?);
        let (_velocity, rotation, relative) = (r.array::<24>()?, r.rotation()?, int(&mut r)?);
        let base = |axis: u8, now: i64| if relative >> axis & 1 != 0 { now } else { 0 };
        let EntityPos { x, y, z } = self.pos;
        self.pos = EntityPos { x: to.x + base(0, x), y: to.y + base(1, y), z: to.z + base(2, z) };
        self.tally.corrections += u64::from(std::mem::take(&mut self.has_moved));
        (self.rotation, self.is_placed) = (rotation, true);
        self.displacements += 1;
        self.ground.centre_on(self.pos.block().chunk());
        self.connection.send(Serverbound::TeleportConfirm, |w| w.varint(id));
        Ok(())
    }

    fn hear_section(&mut self, mut r: Reader<'_>) -> Result {
        let bits = r.u64()? as i64;
        let [x, y, z] = [bits >> 42, bits << 44 >> 44, bits << 22 >> 42].map(|n| n as i32 * 16);
        for _ in 0..r.varint()? {
            let record = r.varint()?;
            let pos =
                BlockPos::new(x + (record >> 8 & 15), y + (record & 15), z + (record >> 4 & 15));
            self.ground.set(pos, (record >> 12) as u16);
        }
        Ok(())
    }

    fn hear_slots(&mut self, kind: Clientbound, mut r: Reader<'_>) -> Result {
        if r.varint()? != OWN_WINDOW {
            return Ok(());
        }
        self.window_revision = r.varint()?;
        let (first, count) = if kind == SetSlot { (r.i16()?, 1) } else { (0, r.varint()?) };
        for slot in self.inventory.iter_mut().skip(first as usize).take(count as usize) {
            *slot = ItemStack::EMPTY;
            let count = r.varint()?;
            if count > 0 {
                let item = self.connection.version.stored_item(r.varint()? as u16);
                *slot = ItemStack::new(item.unwrap_or_default(), count as u8);
                // Components have no length, so there is no reading past one that is not known.
                match (r.varint()?, r.varint()?) {
                    (0, 0) => {}
                    (1, 0) if r.varint()? == DAMAGE_COMPONENT => slot.damage = r.varint()? as u16,
                    _ => break,
                }
            }
        }
        Ok(())
    }
}

fn int(r: &mut Reader<'_>) -> Result<i32> {
    Ok(i32::from_be_bytes(r.array()?))
}
