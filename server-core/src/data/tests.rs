//! The tables against facts known from the game.

use super::*;

#[test]
fn the_tables_cover_exactly_the_stored_ids() {
    assert_eq!(generated::STATE_FLAGS.len(), usize::from(BlockState::COUNT));
    assert_eq!(generated::STACK_SIZES.len(), usize::from(Item::COUNT));
}

#[test]
fn every_state_lies_within_its_block() {
    for state in (0..BlockState::COUNT).map(BlockState) {
        let block = Block::of(state);
        assert!(block.states().contains(&state));
        assert_eq!(Block::of(block.default_state()), block);
    }
}

#[test]
fn ids_that_do_not_exist_are_harmless() {
    for state in [BlockState(BlockState::COUNT), BlockState(u16::MAX)] {
        assert!(Block::of(state).is_air());
        assert_eq!(sky_opacity(state), 0);
    }
    assert_eq!((placed_block(Item(u16::MAX)), stack_size(Item(u16::MAX))), (None, 1));
}

#[test]
fn blocks_have_their_vanilla_traits() {
    let traits = |state| {
        let block = Block::of(state);
        [block.is_air(), block.is_replaceable(), block.is_solid(), block.is_unbreakable()]
    };
    assert_eq!(traits(blocks::CAVE_AIR), [true, true, false, false]);
    assert_eq!(traits(blocks::WATER), [false, true, false, false]);
    assert_eq!(traits(blocks::SNOW), [false, true, false, false]);
    assert_eq!(traits(blocks::TORCH), [false, false, false, false]);
    assert_eq!(traits(blocks::STONE), [false, false, true, false]);
    assert_eq!(traits(blocks::BEDROCK), [false, false, true, true]);
    let instant =
        [blocks::TORCH, blocks::SNOW].map(|state| Mining::of(state.block(), items::AIR).ticks == 0);
    assert_eq!(instant, [true, false]);
}

#[test]
fn blocks_drop_what_they_usually_do() {
    for (state, item) in [
        (blocks::STONE, Some(items::COBBLESTONE)),
        (blocks::GRAVEL, Some(items::GRAVEL)),
        (blocks::RED_BED, Some(items::RED_BED)),
        (blocks::DARK_OAK_LEAVES, None),
        (blocks::GLASS, None),
    ] {
        assert_eq!(Block::of(state).drop(), item);
    }
}

#[test]
fn items_place_their_blocks() {
    assert_eq!(placed_block(items::OAK_LOG), Some(blocks::OAK_LOG));
    assert_eq!(placed_block(items::WHEAT_SEEDS), Some(blocks::WHEAT));
    assert_eq!([items::WHEAT, items::STICK, items::AIR].map(placed_block), [None; 3]);
    assert_eq!([items::DIRT, items::EGG, items::IRON_AXE].map(stack_size), [64, 16, 1]);
}

#[test]
fn sky_light_depends_on_the_state() {
    let light = |state| (sky_opacity(state), casts_shadow(state));
    let nth = |state, offset| BlockState(Block::of(state).first_state().0 + offset);
    assert_eq!([blocks::AIR, blocks::GLASS].map(light), [(0, false); 2]);
    assert_eq!([blocks::WATER, blocks::OAK_LEAVES, blocks::ICE].map(light), [(1, false); 3]);
    assert_eq!([blocks::OAK_STAIRS, blocks::SNOW].map(light), [(0, true); 2]);
    assert_eq!([blocks::STONE, nth(blocks::SNOW, 7)].map(light), [(15, true); 2]);
    // Slabs run top, bottom, double; each wet, then dry.
    let slabs = [0, 1, 2, 3, 4, 5].map(|offset| sky_opacity(nth(blocks::OAK_SLAB, offset)));
    assert_eq!(slabs, [1, 0, 1, 0, 15, 15]);
}

#[test]
fn only_lit_states_emit_light() {
    let lit_furnace = Block::of(blocks::FURNACE).first_state();
    assert_eq!(
        [blocks::TORCH, blocks::LAVA, blocks::CAMPFIRE, lit_furnace].map(emits_light),
        [true; 4]
    );
    assert_eq!(
        [blocks::STONE, blocks::FURNACE, blocks::RESPAWN_ANCHOR].map(emits_light),
        [false; 3]
    );
}

#[test]
fn chests_and_their_like_need_a_block_entity() {
    let drawn = [blocks::CHEST, blocks::OAK_WALL_SIGN, blocks::RED_BED, blocks::ZOMBIE_HEAD];
    assert_eq!(drawn.map(needs_block_entity), [true; 4]);
    let plain = [blocks::BEDROCK, blocks::PISTON_HEAD, blocks::END_PORTAL_FRAME, blocks::FURNACE];
    assert_eq!(plain.map(needs_block_entity), [false; 4]);
}
