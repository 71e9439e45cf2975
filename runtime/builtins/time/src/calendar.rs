//! The proleptic Gregorian calendar.

use super::divide;
use tancho_numeric::Int;
use tancho_vm::Value;

const DAY: i64 = 86_400;
const DAYS_PER_CYCLE: i64 = 146_097;
/// Dates and weekdays repeat every 400 years, which is this many seconds.
pub const CYCLE: i64 = DAYS_PER_CYCLE * DAY;

#[derive(Clone, Copy)]
pub struct Civil {
    pub year: Value,
    pub month: i64,
    pub day: i64,
    pub day_of_year: i64,
    pub weekday: i64,
    pub hour: i64,
    pub minute: i64,
    pub second: i64,
}

pub fn is_leap(year: i64) -> bool {
    year % 4 == 0 && (year % 100 != 0 || year % 400 == 0)
}

pub fn add_to_year(year: Value, years: i64) -> Value {
    Int::of(year).map(|year| &*year.big() + years).into()
}

impl Civil {
    /// The fields at a whole number of seconds since the epoch.
    pub fn at(seconds: Value) -> Civil {
        let (cycles, seconds) = divide(seconds, CYCLE);
        let (days, clock) = (seconds / DAY, seconds % DAY);
        // Years that start in March end with the leap day. This counts from March of the year 0.
        let (era, day_of_era) = ((days + 719_468) / DAYS_PER_CYCLE, (days + 719_468) % DAYS_PER_CYCLE);
        let year_of_era = (day_of_era - day_of_era / 1460 + day_of_era / 36_524 - day_of_era / 146_096) / 365;
        let since_march = day_of_era - (365 * year_of_era + year_of_era / 4 - year_of_era / 100);
        let months = (5 * since_march + 2) / 153;
        let year = era * 400 + year_of_era + (months >= 10) as i64;
        Civil {
            year: match cycles.as_fixnum() {
                Some(cycles) => (cycles as i128 * 400 + year as i128).into(),
                None => cycles.as_bigint().map(|cycles| cycles * 400 + year).into(),
            },
            month: (months + 2) % 12 + 1,
            day: since_march - (153 * months + 2) / 5 + 1,
            day_of_year: if months >= 10 { since_march - 305 } else { since_march + 60 + is_leap(year) as i64 },
            weekday: (days + 4) % 7,
            hour: clock / 3600,
            minute: clock / 60 % 60,
            second: clock % 60,
        }
    }

    /// ISO 8601's year and week: those of this week's Thursday.
    pub fn commercial_week(self) -> (Value, i64) {
        let year = divide(self.year, 400).1;
        let length = |year| 365 + is_leap(year) as i64;
        let (years, thursday) = match self.day_of_year + 3 - (self.weekday + 6) % 7 {
            thursday @ ..1 => (-1, thursday + length(year + 399)),
            thursday if thursday > length(year) => (1, thursday - length(year)),
            thursday => (0, thursday),
        };
        (add_to_year(self.year, years), (thursday + 6) / 7)
    }
}
