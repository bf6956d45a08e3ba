//! The one decoder: a row's cells become typed values, the same way for every source.

mod records;

use jiff::Timestamp;
use jiff::tz::TimeZone;
use rust_decimal::Decimal;
use rust_decimal::prelude::ToPrimitive;

pub(crate) use records::Record;

use super::Row;
use super::cell::{WrittenTime, fits_currency, is_placeholder, is_zero_date, read_number};
use crate::config::{ConfigError, FeedConfig, MoneyUnit, SourceConfig, TimeUnit};
use crate::model::{Column, Currency, Field, FreeText, Id, Kind, Label, Money, Status, Time, Word};

/// A feed's settings for reading its cells.
#[derive(Clone, Debug)]
pub(crate) struct Reading {
    /// The shop's values, each with our word for it.
    statuses: Vec<(String, String)>,
    money: MoneyUnit,
    pub(crate) time: Option<TimeUnit>,
    pub(crate) zone: Option<TimeZone>,
    currency: Option<Currency>,
}

impl Reading {
    pub(crate) fn new(kind: Kind, feed: &FeedConfig, source: &SourceConfig) -> Result<Self, ConfigError> {
        let is_ours = |word: &str| kind.statuses().iter().chain(&["unknown"]).any(|w| w.eq_ignore_ascii_case(word));
        if let Some((value, word)) = feed.status.iter().find(|(_, word)| !is_ours(word)) {
            let problem = format!("`{word}` is not a status of {kind}; use one of {}", kind.statuses().join(", "));
            return Err(ConfigError::new(format!("{kind}.status.{value}"), problem));
        }
        Ok(Self {
            statuses: feed.status.clone().into_iter().collect(),
            money: feed.money.unwrap_or(MoneyUnit::Major),
            time: feed.time,
            zone: source.timezone.clone().map(|zone| zone.0),
            currency: source.currency,
        })
    }

    /// Every value that means one of our `words`.
    pub(crate) fn values_for(&self, words: &[&str]) -> Vec<String> {
        let candidates = self.statuses.iter().map(|(theirs, _)| theirs.as_str()).chain(words.iter().copied());
        let means_one = |value: &&str| words.iter().any(|word| word.eq_ignore_ascii_case(self.our_word(value)));
        candidates.filter(means_one).map(str::to_owned).collect()
    }

    /// Our word for a status, which may be a deliberate `unknown`. `None` if nobody has said what it means.
    pub(crate) fn status_of(&self, kind: Kind, value: &str) -> Option<&'static str> {
        let word = self.our_word(value);
        kind.statuses().iter().chain(&["unknown"]).find(|ours| ours.eq_ignore_ascii_case(word)).copied()
    }

    /// The feed's table comes first; a value that is one of our words needs no entry.
    fn our_word<'a>(&'a self, value: &'a str) -> &'a str {
        let exact = self.statuses.iter().find(|(theirs, _)| theirs == value);
        let entry = exact.or_else(|| self.statuses.iter().find(|(theirs, _)| theirs.eq_ignore_ascii_case(value)));
        entry.map_or(value, |(_, ours)| ours)
    }
}

/// A cell that can't be read.
#[derive(Clone, Debug, thiserror::Error)]
#[error("`{column}` is {}; expected {expected}", value.as_ref().map_or("empty".into(), |v| format!("{:?}", &**v)))]
pub(crate) struct Unreadable {
    pub(crate) column: Column,
    pub(crate) value: Option<Label>,
    pub(crate) expected: String,
}

/// One row, with all that is needed to read it.
#[derive(Clone, Copy)]
pub(crate) struct Cells<'a> {
    pub(crate) row: Row<'a>,
    pub(crate) reading: &'a Reading,
    pub(crate) shop_zone: &'a TimeZone,
    /// The order's currency, or else the shop's.
    pub(crate) currency: Option<Currency>,
}

type Read<T> = Result<T, Unreadable>;

impl Cells<'_> {
    fn unreadable(&self, column: Column, expected: impl Into<String>) -> Unreadable {
        Unreadable { column, value: self.row.text(column).map(Label::new), expected: expected.into() }
    }

    fn parse<T>(&self, column: Column, expected: &str, parse: impl FnOnce(&str) -> Option<T>) -> Read<Field<T>> {
        match self.row.get(column) {
            Field::Is(text) => parse(text).map(Field::Is).ok_or_else(|| self.unreadable(column, expected)),
            Field::Empty => Ok(Field::Empty),
            Field::NotSupplied => Ok(Field::NotSupplied),
        }
    }

    fn required<T>(&self, column: Column, read: impl FnOnce(&Self, Column) -> Read<Field<T>>) -> Read<T> {
        read(self, column)?.into_value().ok_or_else(|| self.unreadable(column, "a value"))
    }

    fn id(&self, column: Column) -> Read<Field<Id>> {
        self.parse(column, "an id of at most 256 bytes, without control characters", Id::stored)
    }

    fn optional_id(&self, column: Column) -> Read<Option<Id>> {
        self.id(column).map(Field::into_value)
    }

    fn customer(&self) -> Read<Option<Id>> {
        Ok(self.optional_id(Column::CustomerId)?.filter(|id| &**id != Id::GUEST))
    }

    fn label(&self, column: Column) -> Option<Label> {
        self.row.text(column).map(Label::new)
    }

    fn free_text(&self, column: Column) -> Option<FreeText> {
        self.row.text(column).map(FreeText::new)
    }

    fn word<W: Word>(&self, column: Column) -> Read<Field<W>> {
        self.parse(column, "", W::read).map_err(|_| {
            let words: Vec<_> = W::WORDS.iter().map(|word| word.word()).collect();
            self.unreadable(column, format!("one of {}", words.join(", ")))
        })
    }

    fn word_or<W: Word>(&self, column: Column, default: W) -> Read<W> {
        Ok(self.word(column)?.into_value().unwrap_or(default))
    }

    pub(crate) fn status<W: Word>(&self) -> Status<W> {
        let known = self.row.text(Column::Status).and_then(|value| W::read(self.reading.our_word(value)));
        known.map_or_else(|| Status::Unknown(self.label(Column::Status)), Status::Known)
    }

    fn number(&self, column: Column) -> Read<Field<Decimal>> {
        if self.row.text(column).is_some_and(is_placeholder) {
            return Ok(Field::Empty);
        }
        self.parse(column, "a number such as 1234.50", read_number)
    }

    pub(crate) fn money(&self, column: Column) -> Read<Field<Money>> {
        let number = match self.number(column)? {
            Field::Is(number) => number,
            Field::Empty => return Ok(Field::Empty),
            Field::NotSupplied => return Ok(Field::NotSupplied),
        };
        let own = self.parse(Column::Currency, "an ISO 4217 code such as CNY", |code| code.parse().ok())?;
        let currency = own.into_value().or(self.reading.currency).or(self.currency).ok_or_else(|| {
            self.unreadable(Column::Currency, "a currency: add that column, set `currency`, or pass --currency")
        })?;
        if self.row.text(column).is_some_and(|text| !fits_currency(text, currency)) {
            return Err(
                self.unreadable(column, format!("an amount in {currency}, or `currency` set to match its sign"))
            );
        }
        let money = match self.reading.money {
            MoneyUnit::Major => Money::from_major(number, currency),
            MoneyUnit::Minor => Money::from_minor(number, currency),
        };
        money.map(Field::Is).ok_or_else(|| self.unreadable(column, "a smaller amount"))
    }

    pub(crate) fn time(&self, column: Column) -> Read<Field<Time>> {
        if self.row.text(column).is_some_and(|text| is_zero_date(text) || is_placeholder(text)) {
            return Ok(Field::Empty);
        }
        let expected = "a time such as 2026-09-15 09:30:00, or the feed's `time` set to unix or unix_ms";
        self.parse(column, expected, |text| {
            let written = match self.reading.time.and_then(|unit| Some((unit, read_number(text)?))) {
                Some((unit, count)) => WrittenTime::Instant(unix_time(count.to_i64()?, unit)?),
                None => WrittenTime::read(text)?,
            };
            written.resolve(self.reading.zone.as_ref().unwrap_or(self.shop_zone), self.shop_zone)
        })
    }

    fn optional_time(&self, column: Column) -> Read<Option<Time>> {
        self.time(column).map(Field::into_value)
    }
}

/// The wrong unit lands in January 1970 or after the year 9999, and must not pass for a time.
pub(super) const FIRST_PLAUSIBLE_SECOND: i64 = 100_000_000;

fn unix_time(count: i64, unit: TimeUnit) -> Option<Timestamp> {
    let second = if unit == TimeUnit::UnixMs { count / 1000 } else { count };
    Timestamp::from_second(second).ok().filter(|_| second >= FIRST_PLAUSIBLE_SECOND)
}
