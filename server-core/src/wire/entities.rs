//! What the server says about other players and mobs.

use tinore_schemas::admin::MobKind;
use tinore_schemas::{EntityPos, Item, ItemStack, PlayerRecord, Rotation};

use super::outbound::{AT_REST, Packets, game_mode};
use super::writer::Sent;
use super::{Clientbound, Hand};
use crate::data::items;

/// Never zero, which newer clients refuse.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct EntityId(pub i32);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Pose {
    pub pos: EntityPos,
    pub rotation: Rotation,
    pub on_ground: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum EntityKind {
    Player { uuid: [u8; 16] },
    Mob(MobKind),
    Item(ItemStack),
}

/// What is in the main and the off hand, then what is worn from the feet up.
pub(crate) type Gear = [Item; 6];

/// The state of a player or a mob that shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Looks {
    pub health: u8,
    pub is_burning: bool,
    pub is_sneaking: bool,
    pub is_sprinting: bool,
    pub is_sheared: bool,
    /// The hand that is raised to the mouth.
    pub eating: Option<Hand>,
}

/// The cape, jacket, sleeves, trouser legs and hat. A client draws none until told, not even its own.
const ALL_SKIN_LAYERS: u8 = 0x7F;
const END_OF_METADATA: u8 = 0xFF;

impl Packets<'_> {
    /// Adds a player to the tab list, which must come before their entity.
    pub fn list_player(&mut self, uuid: [u8; 16], player: &PlayerRecord) -> Sent {
        const ADD: u8 = 0x01;
        const GAME_MODE: u8 = 0x04;
        const LISTED: u8 = 0x08;
        let skin_properties = 0;
        self.send(Clientbound::PlayerInfo, |w| {
            w.u8(ADD | GAME_MODE | LISTED).varint(1).raw(&uuid);
            w.string(player.name.as_str()).varint(skin_properties);
            w.varint(game_mode(player.game_mode)).bool(true)
        })
    }

    pub fn unlist_player(&mut self, uuid: [u8; 16]) -> Sent {
        self.send(Clientbound::PlayerRemove, |w| w.varint(1).raw(&uuid))
    }

    pub fn add_entity(&mut self, id: EntityId, kind: EntityKind, pose: Pose) -> Sent {
        let made_up = (id.0 as u128).to_be_bytes();
        let (uuid, type_id) = match kind {
            EntityKind::Player { uuid } => (uuid, self.version.player_type()),
            EntityKind::Mob(kind) => (made_up, self.version.mob_type(kind)),
            EntityKind::Item(_) => (made_up, self.version.item_entity_type()),
        };
        let (Rotation { yaw, pitch }, data, layouts) = (pose.rotation, 0, self.version.layouts);
        self.send(Clientbound::SpawnEntity, |w| {
            w.varint(id.0).raw(&uuid).varint(type_id).entity_pos(pose.pos);
            let angles = [pitch as u8, yaw, yaw];
            match layouts.has_compact_velocity {
                true => w.velocity(layouts, [0; 3]).raw(&angles).varint(data),
                false => w.raw(&angles).varint(data).velocity(layouts, [0; 3]),
            }
        })
    }

    pub fn remove_entity(&mut self, id: EntityId) -> Sent {
        self.send(Clientbound::EntityDestroy, |w| w.varint(1).varint(id.0))
    }

    pub fn move_entity(&mut self, id: EntityId, [dx, dy, dz]: [i16; 3], to: Pose) -> Sent {
        self.send(Clientbound::EntityMoveLook, |w| {
            w.varint(id.0).i16(dx).i16(dy).i16(dz);
            w.u8(to.rotation.yaw).u8(to.rotation.pitch as u8).bool(to.on_ground)
        })
    }

    pub fn place_entity(&mut self, id: EntityId, pose: Pose) -> Sent {
        self.send(Clientbound::SyncEntityPosition, |w| {
            w.varint(id.0).entity_pos(pose.pos).raw(&AT_REST);
            w.degrees(pose.rotation).bool(pose.on_ground)
        })
    }

    pub fn turn_head(&mut self, id: EntityId, pose: Pose) -> Sent {
        self.send(Clientbound::EntityHeadRotation, |w| w.varint(id.0).u8(pose.rotation.yaw))
    }

    pub fn looks(&mut self, id: EntityId, kind: EntityKind, looks: Looks) -> Sent {
        const CROUCHING: u8 = 5;
        const SHEARED: u8 = 0x10;
        let (version, ids) = (self.version, &self.version.ids);
        let flags = u8::from(looks.is_burning)
            | u8::from(looks.is_sneaking) << 1
            | u8::from(looks.is_sprinting) << 3;
        let hand_in_use = looks.eating.map_or(0, |hand| 1 | u8::from(hand == Hand::Off) << 1);
        self.send(Clientbound::EntityMetadata, |w| {
            w.varint(id.0).raw(&ids.shared_flags).u8(flags);
            match kind {
                EntityKind::Item(stack) => w.raw(&ids.item).stack(version, stack),
                _ => w.raw(&ids.health).whole_f32(looks.health),
            };
            match kind {
                EntityKind::Player { .. } => {
                    w.raw(&ids.pose).varint(CROUCHING * u8::from(looks.is_sneaking));
                    w.raw(&ids.player_mode_customisation).u8(ALL_SKIN_LAYERS);
                    w.raw(&ids.living_entity_flags).u8(hand_in_use)
                }
                EntityKind::Mob(MobKind::Sheep) => {
                    w.raw(&ids.wool).u8(SHEARED * u8::from(looks.is_sheared))
                }
                _ => w,
            }
            .u8(END_OF_METADATA)
        })
    }

    pub fn own_looks(&mut self, own: EntityId, breath_ticks: u16) -> Sent {
        let ids = &self.version.ids;
        self.send(Clientbound::EntityMetadata, |w| {
            w.varint(own.0).raw(&ids.air_supply).varint(breath_ticks);
            w.raw(&ids.player_mode_customisation).u8(ALL_SKIN_LAYERS).u8(END_OF_METADATA)
        })
    }

    pub fn gear(&mut self, id: EntityId, gear: Gear) -> Sent {
        const MORE_FOLLOW: u8 = 0x80;
        let version = self.version;
        self.send(Clientbound::EntityEquipment, |w| {
            (0..).zip(gear).fold(w.varint(id.0), |w, (place, item)| {
                let more = if usize::from(place) + 1 < gear.len() { MORE_FOLLOW } else { 0 };
                w.u8(place | more).stack(version, ItemStack::new(item, (item != items::AIR).into()))
            })
        })
    }

    pub fn swing(&mut self, id: EntityId, hand: Hand) -> Sent {
        self.send(Clientbound::Animation, |w| {
            w.varint(id.0).u8(if hand == Hand::Main { 0 } else { 3 })
        })
    }

    /// The flinch and the cry. The type of damage would only choose another cry.
    pub fn hurt(&mut self, id: EntityId) -> Sent {
        let (first_damage_type, nobody, has_position) = (0, 0, false);
        self.send(Clientbound::DamageEvent, |w| {
            w.varint(id.0)
                .varint(first_damage_type)
                .varint(nobody)
                .varint(nobody)
                .bool(has_position)
        })
    }

    /// `velocity` is in thousandths of a block a tick.
    pub fn push(&mut self, id: EntityId, velocity: [i16; 3]) -> Sent {
        let layouts = self.version.layouts;
        self.send(Clientbound::EntityVelocity, |w| w.varint(id.0).velocity(layouts, velocity))
    }

    /// Shows an item flying to its collector, through an entity that lasts no longer than that.
    pub fn pickup(&mut self, collector: EntityId, from: EntityPos, stack: ItemStack) -> Sent {
        const FLEETING: EntityId = EntityId(i32::MAX);
        /// Four short packets. They must not be parted, or the item would be left lying there.
        const ROOM: usize = 160;
        self.reserve(ROOM)?;
        self.add_entity(FLEETING, EntityKind::Item(stack), Pose { pos: from, ..Pose::default() })?;
        self.looks(FLEETING, EntityKind::Item(stack), Looks::default())?;
        self.send(Clientbound::Collect, |w| {
            w.varint(FLEETING.0).varint(collector.0).varint(stack.count)
        })?;
        self.remove_entity(FLEETING)
    }
}
