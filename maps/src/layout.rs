//! From what was asked for to the cells that show it.

use std::num::NonZeroU32;

use tinore_core::data::blocks::BEDROCK;
use tinore_core::terrain::Generator;
use tinore_schemas::{BlockBox, BlockPos, Dimension, MAX_Y, MIN_Y};

use crate::iso::TALLEST_CUBE;
use crate::plane::Plane;
use crate::text::{Page, label_width};
use crate::{Area, Grid, MAX_CELLS, Scale, TooLarge, World};

/// The most lines that a map gives up to its title and legend.
pub(crate) const MOST_FRAME_LINES: u32 = 12;
/// Where an upright slice of the Nether starts: in the bedrock above its rock.
const NETHER_ROOF: i32 = 113;
/// Room above the ground for trees, in an upright slice.
const HEADROOM: i32 = 12;
/// Blocks around those at the middle's height, for hills and hollows to come into a window from.
pub(crate) const ISO_MARGIN: u32 = 24;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum View {
    Height,
    Biome,
    Top,
    Slice,
    Iso,
}

impl View {
    pub const ALL: [Self; 5] = [Self::Height, Self::Biome, Self::Top, Self::Slice, Self::Iso];

    pub fn name(self) -> &'static str {
        ["height", "biome", "top", "slice", "iso"][self as usize]
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Place {
    Area(Area),
    /// As much as fills the page, around an x and a z.
    Around([i32; 2]),
}

/// Where the world is cut open.
///
/// A slice stands upright at `x` or `z`, or lies level at `y` if neither is given; with none of the
/// three it runs from west to east through the middle. Other views of blocks leave out what is above `y`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cut {
    pub x: Option<i32>,
    pub y: Option<i32>,
    pub z: Option<i32>,
}

/// What the map is for, which decides the shape and number of its cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Medium {
    /// A cell to a character.
    Characters,
    /// Two square cells to a character.
    HalfBlocks,
    /// The cells that half-blocks would show, or all those of an area.
    Pixels,
    Values,
}

#[derive(Clone, Copy, Debug)]
pub struct Request {
    pub view: View,
    pub place: Place,
    pub cut: Cut,
    /// Blocks across a cell. By default one, or what fits an area or a slice on a page of text.
    pub scale: Option<NonZeroU32>,
    /// For [`Medium::Pixels`], how many of them across a cell.
    pub zoom: Option<NonZeroU32>,
    pub medium: Medium,
    pub page: Page,
}

impl Request {
    /// A box with the changes that the map needs, found without drawing it.
    pub fn reach(&self, world: &World<impl Generator + Sync>) -> Result<BlockBox, TooLarge> {
        let plane = self.plane(world.dimension);
        // A longer legend leaves fewer rows, and so may bring a coarser scale and a wider map.
        let mut corners = Vec::new();
        for frame in 0..=MOST_FRAME_LINES {
            corners.extend(self.grid(world, frame)?.corners().map(|corner| plane.block(corner)));
        }
        let extreme = |pick: fn(i32, i32) -> i32, y| {
            let both = |a: BlockPos, b: &BlockPos| BlockPos::new(pick(a.x, b.x), y, pick(a.z, b.z));
            corners.iter().fold(corners[0], both)
        };
        Ok(BlockBox { min: extreme(i32::min, MIN_Y), max: extreme(i32::max, MAX_Y) })
    }

    pub(crate) fn center(&self) -> [i32; 2] {
        match self.place {
            Place::Around(center) => center,
            Place::Area(Area { x, z }) => [x, z].map(|[from, to]| from.midpoint(to)),
        }
    }

    pub(crate) fn plane(&self, dimension: Dimension) -> Plane {
        Plane::of(self.view, self.cut, dimension, self.center()[1])
    }

    /// Whether the map's size follows from the page.
    pub(crate) fn fits_page(&self) -> bool {
        let is_text = matches!(self.medium, Medium::Characters | Medium::HalfBlocks);
        matches!(self.place, Place::Around(_)) || is_text && self.scale.is_none()
    }

    /// Pixels across a cell.
    pub fn zoom(&self) -> u32 {
        match (self.medium, self.zoom, self.place) {
            (Medium::Pixels, Some(zoom), _) => zoom.get(),
            (Medium::Pixels, None, Place::Around(_)) => 8,
            (Medium::Pixels, None, Place::Area(_)) if self.view == View::Iso => 4,
            _ => 1,
        }
    }

    /// The cells across and down that the page has beside labels and `frame` lines of text.
    pub(crate) fn room(&self, labels: usize, frame: u32) -> [u32; 2] {
        let Page { columns, lines } = self.page;
        let [columns, lines] = match self.medium {
            Medium::Values => return [columns, lines],
            _ => [columns.saturating_sub(labels as u32), lines.saturating_sub(frame)]
                .map(|n| n.max(1)),
        };
        let is_halved = self.medium != Medium::Characters || self.view == View::Iso;
        [columns, lines << u32::from(is_halved)]
    }

    pub(crate) fn grid(
        &self,
        world: &World<impl Generator + Sync>,
        frame: u32,
    ) -> Result<Grid, TooLarge> {
        let blocks = self.scale.unwrap_or(NonZeroU32::MIN);
        let is_tall = self.medium == Medium::Characters && self.view != View::Iso;
        let scale = if is_tall { Scale::character(blocks) } else { Scale::square(blocks) };
        let (area, scale) = match self.plane(world.dimension) {
            _ if self.view == View::Iso => self.iso_area(scale, frame),
            Plane::Level(_) => self.level_area(scale, frame),
            plane => self.upright_area(world, plane, scale, frame),
        };

        let zoomed = |cells: u64| cells.saturating_mul(u64::from(self.zoom()).pow(2));
        let cells = |[columns, rows]: [u32; 2]| u64::from(columns) * u64::from(rows);
        match self.view {
            _ if self.fits_page() => Grid::new(area, scale),
            View::Iso => Grid::within(
                area,
                scale,
                "2,048 columns and rows together, or 67,108,864 pixels",
                |[columns, rows]| {
                    let across = u64::from(columns + rows);
                    across <= 2048
                        && zoomed(across * (across / 2 + (MAX_Y - MIN_Y) as u64)) <= MAX_CELLS
                },
            ),
            View::Top | View::Slice => {
                Grid::within(area, scale, "16,777,216 cells, or 67,108,864 pixels", |size| {
                    cells(size) <= MAX_CELLS / 4 && zoomed(cells(size)) <= MAX_CELLS
                })
            }
            View::Height | View::Biome => {
                Grid::within(area, scale, "67,108,864 cells or pixels", |size| {
                    zoomed(cells(size)) <= MAX_CELLS
                })
            }
        }
    }

    fn level_area(&self, scale: Scale, frame: u32) -> (Area, Scale) {
        let room = |area: Area| self.room(label_width(area.z) + 1, frame);
        match self.place {
            Place::Area(area) if self.fits_page() => (area, finest(area, scale, room(area))),
            Place::Area(area) => (area, scale),
            Place::Around(center) => {
                let rows_only = Area::around(center, [1, self.room(0, frame)[1]], scale);
                (Area::around(center, room(rows_only), scale), scale)
            }
        }
    }

    /// From above the trees down to the bedrock.
    fn upright_area(
        &self,
        world: &World<impl Generator + Sync>,
        plane: Plane,
        scale: Scale,
        frame: u32,
    ) -> (Area, Scale) {
        let axis = usize::from(matches!(plane, Plane::AtX(_)));
        let middle = self.center()[axis];
        let [from, to] = match self.place {
            Place::Area(area) => [area.x, area.z][axis],
            Place::Around(_) => Area::around([middle, 0], [256, 1], scale).x,
        };
        let columns =
            (from..=to).step_by((to - from) as usize / 128 + 1).map(|at| plane.block([at, 0]));
        let highest =
            columns.map(|pos| world.ground(pos.x, pos.z)).fold(world.sea_level(), i32::max);
        let top = self.cut.y.unwrap_or(match world.dimension {
            Dimension::TheNether => NETHER_ROOF,
            _ => MAX_Y.min(highest + HEADROOM),
        });
        let is_bedrock = |y: i32| {
            world.generator.block_at(world.dimension, plane.block([middle, -y])) == BEDROCK
        };
        let bottom = (MIN_Y..top).take_while(|&y| is_bedrock(y)).last().unwrap_or(MIN_Y);

        let whole = Area { x: [from, to], z: [-top, -bottom] };
        let room = self.room(label_width([top, bottom]) + 1, frame);
        match self.place {
            Place::Area(_) if self.fits_page() => (whole, finest(whole, scale, room)),
            Place::Area(_) => (whole, scale),
            Place::Around(_) => {
                let fitted = || finest(whole, scale, [u32::MAX, room[1]]);
                let scale = if self.scale.is_some() { scale } else { fitted() };
                let reach =
                    (room[1] - 1).saturating_mul(scale.steps()[1]).min(top.abs_diff(bottom));
                (
                    Area {
                        z: [-top, -top + reach as i32],
                        ..Area::around([middle, 0], room, scale)
                    },
                    scale,
                )
            }
        }
    }

    fn iso_area(&self, scale: Scale, frame: u32) -> (Area, Scale) {
        let [width, height] = self.room(0, frame);
        match self.place {
            Place::Area(area) if self.fits_page() => {
                let most = width.saturating_sub(4).min(2 * height.saturating_sub(16)).max(2);
                (area, area.finest_scale(scale, |[columns, rows]| columns + rows <= most))
            }
            Place::Area(area) => (area, scale),
            Place::Around(center) => (
                Area::around(
                    center,
                    [width / 4 + height / 2 + 2 * ISO_MARGIN / scale.steps()[0].min(TALLEST_CUBE);
                        2],
                    scale,
                ),
                scale,
            ),
        }
    }
}

fn finest(area: Area, scale: Scale, room: [u32; 2]) -> Scale {
    area.finest_scale(scale, |[columns, rows]| columns <= room[0] && rows <= room[1])
}
