//! How each cell of a frame looks: two characters, in colour or as symbols.

use ratatui::style::{Modifier, Style};
use ratatui::text::Span;
use tinore_core::data::Block;
use tinore_link::Surroundings;
use tinore_maps::color::{Rgb, lighten};
use tinore_maps::paint::{Form, Look, VOID};
use tinore_maps::{block_symbols, color_legend};
use tinore_schemas::BlockState;
use tinore_schemas::admin::{Figure, MobKind, ViewCell, ViewMode};

use crate::theme;

const FOLLOWED: [&str; 8] = ["@↓", "@↙", "@←", "@↖", "@↑", "@↗", "@→", "@↘"];
const WHITE: Rgb = [255; 3];

pub struct Cells {
    /// `None` where the player cannot see.
    pub spans: Vec<Option<Span<'static>>>,
    /// Each with its meaning: the figures, and then the blocks, the most common first.
    pub key: Vec<(Span<'static>, String)>,
}

impl Cells {
    pub fn of(frame: &Surroundings, has_colour: bool) -> Self {
        let (mut spans, blocks) = if has_colour { coloured(frame) } else { lettered(frame) };
        let window = frame.window;
        let followed = mark(FOLLOWED[usize::from(window.facing % 8)], [0; 3], WHITE);
        let mut key = vec![(followed.clone(), frame.name.to_string())];
        for (span, cell) in spans.iter_mut().zip(&frame.cells) {
            let Some((sign, meaning)) = cell.figure().map(sign) else { continue };
            if !key.iter().any(|(known, _)| *known == sign) {
                key.push((sign.clone(), meaning.into()));
            }
            *span = sign;
        }
        key[1..].sort_by(|a, b| a.1.cmp(&b.1));
        key.extend(blocks);
        if let Some(centre) = window.index_of(window.centre.x, window.centre.z) {
            spans[centre] = followed;
        }
        let seen = spans.into_iter().zip(&frame.cells);
        Self { spans: seen.map(|(span, cell)| cell.block().map(|_| span)).collect(), key }
    }
}

type Ground = (Vec<Span<'static>>, Vec<(Span<'static>, String)>);

fn state(cell: &ViewCell) -> BlockState {
    cell.block().and_then(Block::from_index).map_or(BlockState::AIR, Block::default_state)
}

fn mark(text: &'static str, ink: Rgb, ground: Rgb) -> Span<'static> {
    // Reversed, so that it stands out without colour too.
    let style = Style::new().fg(theme::rgb(ground)).bg(theme::rgb(ink));
    Span::styled(text, style.add_modifier(Modifier::BOLD | Modifier::REVERSED))
}

fn sign(figure: Figure) -> (Span<'static>, &'static str) {
    let Figure::Mob(kind) = figure else {
        return (mark("@ ", WHITE, [0x20, 0x50, 0xD0]), "player");
    };
    let sign = match kind {
        MobKind::Zombie => mark("Zo", WHITE, [0xC0, 0x20, 0x20]),
        animal => mark(&animal.name()[..2], WHITE, [0x70, 0x30, 0x80]),
    };
    (sign, kind.name())
}

/// Whether it is a solid block at the height of the player's head.
fn is_wall(frame: &Surroundings, cell: &ViewCell) -> bool {
    let feet = frame.window.centre.y;
    frame.window.mode == ViewMode::Sight
        && cell.height(feet) == Some(feet + 1)
        && Look::of(state(cell)).form == Form::Solid
}

/// From above, slopes are lit from the north-west. At a player's level, what is lower is darker.
fn light(frame: &Surroundings, index: usize) -> i32 {
    let (window, cells) = (frame.window, &frame.cells);
    let Some(own) = cells[index].height(window.centre.y) else { return 0 };
    if window.mode == ViewMode::Sight {
        return 14 * (own - window.centre.y);
    }
    let width = usize::from(window.width);
    let before = [index.checked_sub(width), (!index.is_multiple_of(width)).then(|| index - 1)];
    let rises = before.into_iter().filter_map(|at| Some(own - cells[at?].height(own)?));
    6 * rises.sum::<i32>().clamp(-4, 4)
}

fn lit(frame: &Surroundings, index: usize) -> Rgb {
    let Look { form, paint } = Look::of(state(&frame.cells[index]));
    if form == Form::Clear { VOID } else { lighten(paint.rgb(), light(frame, index)) }
}

/// A frame does not say what a flower or a torch stands on, so it borrows the ground beside it.
fn ground_beside(frame: &Surroundings, index: usize) -> Option<Rgb> {
    let at = frame.window.place_of(index);
    let sides = [(-1, 0), (1, 0), (0, -1), (0, 1)].into_iter();
    let mut sides = sides.filter_map(|(dx, dz)| frame.window.index_of(at.x + dx, at.z + dz));
    let is_ground = |cell| Look::of(state(cell)).form == Form::Solid && !is_wall(frame, cell);
    sides.find(|&side| is_ground(&frame.cells[side])).map(|side| lit(frame, side))
}

fn swatch(ground: Rgb) -> Span<'static> {
    Span::styled("  ", Style::new().bg(theme::rgb(ground)))
}

fn coloured(frame: &Surroundings) -> Ground {
    let span = |(index, cell)| {
        let own = lit(frame, index);
        let dark = || lighten(own, -35);
        let (text, ink, ground) = match Look::of(state(cell)).form {
            _ if is_wall(frame, cell) => ("▒▒", dark(), own),
            Form::Speck => ("''", own, ground_beside(frame, index).unwrap_or_else(dark)),
            // Ink that draws nothing would nearly double what the terminal is sent.
            _ => return swatch(own),
        };
        Span::styled(text, Style::new().fg(theme::rgb(ink)).bg(theme::rgb(ground)))
    };
    let key = color_legend(frame.cells.iter().map(state)).keys.into_iter();
    let key = key.map(|it| (swatch(it.sample), it.meaning));
    (frame.cells.iter().enumerate().map(span).collect(), key.collect())
}

fn lettered(frame: &Surroundings) -> Ground {
    let drawing = block_symbols(frame.window.width.into(), frame.cells.iter().map(state));
    let span = |(symbol, cell): (u8, _)| match is_wall(frame, cell) {
        true => Span::styled(format!("{0}█", char::from(symbol)), theme::STRONG),
        false => Span::raw(format!("{} ", char::from(symbol))),
    };
    let key =
        drawing.legend.into_iter().flat_map(|group| group.keys).filter(|it| it.sample != b' ');
    let key = key.map(|it| (Span::raw(format!("{} ", char::from(it.sample))), it.meaning));
    (drawing.cells.into_iter().zip(&frame.cells).map(span).collect(), key.collect())
}
