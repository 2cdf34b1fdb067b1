//! A map that is moved about while its world changes. It draws what a [`Map`](crate::Map) draws, and
//! samples only what has come into view or was edited.

mod camera;
mod flat;
mod roaming;

use std::sync::Arc;

use tinore_core::terrain::Generator;
use tinore_schemas::{BlockBox, BlockPos};

pub use self::camera::{Camera, nearest_in_world};
use self::flat::Flat;
use self::roaming::Roaming;
use crate::color::Rgb;
use crate::iso::Covered;
use crate::views::Layer;
use crate::{Drawing, View, World};

/// With more edited boxes than this, one box around them all is sampled.
const MOST_STALE: usize = 64;

#[derive(Debug, PartialEq, Eq)]
pub enum Cells {
    /// Two rows to a line of text.
    Colors(Drawing<Rgb>),
    Symbols(Drawing<u8>),
}

/// What a camera saw.
#[derive(Debug, PartialEq, Eq)]
pub struct Shot {
    pub camera: Camera,
    /// Where the cells start: 0, 0 except at the edges of the world.
    pub origin: [i32; 2],
    pub cells: Cells,
}

enum Sheet {
    Flat(Flat),
    Iso(Roaming),
}

/// For one generator: another world takes a new viewport.
#[derive(Default)]
pub struct Viewport {
    last: Option<(Arc<Shot>, Sheet)>,
    stale: Vec<BlockBox>,
}

impl Viewport {
    /// Says that blocks in a box, in the dimension last shown, are now different.
    pub fn touch(&mut self, area: BlockBox) {
        self.stale.push(area);
        if self.stale.len() > MOST_STALE {
            self.stale = vec![self.stale.drain(..).fold(area, BlockBox::union)];
        }
    }

    /// Gives the last shot again if nothing has changed.
    pub fn show(&mut self, world: &World<impl Generator + Sync>, camera: Camera) -> Arc<Shot> {
        let (mut stale, reach) = (std::mem::take(&mut self.stale), camera.reach());
        stale.retain(|it| it.max.x >= reach.min.x && it.min.x <= reach.max.x);
        stale.retain(|it| it.max.z >= reach.min.z && it.min.z <= reach.max.z);
        if let Some((shot, _)) =
            self.last.as_ref().filter(|it| it.0.camera == camera && stale.is_empty())
        {
            return shot.clone();
        }
        let cells = |it: &Camera| (it.view, it.dimension, it.scale(), it.plane());
        let last = self.last.take().filter(|(shot, _)| cells(&shot.camera) == cells(&camera));
        let sheet = match last.map(|(_, sheet)| sheet) {
            Some(Sheet::Flat(mut flat)) => {
                flat.update(world, &camera, &stale);
                Sheet::Flat(flat)
            }
            Some(Sheet::Iso(roaming)) => Sheet::Iso(roaming.updated(world, &camera, &stale)),
            None if camera.view == View::Iso => Sheet::Iso(Roaming::new(world, &camera)),
            None => Sheet::Flat(Flat::new(world, &camera)),
        };
        let (origin, cells) = match &sheet {
            Sheet::Flat(flat) => (camera.grid_origin(), flat.draw(camera.is_colored)),
            Sheet::Iso(it) if camera.is_colored => ([0, 0], Cells::Colors(it.scene.colors())),
            Sheet::Iso(it) => ([0, 0], Cells::Symbols(it.scene.symbols())),
        };
        self.last.insert((Arc::new(Shot { camera, origin, cells }), sheet)).0.clone()
    }

    /// The pixels of the last shot that a block's cube covers; none unless that was isometric.
    pub fn cover(&self, pos: BlockPos) -> Vec<Covered> {
        self.iso().map_or_default(|(camera, it)| it.scene.cover(it.cube_of(camera, pos)))
    }

    /// The solid block that a pixel of the last shot shows, if that was isometric.
    pub fn block_at(&self, pixel: [i32; 2]) -> Option<BlockPos> {
        self.iso().and_then(|(camera, it)| it.block_at(camera, pixel)).map(nearest_in_world)
    }

    fn iso(&self) -> Option<(&Camera, &Roaming)> {
        match &self.last {
            Some((shot, Sheet::Iso(roaming))) => Some((&shot.camera, roaming)),
            _ => None,
        }
    }
}
