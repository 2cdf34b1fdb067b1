//! A line of text being typed, with editing, history and completion.

use crossterm::event::Event;
use ratatui::Frame;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::text::{Line, Span};
use ratatui::widgets::Paragraph;
use tui_input::Input;
use tui_input::backend::crossterm::EventHandler;

use crate::theme;

const HISTORY_LINES: usize = 200;
/// More than any command takes; it bounds what a paste can bring.
const LONGEST_PASTE: usize = 4096;

type Completer = Box<dyn Fn(&str) -> Vec<String>>;

#[derive(Default)]
pub struct Prompt {
    label: String,
    hint: String,
    input: Input,
    completer: Option<Completer>,
    /// What the last word could become, and which of those Tab has put in its place.
    offers: Vec<String>,
    chosen: Option<usize>,
    /// The line of the history that is shown, and what had been typed before.
    recalled: Option<(usize, String)>,
    is_live: bool,
    stays: bool,
}

impl Prompt {
    /// Prompts with the same label share their history.
    pub fn new(label: impl Into<String>) -> Self {
        Self { label: label.into(), ..Self::default() }
    }

    /// Shown while nothing has been typed.
    pub fn hint(self, hint: impl Into<String>) -> Self {
        Self { hint: hint.into(), ..self }
    }

    pub fn starting_with(mut self, text: &str) -> Self {
        self.set(text.into());
        self
    }

    /// `completer` is given the line, and returns what its last word could become.
    pub fn completing(mut self, completer: impl Fn(&str) -> Vec<String> + 'static) -> Self {
        self.completer = Some(Box::new(completer));
        self.offer();
        self
    }

    /// It is answered at every key, and with nothing if it is cancelled.
    pub fn live(self) -> Self {
        Self { is_live: true, ..self }
    }

    /// It stays open for another line.
    pub fn staying(self) -> Self {
        Self { stays: true, ..self }
    }

    pub fn label(&self) -> &str {
        &self.label
    }

    pub fn text(&self) -> &str {
        self.input.value()
    }

    pub fn is_live(&self) -> bool {
        self.is_live
    }

    pub fn stays(&self) -> bool {
        self.stays
    }

    pub fn completes(&self) -> bool {
        self.completer.is_some()
    }

    /// True if the text changed.
    pub fn edit(&mut self, event: &Event) -> bool {
        let has_changed = match event {
            Event::Paste(pasted) => {
                let flat = pasted.trim().chars().map(|it| if it.is_control() { ' ' } else { it });
                for character in flat.take(LONGEST_PASTE) {
                    self.input.handle(tui_input::InputRequest::InsertChar(character));
                }
                true
            }
            _ => self.input.handle_event(event).is_some_and(|changed| changed.value),
        };
        if has_changed {
            self.offer();
        }
        has_changed
    }

    pub fn clear(&mut self) {
        self.recalled = None;
        self.set(String::new());
    }

    fn set(&mut self, text: String) {
        self.input = Input::new(text);
        self.offer();
    }

    fn offer(&mut self) {
        self.offers = self.completer.as_ref().map_or_default(|it| it(self.text()));
        self.chosen = None;
    }

    /// Puts the next or the previous offer in place of the last word.
    pub fn complete(&mut self, by: isize) {
        let count = self.offers.len();
        let from = self.chosen.unwrap_or(if by > 0 { count.saturating_sub(1) } else { 0 });
        let Some(index) = (from + count).saturating_add_signed(by).checked_rem(count) else {
            return;
        };
        let before = self.text().trim_end_matches(|it: char| !it.is_whitespace());
        let text = format!("{before}{}", self.offers[index]);
        if count == 1 {
            self.set(text + " ");
        } else {
            (self.input, self.chosen) = (Input::new(text), Some(index));
        }
    }

    pub fn recall(&mut self, history: &[String], by: isize) {
        let (from, draft) = self.recalled.take().unwrap_or((history.len(), self.text().into()));
        let index = from.saturating_add_signed(by);
        self.set(history.get(index).unwrap_or(&draft).clone());
        self.recalled = (index < history.len()).then_some((index, draft));
    }

    pub fn remember(&self, history: &mut Vec<String>) {
        let text = self.text().trim();
        history.retain(|line| line != text);
        history.extend((!text.is_empty()).then(|| text.into()));
        history.drain(..history.len().saturating_sub(HISTORY_LINES));
    }

    pub fn draw(&self, frame: &mut Frame, area: Rect) {
        let label = Span::styled(format!(" {} › ", self.label), theme::HEADING);
        let [start, rest] =
            area.layout(&Layout::horizontal([Length(label.width() as u16), Fill(1)]));
        frame.render_widget(label, start);
        let scroll = self.input.visual_scroll(rest.width.saturating_sub(1).into());
        let text = match self.text() {
            "" => Span::styled(&self.hint, theme::FAINT),
            text => text.into(),
        };
        frame.render_widget(Paragraph::new(text).scroll((0, scroll as u16)), rest);
        let cursor = self.input.visual_cursor().saturating_sub(scroll) as u16;
        frame.set_cursor_position((rest.x + cursor, rest.y));
    }

    /// The completions on offer, from shortly before the chosen one.
    pub fn offers(&self) -> Option<Line<'_>> {
        let offers = self.offers.iter().enumerate();
        let shown = offers.skip(self.chosen.unwrap_or(0).saturating_sub(2)).take(40);
        let style = |index| if Some(index) == self.chosen { theme::SELECTED } else { theme::FAINT };
        let spans = shown.map(|(index, offer)| Span::styled(format!(" {offer} "), style(index)));
        (!self.offers.is_empty()).then(|| spans.collect())
    }
}
