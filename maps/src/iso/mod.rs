//! The isometric view: a window on a [`Volume`] that keeps, for each triangle of the screen, the
//! nearest face and its depth. Edits and scrolling repaint only what they change.

mod geometry;
mod pillar;
mod shade;
mod volume;

use std::collections::HashMap;
use std::ops::Range;

use rayon::prelude::*;
use tinore_schemas::{BlockPos, BlockState};

pub use self::geometry::Face;
use self::geometry::{Depth, Spot, Triangle, mirrored};
pub use self::volume::{Sight, Volume};
pub(crate) use self::volume::{TALLEST_CUBE, level};
use crate::Picture;
use crate::color::Rgb;
use crate::paint::{Form, Look, VOID};

/// The part of the endless picture that a scene shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Window {
    /// The top left pixel. Pixel 0, 0 is at the far bottom corner of cube 0, 0, 0.
    pub origin: [i32; 2],
    /// At least one pixel each way.
    pub size: [i32; 2],
    /// A cube is twice this many pixels wide and high.
    pub zoom: i32,
}

impl Window {
    /// Shows all of a volume, with a margin.
    pub fn whole(volume: &Volume, zoom: i32) -> Self {
        let [low, high] = volume.bounds();
        let origin = [-(high.z + 3), -(high.y + 3)];
        let end = [high.x + 3, (high.x + high.z + 3) / 2 - low.y + 2];
        Self {
            origin: origin.map(|at| at * zoom),
            size: [0, 1].map(|i| (end[i] - origin[i]) * zoom),
            zoom,
        }
    }

    pub fn around(cube: BlockPos, size: [i32; 2], zoom: i32) -> Self {
        let middle = Self { origin: [0, 0], size, zoom }.pixel_of(cube);
        Self { origin: [0, 1].map(|i| middle[i] - size[i] / 2), size, zoom }
    }

    /// Where the middle of a cube's floor is in the window.
    pub fn pixel_of(self, BlockPos { x, y, z }: BlockPos) -> [i32; 2] {
        let down = ((x + z + 1 - 2 * y) * self.zoom).div_euclid(2);
        [(x - z) * self.zoom - self.origin[0], down - self.origin[1]]
    }

    /// The columns and rows of triangles that may touch it. Their numbers never change.
    fn triangles(self) -> [Range<i32>; 2] {
        let first =
            [self.origin[0].div_euclid(self.zoom), 2 * self.origin[1].div_euclid(self.zoom)];
        let count = [self.size[0] / self.zoom + 2, 2 * (self.size[1] / self.zoom) + 5];
        [0, 1].map(|i| first[i]..first[i] + count[i])
    }
}

/// A pixel of a cube, such as a cursor, that is tested against the scene and is no part of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Covered {
    pub pixel: [i32; 2],
    pub face: Face,
    /// Whether something solid is in front of it.
    pub is_hidden: bool,
}

/// One triangle of the depth grid.
#[derive(Clone, Copy, Default)]
struct Cell {
    depth: Depth,
    sight: Sight,
    /// For each half of the face, as the sun divides it.
    is_dark: [bool; 2],
    colors: [Rgb; 2],
}

pub struct Scene {
    volume: Volume,
    window: Window,
    is_dimmed: bool,
    /// The window's triangles, in rows.
    cells: Vec<Cell>,
    /// The depth grid as seen from the sun, wherever a visible face has needed it.
    sun: HashMap<Triangle, Depth>,
    picture: Picture,
}

impl Scene {
    pub fn new(volume: Volume, window: Window) -> Self {
        let ([columns, rows], [width, height]) = (window.triangles(), window.size);
        let cells = vec![Cell::default(); columns.len() * rows.len()];
        let picture =
            Picture { width: width as usize, pixels: vec![VOID; width as usize * height as usize] };
        let mut scene =
            Self { volume, window, is_dimmed: false, cells, sun: HashMap::new(), picture };
        scene.fill(|_| true);
        scene.paint([0..width, 0..height]);
        scene
    }

    pub fn picture(&self) -> &Picture {
        &self.picture
    }

    pub fn volume(&self) -> &Volume {
        &self.volume
    }

    pub(crate) fn into_volume(self) -> Volume {
        self.volume
    }

    pub fn window(&self) -> Window {
        self.window
    }

    /// What each triangle shows.
    pub fn sights(&self) -> impl Iterator<Item = &Sight> {
        self.cells.iter().map(|cell| &cell.sight)
    }

    /// The pixels of the window that a cube covers.
    pub fn cover(&self, cube: BlockPos) -> Vec<Covered> {
        let ([x, y], zoom) = (self.window.pixel_of(cube), self.window.zoom);
        let near =
            (y - 2 * zoom..=y + zoom).flat_map(|y| (x - zoom..x + zoom).map(move |x| [x, y]));
        let covered = |pixel| {
            let (triangle, cell) = self.cell_at(pixel)?;
            let (_, depth) = Triangle::of_block(cube).into_iter().find(|it| it.0 == triangle)?;
            Some(Covered { pixel, face: triangle.face_at(depth).1, is_hidden: cell.depth > depth })
        };
        near.filter_map(covered).collect()
    }

    /// The solid cube that a pixel of the window shows.
    pub fn cube_at(&self, pixel: [i32; 2]) -> Option<BlockPos> {
        Some(self.cell_at(pixel)?.1.sight.solid?.0)
    }

    fn cell_at(&self, pixel: [i32; 2]) -> Option<(Triangle, &Cell)> {
        let Window { origin, zoom, .. } = self.window;
        let triangle = Spot::of_pixel([0, 1].map(|i| origin[i] + pixel[i]), zoom).triangle;
        Some((triangle, &self.cells[index(&self.window.triangles(), triangle)?]))
    }

    /// Places or removes a cube. That touches its six triangles in each depth grid, and the faces
    /// that its shadow reaches or leaves.
    pub fn set(&mut self, cube: BlockPos, state: BlockState) {
        self.volume.set(cube, state);
        let mut touched = vec![cube];
        for (triangle, depth) in Triangle::of_block(mirrored(cube)) {
            if let Some(lit) = self.sun.get_mut(&triangle).filter(|lit| **lit <= depth) {
                let was_lit = std::mem::replace(lit, self.volume.sunlit_depth(triangle));
                let faces = [was_lit, *lit].into_iter().filter(|&depth| depth != Depth::MIN);
                touched.extend(faces.map(|depth| mirrored(triangle.face_at(depth).0)));
            }
        }
        touched.sort();
        touched.dedup();
        for (triangle, depth) in Triangle::of_block(cube) {
            if let Some(at) = index(&self.window.triangles(), triangle)
                .filter(|&at| self.cells[at].depth <= depth)
            {
                (self.cells[at].depth, self.cells[at].sight) = self.volume.sight(triangle);
            }
        }
        for cube in touched {
            for (triangle, _) in Triangle::of_block(cube) {
                index(&self.window.triangles(), triangle).into_iter().for_each(|at| self.light(at));
            }
            let ([x, y], zoom) = (self.window.pixel_of(cube), self.window.zoom);
            self.paint([x - zoom..x + zoom, y - 2 * zoom..y + zoom + 1]);
        }
    }

    /// Moves the window by pixels, and paints the edges that come into it.
    pub fn scroll(&mut self, by: [i32; 2]) {
        let before = self.window.triangles();
        self.window.origin = [0, 1].map(|i| self.window.origin[i] + by[i]);
        let (after, [width, height]) = (self.window.triangles(), self.window.size);
        shift(&mut self.cells, after[0].len(), [0, 1].map(|i| after[i].start - before[i].start));
        shift(&mut self.picture.pixels, width as usize, by);
        // What has scrolled away is forgotten now and then, by starting the sun's grid afresh.
        let is_stale = self.sun.len() > 4 * self.cells.len();
        if is_stale {
            self.sun.clear();
        }
        self.fill(|triangle| is_stale || index(&before, triangle).is_none());
        let edge = |by: i32, size: i32| if by < 0 { 0..-by } else { size - by..size };
        self.paint([edge(by[0], width), 0..height]);
        self.paint([0..width, edge(by[1], height)]);
    }

    /// Puts the whole scene in shadow, as behind a block picker, or takes it out again.
    pub fn dim(&mut self, is_dimmed: bool) {
        self.is_dimmed = is_dimmed;
        (0..self.cells.len()).for_each(|at| self.light(at));
        self.paint(self.window.size.map(|size| 0..size));
    }

    fn fill(&mut self, is_new: impl Fn(Triangle) -> bool + Sync) {
        let [columns, rows] = self.window.triangles();
        let triangle = |at: usize| {
            Triangle::at([
                columns.start + (at % columns.len()) as i32,
                rows.start + (at / columns.len()) as i32,
            ])
        };
        let new = self.cells.par_iter_mut().enumerate().filter(|&(at, _)| is_new(triangle(at)));
        let trace = |(at, cell): (usize, &mut Cell)| {
            (cell.depth, cell.sight) = self.volume.sight(triangle(at));
            at
        };
        let traced: Vec<_> = new.map(trace).collect();
        traced.into_iter().for_each(|at| self.light(at));
    }

    fn light(&mut self, at: usize) {
        let cell = &mut self.cells[at];
        cell.is_dark = match cell.sight.solid {
            Some((cube, face @ (Face::Top | Face::South), _)) => [0, 1].map(|half| {
                let (triangle, depth) =
                    Triangle::of_block(mirrored(cube))[2 * face as usize + half];
                let lit =
                    *self.sun.entry(triangle).or_insert_with(|| self.volume.sunlit_depth(triangle));
                lit > depth || self.is_dimmed
            }),
            _ => [true; 2],
        };
        let [first, second] = cell.is_dark;
        let color = cell.sight.color(first, false);
        cell.colors =
            [color, if first == second { color } else { cell.sight.color(second, false) }];
    }

    /// Paints a rectangle of the window's pixels from the depth grid.
    fn paint(&mut self, [across, down]: [Range<i32>; 2]) {
        let (Window { origin, size: [width, height], zoom }, triangles) =
            (self.window, self.window.triangles());
        let pixel = |x: i32, y: i32| {
            let spot = Spot::of_pixel([origin[0] + x, origin[1] + y], zoom);
            let cell = &self.cells[index(&triangles, spot.triangle)?];
            let half = cell.sight.solid.map_or(0, |(_, face, _)| spot.sun_half(face));
            let is_speck = cell.sight.lying.is_some_and(|it| Look::of(it).form == Form::Speck)
                && spot.is_central();
            Some(if is_speck {
                cell.sight.color(cell.is_dark[half], true)
            } else {
                cell.colors[half]
            })
        };
        let [first, end] =
            [down.start, down.end].map(|y| y.clamp(0, height) as usize * width as usize);
        let rows = self.picture.pixels[first..end].par_chunks_mut(width as usize).with_min_len(32);
        rows.enumerate().for_each(|(index, row)| {
            for x in across.start.max(0)..across.end.min(width) {
                row[x as usize] = pixel(x, down.start.max(0) + index as i32).unwrap_or(VOID);
            }
        });
    }
}

#[inline]
fn index([columns, rows]: &[Range<i32>; 2], triangle: Triangle) -> Option<usize> {
    let [column, row] = triangle.place();
    (columns.contains(&column) && rows.contains(&row))
        .then(|| (row - rows.start) as usize * columns.len() + (column - columns.start) as usize)
}

/// Moves rows of items against a window that moved `by`. What comes in at the edges is stale.
fn shift<T: Copy>(items: &mut [T], width: usize, by: [i32; 2]) {
    let offset = i64::from(by[1]) * width as i64 + i64::from(by[0]);
    let distance = items.len().min(offset.unsigned_abs() as usize);
    match offset {
        0.. => items.copy_within(distance.., 0),
        _ => items.copy_within(..items.len() - distance, distance),
    }
}
