//! Where the user is in the world and how they look at it: what keys and the mouse move.

use tinore_core::terrain::{Builtin, Generator, NO_GROUND};
use tinore_maps::text::Page;
use tinore_maps::viewport::{Camera, nearest_in_world};
use tinore_maps::{Cut, View};
use tinore_schemas::{BlockPos, Dimension};

/// Where the cursor goes in a column without ground, as around the End's island.
const OVER_THE_VOID: i32 = 64;
/// The map follows a cursor that comes within this share of its size of an edge.
const MARGIN: i32 = 6;

/// How a slice lies. Each passes through the cursor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slicing {
    WestToEast,
    NorthToSouth,
    Level,
}

pub struct Position {
    pub terrain: Builtin,
    pub view: View,
    pub dimension: Dimension,
    pub cursor: BlockPos,
    pub slicing: Slicing,
    /// Whether the top and isometric views leave out what is above the cursor.
    pub is_cut: bool,
    pub page: Page,
    pub is_colored: bool,
    pub players_visited: usize,
    center: BlockPos,
    /// The zoom of the views from above, of slices, and of the isometric view.
    levels: [i32; 3],
}

impl Position {
    /// At the spawn point.
    pub fn new(terrain: Builtin, spawn: BlockPos) -> Self {
        Self {
            terrain,
            view: View::Top,
            dimension: Dimension::Overworld,
            cursor: spawn,
            slicing: Slicing::WestToEast,
            is_cut: false,
            page: Page { columns: 80, lines: 20 },
            is_colored: true,
            players_visited: 0,
            center: spawn,
            levels: [0; 3],
        }
    }

    pub fn camera(&self) -> Camera {
        let BlockPos { x, y, z } = self.cursor;
        let cut = match (self.view, self.slicing) {
            (View::Slice, Slicing::WestToEast) => Cut { z: Some(z), ..Cut::default() },
            (View::Slice, Slicing::NorthToSouth) => Cut { x: Some(x), ..Cut::default() },
            _ => Cut { y: self.is_at_a_level().then_some(y), ..Cut::default() },
        };
        Camera {
            view: self.view,
            dimension: self.dimension,
            sea_level: self.terrain.sea_level(self.dimension),
            center: self.center,
            level: self.levels[self.family()],
            cut,
            page: self.page,
            is_colored: self.is_colored,
            is_dimmed: false,
        }
    }

    fn family(&self) -> usize {
        match self.view {
            View::Slice => 1,
            View::Iso => 2,
            _ => 0,
        }
    }

    fn is_at_a_level(&self) -> bool {
        self.view == View::Slice || self.is_cut && matches!(self.view, View::Top | View::Iso)
    }

    /// Whether the cursor stands for a whole column, and so keeps to the ground.
    pub fn is_from_above(&self) -> bool {
        self.view != View::Iso && !self.is_at_a_level()
    }

    /// The free place above the generated ground or its water.
    pub fn surface(&self, x: i32, z: i32) -> BlockPos {
        let y = match self.terrain.surface_height(self.dimension, x, z) {
            ..=NO_GROUND => OVER_THE_VOID,
            ground => (ground + 1).max(self.terrain.sea_level(self.dimension)),
        };
        nearest_in_world(BlockPos::new(x, y, z))
    }

    pub fn go_to(&mut self, dimension: Dimension, pos: BlockPos) {
        (self.dimension, self.cursor) = (dimension, nearest_in_world(pos));
        self.center = self.cursor;
    }

    pub fn show(&mut self, view: View) {
        (self.view, self.center) = (view, self.cursor);
    }

    pub fn next_dimension(&mut self) {
        self.dimension = Dimension::ALL[(self.dimension as usize + 1) % Dimension::ALL.len()];
        self.go_to(self.dimension, self.surface(self.cursor.x, self.cursor.z));
    }

    /// Turns a slice, or cuts away what is above the cursor.
    pub fn cut(&mut self) {
        match (self.view, self.slicing) {
            (View::Slice, Slicing::WestToEast) => self.slicing = Slicing::NorthToSouth,
            (View::Slice, Slicing::NorthToSouth) => self.slicing = Slicing::Level,
            (View::Slice, Slicing::Level) => self.slicing = Slicing::WestToEast,
            _ => self.is_cut.toggle(),
        }
        self.center = self.cursor;
    }

    /// Moves the cursor by cells. In the isometric view, right is east and down is south.
    pub fn step(&mut self, by @ [right, down]: [i32; 2]) {
        let camera = self.camera();
        let blocks = camera.blocks() as i32;
        self.follow(match self.view {
            View::Iso => self.cursor.offset(right * blocks, 0, down * blocks),
            _ => camera.shifted(self.cursor, by),
        });
    }

    /// Moves the cursor along the axis that the arrows leave: up, or through an upright slice.
    pub fn lift(&mut self, by: i32) {
        self.follow(match (self.view, self.slicing) {
            (View::Slice, Slicing::WestToEast) => self.cursor.offset(0, 0, -by),
            (View::Slice, Slicing::NorthToSouth) => self.cursor.offset(by, 0, 0),
            (View::Iso, _) => self.cursor.offset(0, by * self.camera().cube_height() as i32, 0),
            _ => self.cursor.offset(0, by, 0),
        });
    }

    /// Moves the map and the cursor by quarters of the page.
    pub fn pan(&mut self, quarters: [i32; 2]) {
        let size = self.camera().size();
        self.drag(self.grip(), [0, 1].map(|i| quarters[i] * size[i] / 4));
    }

    /// The middle and the cursor, for a drag to start from.
    pub fn grip(&self) -> [BlockPos; 2] {
        [self.center, self.cursor]
    }

    pub fn drag(&mut self, grip: [BlockPos; 2], pixels: [i32; 2]) {
        let camera = self.camera();
        let [center, cursor] = grip.map(|pos| camera.shifted(pos, pixels));
        self.center = center;
        self.put_cursor(cursor);
        self.keep_cursor_in_sight();
    }

    /// The block that a pixel shows; in the isometric view, one at the cursor's height.
    pub fn block_at(&self, pixel: [i32; 2]) -> BlockPos {
        let camera = self.camera();
        let at = camera.pixel_of(self.cursor).unwrap_or(pixel);
        camera.shifted(self.cursor, [0, 1].map(|i| pixel[i] - at[i]))
    }

    pub fn put_cursor(&mut self, pos: BlockPos) {
        let pos = nearest_in_world(pos);
        self.cursor = if self.is_from_above() { self.surface(pos.x, pos.z) } else { pos };
    }

    /// Zooms out by levels, or in. The cursor keeps its place on the page.
    pub fn zoom(&mut self, by: i32) {
        let (before, levels) = (self.camera().pixel_of(self.cursor), Camera::levels(self.view));
        let level = self.levels[self.family()];
        self.levels[self.family()] = (level + by).clamp(*levels.start(), *levels.end());
        if self.levels[self.family()] == level {
            return;
        }
        self.center = self.cursor;
        let camera = self.camera();
        if let Some((before, middle)) = before.zip(camera.pixel_of(self.cursor)) {
            self.center = camera.shifted(self.cursor, [0, 1].map(|i| middle[i] - before[i]));
        }
    }

    /// As after the page has shrunk.
    pub fn keep_cursor_in_sight(&mut self) {
        if self.room_around_cursor().iter().any(|&pixels| pixels < 0) {
            self.center = self.cursor;
        }
    }

    fn follow(&mut self, to: BlockPos) {
        let (from, before) = (self.cursor, self.room_around_cursor());
        self.put_cursor(to);
        let (to, after, size) = (self.cursor, self.room_around_cursor(), self.camera().size());
        if (0..2).any(|i| after[i] < before[i].min(size[i] / MARGIN)) {
            let center = self.center.offset(to.x - from.x, to.y - from.y, to.z - from.z);
            self.center = nearest_in_world(center);
        }
        self.keep_cursor_in_sight();
    }

    /// Pixels to the nearer edge of the page, across and down.
    fn room_around_cursor(&self) -> [i32; 2] {
        let camera = self.camera();
        let (pixel, size) = (camera.pixel_of(self.cursor).unwrap_or([-1; 2]), camera.size());
        [0, 1].map(|i| pixel[i].min(size[i] - 1 - pixel[i]))
    }
}
