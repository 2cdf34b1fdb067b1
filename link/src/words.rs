//! Phrases that the commands and the dashboard share.

use tinore_schemas::WorldSpec;
use tinore_schemas::admin::StoreUsage;

use crate::Snapshot;

/// The erases of a sector that NOR flash is rated for.
pub const RATED_ERASES: u32 = 100_000;

/// `1,200`.
pub fn grouped(number: impl Into<u64>) -> String {
    let mut digits = number.into().to_string();
    for place in (1..digits.len()).rev().skip(2).step_by(3) {
        digits.insert(place, ',');
    }
    digits
}

/// `1 block`, `1,200 blocks`.
pub fn count(number: impl Into<u64>, noun: &str) -> String {
    let number = number.into();
    format!("{} {noun}{}", grouped(number), if number == 1 { "" } else { "s" })
}

/// Time since a server started, which is the only clock that a board has: `1:02:03`.
pub fn clock(uptime_ms: u64) -> String {
    let seconds = uptime_ms / 1000;
    format!("{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60)
}

/// Text from outside, with the characters that could steer a terminal written as escapes.
pub fn printable(text: &str) -> String {
    tinore_schemas::admin::Escaped(text).to_string()
}

pub fn describe_spec(spec: &WorldSpec) -> String {
    let options: String = spec.options.lines().map(|option| format!(", {option}")).collect();
    printable(&format!("generator {}, seed {}{options}", spec.generator, spec.seed))
}

/// What a world holds.
pub fn describe_world(world: &Snapshot) -> String {
    let changes = count(world.changes.count(), "change");
    let containers = count(world.containers.len() as u64, "container");
    format!("{changes}, {containers}, {}", count(world.players.len() as u64, "player"))
}

/// For whatever would otherwise pass for the whole world.
pub fn damage_warning(usage: &StoreUsage) -> Option<String> {
    let records = count(usage.damaged, "damaged record");
    (usage.damaged > 0).then(|| {
        format!("warning: left out {records} of this world; check it against an earlier backup")
    })
}

/// The parts of an inventory, each with its last slot.
const PARTS: [(&str, usize); 10] = [
    ("crafting", 4),
    ("head", 5),
    ("chest", 6),
    ("legs", 7),
    ("feet", 8),
    ("backpack", 35),
    ("hotbar", 44),
    ("off hand", 45),
    ("cursor", 46),
    ("crafting", 55),
];

/// Where in a player's inventory a slot is, such as `hotbar`.
pub fn inventory_part(slot: usize) -> &'static str {
    PARTS.iter().find(|&&(_, last)| slot <= last).map_or("", |&(part, _)| part)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn digits_are_grouped_in_threes() {
        let numbers = [0u32, 999, 1_000, 200_000, 1_234_567].map(grouped);
        assert_eq!(numbers, ["0", "999", "1,000", "200,000", "1,234,567"]);
    }
}
