//! Puts a painting on the screen, with the cursor, the spawn point, mobs and players over it.

use ratatui::buffer::{Buffer, Cell};
use ratatui::layout::{Position, Rect};
use ratatui::style::{Modifier, Style};
use ratatui::text::{Line, Span};
use tinore_maps::color::{Rgb, mix, rgb};
use tinore_maps::iso::{Covered, Face};
use tinore_maps::paint::VOID;
use tinore_maps::viewport::{Camera, Cells};
use tinore_maps::{Drawing, Group, SPAWN, Sign, View};
use tinore_schemas::BlockPos;
use tinore_schemas::admin::MobKind;

use super::painter::Painting;
use crate::theme;

pub const PLAYER: Sign = (b'P', rgb(0xFFF200));
const BEHIND_SIGNS: Rgb = rgb(0x15151A);
const CURSOR: Rgb = rgb(0xFFFFFF);
const HIDDEN_CURSOR: Rgb = rgb(0xFF2B3A);

pub fn sign_of(kind: MobKind) -> Sign {
    match kind {
        MobKind::Chicken => (b'h', rgb(0xFFFFFF)),
        MobKind::Cow => (b'c', rgb(0xE0A060)),
        MobKind::Pig => (b'p', rgb(0xFF8CE0)),
        MobKind::Sheep => (b's', rgb(0xFFFFFF)),
        MobKind::Zombie => (b'Z', rgb(0x3BFF3B)),
    }
}

/// Something that stands in the world.
pub struct Pin<'a> {
    pub pos: BlockPos,
    pub sign: Sign,
    /// What the legend calls its sign.
    pub kind: &'static str,
    /// Written beside it.
    pub name: Option<&'a str>,
}

impl Pin<'_> {
    pub fn spawn(pos: BlockPos) -> Self {
        Self { pos, sign: SPAWN, kind: "spawn", name: None }
    }

    /// Its column and line, if it is on the page.
    pub fn place(&self, camera: &Camera) -> Option<Position> {
        place(camera, camera.pixel_of(self.pos)?)
    }
}

fn place(camera: &Camera, pixel @ [x, y]: [i32; 2]) -> Option<Position> {
    let is_inside = (0..2).all(|i| (0..camera.size()[i]).contains(&pixel[i]));
    is_inside.then(|| Position::new(x as u16, (y / camera.rows_per_line()) as u16))
}

fn sign(camera: &Camera, (symbol, ink): Sign) -> Span<'static> {
    let style = Style::new().fg(theme::rgb(ink)).bg(theme::rgb(BEHIND_SIGNS)).bold();
    let style = if camera.is_colored { style } else { style.reversed() };
    Span::styled(char::from(symbol).to_string(), style)
}

pub fn swatch(ink: Rgb) -> Span<'static> {
    Span::styled("██ ", theme::rgb(ink))
}

fn half_blocks(cell: &mut Cell, [upper, lower]: [Rgb; 2]) {
    cell.set_symbol("▀").set_fg(theme::rgb(upper)).set_bg(theme::rgb(lower));
}

/// A painting for a larger page, as just after a resize, is cut off.
pub fn draw(buffer: &mut Buffer, area: Rect, painting: &Painting, pins: &[Pin]) {
    let camera = &painting.shot.camera;
    let on_screen = |at: Position| {
        Some(Position::new(area.x + at.x, area.y + at.y)).filter(|&at| area.contains(at))
    };
    let [left, top] = painting.shot.origin;
    for at in Rect::new(0, 0, area.width, area.height).positions() {
        let (cell, x) = (&mut buffer[(area.x + at.x, area.y + at.y)], i32::from(at.x) - left);
        match &painting.shot.cells {
            Cells::Colors(drawing) => {
                let half = |half| cell_of(drawing, [x, 2 * i32::from(at.y) + half - top]);
                half_blocks(cell, [0, 1].map(|it| half(it).unwrap_or(VOID)));
            }
            Cells::Symbols(drawing) => {
                cell.set_char(cell_of(drawing, [x, i32::from(at.y) - top]).map_or(' ', char::from));
            }
        }
    }

    let pixels = cursor(painting);
    for &(pixel, tint) in &pixels {
        let Some(at) = place(camera, pixel).and_then(on_screen) else { continue };
        match &painting.shot.cells {
            Cells::Colors(drawing) => {
                let halves = [pixel[1] & !1, pixel[1] | 1].map(|y| {
                    let under = cell_of(drawing, [pixel[0] - left, y - top]).unwrap_or(VOID);
                    let over = pixels.iter().find(|it| it.0 == [pixel[0], y]);
                    over.map_or(under, |(_, tint)| mix(under, tint.color, tint.percent))
                });
                buffer[at].reset();
                half_blocks(&mut buffer[at], halves);
            }
            Cells::Symbols(_) => _ = buffer[at].set_char(tint.symbol).set_style(Modifier::REVERSED),
        }
    }

    let placed = || pins.iter().filter_map(|pin| Some((on_screen(pin.place(camera)?)?, pin)));
    let mut taken = Vec::new();
    for (at, pin) in placed() {
        buffer.set_span(at.x, at.y, &sign(camera, pin.sign), 1);
        taken.push(Rect::new(at.x, at.y, 1, 1));
    }
    // A name goes to the right or the left of its sign, and in a crowd is left out.
    for (at, pin, name) in placed().filter_map(|(at, pin)| Some((at, pin, pin.name?))) {
        let width = name.len() as u16 + 1;
        let sides =
            [(Some(at.x + 1), format!(" {name}")), (at.x.checked_sub(width), format!("{name} "))];
        let mut sides =
            sides.into_iter().filter_map(|(x, text)| Some((Rect::new(x?, at.y, width, 1), text)));
        let is_free =
            |room: Rect| area.union(room) == area && !taken.iter().any(|it| it.intersects(room));
        if let Some((room, text)) = sides.find(|&(room, _)| is_free(room)) {
            buffer.set_string(room.x, room.y, text, sign(camera, pin.sign).style);
            taken.push(room);
        }
    }
}

fn cell_of<T: Copy>(drawing: &Drawing<T>, [x, y]: [i32; 2]) -> Option<T> {
    let column = usize::try_from(x).ok().filter(|&column| column < drawing.width)?;
    drawing.cells.get(usize::try_from(y).ok()? * drawing.width + column).copied()
}

#[derive(Clone, Copy)]
struct Tint {
    color: Rgb,
    percent: i32,
    symbol: char,
}

/// A cube that is red and chequered where it is hidden, or in a flat view a cross with an open middle.
fn cursor(painting: &Painting) -> Vec<([i32; 2], Tint)> {
    let camera = &painting.shot.camera;
    if camera.view == View::Iso {
        let tint = |it: &Covered| match (it.is_hidden, it.face) {
            (true, _) => {
                let percent = if (it.pixel[0] + it.pixel[1]) & 1 == 0 { 90 } else { 35 };
                Tint { color: HIDDEN_CURSOR, percent, symbol: 'x' }
            }
            (_, Face::Top) => Tint { color: CURSOR, percent: 80, symbol: 'O' },
            (_, Face::South) => Tint { color: rgb(0xB14DFF), percent: 85, symbol: 'O' },
            (_, Face::East) => Tint { color: rgb(0x6A1FB8), percent: 85, symbol: 'O' },
        };
        return painting.cover.iter().map(|it| (it.pixel, tint(it))).collect();
    }
    let Some([x, y]) = camera.pixel_of(painting.spot.pos) else { return Vec::new() };
    if !camera.is_colored {
        let bracket = |dx, symbol| ([x + dx, y], Tint { color: CURSOR, percent: 100, symbol });
        return vec![bracket(-1, '>'), bracket(1, '<')];
    }
    // Light and dark, so that it shows on snow as in a cave.
    let arm = |[dx, dy]: [i32; 2]| {
        [(2, CURSOR), (3, BEHIND_SIGNS), (4, CURSOR)].map(|(reach, color)| {
            ([x + dx * reach, y + dy * reach], Tint { color, percent: 100, symbol: '+' })
        })
    };
    [[1, 0], [-1, 0], [0, 1], [0, -1]].into_iter().flat_map(arm).collect()
}

/// The signs on the page and then the view's own keys, as many as fit.
pub fn legend(painting: &Painting, pins: &[Pin], width: u16) -> Line<'static> {
    fn keys<T: Copy>(
        groups: &[Group<T>],
        sample: impl Fn(T) -> Span<'static>,
    ) -> Vec<[Span<'static>; 2]> {
        let mut all = Vec::new();
        for Group { heading, keys } in groups.iter().filter(|group| !group.keys.is_empty()) {
            // Names explain themselves, and numbers do not.
            all.extend(heading.ends_with("y:").then(|| ["".into(), (*heading).into()]));
            all.extend(keys.iter().map(|key| [sample(key.sample), key.meaning.clone().into()]));
        }
        all
    }
    let mut entries = Vec::new();
    for pin in pins.iter().filter(|pin| pin.name.is_none()) {
        let entry = [sign(&painting.shot.camera, pin.sign), format!(" {}", pin.kind).into()];
        if pin.place(&painting.shot.camera).is_some() && !entries.contains(&entry) {
            entries.push(entry);
        }
    }
    entries.extend(match &painting.shot.cells {
        Cells::Colors(drawing) => keys(&drawing.legend, swatch),
        Cells::Symbols(drawing) => {
            keys(&drawing.legend, |it| format!("[{}] ", char::from(it)).into())
        }
    });
    let mut line = Line::from(" ");
    for [sample, meaning] in entries {
        if line.width() + sample.width() + meaning.width() > width.into() {
            break;
        }
        line.extend([sample, meaning, "  ".into()]);
    }
    line
}
