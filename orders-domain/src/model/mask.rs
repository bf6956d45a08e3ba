//! Hides phones, e-mail addresses, and card and national id numbers inside text.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::LazyLock;

use regex_lite::{Captures, Regex};

/// What stays readable.
pub(crate) struct Exempt<'a> {
    /// Phones and e-mail addresses. Cards and national ids are hidden from everyone.
    pub(crate) contacts: bool,
    /// The order's own numbers, which may look like anything.
    pub(crate) ids: &'a [super::Id],
}

impl Exempt<'_> {
    pub(crate) const NOTHING: Exempt<'static> = Exempt { contacts: false, ids: &[] };
}

pub(crate) fn mask<'a>(text: &'a str, exempt: &Exempt) -> Cow<'a, str> {
    const SHORTEST_NUMBER: usize = 8;
    let mut text = Cow::from(text);
    if !exempt.contacts && text.contains(['@', '＠']) {
        text = mask_emails(&text).into();
    }
    if text.chars().filter_map(digit).count() >= SHORTEST_NUMBER {
        text = mask_numbers(&text, exempt).into();
    }
    text
}

fn mask_emails(text: &str) -> String {
    #[allow(clippy::expect_used, reason = "the pattern is a constant, and tested")]
    static EMAIL: LazyLock<Regex> = LazyLock::new(|| {
        // `\w` is ASCII. `À-ӿ` adds accented Latin, Greek and Cyrillic, but not scripts that run on without spaces.
        Regex::new(r"([\wÀ-ӿ])[\wÀ-ӿ.%+'-]*([@＠][\wÀ-ӿ-]+(?:[.．][\wÀ-ӿ-]+)+)").expect("a valid pattern")
    });
    EMAIL.replace_all(text, |found: &Captures| format!("{}***{}", &found[1], &found[2])).into_owned()
}

fn digit(c: char) -> Option<char> {
    match c {
        '0'..='9' => Some(c),
        '０'..='９' => char::from_digit(u32::from(c) - u32::from('０'), 10),
        _ => None,
    }
}

/// A number is one run of digits or a few, as in `138-0013-8000`. The longest reading that is personal wins.
fn mask_numbers(text: &str, exempt: &Exempt) -> String {
    const MOST_RUNS: usize = 6;
    let mut chars: Vec<char> = text.chars().collect();
    let runs = digit_runs(&chars);
    let mut next = 0;
    while next < runs.len() {
        let joined = runs[next..].windows(2).take(MOST_RUNS - 1);
        let most = 1 + joined.take_while(|pair| is_separator(&chars[pair[0].end..pair[1].start])).count();
        let personal = (1..=most).rev().find_map(|count| {
            let number = Number::new(&chars, &runs[next..next + count]);
            let hidden = number.hidden_digits(exempt.contacts)?;
            let is_own = exempt.ids.iter().any(|id| id.contains(&number.digits));
            Some((count, if is_own { 0..0 } else { hidden }))
        });
        let (count, hidden) = personal.unwrap_or((1, 0..0));
        let positions = runs[next..next + count].iter().cloned().flatten();
        positions.take(hidden.end).skip(hidden.start).for_each(|position| chars[position] = '*');
        next += count;
    }
    chars.into_iter().collect()
}

fn digit_runs(chars: &[char]) -> Vec<Range<usize>> {
    let mut runs: Vec<Range<usize>> = Vec::new();
    for (position, _) in chars.iter().enumerate().filter(|(_, c)| digit(**c).is_some()) {
        match runs.last_mut() {
            Some(run) if run.end == position => run.end += 1,
            _ => runs.push(position..position + 1),
        }
    }
    runs
}

fn is_separator(between: &[char]) -> bool {
    between.len() <= 2 && between.iter().all(|c| c.is_whitespace() || "-.()－（）–".contains(*c))
}

struct Number {
    digits: String,
    /// The length of each run.
    shape: Vec<usize>,
    before: Option<char>,
    after: Option<char>,
}

impl Number {
    fn new(chars: &[char], runs: &[Range<usize>]) -> Self {
        Self {
            digits: runs.iter().cloned().flatten().filter_map(|position| digit(chars[position])).collect(),
            shape: runs.iter().map(Range::len).collect(),
            before: runs.first().and_then(|run| chars[..run.start].last().copied()),
            after: runs.last().and_then(|run| chars.get(run.end).copied()),
        }
    }

    /// Which digits to hide, if it is personal. The last four stay, so that staff can confirm it with the customer.
    fn hidden_digits(&self, show_contacts: bool) -> Option<Range<usize>> {
        let tail = self.digits.len().checked_sub(4)?;
        if self.is_national_id() || self.is_card() {
            Some(0..tail)
        } else if self.is_phone() {
            Some(if show_contacts { 0..0 } else { tail.saturating_sub(4)..tail })
        } else {
            None
        }
    }

    fn is_national_id(&self) -> bool {
        let length = self.digits.len() + usize::from(matches!(self.after, Some('X' | 'x')));
        let is_birthday =
            |date: &str| ("1900".."2100").contains(&date) && jiff::civil::Date::strptime("%Y%m%d", date).is_ok();
        let is_chinese = length == 18 && matches!(self.shape[..], [_] | [6, 8, _]) && is_birthday(&self.digits[6..14]);
        let is_american_or_brazilian = matches!(self.shape[..], [3, 2, 4] | [3, 3, 3, 2]);
        is_chinese || is_american_or_brazilian
    }

    fn is_card(&self) -> bool {
        let has_issuer = ("3".."7").contains(&self.digits.as_str())
            || (self.digits.len() == 16 && ("2221".."2721").contains(&self.digits.as_str()));
        let is_grouped = matches!(self.shape[..], [4, 4, 4, 4] | [4, 4, 4, 4, 3] | [4, 6, 4 | 5]);
        has_issuer && (is_grouped || (matches!(self.shape[..], [14..=19]) && self.passes_luhn()))
    }

    fn passes_luhn(&self) -> bool {
        let digits = self.digits.bytes().rev().map(|byte| u32::from(byte - b'0'));
        digits.enumerate().map(|(i, d)| if i % 2 == 0 { d } else { d * 2 % 10 + d / 5 }).sum::<u32>() % 10 == 0
    }

    fn is_phone(&self) -> bool {
        let digits = self.digits.as_str();
        let national = digits.strip_prefix("0086").or_else(|| digits.strip_prefix("86")).unwrap_or(digits);
        let is_chinese_mobile = national.len() == 11 && ("13".."2").contains(&national);
        let is_international = matches!(self.before, Some('+' | '＋')) && (8..=15).contains(&digits.len());
        // Digits that touch a letter are part of a code, such as a tracking number.
        let is_alone = ![self.before, self.after].into_iter().flatten().any(|c| c.is_ascii_alphabetic() || c == '#');
        let is_national = match self.shape[..] {
            [10] | [3, 3, 4] | [1, 3, 3, 4] | [2, 4 | 5, 4] => true,
            // A first run of two digits is as likely the end of a date.
            [first, ..] => digits.starts_with('0') && (10..=12).contains(&digits.len()) && first > 2,
            [] => false,
        };
        is_chinese_mobile || is_international || (is_alone && is_national)
    }
}

#[cfg(test)]
mod tests {
    use super::super::Id;
    use super::*;

    #[test]
    fn hides_what_is_personal() {
        for (text, expected) in [
            ("电话13800138000谢谢", "电话138****8000谢谢"),
            ("+86 138-0013-8000", "+86 138-****-8000"),
            ("tel13800138000 13900139000", "tel138****8000 139****9000"),
            ("１３８００１３８０００", "１３８****８０００"),
            ("(415) 555-0123, 010-62345678", "(41*) ***-0123, 010-****5678"),
            ("+44 7911 123456", "+44 79** **3456"),
            ("写信给Li.Lei+a@example.com.", "写信给L***@example.com."),
            ("josé@example.com, anna@müller.example", "j***@example.com, a***@müller.example"),
            ("card 4111 1111 1111 1111", "card **** **** **** 1111"),
            ("4111111111111111", "************1111"),
            ("11010519491231002X", "*************1002X"),
            ("078-05-1120", "***-**-1120"),
        ] {
            assert_eq!(mask(text, &Exempt::NOTHING), expected);
        }
    }

    #[test]
    fn leaves_business_numbers_whole() {
        for text in [
            "ORD2026090142 SF1234567890123 #1001",
            "202301100100000003",
            "4200000925202101284997714292",
            "2026-09-15 09:30:00, 1234.50 and 09-15 2026 10:00",
        ] {
            assert_eq!(mask(text, &Exempt::NOTHING), text);
        }
    }

    #[test]
    fn exempts_the_orders_own_numbers_and_contacts_but_never_a_card() {
        let ids = [Id::stored("13912345678").unwrap()];
        let text = "13912345678 a@example.com 13800138000 4111111111111111";
        let masked = |contacts| mask(text, &Exempt { contacts, ids: &ids }).into_owned();
        assert_eq!(masked(false), "13912345678 a***@example.com 138****8000 ************1111");
        assert_eq!(masked(true), "13912345678 a@example.com 13800138000 ************1111");
    }
}
