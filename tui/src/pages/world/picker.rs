//! Choosing the block to place, by searching its name.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use ratatui::Frame;
use ratatui::layout::Constraint::Length;
use ratatui::layout::Rect;
use ratatui::text::{Line, Span};
use ratatui::widgets::Clear;
use tinore_core::data::{Block, blocks};
use tinore_link::names::{block_name, block_names, parse_block, without_namespace};
use tinore_link::words::count;
use tinore_maps::paint::Look;
use tinore_schemas::BlockState;

use super::canvas::swatch;
use super::state::State;
use crate::page::Context;
use crate::theme;
use crate::widgets::{self, Prompt};

const WIDTH: u16 = 44;
const MOST_ROWS: u16 = 16;
/// Offered before anything is typed.
const USUAL: &str = "stone cobblestone stone_bricks bricks oak_planks oak_log glass dirt \
    grass_block sand white_wool torch glowstone chest crafting_table water";

pub struct Picker {
    pub block: BlockState,
    /// The names that match the search. The prompt owns them, so they are gone when it closes.
    matches: Weak<RefCell<Vec<&'static str>>>,
}

impl Default for Picker {
    fn default() -> Self {
        Self { block: blocks::STONE, matches: Weak::new() }
    }
}

/// The names with all of the words, the shortest first.
fn search(text: &str) -> Vec<&'static str> {
    let text = text.to_ascii_lowercase();
    let text = without_namespace(text.split('[').next().unwrap_or_default().trim());
    if text.is_empty() {
        return USUAL.split_whitespace().collect();
    }
    let has_words = |name: &&str| text.split_whitespace().all(|word| name.contains(word));
    let mut names: Vec<_> = block_names().map(|(name, _)| name).filter(has_words).collect();
    names.sort_by_key(|name| name.len());
    names
}

/// The block follows what is typed, and goes back to what it was if the prompt is cancelled.
pub fn ask(picker: &mut Picker, cx: &mut Context<State>) {
    let (matches, before) = (Rc::<RefCell<Vec<_>>>::default(), picker.block);
    picker.matches = Rc::downgrade(&matches);
    let offers = move |text: &str| {
        *matches.borrow_mut() = search(text);
        matches.borrow().iter().map(ToString::to_string).collect()
    };
    let prompt =
        Prompt::new("block").hint("words of a name, or oak_log[axis=x]").completing(offers);
    cx.ask(prompt.live(), move |state, text, _| {
        state.picker.block = before;
        if !text.is_empty() {
            let best = search(text).first().copied().filter(|_| !text.contains('['));
            state.picker.block = parse_block(best.unwrap_or(text))?;
        }
        Ok(())
    });
}

impl Picker {
    pub fn is_open(&self) -> bool {
        self.matches.strong_count() > 0
    }

    /// A block's colour, where there are colours, and its name.
    pub fn label(block: BlockState, is_colored: bool) -> Line<'static> {
        let sample = is_colored.then(|| swatch(Look::of(block).paint.rgb()));
        sample.into_iter().chain([Span::raw(block_name(block))]).collect()
    }

    pub fn draw(&self, frame: &mut Frame, area: Rect, is_colored: bool) {
        let Some(matches) = self.matches.upgrade() else { return };
        let matches = matches.borrow();
        let area = area.centered(Length(WIDTH), Length(MOST_ROWS.min(area.height - 4) + 2));
        frame.render_widget(Clear, area);
        let inside = widgets::panel(frame, area, "Place", &count(matches.len() as u64, "block"));
        let chosen = Block::of(self.block).default_state();
        let place = matches.iter().position(|&name| name == block_name(chosen)).unwrap_or(0);
        let first = (place + 2).min(matches.len()).saturating_sub(inside.height.into());
        let blocks = matches[first..].iter().filter_map(|name| parse_block(name).ok());
        for (row, block) in inside.rows().zip(blocks) {
            let mut line = Self::label(block, is_colored);
            if let Some(name) = line.spans.last_mut().filter(|_| block == chosen) {
                name.style = theme::SELECTED;
            }
            frame.render_widget(line, row);
        }
    }
}
