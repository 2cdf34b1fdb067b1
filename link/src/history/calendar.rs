//! Dates for the history's entries, and how far back they reach.

use std::fmt;
use std::time::{Duration, UNIX_EPOCH};

use tinore_schemas::admin::{Anchors, Deed, Stream};

use super::{Filter, History};

/// Goes with any list that has an approximate date.
pub const APPROXIMATE_NOTE: &str =
    "A time with ~ is the latest possible: the server did not know the date then.";

/// The last second that has a four-digit year.
const LAST_DATE: u64 = 253_402_300_799;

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

#[cfg(test)]
mod tests {
    use tinore_schemas::admin::{Anchor, HistoryEntry};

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
