use std::str::FromStr;

use crate::Error;

/// A length of time: `12h`, `30d`, `2w` or `1y`, which are counted in days, or a number in the times' own unit.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Gap(pub f64);

impl FromStr for Gap {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let number = text.trim().trim_end_matches(char::is_alphabetic);
        let days = match text.trim()[number.len()..].to_lowercase().as_str() {
            "h" | "hour" | "hours" => Some(1.0 / 24.0),
            "" | "d" | "day" | "days" => Some(1.0),
            "w" | "week" | "weeks" => Some(7.0),
            "mo" | "month" | "months" => Some(365.25 / 12.0),
            "y" | "year" | "years" => Some(365.25),
            _ => None,
        };
        let length = number.trim().parse::<f64>().ok().zip(days).map(|(count, days)| count * days);
        length.filter(|length| (0.0..f64::MAX).contains(length)).map(Self).ok_or_else(|| {
            Error::input(format!("'{text}' is no gap; give one such as 12h, 30d, 2w, 6mo or 1y, or a number if the times are numbers"))
        })
    }
}
