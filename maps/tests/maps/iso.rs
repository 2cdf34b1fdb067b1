//! The isometric scene against a fresh one, and against a painter that knows no triangles.

use tinore_core::data::blocks::{AIR, GLASS, GOLD_BLOCK, POPPY, SNOW, STONE, WATER};
use tinore_link::Changes;
use tinore_maps::iso::{Face, Scene, Sight, Volume, Window};
use tinore_maps::paint::{Form, Look};
use tinore_maps::{Area, Grid, Picture};
use tinore_schemas::{BlockPos, Dimension, MAX_Y};

use crate::{generator, overworld, square};

const SIDE: i32 = 20;

/// With its corner at 0, 0, so that a cube is where its block is.
fn volume(name: &str, changes: &Changes) -> Volume {
    let grid = Grid::new(Area::between([0, 0], [SIDE - 1; 2]).unwrap(), square(1)).unwrap();
    Volume::load(&overworld(&generator(name, 42), changes), grid, MAX_Y)
}

/// Numbers below a limit, the same in every run.
fn dice() -> impl FnMut(i32) -> i32 {
    let mut state = 1u64;
    move |limit| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (state >> 33) as i32 % limit
    }
}

fn edit(scene: &mut Scene, ground: i32, roll: &mut impl FnMut(i32) -> i32) {
    let cube = BlockPos::new(roll(SIDE), ground - 4 + roll(12), roll(SIDE));
    scene
        .set(cube, [AIR, AIR, AIR, STONE, GOLD_BLOCK, WATER, GLASS, SNOW, POPPY][roll(9) as usize]);
}

fn ground(volume: &Volume) -> i32 {
    (0..MAX_Y).rfind(|&y| volume.get(BlockPos::new(SIDE / 2, y, SIDE / 2)) != AIR).unwrap()
}

/// Whether a ray from a point towards the sun meets something solid.
fn is_shaded(volume: &Volume, [x, y, z]: [f64; 3]) -> bool {
    // At an odd zoom some pixels lie right on a shadow's edge. They count as south of it.
    let point = [x, y, z + 1e-3];
    let direction = [-1.0, 1.0, 1.0];
    let to_next = |axis: usize| 1.0 - (point[axis] * direction[axis]).rem_euclid(1.0);
    // Just past each wall that the ray crosses, it is in another cube.
    let distances = (-1..SIDE)
        .flat_map(|walls| (0..3).map(move |axis| f64::from(walls) + to_next(axis) + 1e-6));
    distances.filter(|&distance| distance > 0.0).any(|distance| {
        let [x, y, z] =
            [0, 1, 2].map(|axis| (point[axis] + direction[axis] * distance).floor() as i32);
        Look::of(volume.get(BlockPos::new(x, y, z))).form == Form::Solid
    })
}

/// Paints every face of every cube from the back to the front, pixel by pixel.
fn paint_naively(volume: &Volume, window: Window) -> Picture {
    let ([low, high], [width, height]) = (volume.bounds(), window.size);
    let columns = (0..SIDE).flat_map(|x| (0..SIDE).map(move |z| (x, z)));
    let mut cubes: Vec<_> =
        columns.flat_map(|(x, z)| (low.y..=high.y).map(move |y| BlockPos::new(x, y, z))).collect();
    cubes.retain(|&cube| volume.get(cube) != AIR);
    cubes.sort_by_key(|cube| cube.x + cube.y + cube.z);

    let mut pixels = vec![(Sight::default(), [0.0; 3]); (width * height) as usize];
    for cube in cubes {
        let ([middle_x, middle_y], zoom) = (window.pixel_of(cube), window.zoom);
        for row in (middle_y - 3 * zoom).max(0)..(middle_y + 3 * zoom).min(height) {
            for column in (middle_x - 2 * zoom).max(0)..(middle_x + 2 * zoom).min(width) {
                let [across, down] = [column + window.origin[0], row + window.origin[1]]
                    .map(|at| (f64::from(at) + 0.5) / f64::from(zoom));
                // The line of sight is `start + t * (1, 1, 1)`, and is in the cube between two `t`.
                let start = [down + across / 2.0, 0.0, down - across / 2.0];
                let enters =
                    [0, 1, 2].map(|axis| f64::from([cube.x, cube.y, cube.z][axis]) - start[axis]);
                let axis = (0..3).min_by(|&a, &b| enters[a].total_cmp(&enters[b])).unwrap();
                let leaves = enters[axis] + 1.0;
                if enters.iter().any(|&enters| enters >= leaves) {
                    continue;
                }
                let ((sight, point), state) =
                    (&mut pixels[(row * width + column) as usize], volume.get(cube));
                match Look::of(state) {
                    Look { form: Form::Solid, .. } => {
                        let face = [Face::East, Face::Top, Face::South][axis];
                        *sight = Sight { solid: Some((cube, face, state)), ..Sight::default() };
                        *point = start.map(|start| start + leaves);
                    }
                    Look { form: Form::Water, .. } => sight.water += 1,
                    Look { form: Form::Glass, paint } => sight.glass = Some(paint),
                    _ if sight.solid.is_some_and(|(below, ..)| below.offset(0, 1, 0) == cube) => {
                        sight.lying = Some(state)
                    }
                    _ => {}
                }
            }
        }
    }
    let color = |(sight, point): (Sight, [f64; 3])| {
        let is_dark =
            sight.solid.is_some_and(|(_, face, _)| face == Face::East || is_shaded(volume, point));
        sight.color(
            is_dark,
            [point[0], point[2]].iter().all(|at| (at.rem_euclid(1.0) - 0.5).abs() <= 0.25),
        )
    };
    Picture { width: width as usize, pixels: pixels.into_iter().map(color).collect() }
}

#[test]
fn after_each_edit_and_scroll_the_picture_equals_a_fresh_one() {
    let mut roll = dice();
    for (name, zoom) in [("classic", 1), ("density", 2), ("waves", 3)] {
        let volume = volume(name, &Changes::default());
        let ground = ground(&volume);
        let home = Window::around(
            BlockPos::new(SIDE / 2, ground, SIDE / 2),
            [19 * zoom, 13 * zoom + 1],
            zoom,
        );
        let mut scene = Scene::new(volume, home);
        for step in 0..500 {
            match roll(12) {
                0 => scene.scroll([0, 1].map(|i| {
                    home.origin[i] - scene.window().origin[i] + roll(40 * zoom) - 20 * zoom
                })),
                1 | 2 => scene.scroll([roll(9) - 4, roll(9) - 4]),
                _ => edit(&mut scene, ground, &mut roll),
            }
            let fresh = Scene::new(scene.volume().clone(), scene.window());
            assert!(scene.picture() == fresh.picture(), "{name}, step {step}");
        }
    }
}

#[test]
fn an_edited_picture_equals_a_back_to_front_painters() {
    let mut roll = dice();
    for (name, zoom) in [("classic", 4), ("density", 2), ("bareiron", 1)] {
        let volume = volume(name, &Changes::default());
        let (ground, window) = (ground(&volume), Window::whole(&volume, zoom));
        let mut scene = Scene::new(volume, window);
        for edits in [0, 600] {
            (0..edits).for_each(|_| edit(&mut scene, ground, &mut roll));
            scene.scroll([5, -3]);
            assert!(
                *scene.picture() == paint_naively(scene.volume(), scene.window()),
                "{name}, {edits} edits"
            );
        }
    }
}

#[test]
fn the_cursor_knows_when_it_is_behind_something() {
    let (cursor, mut changes) = (BlockPos::new(8, 150, 8), Changes::default());
    changes.set(Dimension::Overworld, cursor, Some(STONE));
    let mut scene = Scene::new(volume("classic", &changes), Window::around(cursor, [40, 40], 2));
    for (offset, state, sixths) in [
        ([-1, -1, -1], STONE, 6),
        ([3, 3, 3], WATER, 6),
        ([0, 1, 0], STONE, 4),
        ([2, 2, 2], STONE, 0),
        ([2, 2, 2], AIR, 4),
    ] {
        scene.set(cursor.offset(offset[0], offset[1], offset[2]), state);
        let pixels = scene.cover(cursor);
        let visible = pixels.iter().filter(|pixel| !pixel.is_hidden).count();
        // At this zoom each of the cube's six triangles has two pixels.
        assert_eq!((pixels.len(), visible), (12, 2 * sixths), "{offset:?}");
    }
}

#[test]
fn dimming_darkens_the_scene_until_it_is_undone() {
    let volume = volume("classic", &Changes::default());
    let mut scene = Scene::new(volume.clone(), Window::whole(&volume, 2));
    let light =
        |picture: &Picture| picture.pixels.iter().map(|pixel| u32::from(pixel[1])).sum::<u32>();
    let before = scene.picture().clone();
    scene.dim(true);
    assert!(light(scene.picture()) < light(&before));
    scene.dim(false);
    assert!(*scene.picture() == before);
}
