//! The seam between the game and the protocol versions: every number that differs between them.

use tinore_schemas::admin::MobKind;
use tinore_schemas::{BlockState, Item};

use super::generated::{CLIENTBOUND_COUNT, Clientbound, Serverbound, VERSIONS};
use super::layouts::Layouts;

/// One protocol version's ids and ready-made configuration packets.
pub struct Version {
    pub protocol: u16,
    /// The releases that speak it, oldest first.
    pub releases: &'static [&'static str],
    pub(super) blocks: Renumbering,
    pub(super) items: Renumbering,
    pub(super) ids: Ids,
    pub(super) layouts: Layouts,
    pub(super) clientbound_ids: [u8; CLIENTBOUND_COUNT],
    pub(super) config_packets: &'static [Serverbound],
    pub(super) play_packets: &'static [Serverbound],
    pub(super) registries_by_name: &'static [u8],
    pub(super) registries_in_full: &'static [u8],
    pub(super) tags: &'static [u8],
}

/// The ids that the server uses from the client's built-in registries.
pub(super) struct Ids {
    pub mob: fn(MobKind) -> u16,
    pub player_entity: u16,
    pub item_entity: u16,
    pub shared_flags: Metadata,
    pub air_supply: Metadata,
    pub pose: Metadata,
    pub living_entity_flags: Metadata,
    pub health: Metadata,
    /// Which outer layers of a skin are drawn.
    pub player_mode_customisation: Metadata,
    pub item: Metadata,
    pub wool: Metadata,
    pub armor_attribute: u8,
    pub attack_speed_attribute: u8,
    pub string_parser: u8,
    pub entity_parser: u8,
    /// The item component that holds used-up durability.
    pub damage_component: u8,
    pub chest_menu: u8,
    pub crafting_menu: u8,
    pub furnace_menu: u8,
}

/// An entry of an entity's metadata: its index, and the number of its type.
type Metadata = [u8; 2];

/// Ascending `(stored id, wire id)` pairs, each the start of a run in which both count up together.
/// Ids before the first run are unchanged.
pub(super) struct Renumbering(pub &'static [(u16, u16)]);

impl Renumbering {
    #[inline]
    fn apply(&self, id: u16) -> u16 {
        let started = self.0.partition_point(|&(stored, _)| stored <= id);
        self.0[..started].last().map_or(id, |&(stored, wire)| wire + (id - stored))
    }

    /// The stored id that is sent as `id`, if there is one below `count`.
    fn undo(&self, id: u16, count: u16) -> Option<u16> {
        let runs = self.0.iter().chain(&[(0, 0)]);
        let mut candidates =
            runs.filter_map(|&(stored, wire)| id.checked_sub(wire)?.checked_add(stored));
        candidates.find(|&stored| stored < count && self.apply(stored) == id)
    }
}

impl Version {
    pub fn of(protocol: i32) -> Option<&'static Self> {
        VERSIONS.iter().find(|version| i32::from(version.protocol) == protocol)
    }

    /// A state that does not exist is sent as air, since the client would disconnect over it.
    #[inline]
    pub fn block(&self, state: BlockState) -> u16 {
        if state.exists() { self.blocks.apply(state.0) } else { 0 }
    }

    /// An item that does not exist is sent as air.
    pub fn item(&self, item: Item) -> u16 {
        if item.exists() { self.items.apply(item.0) } else { 0 }
    }

    pub fn stored_block(&self, id: u16) -> Option<BlockState> {
        self.blocks.undo(id, BlockState::COUNT).map(BlockState)
    }

    pub fn stored_item(&self, id: u16) -> Option<Item> {
        self.items.undo(id, Item::COUNT).map(Item)
    }

    pub fn mob_type(&self, kind: MobKind) -> u16 {
        (self.ids.mob)(kind)
    }

    pub fn player_type(&self) -> u16 {
        self.ids.player_entity
    }

    pub fn item_entity_type(&self) -> u16 {
        self.ids.item_entity
    }

    pub fn id(&self, packet: Clientbound) -> u8 {
        self.clientbound_ids[packet as usize]
    }

    /// `None` if this version has no such packet.
    pub fn serverbound_id(&self, packet: Serverbound) -> Option<u8> {
        let id_in = |packets: &[Serverbound]| packets.iter().position(|&own| own == packet);
        id_in(self.play_packets).or_else(|| id_in(self.config_packets)).map(|id| id as u8)
    }

    pub fn play_packet(&self, id: i32) -> Option<Serverbound> {
        self.play_packets.get(usize::try_from(id).ok()?).copied()
    }

    pub fn config_packet(&self, id: i32) -> Option<Serverbound> {
        self.config_packets.get(usize::try_from(id).ok()?).copied()
    }

    /// The registry packets end to end, framed for a connection that has compression on. A client
    /// that knows the core pack gets names alone, except for entries that differ from the pack's.
    pub fn registries(&self, knows_core_pack: bool) -> &'static [u8] {
        if knows_core_pack { self.registries_by_name } else { self.registries_in_full }
    }

    /// The tags packet, framed like the registries.
    pub fn tags(&self) -> &'static [u8] {
        self.tags
    }
}

/// Displays as the range of releases that can join.
pub struct SupportedReleases;

impl core::fmt::Display for SupportedReleases {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        let mut releases = VERSIONS.iter().flat_map(|version| version.releases);
        write!(f, "{} to {}", releases.next().unwrap_or(&""), releases.last().unwrap_or(&""))
    }
}

impl core::fmt::Debug for Version {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        write!(f, "protocol {}", self.protocol)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ids_move_with_the_run_that_they_are_in() {
        let renumbering = Renumbering(&[(2, 5), (4, 2)]);
        assert_eq!([0, 1, 2, 3, 4].map(|id| renumbering.apply(id)), [0, 1, 5, 6, 2]);
    }

    #[test]
    fn protocol_772_has_its_documented_ids() {
        let version = Version::of(772).unwrap();
        assert_eq!(version.id(Clientbound::MapChunk), 0x27);
        assert_eq!(version.id(Clientbound::ConfigFinishConfiguration), 0x03);
        assert_eq!(version.play_packet(0x1b), Some(Serverbound::KeepAlive));
        assert_eq!(version.config_packet(0x07), Some(Serverbound::ConfigSelectKnownPacks));
        assert_eq!((version.player_type(), version.mob_type(MobKind::Cow)), (149, 28));
        assert_eq!(version.block(BlockState(27_945)), 27_945);
    }

    #[test]
    fn every_state_and_item_comes_back_from_every_version() {
        for version in VERSIONS {
            for state in (0..BlockState::COUNT).map(BlockState) {
                assert_eq!(version.stored_block(version.block(state)), Some(state), "{version:?}");
            }
            let known = (0..4096).filter_map(|id| Some((id, version.stored_item(id)?)));
            assert!(known.clone().all(|(id, item)| version.item(item) == id), "{version:?}");
            assert_eq!(known.count(), usize::from(Item::COUNT), "{version:?}");
        }
    }

    #[test]
    fn numbers_out_of_range_name_nothing() {
        assert!(Version::of(771).is_none() && Version::of(772 + 65_536).is_none());
        for version in VERSIONS {
            assert_eq!((version.play_packet(-1), version.config_packet(200)), (None, None));
            assert_eq!((version.block(BlockState(u16::MAX)), version.item(Item(u16::MAX))), (0, 0));
        }
    }
}
