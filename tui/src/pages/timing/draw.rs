//! A row and a chart for each kind of work, above the table of slow ticks.

use std::time::Duration;

use ratatui::Frame;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::text::{Line, Span};
use ratatui::widgets::{RenderDirection, Sparkline};
use tinore_schemas::admin::{SlowTick, Timing, Work};

use super::state::{State, TICK_MS};
use crate::health::TICK_US;
use crate::page::Scene;
use crate::widgets::{bar, left_and_right, notice, panel};
use crate::{format, theme};

const SHARE_BAR: u16 = 10;
const FIGURES_WIDTH: u16 = 46;

pub fn draw(frame: &mut Frame, area: Rect, state: &mut State, scene: &Scene) {
    let Some(timing) = state.latest.as_ref().filter(|_| scene.is_live()) else {
        let why =
            if scene.is_live() { "Asking the server…" } else { "No server, and so no ticks" };
        return notice(frame, area, why);
    };
    let slow_height = timing.slowest.capacity() as u16 + 3;
    let [work, slow] = area.layout(&Layout::vertical([Fill(1), Length(slow_height)]));
    draw_work(frame, work, state, timing);
    draw_slowest(frame, slow, timing);
}

fn time(micros: u64) -> String {
    match u32::try_from(micros) {
        Ok(short @ ..120_000_000) => format::micros(short),
        _ => format::roughly(Duration::from_micros(micros)),
    }
}

fn draw_work(frame: &mut Frame, area: Rect, state: &State, timing: &Timing) {
    let busy: u64 = Work::ALL.map(|work| state.per_tick(work)).iter().sum();
    let percent = 100.0 * busy as f64 / f64::from(TICK_US);
    let figure = format!("{} of each {TICK_MS} ms, {percent:.1}%", time(busy));
    let inside = panel(frame, area, "Where the time goes", &figure);
    let [heading, rows] = inside.layout(&Layout::vertical([Length(1), Fill(1)]));
    let columns = Layout::horizontal([Length(FIGURES_WIDTH), Fill(1)]);

    let [titles, chart] = heading.layout(&columns);
    let shown = |work| state.history(work).take(chart.width.into());
    let top = Work::ALL.into_iter().flat_map(shown).max().unwrap_or(0).max(1);
    let text = format!("{:<8}{:>8}  {:<15}{:>10}", "work", "a tick", "share", "in all");
    frame.render_widget(Line::styled(text, theme::FAINT), titles);
    let [left, right] = ["each second".into(), format!("up to {}", time(top))]
        .map(|text: String| Line::styled(text, theme::FAINT));
    left_and_right(frame, chart, left, right);

    let height = rows.height / Work::ALL.len() as u16;
    let places = Layout::vertical(Work::ALL.map(|_| Length(height))).split(rows);
    for (work, place) in Work::ALL.into_iter().zip(places.iter()) {
        let ([figures, chart], micros) = (place.layout(&columns), state.per_tick(work));
        let percent = (100 * micros + busy / 2).checked_div(busy).unwrap_or(0) as u32;
        let mut line = Line::from(Span::styled(format!("{:<8}", work.name()), theme::STRONG));
        line.push_span(format!("{:>8}  ", time(micros)));
        line.extend(bar(SHARE_BAR, percent, 100, theme::ACCENT));
        line.push_span(format!("{percent:>4}%{:>10}", time(timing.totals[work])));
        frame.render_widget(line, figures.rows().next_back().unwrap_or_default());
        // Any work at all shows, however much more another kind took.
        let least = top.div_ceil(8 * u64::from(height.max(1)));
        let bars = shown(work).map(|micros| if micros > 0 { micros.max(least) } else { 0 });
        let bars = Sparkline::default().data(bars).max(top).style(theme::ACCENT);
        frame.render_widget(bars.direction(RenderDirection::RightToLeft), chart);
    }
}

fn draw_slowest(frame: &mut Frame, area: Rect, timing: &Timing) {
    let figure = format!("of the last {} minutes", SlowTick::KEPT_SECONDS / 60);
    let inside = panel(frame, area, "Slowest ticks", &figure);
    if timing.slowest.is_empty() {
        return notice(frame, inside, "None: ticks are paused while nobody is online");
    }
    let heading = format!("{:>8}{:>11}{:>9}  cause", "took", "when", "players");
    let rows = timing.slowest.iter().map(|tick| {
        let ago = (timing.uptime_ms / 1000).saturating_sub(tick.uptime_s.into());
        let is_late = tick.micros > TICK_US;
        let took = format!("{:>8}", format::micros(tick.micros));
        let (ago, cause) = (format::roughly(Duration::from_secs(ago)), tick.cause);
        Line::from(vec![
            Span::styled(took, if is_late { theme::BAD } else { theme::STRONG }),
            format!("{ago:>7} ago{:>9}  {:<8}", tick.players, cause.name()).into(),
            format!("{:>4}%  ", tick.cause_percent).into(),
            Span::styled(meaning(cause), theme::FAINT),
        ])
    });
    let lines = [Line::styled(heading, theme::FAINT)].into_iter().chain(rows);
    lines.zip(inside.rows()).for_each(|(line, row)| frame.render_widget(line, row));
}

fn meaning(work: Work) -> &'static str {
    match work {
        Work::Input => "logins, moves, digs and clicks",
        Work::Mobs => "spawning and moving them",
        Work::Fluids => "flowing and falling blocks",
        Work::Chunks => "making and sending terrain",
        Work::Storage => "saving, erasing, compacting",
        Work::Admin => "requests, fills and restores",
        Work::Other => "bodies, items and updates",
    }
}
