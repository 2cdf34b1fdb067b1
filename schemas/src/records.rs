//! What a world stores besides its blocks: its spec, state, players, containers and dropped items.

use postcard_schema::Schema;
use serde::{Deserialize, Serialize};

use crate::{BlockPos, Dimension, EntityPos, ItemStack, PlayerName, Rotation, Ticks};

pub type GeneratorName = heapless::String<16>;
/// `KEY=VALUE` pairs, one to a line.
pub type GeneratorOptions = heapless::String<160>;
pub type Motd = heapless::String<96>;

/// All that decides a world's generated terrain.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, Schema)]
pub struct WorldSpec {
    pub seed: i64,
    pub generator: GeneratorName,
    pub options: GeneratorOptions,
}

/// A set of capacities. It belongs to the place where a world is kept, so a restore leaves it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Schema)]
pub enum Profile {
    #[default]
    #[serde(rename = "desktop")]
    Desktop,
    #[serde(rename = "esp32c3")]
    Esp32c3,
}

impl Profile {
    pub const ALL: [Self; 2] = [Self::Desktop, Self::Esp32c3];

    pub const fn name(self) -> &'static str {
        match self {
            Self::Desktop => "desktop",
            Self::Esp32c3 => "esp32c3",
        }
    }
}

/// What the owner chooses. A server caps the limits at what its memory holds.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, Schema)]
pub struct Settings {
    pub motd: Motd,
    pub view_distance: u8,
    pub max_players: u16,
    /// Whether addresses outside the local network may join.
    pub public: bool,
    /// Whether players can hurt each other.
    pub pvp: bool,
    /// What newcomers start in.
    pub game_mode: GameMode,
    /// Whether only whitelisted names may play.
    pub whitelist: bool,
    /// Whether clients are sent rock in place of ore that has no open face.
    pub hide_ores: bool,
}

impl Settings {
    pub const VIEW_DISTANCES: core::ops::RangeInclusive<u8> = 2..=15;

    /// These settings, with each one that differs between `from` and `to` taken from `to`.
    pub fn with_changes(self, from: Self, to: Self) -> Self {
        fn pick<T: PartialEq>(now: T, from: T, to: T) -> T {
            if from == to { now } else { to }
        }
        Self {
            motd: pick(self.motd, from.motd, to.motd),
            view_distance: pick(self.view_distance, from.view_distance, to.view_distance),
            max_players: pick(self.max_players, from.max_players, to.max_players),
            public: pick(self.public, from.public, to.public),
            pvp: pick(self.pvp, from.pvp, to.pvp),
            game_mode: pick(self.game_mode, from.game_mode, to.game_mode),
            whitelist: pick(self.whitelist, from.whitelist, to.whitelist),
            hide_ores: pick(self.hide_ores, from.hide_ores, to.hide_ores),
        }
    }
}

impl Default for Settings {
    fn default() -> Self {
        let motd = Motd::try_from("A tinore server").unwrap_or_default();
        let game_mode = GameMode::Survival;
        Self {
            motd,
            view_distance: 10,
            max_players: 20,
            whitelist: false,
            hide_ores: false,
            public: false,
            pvp: true,
            game_mode,
        }
    }
}

/// The changing part of a world that belongs to no place and no player.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Schema)]
pub struct WorldState {
    /// Ticks played so far.
    pub age: Ticks,
    /// The sun's clock: 0 is the first sunrise.
    pub day_time: Ticks,
    pub settings: Settings,
}

impl WorldState {
    pub fn is_night(&self) -> bool {
        (12_542..23_460).contains(&(self.day_time.0 % Ticks::PER_DAY))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Schema)]
pub enum GameMode {
    #[default]
    #[serde(rename = "survival")]
    Survival,
    #[serde(rename = "creative")]
    Creative,
}

impl GameMode {
    pub const ALL: [Self; 2] = [Self::Survival, Self::Creative];

    pub const fn name(self) -> &'static str {
        match self {
            Self::Survival => "survival",
            Self::Creative => "creative",
        }
    }
}

/// The 46 slots of the player's own window, numbered as the game does; then the cursor; then
/// the grid of a crafting table, so that nothing is lost with the connection or the power.
pub const INVENTORY_SLOTS: usize = 56;
pub const CONTAINER_SLOTS: usize = 27;

/// A player between visits.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, Schema)]
pub struct PlayerRecord {
    pub name: PlayerName,
    pub dimension: Dimension,
    pub pos: EntityPos,
    pub rotation: Rotation,
    pub game_mode: GameMode,
    pub health: u8,
    pub food: u8,
    /// In tenths of a point of food.
    pub saturation: u8,
    /// The overworld bed to respawn at.
    pub bed: Option<BlockPos>,
    /// The selected place on the hotbar, 0 to 8.
    pub selected: u8,
    #[serde(with = "crate::slots")]
    #[postcard(schema = &[(u8, ItemStack)])]
    pub inventory: [ItemStack; INVENTORY_SLOTS],
}

impl PlayerRecord {
    pub const FULL_HEALTH: u8 = 20;
    pub const FULL_FOOD: u8 = 20;
    pub const FIRST_SATURATION: u8 = 50;
    /// A saturation that play never reaches. It marks an imported player whose name was cut.
    pub const UNCLAIMED: u8 = u8::MAX;
    /// The characters of a name that Bareiron keeps.
    pub const CUT_NAME: usize = 15;

    /// Healthy, fed and empty-handed, in the overworld.
    pub fn newcomer(name: PlayerName, pos: EntityPos) -> Self {
        Self {
            name,
            dimension: Dimension::Overworld,
            pos,
            rotation: Rotation::default(),
            game_mode: GameMode::Survival,
            health: Self::FULL_HEALTH,
            food: Self::FULL_FOOD,
            saturation: Self::FIRST_SATURATION,
            bed: None,
            selected: 0,
            inventory: [ItemStack::EMPTY; INVENTORY_SLOTS],
        }
    }

    /// Whether the name may lack its sixteenth character, and nobody has joined under it yet.
    pub fn is_unclaimed(&self) -> bool {
        self.saturation == Self::UNCLAIMED
    }

    pub fn owns_anything(&self) -> bool {
        self.inventory.iter().any(|stack| !stack.is_empty())
    }
}

/// What a chest holds; or a furnace, in its first three slots.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, Schema)]
pub struct ContainerRecord {
    pub dimension: Dimension,
    pub pos: BlockPos,
    #[serde(with = "crate::slots")]
    #[postcard(schema = &[(u8, ItemStack)])]
    pub slots: [ItemStack; CONTAINER_SLOTS],
    /// Ticks of burning that a furnace has left over from its last fuel.
    pub heat: u16,
}

impl ContainerRecord {
    pub fn empty(dimension: Dimension, pos: BlockPos) -> Self {
        Self { dimension, pos, slots: [ItemStack::EMPTY; CONTAINER_SLOTS], heat: 0 }
    }

    /// An empty container is not stored.
    pub fn is_empty(&self) -> bool {
        self.heat == 0 && self.slots.iter().all(|stack| stack.is_empty())
    }
}

/// A stack that lies on the ground.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Schema)]
pub struct GroundItem {
    pub dimension: Dimension,
    pub pos: BlockPos,
    pub stack: ItemStack,
    /// The low bits of the world's age when it was dropped.
    pub dropped: u16,
}

/// One part of the table of items on the ground.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Schema)]
pub struct GroundPage {
    pub number: u8,
    pub items: [Option<GroundItem>; GroundPage::ITEMS],
}

impl GroundPage {
    /// The most that any world has.
    pub const COUNT: u8 = 64;
    pub const ITEMS: usize = 16;

    pub const fn count(profile: Profile) -> u8 {
        match profile {
            Profile::Desktop => Self::COUNT,
            Profile::Esp32c3 => 6,
        }
    }

    /// How many stacks all of those pages hold.
    pub const fn capacity(profile: Profile) -> usize {
        Self::count(profile) as usize * Self::ITEMS
    }

    pub fn is_empty(&self) -> bool {
        self.items.iter().all(Option::is_none)
    }

    pub fn is_valid(&self) -> bool {
        let is_real = |item: &GroundItem| {
            item.pos.is_in_world() && item.stack.item.exists() && !item.stack.is_empty()
        };
        self.number < Self::COUNT && self.items.iter().flatten().all(is_real)
    }
}
