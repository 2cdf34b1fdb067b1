//! The sampled cells of a view other than the isometric one.

use tinore_core::terrain::Generator;
use tinore_schemas::BlockBox;

use super::{Camera, Cells};
use crate::marks::CHANGED;
use crate::plane::Plane;
use crate::reuse::carry_over;
use crate::views::{Biomes, Layer, Slice, Tiled, Tops};
use crate::{Area, Drawing, Grid, Group, Heights, View, World};

enum Sampled {
    Height(Heights),
    Biome(Biomes),
    Top(Tops),
    Slice(Slice),
}

pub(super) struct Flat {
    grid: Grid,
    sampled: Sampled,
    /// Which cells have changes, in the views that show only what was generated.
    changed: Option<Vec<bool>>,
}

impl Flat {
    pub fn new(world: &World<impl Generator + Sync>, camera: &Camera) -> Self {
        let (grid, plane) = (camera.grid(), camera.plane());
        let sampled = match camera.view {
            View::Height => {
                Sampled::Height(Heights::sample(world.generator, world.dimension, grid))
            }
            View::Biome => Sampled::Biome(Biomes::sample(world, grid)),
            View::Slice => Sampled::Slice(Slice::sample(world, grid, |at| plane.block(at))),
            View::Top | View::Iso => Sampled::Top(Tops::sample(world, grid, camera.ceiling())),
        };
        let is_generated = matches!(camera.view, View::Height | View::Biome);
        Self { grid, sampled, changed: is_generated.then(|| changed(world, grid)) }
    }

    /// Follows a camera that differs in nothing but its place and size.
    pub fn update(
        &mut self,
        world: &World<impl Generator + Sync>,
        camera: &Camera,
        stale: &[BlockBox],
    ) {
        let (grids, plane) = ([self.grid, camera.grid()], camera.plane());
        let stale: Vec<_> = stale.iter().filter_map(|&area| seen_in(plane, area)).collect();
        match &mut self.sampled {
            Sampled::Height(layer) => retile(layer, grids, &[], |part| {
                Heights::sample(world.generator, world.dimension, part)
            }),
            Sampled::Biome(layer) => retile(layer, grids, &[], |part| Biomes::sample(world, part)),
            Sampled::Top(layer) => {
                retile(layer, grids, &stale, |part| Tops::sample(world, part, camera.ceiling()));
            }
            Sampled::Slice(layer) => {
                retile(layer, grids, &stale, |part| {
                    Slice::sample(world, part, |at| plane.block(at))
                });
            }
        }
        let carry =
            |cells| carry_over((grids[0], cells), grids[1], &stale, |part| changed(world, part));
        (self.grid, self.changed) = (grids[1], self.changed.take().map(carry));
    }

    pub fn draw(&self, is_colored: bool) -> Cells {
        let layer: &dyn Layer = match &self.sampled {
            Sampled::Height(layer) => layer,
            Sampled::Biome(layer) => layer,
            Sampled::Top(layer) => layer,
            Sampled::Slice(layer) => layer,
        };
        match is_colored {
            true => Cells::Colors(self.marked(layer.colors(), CHANGED.1)),
            false => Cells::Symbols(self.marked(layer.symbols(), CHANGED.0)),
        }
    }

    fn marked<T: Copy>(&self, mut drawing: Drawing<T>, mark: T) -> Drawing<T> {
        if let Some(changed) = self.changed.as_ref().filter(|changed| changed.contains(&true)) {
            let cells =
                drawing.cells.iter_mut().zip(changed).filter(|&(_, &is_changed)| is_changed);
            cells.for_each(|(cell, _)| *cell = mark);
            drawing.legend.insert(0, Group::new("", [(mark, "changed")]));
        }
        drawing
    }
}

fn retile<L: Tiled>(
    layer: &mut L,
    [old, new]: [Grid; 2],
    stale: &[Area],
    sample: impl Fn(Grid) -> L,
) {
    let take = |layer: &mut L| std::mem::take(layer.cells());
    *layer.cells() = carry_over((old, take(layer)), new, stale, |part| take(&mut sample(part)));
    layer.set_grid(new);
}

fn changed(world: &World<impl Generator + Sync>, grid: Grid) -> Vec<bool> {
    let mut cells = vec![false; grid.columns() * grid.rows()];
    world.changes_in(grid).for_each(|(cell, ..)| cells[cell] = true);
    cells
}

/// The part of a plane's grid in which a box can show.
pub(super) fn seen_in(plane: Plane, BlockBox { min, max }: BlockBox) -> Option<Area> {
    let (x, y, z) = ([min.x, max.x], [min.y, max.y], [min.z, max.z]);
    let upright = |across, at, [from, to]: [i32; 2]| {
        (from..=to).contains(&at).then_some(Area { x: across, z: [-y[1], -y[0]] })
    };
    match plane {
        Plane::Level(_) => Some(Area { x, z }),
        Plane::AtX(at) => upright(z, at, x),
        Plane::AtZ(at) => upright(x, at, z),
    }
}
