//! What a player does in an instant, as packets; and what they do without being told.

use std::f64::consts::TAU;
use std::ops::Range;
use std::time::SystemTime;

use tinore_core::data::items;
use tinore_core::wire::{Face, Serverbound};
use tinore_schemas::admin::MobKind;
use tinore_schemas::{BlockPos, EntityPos, Item, ItemStack, Rotation};

use super::{Client, Sighting};

const HOTBAR: Range<usize> = 36..45;
const EYE_HEIGHT: f64 = 1.62;
/// The game's reach for blocks, here to their middles, and for mobs.
const REACH: f64 = 4.5;
const ARM: f64 = 3.0;
const MAIN_HAND: u8 = 0;
const START_DIGGING: u8 = 0;
const STOP_DIGGING: u8 = 1;
const FINISH_DIGGING: u8 = 2;
/// A bare hand's blow is at full force again after this many ticks, and its victim can be hurt.
const REACTION_TICKS: u64 = 10;
const CHAT_CHARACTERS: usize = 256;

impl Client {
    pub fn say(&mut self, text: &str) {
        let text: String = text.chars().take(CHAT_CHARACTERS).collect();
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as u64;
        let (salt, is_signed, messages_seen, no_checksum) = (0, false, [0; 4], 0);
        self.connection.send(Serverbound::ChatMessage, |w| {
            w.string(&text).u64(now).u64(salt).bool(is_signed).raw(&messages_seen).u8(no_checksum)
        });
        self.tally.messages_said += 1;
    }

    /// Claims to be there, whatever the rules say, and faces the way that it went.
    pub fn move_to(&mut self, to: EntityPos, on_ground: bool) {
        let (from, feet) = (self.pos, to.block());
        if (to.x, to.z) != (from.x, from.z) {
            let yaw = yaw_of((to.x - from.x) as f64, (to.z - from.z) as f64);
            self.rotation = Rotation { yaw, pitch: 0 };
        }
        (self.pos, self.has_moved) = (to, true);
        self.ground.centre_on(feet.chunk());
        self.connection.send(Serverbound::PositionLook, |w| {
            w.entity_pos(to).degrees(self.rotation).bool(on_ground)
        });
    }

    pub(crate) fn set_sprinting(&mut self, is_sprinting: bool) {
        if std::mem::replace(&mut self.is_sprinting, is_sprinting) != is_sprinting {
            let (action, jump_boost) = (if is_sprinting { 1 } else { 2 }, 0);
            self.connection.send(Serverbound::EntityAction, |w| {
                w.varint(self.own_id).varint(action).varint(jump_boost)
            });
        }
    }

    pub(crate) fn can_reach(&self, block: BlockPos) -> bool {
        length(self.line_to(EntityPos::standing_in(block))) <= REACH
    }

    /// From the eyes to half a block above `floor`.
    fn line_to(&self, floor: EntityPos) -> [f64; 3] {
        let ([x, y, z], [to_x, to_y, to_z]) = (self.pos.to_blocks(), floor.to_blocks());
        [to_x - x, to_y + 0.5 - y - EYE_HEIGHT, to_z - z]
    }

    fn look_at(&mut self, floor: EntityPos) {
        let [dx, dy, dz] = self.line_to(floor);
        let pitch = (-dy.atan2(dx.hypot(dz)) / TAU * 256.0) as i8;
        self.rotation = Rotation { yaw: yaw_of(dx, dz), pitch };
        self.connection.send(Serverbound::Look, |w| w.degrees(self.rotation).bool(true));
    }

    pub(crate) fn swing(&mut self) {
        self.connection.send(Serverbound::ArmAnimation, |w| w.varint(MAIN_HAND));
    }

    pub(crate) fn start_digging(&mut self, pos: BlockPos) {
        self.look_at(EntityPos::standing_in(pos));
        self.send_dig(START_DIGGING, pos);
    }

    pub(crate) fn stop_digging(&mut self, pos: BlockPos) {
        self.send_dig(STOP_DIGGING, pos);
    }

    pub(crate) fn finish_digging(&mut self, pos: BlockPos) {
        self.send_dig(FINISH_DIGGING, pos);
    }

    fn send_dig(&mut self, status: u8, pos: BlockPos) {
        self.sequence += 1;
        self.connection.send(Serverbound::BlockDig, |w| {
            w.varint(status).block_pos(pos).u8(Face::Up as u8).varint(self.sequence)
        });
    }

    /// Clicks the middle of a face of a block, with what is in the hand.
    pub(crate) fn use_on(&mut self, pos: BlockPos, face: Face) {
        self.look_at(EntityPos::standing_in(face.beside(pos)));
        self.sequence += 1;
        let BlockPos { x, y, z } = face.beside(BlockPos::default());
        let [x, y, z] = [x, y, z].map(|side| (side + 1) as f32 / 2.0);
        let (is_inside, is_at_border) = (false, false);
        self.connection.send(Serverbound::BlockPlace, |w| {
            w.varint(MAIN_HAND).block_pos(pos).varint(face as u8).f32(x).f32(y).f32(z);
            w.bool(is_inside).bool(is_at_border).varint(self.sequence)
        });
        self.swing();
    }

    pub(crate) fn use_item(&mut self) {
        self.sequence += 1;
        self.connection.send(Serverbound::UseItem, |w| {
            w.varint(MAIN_HAND).varint(self.sequence).degrees(self.rotation)
        });
    }

    /// Takes such an item in hand, if the hotbar has one.
    pub(crate) fn hold(&mut self, is_wanted: impl Fn(Item) -> bool) -> bool {
        let found =
            self.inventory[HOTBAR].iter().position(|it| !it.is_empty() && is_wanted(it.item));
        if let Some(key) = found.filter(|&key| key != self.selected) {
            self.selected = key;
            self.connection.send(Serverbound::HeldItemSlot, |w| w.i16(key as i16));
        }
        found.is_some()
    }

    /// Does nothing if the mob is out of reach.
    pub(crate) fn strike(&mut self, mob: Sighting) {
        if length(self.line_to(mob.pos)) <= ARM {
            let (attack, is_sneaking) = (1, false);
            self.look_at(mob.pos);
            self.connection.send(Serverbound::UseEntity, |w| {
                w.varint(mob.id).varint(attack).bool(is_sneaking)
            });
            self.swing();
        }
    }

    /// Returns whether there was anything to throw.
    pub(crate) fn throw_unwanted(&mut self) -> bool {
        let (own_window, whole_stack, throw, no_changes, no_cursor) = (0, 1, 4, 0, false);
        let is_unwanted =
            |&(_, stack): &(i16, &ItemStack)| !stack.is_empty() && !(self.keeps)(stack.item);
        let slots: Vec<_> = (0..).zip(&self.inventory).filter(is_unwanted).collect();
        for &(slot, _) in &slots {
            self.connection.send(Serverbound::WindowClick, |w| {
                w.varint(own_window).varint(self.window_revision).i16(slot).u8(whole_stack);
                w.varint(throw).varint(no_changes).bool(no_cursor)
            });
        }
        !slots.is_empty()
    }

    /// Respawns, gives back what is not theirs, and fends off zombies.
    pub(super) fn react(&mut self) {
        if !self.ticks.is_multiple_of(REACTION_TICKS) {
            return;
        }
        if self.is_dead {
            let respawn = 0;
            self.connection.send(Serverbound::ClientCommand, |w| w.varint(respawn));
        } else if self.is_in_world() {
            self.throw_unwanted();
            let is_near = |mob: &Sighting| length(self.line_to(mob.pos)) <= ARM;
            let zombie = self.entities.mobs().filter(|it| it.kind == MobKind::Zombie).find(is_near);
            // Whoever would throw the spoils away would litter the ground, which holds few items.
            if let Some(zombie) = zombie.filter(|_| (self.keeps)(items::ROTTEN_FLESH)) {
                self.strike(zombie);
            }
        }
    }
}

fn length([x, y, z]: [f64; 3]) -> f64 {
    (x * x + y * y + z * z).sqrt()
}

fn yaw_of(dx: f64, dz: f64) -> u8 {
    ((-dx).atan2(dz) / TAU * 256.0).round() as i32 as u8
}
