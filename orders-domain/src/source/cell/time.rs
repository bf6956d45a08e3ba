//! Times as they are written.

use jiff::Timestamp;
use jiff::civil::{Date, DateTime};
use jiff::fmt::temporal::Pieces;
use jiff::tz::TimeZone;

use crate::model::Time;

/// What a cell says, before a zone is applied.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum WrittenTime {
    Day(Date),
    Wall(DateTime),
    Instant(Timestamp),
}

impl WrittenTime {
    /// ISO 8601, with a `T` or a space, and with or without an offset.
    pub(crate) fn read(text: &str) -> Option<Self> {
        let pieces = Pieces::parse(text).ok()?;
        let Some(time) = pieces.time() else { return Some(Self::Day(pieces.date())) };
        let wall = pieces.date().to_datetime(time);
        match pieces.to_numeric_offset() {
            Some(offset) => offset.to_timestamp(wall).ok().map(Self::Instant),
            None => Some(Self::Wall(wall)),
        }
    }

    /// A wall time in a daylight-saving gap moves forward, and one in a fold is the earlier of the two.
    pub(crate) fn resolve(self, source_zone: &TimeZone, shop_zone: &TimeZone) -> Option<Time> {
        match self {
            Self::Day(date) => Time::day(date, source_zone),
            Self::Wall(wall) => source_zone.to_timestamp(wall).ok().map(|moment| Time::at(moment, shop_zone)),
            Self::Instant(moment) => Some(Time::at(moment, shop_zone)),
        }
    }
}

/// What MySQL, .NET and Go store where they mean "no time".
pub(crate) fn is_zero_date(text: &str) -> bool {
    text == "0" || text.starts_with("0000-00-00") || text.starts_with("0001-01-01")
}
