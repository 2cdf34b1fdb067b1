//! A small flat world with some of everything that a world holds, all within a player's reach.

use std::sync::LazyLock;

use tinore_core::terrain::{Builtin, Generator};
use tinore_core::world::{self, Sizes};
use tinore_link::Snapshot;
use tinore_link::names::{parse_block, parse_item};
use tinore_schemas::{
    AccessRecord, BlockBox, BlockPos, ContainerRecord, Dimension, EntityPos, GameMode, GroundItem,
    GroundPage, ItemStack, PlayerName, PlayerRecord, Profile, WorldSpec,
};

use super::{Flash, Guests, Rig, Shared};

pub const OVERWORLD: Dimension = Dimension::Overworld;
pub const SURVIVOR: &str = "Steve";
pub const CREATOR: &str = "Kai";
pub const NEIGHBOUR: &str = "Alex";
/// In a row from west to east, two blocks north of the players.
pub const FURNITURE: [&str; 7] =
    ["chest", "furnace", "crafting_table", "oak_log", "torch", "oak_trapdoor", "composter"];
const HOTBAR: [(&str, u8); 9] = [
    ("oak_planks", 64),
    ("iron_pickaxe", 1),
    ("water_bucket", 1),
    ("bread", 9),
    ("oak_door", 4),
    ("white_bed", 1),
    ("iron_hoe", 1),
    ("wheat_seeds", 20),
    ("coal", 30),
];

pub static WORLD: LazyLock<Snapshot> = LazyLock::new(build);
pub static ON_A_BOARD: LazyLock<Flash> = LazyLock::new(|| stored(Profile::Esp32c3));
pub static ON_A_DESKTOP: LazyLock<Flash> = LazyLock::new(|| stored(Profile::Desktop));

pub fn open(guests: Guests) -> Rig {
    Rig::open(ON_A_BOARD.clone(), guests).expect("the yard opens")
}

pub fn name(name: &str) -> PlayerName {
    PlayerName::new(name).expect("the name is valid")
}

fn spec() -> WorldSpec {
    WorldSpec { seed: 1, generator: "flat".try_into().unwrap(), options: Default::default() }
}

/// Where the players stand.
pub fn home() -> BlockPos {
    Builtin::for_world(&spec()).expect("the generator exists").spawn()
}

pub fn furniture(index: usize) -> BlockPos {
    home().offset(index as i32 - 3, 0, -2)
}

fn build() -> Snapshot {
    let (mut world, home) = (Snapshot::new(spec()), home());
    world.state.settings.view_distance = 2;
    for (index, block) in FURNITURE.into_iter().enumerate() {
        world.changes.set(OVERWORLD, furniture(index), Some(parse_block(block).unwrap()));
    }
    world.changes.set(Dimension::TheNether, home, Some(parse_block("glass").unwrap()));

    let stacks = HOTBAR.map(|(item, count)| ItemStack::new(parse_item(item).unwrap(), count));
    let mut chest = ContainerRecord::empty(OVERWORLD, furniture(0));
    chest.slots[..stacks.len()].copy_from_slice(&stacks);
    world.containers.insert((OVERWORLD, chest.pos), chest);

    let (mut page, pos) = (GroundPage::default(), home.offset(0, 0, 4));
    page.items[0] = Some(GroundItem { dimension: OVERWORLD, pos, stack: stacks[0], dropped: 0 });
    world.ground.insert(page.number, page);

    for who in [SURVIVOR, CREATOR, NEIGHBOUR] {
        let mut player = PlayerRecord::newcomer(name(who), EntityPos::standing_in(home));
        player.inventory[36..45].copy_from_slice(&stacks);
        player.game_mode = if who == CREATOR { GameMode::Creative } else { GameMode::Survival };
        player.food = 10;
        world.players.insert(name(who), player);
    }
    let ban = Some("lava".try_into().unwrap());
    let banned = AccessRecord { name: name("griefer"), whitelisted: false, ban };
    world.access.insert(banned.name.clone(), banned);
    world
}

/// Restores the world and then edits it, so that the flash has records of every kind.
fn stored(profile: Profile) -> Flash {
    let mut flash = Flash { bytes: Vec::new(), sectors: Sizes::initial(profile).sectors };
    world::create(&mut flash, &spec(), profile).unwrap();
    let rig = Shared::new(Rig::open(flash, Guests::Admins).unwrap());
    let mut toolkit = rig.toolkit();
    toolkit.restore(&WORLD).unwrap();
    let corner = home().offset(0, 20, 0);
    let wall = BlockBox::between(corner, corner.offset(20, 24, 1));
    for block in ["stone", "air", "glass"] {
        toolkit.fill(OVERWORLD, wall, parse_block(block).unwrap()).unwrap();
    }
    let mut rig = rig.lock();
    for (step, block) in (0..).zip(["sand", "dirt", "oak_planks"]) {
        let (pos, state) = (home().offset(step, -1, 3), parse_block(block).unwrap());
        rig.server.world_mut().set_block(OVERWORLD, pos, state, world::Author::Admin, 0).unwrap();
    }
    rig.stop()
}
