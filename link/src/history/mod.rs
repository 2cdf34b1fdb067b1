//! Reads who changed what.

mod calendar;
mod filter;
mod words;

use tinore_schemas::admin::{Deed, HistoryEntry, Reply, Request, Stream};

pub use self::calendar::{APPROXIMATE_NOTE, Calendar, Date, Shortfall};
pub use self::filter::Filter;
pub use self::words::{author, describe, who};
use crate::{Client, LinkError, Phase};

/// The part of one stream that has been read.
#[derive(Clone, Debug)]
pub struct History {
    pub stream: Stream,
    /// Oldest first.
    pub entries: Vec<HistoryEntry>,
    /// The number of the oldest entry that the world still has.
    pub first: u64,
    /// The number that the next entry will get.
    pub end: u64,
}

impl History {
    fn unread(stream: Stream, from: u64) -> Self {
        Self { stream, entries: Vec::new(), first: 0, end: from }
    }
}

/// The result of a search.
pub struct Found {
    /// Oldest first.
    pub rows: Vec<(Date, Stream, Deed)>,
    pub shortfalls: Vec<Shortfall>,
}

impl Client {
    /// A stream's entries from number `from` on.
    pub fn history(&mut self, stream: Stream, from: u64) -> Result<History, LinkError> {
        let mut history = History::unread(stream, from);
        self.catch_up(&mut history)?;
        Ok(history)
    }

    /// The number that a stream's next entry will get.
    pub(crate) fn history_end(&mut self, stream: Stream) -> Result<u64, LinkError> {
        Ok(self.history(stream, u64::MAX)?.end)
    }

    /// Adds what has happened since `history` was read.
    pub(crate) fn catch_up(&mut self, history: &mut History) -> Result<(), LinkError> {
        self.catch_up_where(history, |_| true)
    }

    /// The entries that `filter` matches. Only those are held in memory.
    pub fn search_history(&mut self, filter: &Filter, nature: bool) -> Result<Found, LinkError> {
        let calendar = self.calendar()?;
        let matches = |entry: &HistoryEntry| filter.matches(entry, &calendar);
        let mut read = |stream| {
            let mut history = History::unread(stream, 0);
            self.catch_up_where(&mut history, matches).map(|()| history)
        };
        // The admins' stream is read in any case, as it tells of a restore.
        let (players, admins) = (read(Stream::Players)?, read(Stream::Admins)?);
        let is_for_anyone = filter.players.is_empty();
        let nature = (nature && is_for_anyone).then(|| read(Stream::Nature)).transpose()?;
        let searched = [Some(&players), is_for_anyone.then_some(&admins), nature.as_ref()];
        let (mut entries, mut shortfalls) = (Vec::new(), Vec::new());
        for history in searched.into_iter().flatten() {
            let matching = history.entries.iter().filter(|entry| matches(entry));
            entries.extend(matching.map(|entry| (history.stream, entry)));
            shortfalls.extend(calendar.shortfall(history, &admins, filter));
        }
        entries.sort_by_key(|(_, entry)| entry.time);
        shortfalls.dedup();
        let rows =
            entries.into_iter().map(|(by, it)| (calendar.date(it.time), by, it.deed.clone()));
        Ok(Found { rows: rows.collect(), shortfalls })
    }

    /// The oldest entry is always kept, as it says how far back the history goes.
    fn catch_up_where(
        &mut self,
        history: &mut History,
        keep: impl Fn(&HistoryEntry) -> bool,
    ) -> Result<(), LinkError> {
        let (stream, mut from) = (history.stream, history.end);
        loop {
            let (first, end, bytes) =
                self.request(Request::History { stream, from }, |reply| match reply {
                    Reply::History(page) => Some((page.first, page.end, page.entries.to_vec())),
                    _ => None,
                })?;
            let mut rest = bytes.as_slice();
            while !rest.is_empty() {
                let entry: HistoryEntry;
                (entry, rest) = postcard::take_from_bytes(rest).map_err(|_| LinkError::Garbled)?;
                if !(from..end).contains(&entry.number) {
                    return Err(LinkError::Garbled);
                }
                from = entry.number + 1;
                if history.entries.is_empty() || keep(&entry) {
                    history.entries.push(entry);
                }
            }
            if bytes.is_empty() || from == end {
                (history.first, history.end) = (first, end);
                return Ok(());
            }
            self.report(Phase::Reading, from.saturating_sub(first), end.saturating_sub(first));
        }
    }

    pub fn calendar(&mut self) -> Result<Calendar, LinkError> {
        self.request(Request::Anchors, |reply| match reply {
            Reply::Anchors(packed) => postcard::from_bytes(packed.0).ok().map(Calendar),
            _ => None,
        })
    }
}
