//! Draws the World page: the views, what is under the cursor, the map and its legend.

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::text::{Line, Span};
use tinore_link::names::block_name;
use tinore_link::words::{describe_spec, grouped};
use tinore_maps::View;
use tinore_maps::viewport::Camera;
use tinore_schemas::{BlockPos, Dimension, MAX_Y, MIN_Y};

use super::canvas::{self, PLAYER, Pin, sign_of};
use super::painter::{Painting, Spot, Wish};
use super::picker::Picker;
use super::position::{Position, Slicing};
use super::state::{State, lines};
use crate::page::Scene;
use crate::theme;
use crate::widgets::{self, left_and_right};

pub fn draw(frame: &mut Frame, page: Rect, state: &mut State, scene: &Scene) {
    let Some(map) = &mut state.map else {
        let text = "This server has a generator of its own, so its terrain cannot be drawn here.";
        return widgets::notice(frame, page, text);
    };
    let ([seed, views, under, area, legend], position) = (lines(scene), &mut map.position);
    position.fit(scene);
    let BlockPos { x, z, .. } = position.cursor;
    let wish = Wish {
        terrain: map.painter.terrain,
        camera: Camera { is_dimmed: state.picker.is_open(), ..position.camera() },
        cursor: position.cursor,
        is_from_above: position.is_from_above() && position.cursor == position.surface(x, z),
        pick: state.pick,
    };
    let painting = map.painter.paint(wish);
    let current = painting.as_deref().filter(|painting| painting.wish == wish);
    if let Some(current) = current.filter(|_| state.pick.is_some()) {
        (position.cursor, state.pick) = (current.spot.pos, None);
    }

    frame
        .render_widget(Line::styled(format!(" {}", describe_spec(&map.spec)), theme::STRONG), seed);
    let mut rest = Rect { x: views.x + 1, width: views.width - 1, ..views };
    state.buttons.clear();
    for view in View::ALL {
        let style = if view == position.view { theme::SELECTED } else { theme::FAINT };
        let name = Span::styled(format!(" {} ", view.name()), style);
        let width = name.width() as u16;
        frame.render_widget(name, rest);
        state.buttons.push((Rect { width, ..rest }, view));
        rest = Rect { x: rest.x + width, width: rest.width - width, ..rest };
    }
    let news = match state.reading {
        _ if scene.watch.fault.is_some() => "stale ".into(),
        Some(read) => format!("reading changes: {} ", grouped(read)),
        None if current.is_none() => "drawing… ".into(),
        None => String::new(),
    };
    // News is brief, so on a narrow page it takes the place of the scale.
    let title = format!("  {}", title(position));
    let has_room = title.len() + news.len() < rest.width.into();
    let title = if has_room || news.is_empty() { title } else { String::new() };
    left_and_right(frame, rest, title.into(), Line::styled(news, theme::NOTABLE));

    let mut brush = Line::default();
    if position.view == View::Iso && scene.is_writable() {
        brush = Picker::label(state.picker.block, position.is_colored) + Span::raw(" ");
        brush.spans.insert(0, Span::styled("places ", theme::FAINT));
    }
    let Some(painting) = &painting else { return };
    let pins = pins(scene, painting.shot.camera.dimension, map.spawn);
    let spot = current.map_or_else(|| coordinates(position.cursor).into(), |it| spot(it, &pins));
    left_and_right(frame, under, spot, brush);
    canvas::draw(frame.buffer_mut(), area, painting, &pins);
    frame.render_widget(canvas::legend(painting, &pins, legend.width), legend);
    state.picker.draw(frame, area, position.is_colored);
}

fn title(position: &Position) -> String {
    let (camera, BlockPos { x, y, z }) = (position.camera(), position.cursor);
    let place = match (camera.view, position.slicing) {
        (View::Slice, Slicing::WestToEast) => format!(" at z {z}"),
        (View::Slice, Slicing::NorthToSouth) => format!(" at x {x}"),
        (View::Slice, Slicing::Level) => format!(" at y {y}"),
        _ if camera.ceiling() < MAX_Y => format!(" up to y {}", camera.ceiling()),
        _ => String::new(),
    };
    let scale = match (camera.view, camera.blocks()) {
        (View::Iso, 1) => "north is ↗".into(),
        (View::Iso, blocks) => format!("{} blocks a cube", grouped(blocks)),
        (_, blocks) => {
            format!("{} blocks across", grouped(blocks.saturating_mul(camera.page.columns)))
        }
    };
    format!("{}{place}, {scale}", camera.dimension.name())
}

fn coordinates(BlockPos { x, y, z }: BlockPos) -> Span<'static> {
    Span::styled(format!(" x {x}  y {y}  z {z}"), theme::STRONG)
}

fn spot(painting: &Painting, pins: &[Pin]) -> Line<'static> {
    let (Spot { pos, state, is_changed, biome, ground }, camera) =
        (painting.spot, &painting.shot.camera);
    let mut line = Line::from_iter([coordinates(pos), format!("  {}", block_name(state)).into()]);
    line.extend(is_changed.then(|| Span::styled(", changed", theme::NOTABLE)));
    let is_hidden = !painting.cover.is_empty() && painting.cover.iter().all(|it| it.is_hidden);
    line.extend(is_hidden.then(|| Span::styled(", hidden", theme::BAD)));
    let is_here = |pin: &&Pin| match camera.view {
        View::Iso => pin.pos == pos,
        _ => pin.place(camera).is_some_and(|at| Some(at) == Pin::spawn(pos).place(camera)),
    };
    let here = pins.iter().rfind(is_here).map(|pin| pin.name.unwrap_or(pin.kind));
    line.extend(here.map(|name| Span::styled(format!(", {name}"), theme::ACCENT)));
    let ground =
        (ground >= MIN_Y && camera.view != View::Iso).then(|| format!(", ground at y {ground}"));
    line + Span::styled(format!("  {}{}", biome.name(), ground.unwrap_or_default()), theme::FAINT)
}

/// Later ones are drawn over earlier ones.
fn pins<'a>(scene: &Scene<'a>, dimension: Dimension, spawn: BlockPos) -> Vec<Pin<'a>> {
    let mobs = scene.watch.mobs.iter().filter(|mob| mob.dimension == dimension).map(|mob| Pin {
        pos: mob.pos.block(),
        sign: sign_of(mob.kind),
        kind: mob.kind.name(),
        name: None,
    });
    let players = scene.watch.players.iter().filter(|player| player.dimension == dimension);
    let players = players.map(|player| Pin {
        pos: player.pos.block(),
        sign: PLAYER,
        kind: "player",
        name: Some(player.name.as_str()),
    });
    let spawn = (dimension == Dimension::Overworld).then(|| Pin::spawn(spawn));
    spawn.into_iter().chain(mobs).chain(players).collect()
}
