//! Blocks, items, names and game time.

use core::fmt;

use postcard_schema::Schema;
use postcard_schema::schema::DataModelType;
use serde::{Deserialize, Serialize};

/// A block with its properties, as its state id in Minecraft 1.21.8.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[derive(Serialize, Deserialize, Schema)]
pub struct BlockState(pub u16);

impl BlockState {
    pub const AIR: Self = Self(0);
    pub const COUNT: u16 = 27_946;

    pub const fn exists(self) -> bool {
        self.0 < Self::COUNT
    }
}

/// An item, as its id in Minecraft 1.21.8.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[derive(Serialize, Deserialize, Schema)]
pub struct Item(pub u16);

impl Item {
    pub const COUNT: u16 = 1_416;

    pub const fn exists(self) -> bool {
        self.0 < Self::COUNT
    }
}

/// The contents of one slot.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Schema)]
pub struct ItemStack {
    pub item: Item,
    pub count: u8,
    /// Durability used up.
    pub damage: u16,
}

impl ItemStack {
    pub const EMPTY: Self = Self::new(Item(0), 0);

    pub const fn new(item: Item, count: u8) -> Self {
        Self { item, count, damage: 0 }
    }

    pub const fn is_empty(self) -> bool {
        self.count == 0
    }
}

/// Game time: twenty to a second.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[derive(Serialize, Deserialize, Schema)]
pub struct Ticks(pub u64);

impl Ticks {
    pub const PER_SECOND: u64 = 20;
    pub const PER_DAY: u64 = 24_000;
}

/// One to sixteen letters, digits and underscores, so it is safe to print anywhere.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "heapless::String<16>")]
pub struct PlayerName(heapless::String<16>);

impl Schema for PlayerName {
    const SCHEMA: &'static DataModelType = heapless::String::<16>::SCHEMA;
}

impl PlayerName {
    pub fn new(name: &str) -> Option<Self> {
        Self::try_from(heapless::String::try_from(name).ok()?).ok()
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Whether it is this name, in any case.
    pub fn matches(&self, other: &str) -> bool {
        self.0.eq_ignore_ascii_case(other)
    }

    pub fn to_lowercase(&self) -> Self {
        let mut name = self.clone();
        name.0.make_ascii_lowercase();
        name
    }
}

impl TryFrom<heapless::String<16>> for PlayerName {
    type Error = &'static str;

    fn try_from(name: heapless::String<16>) -> Result<Self, Self::Error> {
        let plain = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
        if plain && !name.is_empty() { Ok(Self(name)) } else { Err("not a player name") }
    }
}

impl fmt::Display for PlayerName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}
