//! Drawings as lines of text: plain ASCII, or half-blocks coloured by escape sequences.

use std::fmt::Write as _;

use crate::color::{Depth, Rgb, nearest_of_16, nearest_of_256};
use crate::{Group, Key};

const COLUMNS_PER_LABEL: usize = 12;
const RESET: &str = "\x1b[0m";

/// The characters across and down that a map with its frame may fill.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Page {
    pub columns: u32,
    pub lines: u32,
}

/// How cells of one type are written.
pub trait Style: Copy {
    type Cell: Copy;
    /// Rows of cells to a line of text.
    const ROWS: usize;

    /// One line, from up to [`Self::ROWS`] rows.
    fn line(self, cells: &[Self::Cell], width: usize) -> String;

    /// A legend's sample, three characters wide.
    fn sample(self, cell: Self::Cell) -> String;

    fn lines(self, cells: &[Self::Cell], width: usize) -> impl Iterator<Item = String> {
        cells.chunks(Self::ROWS * width).map(move |cells| self.line(cells, width))
    }

    fn legend(self, groups: &[Group<Self::Cell>], page: Page) -> Vec<String> {
        let key = |Key { sample, meaning }: &Key<_>| {
            (format!("{} {meaning}", self.sample(*sample)), meaning.len() + 4)
        };
        let mut lines: Vec<Vec<_>> = Vec::new();
        for Group { heading, keys } in groups {
            if !heading.is_empty() {
                lines.push(vec![plain(*heading)]);
            }
            let none = (keys.is_empty() && !heading.is_empty()).then(|| plain("none"));
            lines
                .last_mut()
                .into_iter()
                .for_each(|line| line.extend(keys.iter().map(key).chain(none.clone())));
        }
        lines.into_iter().flat_map(|parts| wrap(parts, page)).collect()
    }
}

#[derive(Clone, Copy)]
pub struct Ascii;

impl Style for Ascii {
    type Cell = u8;
    const ROWS: usize = 1;

    fn line(self, cells: &[u8], _: usize) -> String {
        cells.iter().copied().map(char::from).collect()
    }

    fn sample(self, symbol: u8) -> String {
        format!("[{}]", char::from(symbol))
    }
}

impl Depth {
    fn code(self, color @ [red, green, blue]: Rgb) -> u32 {
        match self {
            Self::Sixteen => nearest_of_16(color).into(),
            Self::Indexed => nearest_of_256(color).into(),
            Self::True => u32::from_be_bytes([0, red, green, blue]),
        }
    }

    /// `ground` is 30 for the foreground and 40 for the background.
    fn select(self, line: &mut String, ground: u32, code: u32) {
        let [_, red, green, blue] = code.to_be_bytes();
        _ = match self {
            Self::Sixteen => write!(line, "\x1b[{}m", ground + code % 8 + code / 8 * 60),
            Self::Indexed => write!(line, "\x1b[{};5;{code}m", ground + 8),
            Self::True => write!(line, "\x1b[{};2;{red};{green};{blue}m", ground + 8),
        };
    }
}

impl Style for Depth {
    type Cell = Rgb;
    const ROWS: usize = 2;

    fn line(self, cells: &[Rgb], width: usize) -> String {
        let (mut line, mut current) = (String::new(), [None; 2]);
        for column in 0..width {
            for (half, ground) in [30, 40].into_iter().enumerate() {
                let code = cells.get(half * width + column).map(|&color| self.code(color));
                if let Some(code) = code.filter(|_| code != current[half]) {
                    self.select(&mut line, ground, code);
                }
                current[half] = code;
            }
            line.push('▀');
        }
        line + RESET
    }

    fn sample(self, color: Rgb) -> String {
        format!(" {}", self.line(&[color; 4], 2))
    }
}

/// Text, and how many characters wide it is shown.
type Part = (String, usize);

pub(crate) fn plain(text: impl Into<String>) -> Part {
    let text = text.into();
    let width = text.len();
    (text, width)
}

/// Joins parts with spaces, starting a line wherever the page ends.
pub(crate) fn wrap(parts: impl IntoIterator<Item = Part>, page: Page) -> Vec<String> {
    let mut lines: Vec<Part> = Vec::new();
    for (text, width) in parts {
        match lines.last_mut().filter(|(_, used)| used + width < page.columns as usize) {
            Some((line, used)) => {
                line.extend([" ", &text]);
                *used += width + 1;
            }
            None => lines.push((text, width)),
        }
    }
    lines.into_iter().map(|(line, _)| line).collect()
}

/// Room for the labels of rows between two coordinates, and for the names of the axes.
pub(crate) fn label_width(ends: [i32; 2]) -> usize {
    ends.iter().map(|at| at.to_string().len()).fold("z\\x".len(), usize::max)
}

/// The coordinates of some columns, each after a bar that stands above its column.
pub(crate) fn axis(columns: usize, at: impl Fn(usize) -> i32) -> String {
    let labels =
        (0..columns).step_by(COLUMNS_PER_LABEL).map(|column| (column, format!("|{}", at(column))));
    let fitting = labels.filter(|(column, label)| *column == 0 || column + label.len() <= columns);
    fitting
        .map(|(_, label)| format!("{label:<COLUMNS_PER_LABEL$}"))
        .collect::<String>()
        .trim_end()
        .into()
}
