//! Territory_ConvertTimeStringToOrdinals, which reads `Mon, 06-Dec-1993.12:34:56`, or either half of it.

use std::ops::RangeInclusive;

use syracuse_kernel::{Os, Result};
use time::Month;

use super::super::interface::error;

// What R1 says the string has.
const HAS_TIME: u32 = 1;
const HAS_DATE: u32 = 2;
/// In place of an ordinal that the string lacks.
const ABSENT: u32 = u32::MAX;
/// A year of two digits is in the 1900s from here on.
const EARLIEST_SHORT_YEAR: u32 = 67;

pub fn to_ordinals(os: &mut Os) -> Result {
    let [_, parts, text, buffer, ..] = os.frame.r;
    let text = os.read_string(text)?;
    let ordinals = Reader(&text).ordinals(parts).ok_or_else(|| error("Bad time string"))?;
    os.write_words(buffer, &ordinals)
}

/// What is still to be read.
struct Reader<'a>(&'a str);

impl<'a> Reader<'a> {
    fn ordinals(&mut self, parts: u32) -> Option<[u32; 7]> {
        let [day, month, year] = if parts & HAS_DATE != 0 { self.date()? } else { [ABSENT; 3] };
        if parts & HAS_DATE != 0 {
            self.separator('.');
        }
        let [centisecond, second, minute, hour] = if parts & HAS_TIME != 0 { self.time()? } else { [ABSENT; 4] };
        Some([centisecond, second, minute, hour, day, month, year])
    }

    fn date(&mut self) -> Option<[u32; 3]> {
        // The day of the week is not checked.
        if !self.0.trim_start_matches(' ').starts_with(|it: char| it.is_ascii_digit()) {
            self.0 = self.0.split_once(',')?.1;
        }
        let day = self.number(1..=31)?;
        self.separator('-');
        let name = self.take(|it| it != ' ' && it != '-').get(..3)?;
        let mut months = (0..12).map(|later| Month::January.nth_next(later));
        let month = months.find(|month| month.to_string()[..3].eq_ignore_ascii_case(name))?;
        self.separator('-');
        let year = match self.number(0..=u32::MAX)? {
            year @ ..EARLIEST_SHORT_YEAR => year + 2000,
            year @ ..100 => year + 1900,
            year => year,
        };
        (day <= month.length(year as i32).into()).then_some([day, u8::from(month).into(), year])
    }

    fn time(&mut self) -> Option<[u32; 4]> {
        let hour = self.number(0..=23)?;
        self.separator(':');
        let minute = self.number(0..=59)?;
        self.separator(':');
        // There may be two leap seconds.
        Some([0, self.number(0..=61)?, minute, hour])
    }

    fn take(&mut self, is_wanted: impl Fn(char) -> bool) -> &'a str {
        let (taken, rest) = self.0.split_at(self.0.find(|it| !is_wanted(it)).unwrap_or(self.0.len()));
        self.0 = rest;
        taken
    }

    /// Skips spaces, among which may be one `mark`.
    fn separator(&mut self, mark: char) {
        let rest = self.0.trim_start_matches(' ');
        self.0 = rest.strip_prefix(mark).unwrap_or(rest).trim_start_matches(' ');
    }

    fn number(&mut self, range: RangeInclusive<u32>) -> Option<u32> {
        self.take(|it| it == ' ');
        self.take(|it| it.is_ascii_digit()).parse().ok().filter(|number| range.contains(number))
    }
}
