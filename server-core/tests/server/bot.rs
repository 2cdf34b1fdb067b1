//! A game client that keeps what it is sent, and insists that every packet is read to its end.

use std::collections::HashMap;
use std::io::Read;

use tinore_core::ConnId;
use tinore_core::wire::{Clientbound, Serverbound, VERSIONS, Version};
use tinore_schemas::{BlockPos, BlockState, ChunkPos, Item, ItemStack};

use crate::chunk::Chunk;
use crate::fields::Fields;
use crate::packets::{self, login_start};
pub use crate::packets::{position, prefixed, varint};
use crate::simulation::scenery::Scenery;

pub fn handshake(protocol: i32, host: &str, intent: u8) -> Vec<u8> {
    prefixed(&packets::handshake(protocol, host, intent))
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Stage {
    /// Everything received is kept as it came.
    #[default]
    Raw,
    Login,
    Compressed,
    Configuration,
    Play,
}

#[derive(Default)]
pub struct Bot {
    pub id: Option<ConnId>,
    pub stage: Stage,
    /// The oldest, until it logs in as another.
    pub version: Option<&'static Version>,
    pub lacks_core_pack: bool,
    /// Bytes that it takes each time that it is served; 0 for a stalled client.
    pub appetite: usize,
    pub ignores_keep_alives: bool,
    pub taken: usize,
    pub is_behind: bool,
    pub view_distance: u8,
    pub outgoing: Vec<u8>,
    pub incoming: Vec<u8>,
    pub refusal: Option<String>,
    pub pos: [f64; 3],
    pub chunks: HashMap<ChunkPos, Chunk>,
    /// If there is one, it takes the blocks in place of `chunks`.
    pub scenery: Option<Scenery>,
    pub chunks_received: Vec<ChunkPos>,
    pub entities: HashMap<i32, [f64; 3]>,
    pub tab_list: HashMap<[u8; 16], String>,
    /// The player's own window, then the cursor.
    pub inventory: Vec<ItemStack>,
    /// The id of another open window, and its slots above the player's.
    pub window: Option<(u8, Vec<ItemStack>)>,
    pub revision: i32,
    pub health: u8,
    pub food: u8,
    pub abilities: u8,
    pub messages: Vec<String>,
    pub packets: Vec<Clientbound>,
    pub acknowledged: i32,
    pub sequence: i32,
}

impl Bot {
    fn version(&self) -> &'static Version {
        self.version.unwrap_or(&VERSIONS[0])
    }

    pub fn log_in(&mut self, protocol: i32, name: &str) {
        (self.stage, self.version) = (Stage::Login, Version::of(protocol));
        self.outgoing.extend(handshake(protocol, "localhost", 2));
        self.outgoing.extend(prefixed(&login_start(name)));
    }

    pub fn send(&mut self, kind: Serverbound, fields: &[&[u8]]) {
        let lookup = |id| match self.stage {
            Stage::Play => self.version().play_packet(id),
            _ => self.version().config_packet(id),
        };
        let id = (0..128).find(|&id| lookup(id) == Some(kind)).unwrap();
        self.outgoing.extend(prefixed(&[&[0, id as u8], &fields.concat()[..]].concat()));
    }

    pub fn go(&mut self, pos: [f64; 3]) {
        self.pos = pos;
        self.send(Serverbound::Position, &[pos.map(f64::to_be_bytes).as_flattened(), &[1]]);
    }

    /// As [`Self::go`], but to a place in the air.
    pub fn fly(&mut self, pos: [f64; 3]) {
        self.pos = pos;
        self.send(Serverbound::Position, &[pos.map(f64::to_be_bytes).as_flattened(), &[0]]);
    }

    pub fn feet(&self) -> BlockPos {
        let [x, y, z] = self.pos.map(|coordinate| coordinate.floor() as i32);
        BlockPos::new(x, y, z)
    }

    pub fn chat(&mut self, text: &str) {
        self.send(Serverbound::ChatMessage, &[&prefixed(text.as_bytes()), &[0; 22]]);
    }

    /// Without its slash.
    pub fn command(&mut self, line: &str) {
        self.send(Serverbound::ChatCommand, &[&prefixed(line.as_bytes())]);
    }

    pub fn select(&mut self, key: u8) {
        self.send(Serverbound::HeldItemSlot, &[&[0, key]]);
    }

    pub fn attack(&mut self, entity: i32) {
        match self.version().serverbound_id(Serverbound::Attack) {
            Some(_) => self.send(Serverbound::Attack, &[&varint(entity)]),
            None => self.send(Serverbound::UseEntity, &[&varint(entity), &[1, 0]]),
        }
    }

    /// Begins and ends a dig at once, which the server forgives once a second for soft blocks.
    pub fn dig(&mut self, pos: BlockPos) {
        self.dig_step(0, pos);
        self.dig_step(2, pos);
    }

    /// Status 0 begins a dig, and 2 ends it.
    pub fn dig_step(&mut self, status: u8, pos: BlockPos) {
        self.sequence += 1;
        self.send(
            Serverbound::BlockDig,
            &[&[status], &position(pos), &[1], &varint(self.sequence)],
        );
    }

    pub fn place_on(&mut self, pos: BlockPos) {
        self.sequence += 1;
        let sequence = varint(self.sequence);
        self.send(Serverbound::BlockPlace, &[&[0], &position(pos), &[1], &[0; 14], &sequence]);
    }

    /// Predicts an empty cursor and no other change, so the server has to say all the rest.
    pub fn click(&mut self, slot: i16, button: u8, mode: u8) {
        self.inventory[46] = ItemStack::EMPTY;
        let (window, revision) =
            (self.window.as_ref().map_or(0, |open| open.0), varint(self.revision));
        self.send(
            Serverbound::WindowClick,
            &[&[window], &revision, &slot.to_be_bytes(), &[button, mode, 0, 0]],
        );
    }

    pub fn close_window(&mut self) {
        let window = self.window.take().map_or(0, |open| open.0);
        self.send(Serverbound::CloseWindow, &[&[window]]);
    }

    fn slot(&mut self, window: i32, slot: usize) -> Option<&mut ItemStack> {
        match &mut self.window {
            _ if window == 0 => Some(&mut self.inventory[slot]),
            Some((id, upper)) if i32::from(*id) == window => {
                Some(match slot.checked_sub(upper.len()) {
                    None => &mut upper[slot],
                    Some(slot) => &mut self.inventory[9 + slot],
                })
            }
            _ => None,
        }
    }

    pub fn block(&self, pos: BlockPos) -> BlockState {
        self.chunks[&pos.chunk()].block(pos)
    }

    pub fn count(&self, item: Item) -> u32 {
        self.inventory[1..]
            .iter()
            .filter(|stack| stack.item == item)
            .map(|s| u32::from(s.count))
            .sum()
    }

    pub fn receive(&mut self, bytes: &[u8]) {
        self.incoming.extend(bytes);
        while self.stage != Stage::Raw
            && let Ok((len, rest)) = postcard::take_from_bytes::<usize>(&self.incoming)
            && rest.len() >= len
        {
            let (mut packet, rest) = (rest[..len].to_vec(), rest[len..].to_vec());
            self.incoming = rest;
            if self.stage != Stage::Login {
                packet = inflate(&packet);
            }
            let mut fields = Fields(&packet);
            let id = fields.varint() as u8;
            match self.stage {
                Stage::Configuration => self.configure(id, &mut fields),
                Stage::Play => self.play(id, &mut fields),
                _ => self.login(id, &mut fields),
            }
            assert_eq!(fields.0, [], "bytes left over in packet {id:#x}");
        }
    }

    fn login(&mut self, id: u8, fields: &mut Fields<'_>) {
        let body = fields.rest();
        match id {
            0 => self.refusal = Some(String::from_utf8_lossy(body).into_owned()),
            3 => self.stage = Stage::Compressed,
            _ => {
                self.outgoing.extend(prefixed(&[0, 3]));
                self.stage = Stage::Configuration;
                let settings = [self.view_distance, 0, 1, 0, 1, 0, 1, 0];
                self.send(Serverbound::ConfigSettings, &[&prefixed(b"en_us"), &settings]);
            }
        }
    }

    fn configure(&mut self, id: u8, fields: &mut Fields<'_>) {
        let version = self.version();
        let is = |kind| version.id(kind) == id;
        if is(Clientbound::ConfigDisconnect) {
            self.refusal = Some(fields.text());
        } else if is(Clientbound::ConfigSelectKnownPacks) {
            let offered = fields.rest();
            let known = if self.lacks_core_pack { &[0] } else { offered };
            self.send(Serverbound::ConfigSelectKnownPacks, &[known]);
        } else if is(Clientbound::ConfigFinishConfiguration) {
            self.send(Serverbound::ConfigFinishConfiguration, &[]);
            self.stage = Stage::Play;
        } else {
            fields.rest();
        }
    }

    fn play(&mut self, id: u8, f: &mut Fields<'_>) {
        use Clientbound::*;
        let version = self.version();
        if self.scenery.as_mut().is_some_and(|scenery| scenery.take(id, f.0)) {
            f.rest();
            return;
        }
        #[rustfmt::skip]
        let known = [
            Login, Position, GameStateChange, UpdateViewPosition, MapChunk, MultiBlockChange, BlockChange,
            UnloadChunk, KeepAlive, KickDisconnect, SystemChat, WindowItems, SetSlot, PlayerInfo, PlayerRemove,
            AcknowledgePlayerDigging, SpawnEntity, EntityDestroy, EntityMoveLook, SyncEntityPosition,
            OpenWindow, CloseWindow, UpdateHealth, EntityVelocity, Collect, WorldEvent, EntityStatus,
            Respawn, DamageEvent, Abilities,
        ];
        let Some(kind) = known.into_iter().find(|&kind| version.id(kind) == id) else {
            f.rest();
            return;
        };
        self.packets.push(kind);
        match kind {
            Login | Respawn => {
                let body = f.rest();
                if self.scenery.as_mut().is_some_and(|scenery| scenery.enter(body)) {
                    self.entities.clear();
                }
            }
            Position => {
                self.send(Serverbound::TeleportConfirm, &[&varint(f.varint())]);
                (self.pos, _) = (f.doubles(), f.take::<36>());
            }
            MapChunk => {
                let chunk = Chunk::decode_as(version, f.rest());
                self.chunks_received.push(chunk.pos);
                self.chunks.insert(chunk.pos, chunk);
            }
            MultiBlockChange => {
                let bits = i64::from_be_bytes(*f.0.first_chunk().unwrap());
                let pos = ChunkPos::new((bits >> 42) as i32, (bits << 22 >> 42) as i32);
                self.chunks.get_mut(&pos).unwrap().apply(f.rest());
            }
            BlockChange => {
                let (pos, state) =
                    (f.block_pos(), version.stored_block(f.varint() as u16).unwrap());
                if let Some(chunk) = self.chunks.get_mut(&pos.chunk()) {
                    chunk.set_block(pos, state);
                }
                self.scenery.iter_mut().for_each(|scenery| scenery.set(pos, state));
            }
            UnloadChunk => {
                let [z, x] = [f.take(), f.take()].map(i32::from_be_bytes);
                assert!(self.chunks.remove(&ChunkPos::new(x, z)).is_some());
            }
            KeepAlive if self.ignores_keep_alives => _ = f.take::<8>(),
            KeepAlive => self.send(Serverbound::KeepAlive, &[&f.take::<8>()]),
            KickDisconnect => self.refusal = Some(f.text()),
            SystemChat => {
                self.messages.push(f.text());
                f.take::<1>();
            }
            WindowItems => {
                let [window, revision, slots] = [(); 3].map(|()| f.varint());
                self.inventory.resize(47, ItemStack::EMPTY);
                for slot in 0..slots as usize {
                    let stack = f.stack(version);
                    self.slot(window, slot).into_iter().for_each(|slot| *slot = stack);
                }
                (self.inventory[46], self.revision) = (f.stack(version), revision);
            }
            SetSlot => {
                let (window, revision) = (f.varint(), f.varint());
                let (slot, stack) = (i16::from_be_bytes(f.take()) as usize, f.stack(version));
                self.slot(window, slot).into_iter().for_each(|slot| *slot = stack);
                self.revision = revision;
            }
            OpenWindow => {
                let (id, menu, _title) = (f.varint() as u8, f.varint(), f.text());
                let (_, slots) =
                    [(2, 27), (12, 10), (14, 3)].into_iter().find(|row| row.0 == menu).unwrap();
                self.window = Some((id, vec![ItemStack::EMPTY; slots]));
            }
            CloseWindow => (self.window, _) = (None, f.varint()),
            UpdateHealth => {
                (self.health, self.food) = (f32::from_be_bytes(f.take()) as u8, f.varint() as u8);
                f.take::<4>();
            }
            Abilities => [self.abilities, ..] = f.take::<9>(),
            AcknowledgePlayerDigging => self.acknowledged = f.varint(),
            _ => self.watch_entities(kind, f),
        }
    }

    fn watch_entities(&mut self, kind: Clientbound, f: &mut Fields<'_>) {
        match kind {
            Clientbound::PlayerInfo => {
                let (_actions_and_count, uuid, len) = (f.take::<2>(), f.take(), f.varint());
                let name = String::from_utf8(f.rest()[..len as usize].to_vec()).unwrap();
                self.tab_list.insert(uuid, name);
            }
            Clientbound::PlayerRemove => {
                assert_eq!(f.varint(), 1);
                self.tab_list.remove(&f.take());
            }
            Clientbound::SpawnEntity => {
                let (id, uuid, type_id) = (f.varint(), f.take(), f.varint());
                assert!(
                    type_id != self.version().player_type().into()
                        || self.tab_list.contains_key(&uuid)
                );
                assert_eq!(self.entities.insert(id, f.doubles()), None);
                // Three angles, the data, and a velocity of zero, which later became one byte.
                assert_eq!(f.rest().len(), if self.version().protocol == 772 { 10 } else { 5 });
            }
            Clientbound::EntityDestroy => {
                assert_eq!(f.varint(), 1);
                assert!(self.entities.remove(&f.varint()).is_some());
            }
            Clientbound::EntityMoveLook => {
                for coordinate in self.entities.get_mut(&f.varint()).unwrap() {
                    *coordinate += f64::from(i16::from_be_bytes(f.take())) / 4096.0;
                }
                f.take::<3>();
            }
            Clientbound::SyncEntityPosition => {
                let entity = self.entities.get_mut(&f.varint()).unwrap();
                (*entity, _) = (f.doubles(), f.take::<33>());
            }
            _ => _ = f.rest(),
        }
    }
}

fn inflate(frame: &[u8]) -> Vec<u8> {
    let (len, body) = postcard::take_from_bytes::<usize>(frame).unwrap();
    if len == 0 {
        return body.to_vec();
    }
    let mut packet = Vec::new();
    flate2::read::ZlibDecoder::new(body).read_to_end(&mut packet).unwrap();
    assert_eq!(packet.len(), len);
    packet
}
