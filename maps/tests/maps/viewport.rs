//! A viewport that has been moved about, against a map that is drawn afresh.

use std::sync::Arc;

use tinore_core::data::blocks::{AIR, GOLD_BLOCK};
use tinore_core::terrain::Generator;
use tinore_link::Changes;
use tinore_maps::text::Page;
use tinore_maps::viewport::{Camera, Cells, Shot, Viewport};
use tinore_maps::{Cut, Map, Medium, Place, Request, View};
use tinore_schemas::{BlockBox, BlockPos, Dimension, MAX_Y, WORLD_BORDER};

use crate::{generator, overworld, request};

fn camera(terrain: &impl Generator, view: View, level: i32) -> Camera {
    Camera {
        view,
        dimension: Dimension::Overworld,
        sea_level: terrain.sea_level(Dimension::Overworld),
        center: terrain.spawn(),
        level,
        cut: Cut::default(),
        page: Page { columns: 40, lines: 12 },
        is_colored: true,
        is_dimmed: false,
    }
}

fn colors(shot: &Shot) -> &[[u8; 3]] {
    match &shot.cells {
        Cells::Colors(drawing) => &drawing.cells,
        Cells::Symbols(_) => panic!("the shot has no colours"),
    }
}

const MOVES: [[i32; 2]; 7] = [[4, 0], [0, -4], [-12, 8], [0, 0], [32, 4], [-8, -20], [400, 0]];

#[test]
fn after_pans_and_edits_a_flat_view_is_what_a_map_shows() {
    let terrain = generator("classic", 42);
    for (view, level) in
        [View::Height, View::Biome, View::Top].into_iter().flat_map(|it| [(it, 0), (it, 3)])
    {
        let (mut camera, mut changes) = (camera(&terrain, view, level), Changes::default());
        let mut viewport = Viewport::default();
        for by in MOVES {
            camera.center = camera.shifted(camera.center, by);
            let pos = BlockPos { y: 150, ..camera.center };
            changes.set(Dimension::Overworld, pos, Some(GOLD_BLOCK));
            viewport.touch(BlockBox::of_block(pos));
            let world = overworld(&terrain, &changes);
            let request =
                request(view, Place::Area(camera.grid().area()), 1 << level, Medium::HalfBlocks);
            let map = Map::new(&world, Request { cut: camera.cut, ..request }, "", &[]).unwrap();
            assert!(colors(&viewport.show(&world, camera)) == map.colors().cells, "{camera:?}");
        }
    }
}

#[test]
fn after_pans_and_edits_slices_and_scenes_are_as_if_drawn_afresh() {
    let terrain = generator("classic", 42);
    for (view, level) in [(View::Slice, 0), (View::Slice, 1), (View::Iso, -1), (View::Iso, 0)] {
        let (mut camera, mut changes) = (camera(&terrain, view, level), Changes::default());
        let mut viewport = Viewport::default();
        for (by, state) in MOVES.into_iter().zip([GOLD_BLOCK, AIR].into_iter().cycle()) {
            camera.center = camera.shifted(camera.center, by);
            let pos = camera.center.offset(0, -1, 0);
            changes.set(Dimension::Overworld, pos, Some(state));
            viewport.touch(BlockBox::of_block(pos));
            let world = overworld(&terrain, &changes);
            let mut fresh = Viewport::default();
            let shots = [viewport.show(&world, camera), fresh.show(&world, camera)];
            // A cube's grain depends on its place in the volume, so scenes are compared by block.
            assert!(view == View::Iso || shots[0] == shots[1], "{camera:?}");
            for pixel in (0..40).flat_map(|x| (0..24).map(move |y| [x, y])) {
                assert_eq!(viewport.block_at(pixel), fresh.block_at(pixel), "{camera:?}");
            }
        }
    }
}

#[test]
fn nothing_is_drawn_again_for_an_edit_that_is_out_of_sight() {
    let (terrain, changes) = (generator("classic", 42), Changes::default());
    let (world, camera) = (overworld(&terrain, &changes), camera(&terrain, View::Top, 0));
    let mut viewport = Viewport::default();
    let first = viewport.show(&world, camera);
    let far = camera.center.offset(500, 0, 0);
    viewport.touch(BlockBox::of_block(far));
    assert!(Arc::ptr_eq(&first, &viewport.show(&world, camera)));
}

#[test]
fn a_cube_is_hidden_under_the_ground_and_picked_where_it_is_drawn() {
    let (terrain, changes) = (generator("flat", 1), Changes::default());
    let camera = camera(&terrain, View::Iso, -1);
    let mut viewport = Viewport::default();
    viewport.show(&overworld(&terrain, &changes), camera);
    let hidden = |dy| {
        let cover = viewport.cover(camera.center.offset(0, dy, 0));
        (cover.iter().filter(|it| it.is_hidden).count(), cover.len())
    };
    assert_eq!([hidden(0), hidden(-1), hidden(-2)], [(0, 48), (32, 48), (48, 48)]);
    let ground = camera.center.offset(2, -1, 1);
    let [x, y] = camera.pixel_of(ground).unwrap();
    assert_eq!(viewport.block_at([x, y - 2]), Some(ground));
}

#[test]
fn every_view_can_be_shown_in_the_corners_of_the_world() {
    let (terrain, changes) = (generator("classic", 42), Changes::default());
    let corners = [
        BlockPos::new(-WORLD_BORDER, -64, -WORLD_BORDER),
        BlockPos::new(WORLD_BORDER - 1, MAX_Y, WORLD_BORDER - 1),
    ];
    for view in View::ALL {
        for level in [*Camera::levels(view).start(), *Camera::levels(view).end()] {
            let mut viewport = Viewport::default();
            for center in corners {
                let camera = Camera { center, ..camera(&terrain, view, level) };
                assert!(camera.reach().is_in_world(), "{camera:?}");
                assert!(!colors(&viewport.show(&overworld(&terrain, &changes), camera)).is_empty());
            }
        }
    }
}
