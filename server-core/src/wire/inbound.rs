//! What a client says during configuration and play, as values free of protocol numbers.

use tinore_schemas::{BlockPos, EntityPos, Rotation};

use super::outbound::FLYING;
use super::reader::{Malformed, Reader};
use super::windows::{Conjuring, WindowClick, WindowId};
use super::{EntityId, Serverbound, Version};

/// The longest chat message, in UTF-16 units.
pub(crate) const CHAT_LIMIT: usize = 256;
/// The protocol allows a command this many; a longer one than chat is answered with a notice.
const COMMAND_LIMIT: usize = 32_767;
const SNEAK_KEY: u8 = 0x20;

pub(crate) enum ConfigPacket {
    ViewDistance(u8),
    KnownPacks { has_core: bool },
    Finished,
}

pub(crate) enum PlayPacket<'a> {
    ViewDistance(u8),
    KeepAlive(u64),
    TeleportConfirmed(i32),
    /// `sequence` numbers a block action, which the client expects to have acknowledged.
    Act {
        action: Action<'a>,
        sequence: Option<i32>,
    },
}

/// What a player does.
pub(crate) enum Action<'a> {
    Move {
        to: Option<EntityPos>,
        facing: Option<Rotation>,
        on_ground: bool,
    },
    /// To coordinates that are no numbers, or absurd ones.
    MoveNowhere,
    StartDigging(BlockPos),
    FinishDigging(BlockPos),
    UseOnBlock {
        hand: Hand,
        pos: BlockPos,
        touch: Touch,
    },
    UseItem(Hand, Gaze),
    SelectHotbar(u8),
    SwapHands,
    /// From the main hand.
    Throw {
        all: bool,
    },
    StopUsingItem,
    Click(WindowClick<'a>),
    CloseWindow(WindowId),
    Conjure(Conjuring),
    Swing(Hand),
    Sneak(bool),
    Sprint(bool),
    Fly(bool),
    Attack(EntityId),
    UseOnEntity(EntityId, Hand),
    Respawn,
    Chat(&'a str),
    /// Without its slash.
    Command(&'a str),
    /// Asks what the last word of `text` could become.
    Complete {
        id: i32,
        text: &'a str,
    },
    Nothing,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Hand {
    Main,
    Off,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Face {
    Down,
    Up,
    North,
    South,
    West,
    East,
}

impl Face {
    pub const ALL: [Self; 6] =
        [Self::Down, Self::Up, Self::North, Self::South, Self::West, Self::East];

    /// The block that touches this face of `pos`.
    pub fn beside(self, pos: BlockPos) -> BlockPos {
        match self {
            Self::Down => pos.offset(0, -1, 0),
            Self::Up => pos.offset(0, 1, 0),
            Self::North => pos.offset(0, 0, -1),
            Self::South => pos.offset(0, 0, 1),
            Self::West => pos.offset(-1, 0, 0),
            Self::East => pos.offset(1, 0, 0),
        }
    }
}

/// Where on a block a player clicked.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Touch {
    pub face: Face,
    /// For each of [`Face::ALL`], whether the click was past the middle in that direction.
    pub halves: [bool; 6],
}

/// Where a player looks, in 65,536ths of a turn: fine enough to aim with.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Gaze {
    pub yaw: u16,
    pub pitch: u16,
}

impl Version {
    /// `None` for a packet that the server has no use for.
    pub(crate) fn read_config(&self, packet: &[u8]) -> Result<Option<ConfigPacket>, Malformed> {
        let mut r = Reader(packet);
        Ok(Some(match self.config_packet(r.varint()?) {
            Some(Serverbound::ConfigSettings) => ConfigPacket::ViewDistance(view_distance(r)?),
            // A client answers with those of the offered packs that it has, and we offer one.
            Some(Serverbound::ConfigSelectKnownPacks) => {
                ConfigPacket::KnownPacks { has_core: r.varint()? > 0 }
            }
            Some(Serverbound::ConfigFinishConfiguration) => ConfigPacket::Finished,
            _ => return Ok(None),
        }))
    }

    /// `None` for a packet that the server has no use for.
    pub(crate) fn read_play<'a>(
        &'a self,
        packet: &'a [u8],
    ) -> Result<Option<PlayPacket<'a>>, Malformed> {
        let mut r = Reader(packet);
        let Some(kind) = self.play_packet(r.varint()?) else { return Ok(None) };
        let action = match kind {
            Serverbound::Settings => return Ok(Some(PlayPacket::ViewDistance(view_distance(r)?))),
            Serverbound::KeepAlive => return Ok(Some(PlayPacket::KeepAlive(r.u64()?))),
            Serverbound::TeleportConfirm => {
                return Ok(Some(PlayPacket::TeleportConfirmed(r.varint()?)));
            }
            Serverbound::Position => movement(&mut r, true, false)?,
            Serverbound::PositionLook => movement(&mut r, true, true)?,
            Serverbound::Look => movement(&mut r, false, true)?,
            Serverbound::Flying => movement(&mut r, false, false)?,
            Serverbound::BlockDig => dig(&mut r)?,
            Serverbound::BlockPlace => use_on_block(&mut r)?,
            Serverbound::UseItem => use_item(&mut r)?,
            Serverbound::HeldItemSlot => match r.i16()? {
                key @ 0..9 => Action::SelectHotbar(key as u8),
                _ => return Err(Malformed),
            },
            Serverbound::WindowClick => Action::Click(self.read_click(&mut r)?),
            Serverbound::CloseWindow => Action::CloseWindow(WindowId(r.varint()? as u8)),
            Serverbound::SetCreativeSlot => Action::Conjure(self.read_creative_slot(&mut r)?),
            Serverbound::ArmAnimation => Action::Swing(hand(&mut r)?),
            Serverbound::PlayerInput => Action::Sneak(r.u8()? & SNEAK_KEY != 0),
            Serverbound::Abilities => Action::Fly(r.u8()? & FLYING != 0),
            Serverbound::EntityAction => match (r.varint()?, r.varint()?) {
                (_, action @ (1 | 2)) => Action::Sprint(action == 1),
                _ => return Ok(None),
            },
            Serverbound::Attack => Action::Attack(EntityId(r.varint()?)),
            Serverbound::UseEntity if self.layouts.has_attack_packet => {
                Action::UseOnEntity(EntityId(r.varint()?), hand(&mut r)?)
            }
            Serverbound::UseEntity => match (EntityId(r.varint()?), r.varint()?) {
                (target, 0) => Action::UseOnEntity(target, hand(&mut r)?),
                (target, 1) => Action::Attack(target),
                _ => return Ok(None),
            },
            Serverbound::ClientCommand if r.varint()? == 0 => Action::Respawn,
            Serverbound::ChatMessage => Action::Chat(r.string(CHAT_LIMIT)?),
            Serverbound::ChatCommand | Serverbound::ChatCommandSigned => {
                Action::Command(r.string(COMMAND_LIMIT)?)
            }
            Serverbound::TabComplete => {
                Action::Complete { id: r.varint()?, text: r.string(COMMAND_LIMIT)? }
            }
            _ => return Ok(None),
        };
        let is_numbered =
            matches!(kind, Serverbound::BlockDig | Serverbound::BlockPlace | Serverbound::UseItem);
        let sequence = is_numbered.then(|| r.varint()).transpose()?;
        Ok(Some(PlayPacket::Act { action, sequence }))
    }
}

fn view_distance(mut r: Reader<'_>) -> Result<u8, Malformed> {
    let _locale = r.bytes()?;
    r.u8()
}

fn movement(r: &mut Reader<'_>, moves: bool, turns: bool) -> Result<Action<'static>, Malformed> {
    let to = moves.then(|| r.entity_pos()).transpose()?;
    let facing = turns.then(|| r.rotation()).transpose()?;
    let on_ground = r.u8()? & 1 != 0;
    Ok(match to {
        Some(None) => Action::MoveNowhere,
        _ => Action::Move { to: to.flatten(), facing, on_ground },
    })
}

fn dig(r: &mut Reader<'_>) -> Result<Action<'static>, Malformed> {
    let (status, pos, _face) = (r.varint()?, r.block_pos()?, r.u8()?);
    Ok(match status {
        0 => Action::StartDigging(pos),
        2 => Action::FinishDigging(pos),
        3 | 4 => Action::Throw { all: status == 3 },
        5 => Action::StopUsingItem,
        6 => Action::SwapHands,
        _ => Action::Nothing,
    })
}

fn hand(r: &mut Reader<'_>) -> Result<Hand, Malformed> {
    [Hand::Main, Hand::Off].get(r.varint()? as usize).copied().ok_or(Malformed)
}

fn use_on_block(r: &mut Reader<'_>) -> Result<Action<'static>, Malformed> {
    let (hand, pos) = (hand(r)?, r.block_pos()?);
    let face = *Face::ALL.get(r.varint()? as usize).ok_or(Malformed)?;
    let [x, y, z] =
        [r.fraction()?, r.fraction()?, r.fraction()?].map(|at| at - EntityPos::UNIT / 2);
    let halves = [y < 0, y > 0, z < 0, z > 0, x < 0, x > 0];
    let _is_inside_and_at_border = r.array::<2>()?;
    Ok(Action::UseOnBlock { hand, pos, touch: Touch { face, halves } })
}

/// Leaves `r` at the sequence number, which here comes before the angles.
fn use_item(r: &mut Reader<'_>) -> Result<Action<'static>, Malformed> {
    let (hand, mut rest) = (hand(r)?, Reader(r.0));
    let _sequence = rest.varint()?;
    let angle = |degrees: i64| ((degrees << 16) / (360 * EntityPos::UNIT)) as u16;
    Ok(Action::UseItem(hand, Gaze { yaw: angle(rest.fraction()?), pitch: angle(rest.fraction()?) }))
}
