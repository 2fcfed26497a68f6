//! Dates as RISC OS keeps them: forty bits of centiseconds since the start of 1900.

use time::{Date, Duration, Month, OffsetDateTime, PrimitiveDateTime};

/// The last date that five bytes hold, in 2248.
pub const LAST: u64 = (1 << 40) - 1;
/// The start of 1970.
pub const UNIX_EPOCH: u64 = SECONDS_FROM_1900_TO_1970 as u64 * 100;
const SECONDS_FROM_1900_TO_1970: i64 = 2_208_988_800;

/// Held within what five bytes can store.
pub fn from_unix(seconds: i64) -> u64 {
    seconds.saturating_add(SECONDS_FROM_1900_TO_1970).saturating_mul(100).clamp(0, LAST as i64) as u64
}

pub fn to_unix(date: u64) -> i64 {
    (date / 100) as i64 - SECONDS_FROM_1900_TO_1970
}

/// A date taken apart.
pub fn calendar(date: u64) -> PrimitiveDateTime {
    let centiseconds = date.min(LAST) as i64 - UNIX_EPOCH as i64;
    let moment = OffsetDateTime::UNIX_EPOCH + Duration::milliseconds(centiseconds * 10);
    PrimitiveDateTime::new(moment.date(), moment.time())
}

/// The reverse of [`calendar`], for a moment that five bytes can hold.
pub fn from_calendar(moment: PrimitiveDateTime) -> Option<u64> {
    let seconds = u64::try_from(moment.assume_utc().unix_timestamp() + SECONDS_FROM_1900_TO_1970).ok()?;
    let date = seconds * 100 + u64::from(moment.millisecond() / 10);
    (date <= LAST).then_some(date)
}

/// The start of a day whose numbers come from a file, and so may be nonsense. Months and days count from 1; a day
/// past the month's end runs into the next.
pub fn midnight(year: u64, month: u64, day: u64) -> u64 {
    let month = Month::January.nth_next(month.clamp(1, 12) as u8 - 1);
    let first = Date::from_calendar_date(year.clamp(1900, 9999) as i32, month, 1).expect("every month has a first day");
    let seconds = first.midnight().assume_utc().unix_timestamp();
    from_unix(seconds + day.saturating_sub(1).min(366) as i64 * 86_400)
}

/// A date as `1992-04-30T12:00:00`.
pub fn text(date: u64) -> String {
    let moment = calendar(date);
    let (hour, minute, second) = moment.as_hms();
    format!("{}T{hour:02}:{minute:02}:{second:02}", moment.date())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dates_come_apart_and_go_back_together() {
        let date = from_unix(699_364_800) + 25;
        assert_eq!(text(date), "1992-02-29T12:00:00");
        assert_eq!(from_calendar(calendar(date)), Some(date));
        assert_eq!(midnight(1992, 2, 29), from_unix(699_364_800 - 12 * 3600));
        assert_eq!([text(0), text(u64::MAX)], ["1900-01-01T00:00:00", "2248-06-03T06:57:57"]);
    }
}
