//! Reads who changed what, and dates it by the calendar.

use std::fmt;
use std::time::{Duration, UNIX_EPOCH};

use tinore_schemas::admin::{Anchors, Deed, HistoryEntry, Reply, Request, Stream};
use tinore_schemas::{BlockBox, Dimension, PlayerName};

use crate::names::block_name;
use crate::words::count;
use crate::{Client, LinkError, Phase};

/// Goes with any list that has an approximate date.
pub const APPROXIMATE_NOTE: &str =
    "A time with ~ is the latest possible: the server did not know the date then.";

/// The last second that has a four-digit year.
const LAST_DATE: u64 = 253_402_300_799;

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

/// The result of a search.
pub struct Found {
    /// Oldest first.
    pub rows: Vec<(Date, Stream, Deed)>,
    pub shortfalls: Vec<Shortfall>,
}

impl Client {
    /// A stream's entries from number `from` on.
    pub fn history(&mut self, stream: Stream, from: u64) -> Result<History, LinkError> {
        let mut history = History { stream, entries: Vec::new(), first: 0, end: from };
        self.catch_up(&mut history)?;
        Ok(history)
    }

    /// The number that a stream's next entry will get.
    pub(crate) fn history_end(&mut self, stream: Stream) -> Result<u64, LinkError> {
        Ok(self.history(stream, u64::MAX)?.end)
    }

    /// Adds what has happened since `history` was read.
    pub fn catch_up(&mut self, history: &mut History) -> Result<(), LinkError> {
        self.catch_up_where(history, |_| true)
    }

    /// The entries that `filter` matches. Only those are held in memory.
    pub fn search_history(&mut self, filter: &Filter, nature: bool) -> Result<Found, LinkError> {
        let calendar = self.calendar()?;
        let matches = |entry: &HistoryEntry| filter.matches(entry, &calendar);
        let mut histories =
            Stream::ALL.map(|stream| History { stream, entries: Vec::new(), first: 0, end: 0 });
        let read = 2 + usize::from(nature);
        for history in &mut histories[..read] {
            self.catch_up_where(history, matches)?;
        }
        let (mut entries, mut shortfalls) = (Vec::new(), Vec::new());
        for history in &histories[..if filter.players.is_empty() { read } else { 1 }] {
            let matching = history.entries.iter().filter(|entry| matches(entry));
            entries.extend(matching.map(|entry| (history.stream, entry)));
            shortfalls.extend(calendar.shortfall(history, &histories[1], filter));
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

pub fn describe(deed: &Deed) -> String {
    match *deed {
        Deed::Edit { dimension, pos, from, to, .. } => {
            format!("{} {pos}: {} -> {}", dimension.name(), block_name(from), block_name(to))
        }
        Deed::Fill { dimension, area, state, changed } => format!(
            "{} {} to {}: filled with {}, {} changed",
            dimension.name(),
            area.min,
            area.max,
            block_name(state),
            count(changed, "block"),
        ),
        Deed::Load { changed } => format!("a bulk edit of {}", count(changed, "block")),
        Deed::Restore { changed } => format!("a restore, to {}", count(changed, "change")),
    }
}

/// The kind of author whose deeds a stream holds.
pub fn author(stream: Stream) -> &'static str {
    match stream {
        Stream::Players => "player",
        Stream::Admins => "admin",
        Stream::Nature => "nature",
    }
}

/// A player's name, or else the kind of author in brackets.
pub fn who(stream: Stream, deed: &Deed) -> String {
    match deed {
        Deed::Edit { player: Some(name), .. } => name.to_string(),
        _ => format!("({})", author(stream)),
    }
}

/// Turns the world's own time into dates.
#[derive(Clone, Debug)]
pub struct Calendar(pub Anchors);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Date {
    /// Seconds since 1970.
    pub unix_time: u64,
    /// The server did not know the date. It was this, less any time that it has been off since.
    pub is_approximate: bool,
}

impl Calendar {
    pub fn date(&self, time: u32) -> Date {
        let (earlier, later) = self.0.split_at(self.0.partition_point(|it| it.since <= time));
        let own = earlier.last().filter(|anchor| anchor.unix_time != 0);
        let anchor = own.or_else(|| later.iter().find(|anchor| anchor.unix_time != 0));
        let unix_time = anchor.map_or(0, |anchor| {
            anchor.unix_time.saturating_add_signed(i64::from(time) - i64::from(anchor.time))
        });
        Date { unix_time, is_approximate: own.is_none() }
    }

    /// `Some` if edits that `filter` asks for may be missing from the start of `history`, which
    /// was read from 0, as was `admins`.
    pub fn shortfall(
        &self,
        history: &History,
        admins: &History,
        filter: &Filter,
    ) -> Option<Shortfall> {
        let restore = admins.entries.first().filter(|it| matches!(it.deed, Deed::Restore { .. }));
        let is_overrun = history.first > 0;
        let start = self.date(if is_overrun { history.entries.first() } else { restore }?.time);
        let is_short = filter.since.is_none_or(|since| since <= start.unix_time);
        is_short.then_some(Shortfall { start, overrun: is_overrun.then_some(history.stream) })
    }
}

impl Date {
    /// As RFC 3339, in UTC.
    pub fn to_rfc3339(self) -> String {
        let time = UNIX_EPOCH + Duration::from_secs(self.unix_time.min(LAST_DATE));
        humantime::format_rfc3339_seconds(time).to_string()
    }
}

impl fmt::Display for Date {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{}{}", if self.is_approximate { "~" } else { "" }, self.to_rfc3339()))
    }
}

/// Where history starts, when that is later than what was asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shortfall {
    pub start: Date,
    /// The stream that dropped its oldest entries; `None` if a restore started the history again.
    pub overrun: Option<Stream>,
}

impl fmt::Display for Shortfall {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let cause = match self.overrun {
            Some(Stream::Players) => "older edits by players have made room for newer ones",
            Some(Stream::Admins) => "older edits by admins have made room for newer ones",
            Some(Stream::Nature) => "older edits by nature have made room for newer ones",
            None => "the world was restored then",
        };
        write!(f, "History reaches back only to {}: {cause}.", self.start)
    }
}

/// Which entries are wanted. What is left out matches all.
#[derive(Clone, Debug, Default)]
pub struct Filter {
    /// Matched in any case.
    pub players: Vec<PlayerName>,
    /// Seconds since 1970.
    pub since: Option<u64>,
    pub dimension: Option<Dimension>,
    pub area: Option<BlockBox>,
}

impl Filter {
    /// Whether it narrows enough for a rollback, which is never of everything.
    pub fn is_specific(&self) -> bool {
        !self.players.is_empty() || self.since.is_some() || self.area.is_some()
    }

    /// A load or a restore has no place in the history, and so may have been anywhere.
    pub fn matches(&self, entry: &HistoryEntry, calendar: &Calendar) -> bool {
        let (player, place) = match entry.deed {
            Deed::Edit { ref player, dimension, pos, .. } => {
                (player.as_ref(), Some((dimension, BlockBox::between(pos, pos))))
            }
            Deed::Fill { dimension, area, .. } => (None, Some((dimension, area))),
            Deed::Load { .. } | Deed::Restore { .. } => (None, None),
        };
        let is_named = |it: &PlayerName| self.players.iter().any(|name| name.matches(it.as_str()));
        (self.players.is_empty() || player.is_some_and(is_named))
            && self.since.is_none_or(|since| since <= calendar.date(entry.time).unix_time)
            && place.is_none_or(|(dimension, area)| {
                self.dimension.is_none_or(|wanted| wanted == dimension)
                    && self.area.is_none_or(|wanted| overlap(wanted, area))
            })
    }
}

fn overlap(a: BlockBox, b: BlockBox) -> bool {
    let reaches =
        |a: BlockBox, b: BlockBox| a.max.x >= b.min.x && a.max.y >= b.min.y && a.max.z >= b.min.z;
    reaches(a, b) && reaches(b, a)
}

#[cfg(test)]
mod tests {
    use tinore_schemas::admin::Anchor;

    use super::*;

    fn calendar() -> Calendar {
        let runs = [(10, 15, 5_000), (100, 100, 0), (200, 230, 9_000)];
        Calendar(runs.map(|(since, time, unix_time)| Anchor { since, time, unix_time }).into())
    }

    #[test]
    fn a_time_is_exact_in_a_run_that_knew_the_date_and_else_counted_back_from_the_next() {
        let dates = [0, 10, 99, 100, 200].map(|time| calendar().date(time));
        assert_eq!(dates.map(|date| date.unix_time), [4_985, 4_995, 5_084, 8_870, 8_970]);
        assert_eq!(dates.map(|date| date.is_approximate), [true, false, false, true, false]);
        assert_eq!(dates[3].to_string(), "~1970-01-01T02:27:50Z");
    }

    #[test]
    fn history_falls_short_only_of_times_before_its_oldest_entry() {
        let entries = vec![HistoryEntry { number: 73, time: 15, deed: Deed::Load { changed: 1 } }];
        let history = History { stream: Stream::Admins, entries, first: 73, end: 74 };
        let is_short = |history: &History, since| {
            calendar().shortfall(history, history, &Filter { since, ..Filter::default() }).is_some()
        };
        let asked = [None, Some(4_000), Some(5_001)];
        assert_eq!(asked.map(|since| is_short(&history, since)), [true, true, false]);
        assert!(!is_short(&History { first: 0, ..history }, None));
    }
}
