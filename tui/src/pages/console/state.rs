//! Which rows of the log are shown.

use crate::watch::{LogKind, LogRow, Watch};

#[derive(Default)]
pub struct State {
    pub view: View,
    /// In lower case.
    pub sought: String,
    /// The number of the lowest row on the screen; `None` follows the newest.
    pub lowest: Option<u64>,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum View {
    #[default]
    All,
    Chat,
    Events,
    Trouble,
}

impl View {
    pub fn next(self) -> Self {
        match self {
            Self::All => Self::Chat,
            Self::Chat => Self::Events,
            Self::Events => Self::Trouble,
            Self::Trouble => Self::All,
        }
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::All => "Log and chat",
            Self::Chat => "Chat only",
            Self::Events => "Log without chat",
            Self::Trouble => "Trouble only",
        }
    }

    fn has(self, kind: LogKind) -> bool {
        match self {
            Self::All => true,
            Self::Chat => kind == LogKind::Chat,
            Self::Events => kind != LogKind::Chat,
            Self::Trouble => kind == LogKind::Trouble,
        }
    }
}

impl State {
    pub fn is_narrowed(&self) -> bool {
        self.view != View::All || !self.sought.is_empty()
    }

    /// Oldest first.
    pub fn rows<'a>(&self, watch: &'a Watch) -> Vec<&'a LogRow> {
        let is_found =
            |row: &LogRow| self.sought.is_empty() || row.text.to_lowercase().contains(&self.sought);
        watch.log.iter().filter(|row| self.view.has(row.kind) && is_found(row)).collect()
    }

    /// How many of `rows` end at the lowest that is shown.
    pub fn end(&self, rows: &[&LogRow]) -> usize {
        rows.partition_point(|row| self.lowest.is_none_or(|lowest| row.number <= lowest))
    }

    pub fn set_end(&mut self, rows: &[&LogRow], end: usize) {
        self.lowest = (end.max(1) < rows.len()).then(|| rows[end.saturating_sub(1)].number);
    }
}
