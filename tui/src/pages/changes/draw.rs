//! Draws the changes with the selected one's details, or a history.

use ratatui::Frame;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::text::{Line, Span, Text};
use tinore_link::Mode;
use tinore_link::dump::slot_count;
use tinore_link::history::{describe, who};
use tinore_link::names::{block_name, item_name};
use tinore_link::words::damage_warning;
use tinore_schemas::{BlockState, ContainerRecord};

use super::entry::Entry;
use super::state::{Happening, History, State};
use crate::page::Scene;
use crate::theme;
use crate::widgets::{self, Column};

/// From this width on, the details stand beside the table and not below it.
const WIDE: u16 = 130;
const SIDE_WIDTH: u16 = 52;
const BAR_WIDTH: u16 = 24;
/// Of stacks below the table, so that a full chest takes nine rows.
const STACK_COLUMNS: usize = 3;
const FURNACE_SLOTS: [&str; 3] = ["in", "fuel", "out"];

pub const COLUMNS: &[Column<Entry>] = &[
    Column::new("dimension", 10, |it: &Entry| it.dimension().name().into()),
    Column::new("x", 9, |it: &Entry| it.x().to_string().into()).keyed(Entry::x).right(),
    Column::new("y", 4, |it: &Entry| it.y().to_string().into()).keyed(Entry::y).right(),
    Column::new("z", 9, |it: &Entry| it.z().to_string().into()).keyed(Entry::z).right(),
    Column::new(" block", 0, |it: &Entry| format!(" {}", block_name(it.state)).into())
        .keyed(Entry::rank),
];

pub const HISTORY_COLUMNS: &[Column<Happening>] = &[
    Column::new("time (UTC)", 21, |it: &Happening| it.0.to_string().into())
        .sorted(|a, b| a.0.cmp(&b.0)),
    Column::new("who", 16, |it: &Happening| who(it.1, &it.2).into())
        .sorted(|a, b| who(a.1, &a.2).cmp(&who(b.1, &b.2))),
    Column::new("what", 0, |it: &Happening| describe(&it.2).into()),
];

pub fn draw(frame: &mut Frame, area: Rect, state: &mut State, scene: &Scene) {
    if let Some(history) = &mut state.history {
        return draw_history(frame, area, history);
    }
    let (heading, stacks) = detail(state);
    let is_wide = area.width >= WIDE;
    let columns = if is_wide { 1 } else { STACK_COLUMNS };
    let rows = stacks.len().div_ceil(columns);
    let [list, side] = area.layout(&match is_wide {
        true => Layout::horizontal([Fill(1), Length(SIDE_WIDTH)]),
        // The row to spare is where a message or a completion lies.
        false => Layout::vertical([Fill(1), Length(rows as u16 + 4)]),
    });
    draw_list(frame, list, state, scene);

    let place = state.entry().map(|it| format!("{} {}", it.dimension().name(), it.place().1));
    let inside = widgets::panel(frame, side, "Selected", &place.unwrap_or_default());
    let heading = if is_wide { Text::from_iter(heading) } else { Line::from(heading).into() };
    let height = heading.height() as u16 + u16::from(is_wide);
    let [top, rest] = inside.layout(&Layout::vertical([Length(height), Fill(1)]));
    frame.render_widget(heading, top);
    let rows = if is_wide { usize::from(rest.height) } else { rows }.max(1);
    let places = Layout::horizontal(vec![Fill(1); columns.max(stacks.len().div_ceil(rows))]);
    for (stacks, &place) in stacks.chunks(rows).zip(places.spacing(1).split(rest).iter()) {
        frame.render_widget(Text::from(stacks.to_vec()), place);
    }
}

fn draw_list(frame: &mut Frame, area: Rect, state: &mut State, scene: &Scene) {
    let is_backup = scene.watch.mode == Mode::Backup;
    let title = if is_backup { "Changes in a backup, read-only" } else { "Changes" };
    let inside = widgets::panel(frame, area, title, &state.table.figure());
    let usage = &scene.watch.status.changes;
    let banner = match state.loading {
        Some(done) => {
            let percent = (done * 100 / u64::from(usage.used.max(1))).min(100) as u32;
            let mut line = Line::from("Reading ");
            line.extend(widgets::bar(BAR_WIDTH, percent, 100, theme::ACCENT));
            Some(line + Span::raw(format!(" {percent}%")))
        }
        None => damage_warning(usage).map(|warning| Line::styled(warning, theme::BAD)),
    };
    let [rows, foot] = inside.layout(&Layout::vertical([Fill(1), Length(banner.is_some().into())]));
    let empty = if state.loading.is_some() { "" } else { "No block differs from the terrain" };
    state.table.draw(frame, rows, empty);
    frame.render_widget(banner.unwrap_or_default(), foot);
}

/// The selected block and what it replaced, and a line for each stack in it.
fn detail(state: &State) -> (Vec<Span<'static>>, Vec<Line<'static>>) {
    let Some(entry) = state.entry() else { return <_>::default() };
    let name = Span::styled(block_name(entry.state) + " ", theme::STRONG);
    match state.detail.as_ref().filter(|it| it.entry == entry).map(|it| &it.facts) {
        None => (vec![name], Vec::new()),
        Some(Err(cause)) => (vec![name, Span::styled(cause.clone(), theme::BAD)], Vec::new()),
        Some(Ok((terrain, container))) => {
            let terrain = format!("in place of {}", block_name(*terrain));
            (vec![name, terrain.into()], contents(entry.state, container.as_ref()))
        }
    }
}

fn contents(block: BlockState, container: Option<&ContainerRecord>) -> Vec<Line<'static>> {
    let slots = slot_count(block);
    let stacks = container.iter().flat_map(|it| it.slots.iter().take(slots).enumerate());
    let lines = stacks.filter(|(_, stack)| !stack.is_empty()).map(|(slot, stack)| {
        let is_furnace = slots == FURNACE_SLOTS.len();
        let slot = if is_furnace { FURNACE_SLOTS[slot].into() } else { format!("{slot:>2}") };
        let mut line = Line::from(Span::styled(slot, theme::FAINT));
        line.push_span(format!(" {:>2} {}", stack.count, item_name(stack.item)));
        line.extend((stack.damage > 0).then(|| format!(", worn {}", stack.damage).into()));
        line
    });
    let mut lines: Vec<_> = lines.collect();
    if slots > 0 && lines.is_empty() {
        lines.push(Line::styled("It is empty", theme::FAINT));
    }
    lines
}

fn draw_history(frame: &mut Frame, area: Rect, history: &mut History) {
    let inside = widgets::panel(frame, area, &history.title, &history.table.figure());
    let width = usize::from(inside.width);
    // The table cuts long rows short, so the selected one is given in full.
    let selected = history.table.selected().map_or_default(|it| describe(&it.2));
    let mut foot = Text::from_iter(textwrap::wrap(&selected, width));
    foot.lines.resize(2, Line::default());
    let notes = history.notes.iter().flat_map(|note| textwrap::wrap(note, width));
    foot.extend(notes.map(|note| Line::styled(note, theme::FAINT)));
    let layout = Layout::vertical([Fill(1), Length(foot.height() as u16)]).spacing(1);
    let [rows, below] = inside.layout(&layout);
    frame.render_widget(foot, below);
    history.table.draw(frame, rows, "No such edit is in the history");
}
