//! An isometric scene without edges: it scrolls, and its volume follows in steps.

use tinore_core::terrain::Generator;
use tinore_schemas::{BlockBox, BlockPos};

use super::Camera;
use super::camera::{MOST_OFFSET, SLACK};
use super::flat::seen_in;
use crate::iso::{Scene, Volume, Window};
use crate::{Area, Grid, World};

pub(super) struct Roaming {
    pub scene: Scene,
    /// The x and z of the cube that the volume is around.
    middle: [i32; 2],
    is_dimmed: bool,
}

impl Roaming {
    pub fn new(world: &World<impl Generator + Sync>, camera: &Camera) -> Self {
        let middle = middle(world, camera);
        Self::of(Volume::load(world, grid(camera, middle), camera.ceiling()), middle, camera)
    }

    fn of(volume: Volume, middle: [i32; 2], camera: &Camera) -> Self {
        let window = window(&volume, camera);
        Self { scene: Scene::new(volume, window), middle, is_dimmed: false }.dimmed(camera)
    }

    fn dimmed(mut self, camera: &Camera) -> Self {
        if std::mem::replace(&mut self.is_dimmed, camera.is_dimmed) != camera.is_dimmed {
            self.scene.dim(camera.is_dimmed);
        }
        self
    }

    /// Follows a camera whose cubes stand for the same blocks.
    pub fn updated(
        mut self,
        world: &World<impl Generator + Sync>,
        camera: &Camera,
        stale: &[BlockBox],
    ) -> Self {
        let (wanted, old) = (middle(world, camera), self.scene.window());
        let new = window(self.scene.volume(), camera);
        let floor = self.scene.volume().bounds()[0].y;
        let is_one_cube =
            |it: &BlockBox| it.min == it.max && camera.blocks() == 1 && it.min.y > floor;
        if (0..2).any(|i| (wanted[i] - self.middle[i]).abs() > SLACK)
            || (old.size, old.zoom) != (new.size, new.zoom)
            || !stale.iter().all(is_one_cube)
        {
            let stale: Vec<_> =
                stale.iter().filter_map(|&it| seen_in(camera.plane(), it)).collect();
            let volume = self.scene.into_volume();
            let volume = volume.moved(world, grid(camera, wanted), camera.ceiling(), &stale);
            return Self::of(volume, wanted, camera);
        }
        for pos in stale.iter().map(|it| it.min).filter(|pos| pos.y <= camera.ceiling()) {
            if let Some(cube) = self.scene.volume().cube_of(pos) {
                self.scene.set(cube, world.block(pos));
            }
        }
        if new != old {
            self.scene.scroll([0, 1].map(|i| new.origin[i] - old.origin[i]));
        }
        self.dimmed(camera)
    }

    /// The scene's cube for a block, which may be outside its volume.
    pub fn cube_of(&self, camera: &Camera, pos: BlockPos) -> BlockPos {
        cube_in(self.scene.volume(), camera, pos)
    }

    /// The first block of the solid cube that a pixel shows.
    pub fn block_at(&self, camera: &Camera, pixel: [i32; 2]) -> Option<BlockPos> {
        let (cube, grid) = (self.scene.cube_at(pixel)?, self.scene.volume().grid());
        let y = camera.sea_level + (cube.y - camera.sea_level) * camera.cube_height() as i32;
        Some(BlockPos::new(grid.x(cube.x as usize), y, grid.z(cube.z as usize)))
    }
}

fn cube_in(volume: &Volume, camera: &Camera, pos: BlockPos) -> BlockPos {
    let first = camera.cube(BlockPos::new(volume.grid().x(0), 0, volume.grid().z(0)));
    camera.cube(pos).offset(-first.x, 0, -first.z)
}

fn window(volume: &Volume, camera: &Camera) -> Window {
    camera.window(cube_in(volume, camera, camera.center))
}

/// From high up, the ground that is seen in the middle lies to the north-west.
fn middle(world: &World<impl Generator + Sync>, camera: &Camera) -> [i32; 2] {
    let BlockPos { x, y, z } = camera.center;
    let ground = world.ground(x, z).max(world.sea_level()).min(camera.ceiling());
    let above = ((y - ground) / camera.cube_height() as i32).clamp(-MOST_OFFSET, MOST_OFFSET);
    let cube = camera.cube(camera.center);
    [cube.x - above, cube.z - above]
}

fn grid(camera: &Camera, middle: [i32; 2]) -> Grid {
    let radius = camera.volume_radius();
    Grid::aligned(middle.map(|at| at - radius..at + radius + 1), camera.scale(), Area::WORLD)
}
