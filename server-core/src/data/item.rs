//! What items do when worn, wielded, eaten or put in a furnace.

use tinore_schemas::Item;

use super::generated::item_facts as facts;
use super::items;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Food {
    pub points: u8,
    /// In tenths of a point.
    pub saturation: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Wear {
    /// 0 for the head, down to 3 for the feet.
    pub piece: u8,
    pub armour: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Weapon {
    /// In tenths of a point.
    pub damage: u8,
    pub attacks_in_ten_seconds: u8,
}

const BARE_HAND: (u8, u8) = (10, 40);

/// What is left of an item that was eaten, burnt or crafted with.
const LEFTOVERS: [(Item, Item); 8] = [
    (items::MILK_BUCKET, items::BUCKET),
    (items::WATER_BUCKET, items::BUCKET),
    (items::LAVA_BUCKET, items::BUCKET),
    (items::HONEY_BOTTLE, items::GLASS_BOTTLE),
    (items::MUSHROOM_STEW, items::BOWL),
    (items::RABBIT_STEW, items::BOWL),
    (items::BEETROOT_SOUP, items::BOWL),
    (items::SUSPICIOUS_STEW, items::BOWL),
];

fn find<T: Copy>(table: &[(u16, T)], item: Item) -> Option<T> {
    table.binary_search_by_key(&item.0, |&(id, _)| id).ok().map(|row| table[row].1)
}

/// The uses that it lasts for, if it wears out.
pub fn durability(item: Item) -> Option<u16> {
    find(&facts::DURABILITY, item)
}

/// Milk can be drunk, though it feeds nobody.
pub fn food(item: Item) -> Option<Food> {
    let milk = (item == items::MILK_BUCKET).then_some((0, 0));
    find(&facts::FOODS, item).or(milk).map(|(points, saturation)| Food { points, saturation })
}

pub fn wear(item: Item) -> Option<Wear> {
    find(&facts::WEAR, item).map(|(piece, armour)| Wear { piece, armour })
}

pub fn weapon(item: Item) -> Weapon {
    let (damage, attacks_in_ten_seconds) = find(&facts::WEAPONS, item).unwrap_or(BARE_HAND);
    Weapon { damage, attacks_in_ten_seconds }
}

pub fn smelted(item: Item) -> Option<Item> {
    find(&facts::SMELTING, item).map(Item)
}

pub fn burn_ticks(item: Item) -> Option<u16> {
    find(&facts::FUELS, item)
}

pub fn leftover(item: Item) -> Option<Item> {
    LEFTOVERS.iter().find(|&&(used, _)| used == item).map(|&(_, left)| left)
}
