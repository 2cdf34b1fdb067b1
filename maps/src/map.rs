//! A finished map: a view's cells, with marks, a title, coordinates and a legend.

use std::io::{self, Write};

use tinore_core::terrain::Generator;
use tinore_schemas::{BlockPos, Dimension, MAX_Y};

use crate::color::{Depth, Rgb};
use crate::iso::{Scene, Volume, Window};
use crate::layout::MOST_FRAME_LINES;
use crate::marks::{CHANGED, Mark, Pin, Sign, draw_diamond, pin_marks};
use crate::plane::Plane;
use crate::text::{self, Ascii, Style, label_width, plain, wrap};
use crate::views::{Biomes, Layer, Slice, Tops};
use crate::{
    Drawing, Grid, Group, Heights, Medium, Picture, Place, Request, TooLarge, Values, View, World,
};

pub struct Map {
    request: Request,
    grid: Grid,
    plane: Plane,
    title: Vec<String>,
    layer: Box<dyn Layer>,
    pins: Vec<Pin>,
    /// Cells with changes, in the views that show only what was generated.
    changed: Vec<usize>,
}

impl Map {
    /// `name` starts the title, and says whose world this is.
    pub fn new(
        world: &World<impl Generator + Sync>,
        request: Request,
        name: &str,
        marks: &[Mark],
    ) -> Result<Self, TooLarge> {
        // A legend's length is known only after sampling. This is enough for most, in characters.
        let mut frame = match request.view {
            View::Height | View::Biome => 4,
            View::Iso if request.medium == Medium::Characters => 3,
            _ => MOST_FRAME_LINES.min(2 + 300u32.div_ceil(request.page.columns.max(1))),
        };
        loop {
            let map = Self::sample(world, request, request.grid(world, frame)?, frame, name, marks);
            let needed = match request.medium {
                _ if !request.fits_page() => 0,
                Medium::Characters => map.frame_lines(Ascii, &map.symbols()),
                Medium::HalfBlocks | Medium::Pixels => map.frame_lines(Depth::True, &map.colors()),
                Medium::Values => 0,
            };
            if needed <= frame || frame == MOST_FRAME_LINES {
                return Ok(map);
            }
            frame = needed.min(MOST_FRAME_LINES);
        }
    }

    fn sample(
        world: &World<impl Generator + Sync>,
        request: Request,
        grid: Grid,
        frame: u32,
        name: &str,
        marks: &[Mark],
    ) -> Self {
        let plane = request.plane(world.dimension);
        let ceiling = plane.ceiling();
        let cell = |pos| {
            let [across, down] = plane.place(pos)?;
            grid.cell_of(across, down).map(|(column, row)| [column as i32, row as i32])
        };
        let mut pins = pin_marks(marks, cell);
        let layer: Box<dyn Layer> = match request.view {
            View::Height => Box::new(Heights::sample(world.generator, world.dimension, grid)),
            View::Biome => Box::new(Biomes::sample(world, grid)),
            View::Top => Box::new(Tops::sample(world, grid, ceiling)),
            View::Slice => Box::new(Slice::sample(world, grid, |at| plane.block(at))),
            View::Iso => {
                let scene =
                    scene(world, request, Volume::load(world, grid, ceiling), ceiling, frame);
                pins = pin_marks(marks, |pos| {
                    let (window, cube) = (scene.window(), scene.volume().cube_of(pos)?);
                    let pixel @ [x, y] = window.pixel_of(cube);
                    let is_inside = (0..2).all(|i| (0..window.size[i]).contains(&pixel[i]));
                    is_inside.then_some([x, y >> i32::from(request.medium == Medium::Characters)])
                });
                Box::new(scene)
            }
        };
        let changed = match request.view {
            View::Height | View::Biome => world.changes_in(grid).map(|(cell, ..)| cell).collect(),
            _ => Vec::new(),
        };
        let title =
            wrap(title(request, world.dimension, grid, name).into_iter().map(plain), request.page);
        Self { request, grid, plane, title, layer, pins, changed }
    }

    pub fn grid(&self) -> Grid {
        self.grid
    }

    /// The block of the top left cell; in a view from above, at the height where looking starts.
    pub fn corner(&self) -> BlockPos {
        self.plane.block([self.grid.x(0), self.grid.z(0)])
    }

    /// The axes along which columns and rows advance.
    pub fn axes(&self) -> [char; 2] {
        match self.plane {
            Plane::Level(_) => ['x', 'z'],
            Plane::AtX(_) => ['z', 'y'],
            Plane::AtZ(_) => ['x', 'y'],
        }
    }

    /// With no marks. An isometric map has none.
    pub fn values(&self) -> Option<Values<'_>> {
        self.layer.values()
    }

    pub fn symbols(&self) -> Drawing<u8> {
        self.marked(
            self.layer.symbols(),
            |sign| sign.0,
            |drawing, [x, y], symbol| {
                drawing.cells[y as usize * drawing.width + x as usize] = symbol;
            },
        )
    }

    pub fn colors(&self) -> Drawing<Rgb> {
        self.marked(
            self.layer.colors(),
            |sign| sign.1,
            |drawing, at, color| {
                let mut picture =
                    Picture { width: drawing.width, pixels: std::mem::take(&mut drawing.cells) };
                draw_diamond(&mut picture, at, color);
                drawing.cells = picture.pixels;
            },
        )
    }

    fn marked<T: Copy>(
        &self,
        mut drawing: Drawing<T>,
        pick: fn(Sign) -> T,
        draw: fn(&mut Drawing<T>, [i32; 2], T),
    ) -> Drawing<T> {
        self.changed.iter().for_each(|&cell| drawing.cells[cell] = pick(CHANGED));
        for (at, sign) in self.pins.iter().filter_map(|pin| Some((pin.at?, pin.sign))) {
            draw(&mut drawing, at, pick(sign));
        }
        let changed = (!self.changed.is_empty()).then_some((pick(CHANGED), "changed"));
        let pins =
            self.pins.iter().filter_map(|pin| Some((pick(pin.sign), pin.meaning.as_deref()?)));
        drawing.legend.push(Group::new("", changed.into_iter().chain(pins)));
        drawing
    }

    pub fn write_png(&self, out: impl Write) -> io::Result<()> {
        let Drawing { width, cells, .. } = self.colors();
        // An isometric scene is drawn at its zoom, with straight edges.
        let zoom = if self.request.view == View::Iso { 1 } else { self.request.zoom() };
        Picture { width, pixels: cells }.write_png(zoom as usize, out)
    }

    pub fn write_ascii(&self, out: &mut impl Write) -> io::Result<()> {
        self.write_text(Ascii, &self.symbols(), out)
    }

    pub fn write_half_blocks(&self, depth: Depth, out: &mut impl Write) -> io::Result<()> {
        self.write_text(depth, &self.colors(), out)
    }

    fn frame_lines<S: Style>(&self, style: S, drawing: &Drawing<S::Cell>) -> u32 {
        let axis = usize::from(self.request.view != View::Iso);
        (self.title.len() + axis + style.legend(&drawing.legend, self.request.page).len()) as u32
    }

    fn write_text<S: Style>(
        &self,
        style: S,
        drawing: &Drawing<S::Cell>,
        out: &mut impl Write,
    ) -> io::Result<()> {
        self.title.iter().try_for_each(|line| writeln!(out, "{line}"))?;
        let mut lines = style.lines(&drawing.cells, drawing.width);
        if self.request.view == View::Iso {
            lines.try_for_each(|line| writeln!(out, "{line}"))?;
        } else {
            let (grid, [across, down]) = (self.grid, self.axes());
            let label = |row| if down == 'y' { -grid.z(row) } else { grid.z(row) };
            let width = label_width([label(0), label(grid.rows() - 1)]);
            let corner = format!("{down}\\{across}");
            writeln!(
                out,
                "{corner:>width$} {}",
                text::axis(grid.columns(), |column| grid.x(column))
            )?;
            for (index, line) in lines.enumerate() {
                writeln!(out, "{:>width$} {line}", label(index * S::ROWS))?;
            }
        }
        style
            .legend(&drawing.legend, self.request.page)
            .iter()
            .try_for_each(|line| writeln!(out, "{line}"))
    }
}

fn scene(
    world: &World<impl Generator + Sync>,
    request: Request,
    volume: Volume,
    ceiling: i32,
    frame: u32,
) -> Scene {
    let ([x, z], zoom) = (request.center(), request.zoom() as i32);
    let middle = BlockPos::new(x, world.ground(x, z).max(world.sea_level()).min(ceiling) + 1, z);
    let window = match (request.place, volume.cube_of(middle)) {
        (Place::Around(_), Some(cube)) => {
            let y = cube.y.max(volume.bounds()[0].y);
            Window::around(
                BlockPos { y, ..cube },
                request.room(0, frame).map(|n| n as i32 * zoom),
                2 * zoom,
            )
        }
        _ => Window::whole(&volume, zoom),
    };
    Scene::new(volume, window)
}

/// In parts, between which a line may end.
fn title(request: Request, dimension: Dimension, grid: Grid, name: &str) -> Vec<String> {
    let (view, [across, down]) = (request.view, grid.steps());
    let mut parts = vec![format!("{name};")];
    parts.extend((dimension != Dimension::Overworld).then(|| format!("{};", dimension.name())));
    parts.push(match request.plane(dimension) {
        Plane::AtX(x) => format!("slice at x {x};"),
        Plane::AtZ(z) => format!("slice at z {z};"),
        Plane::Level(y) if view == View::Slice => format!("slice at y {y};"),
        Plane::Level(MAX_Y) => format!("{};", view.name()),
        Plane::Level(y) => format!("{} up to y {y};", view.name()),
    });
    if view == View::Iso {
        let [x, z] = request.center();
        parts.extend([format!("around {x},{z};"), "north is up and right;".into()]);
    }
    parts.push(match (view, request.medium) {
        (View::Iso, _) if across == 1 => "a cube is a block".into(),
        (View::Iso, _) => format!("a cube is {across} blocks wide"),
        (_, Medium::Characters) => format!("a character is {across} x {down} blocks"),
        _ => format!("a character is {across} x {} blocks", 2 * down),
    });
    parts
}
