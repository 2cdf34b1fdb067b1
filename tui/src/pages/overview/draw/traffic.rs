//! What passes through the game port.

use ratatui::Frame;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::text::{Line, Span};
use ratatui::widgets::{RenderDirection, Sparkline};
use tinore_schemas::admin::Status;

use crate::watch::Watch;
use crate::widgets;
use crate::{format, theme};

pub fn draw(frame: &mut Frame, area: Rect, watch: &Watch) {
    let latest = |total| watch.history.rates(total).next().unwrap_or(0);
    let chunks = format::count(latest(|status| status.traffic.chunks_sent), "chunk") + "/s";
    let inside = widgets::panel(frame, area, "Traffic", &chunks);
    let [out, incoming, chart] = inside.layout(&Layout::vertical([Length(1), Length(1), Fill(1)]));

    let sent: fn(&Status) -> u64 = |status| status.traffic.bytes_out;
    let received: fn(&Status) -> u64 = |status| status.traffic.bytes_in;
    let rows = [(out, "out", theme::ACCENT, sent), (incoming, "in", theme::PLAIN, received)];
    for (area, name, style, total) in rows {
        let rate = Span::styled(format!("{:>7}/s", format::bytes(latest(total))), theme::STRONG);
        let rate = Line::from_iter([Span::styled(format!("{name:<4}"), style), rate]);
        let sum = format!("{} in all", format::bytes(total(&watch.status)));
        widgets::left_and_right(frame, area, rate, Line::styled(sum, theme::FAINT));
    }
    let rates = watch.history.rates(sent).take(chart.width.into());
    let sparkline = Sparkline::default().data(rates).direction(RenderDirection::RightToLeft);
    frame.render_widget(sparkline.style(theme::ACCENT), chart);
}
