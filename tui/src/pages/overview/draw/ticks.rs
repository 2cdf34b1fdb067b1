//! Ticks a second, and a chart of the time that they take.

use ratatui::Frame;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use tinore_link::Mode;
use tinore_schemas::admin::TickStats;

use crate::watch::Watch;
use crate::widgets;
use crate::{format, theme};

struct Series {
    name: &'static str,
    /// Tells the series apart where there is no colour.
    fill: &'static str,
    style: Style,
    micros: fn(&TickStats) -> u32,
}

/// Lowest first.
const SERIES: [Series; 3] = [
    Series { name: "median", fill: SOLID, style: theme::GOOD, micros: |ticks| ticks.p50_us },
    Series { name: "p99", fill: "▒", style: theme::ACCENT, micros: |ticks| ticks.p99_us },
    Series { name: "worst", fill: "░", style: theme::NOTABLE, micros: |ticks| ticks.max_us },
];

const SOLID: &str = "█";
const EIGHTHS: [&str; 7] = ["▁", "▂", "▃", "▄", "▅", "▆", "▇"];
const SCALE_WIDTH: u16 = 8;
const WIDE_LEGEND: u16 = 50;

pub fn draw(frame: &mut Frame, area: Rect, watch: &Watch) {
    let now = watch.status.ticks;
    let is_ticking = watch.mode == Mode::Live && !now.paused;
    let rate = match watch.mode {
        _ if is_ticking => format!("{} a second", now.per_second),
        Mode::Live => "paused".into(),
        Mode::Stopped | Mode::Backup => String::new(),
    };
    let inside = widgets::panel(frame, area, "Ticks", &rate);
    let [legend, chart] = inside.layout(&Layout::vertical([Length(1), Fill(1)]));
    let [scale, plot] = chart.layout(&Layout::horizontal([Length(SCALE_WIDTH), Fill(1)]));

    let columns = watch.history.newest_first().take(plot.width.into());
    let columns: Vec<_> = columns
        .map(|status| if status.ticks.paused { TickStats::default() } else { status.ticks })
        .collect();
    let worst = columns.iter().map(|ticks| ticks.max_us).max().unwrap_or(0);
    if !is_ticking && worst == 0 {
        let why = match watch.mode {
            Mode::Live => "Ticks start when a player joins",
            _ => "No server is running",
        };
        return widgets::notice(frame, inside, why);
    }

    let entries = SERIES.iter().flat_map(|Series { name, fill, style, micros }| {
        let time = if is_ticking { format::micros(micros(&now)) } else { "-".into() };
        let key = if legend.width >= WIDE_LEGEND { format!("{fill} ") } else { String::new() };
        [Span::styled(format!("{key}{name} "), *style), Span::styled(time + "  ", theme::STRONG)]
    });
    frame.render_widget(Line::from_iter(entries), legend);

    let top = round_up(worst);
    for (label, y) in [(format::micros(top), scale.y), ("0".into(), scale.bottom() - 1)] {
        let label = Line::styled(format!("{label} "), theme::FAINT).right_aligned();
        frame.render_widget(label, Rect { y, height: 1, ..scale });
    }
    for (x, ticks) in (plot.left()..plot.right()).rev().zip(&columns) {
        draw_column(frame, Rect { x, width: 1, ..plot }, ticks, top);
    }
}

/// One second: the median as a solid bar, with the other two shaded above it.
fn draw_column(frame: &mut Frame, column: Rect, ticks: &TickStats, top: u32) {
    let eighths = |series: &Series| {
        (u64::from((series.micros)(ticks)) * 8 * u64::from(column.height)).div_ceil(top.into())
    };
    for (row, y) in (0..).zip((column.top()..column.bottom()).rev()) {
        let Some(series) = SERIES.iter().find(|series| eighths(series) > row * 8) else { break };
        let symbol = match EIGHTHS.get((eighths(series) - row * 8 - 1) as usize) {
            Some(partial) if series.fill == SOLID => partial,
            _ => series.fill,
        };
        frame.buffer_mut()[(column.x, y)].set_symbol(symbol).set_style(series.style);
    }
}

/// The next of 100, 200, 500, 1,000 and so on, so that the scale seldom moves.
fn round_up(micros: u32) -> u32 {
    let mut steps = (2..9).flat_map(|power| [1, 2, 5].map(|digit| digit * 10_u32.pow(power)));
    steps.find(|&step| step >= micros).unwrap_or(micros)
}
