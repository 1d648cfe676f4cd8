//! Reading dates in ISO form with ONNX's operators on text.

use super::proto::{Attribute, Graph};

impl Graph {
    /// The pieces of a column of text between `delimiter`s, after `padding` has made sure that there are enough.
    fn pieces(&mut self, text: &str, delimiter: &str, padding: &str, wanted: &[i64]) -> String {
        let (padding, flat, wanted) = (
            self.text(&format!("{delimiter}{padding}")),
            self.integers(&[-1]),
            self.integers(wanted),
        );
        let padded = self.call("StringConcat", &[text, &padding]);
        let padded = self.call("Reshape", &[&padded, &flat]);
        let pieces = self.call_with(
            "StringSplit",
            &[&padded],
            vec![Attribute::text("delimiter", delimiter)],
        );
        self.call_with("Gather", &[&pieces, &wanted], vec![Attribute::integer("axis", 1)])
    }

    /// What comes before a `delimiter`, and what follows it or else `0`.
    fn halves(&mut self, text: &str, delimiter: &str) -> [String; 2] {
        [0, 1].map(|half| self.pieces(text, delimiter, "0", &[half]))
    }

    /// The seconds of `12`, `12:30` or `12:30:15.5`.
    fn clock(&mut self, text: &str) -> String {
        let fields = self.pieces(text, ":", "0:0", &[0, 1, 2]);
        let fields = self.as_double(&fields);
        self.weighted(&fields, vec![3600.0, 60.0, 1.0])
    }

    /// The same in UTC, where an offset may follow.
    fn time(&mut self, text: &str) -> String {
        let [text, ahead] = self.halves(text, "+");
        let [text, behind] = self.halves(&text, "-");
        let [local, ahead, behind] = [text, ahead, behind].map(|text| self.clock(&text));
        let all = self.joined(&[&local, &ahead, &behind]);
        self.weighted(&all, vec![1.0, -1.0, 1.0])
    }

    fn quotient(&mut self, value: &str, divisor: f64) -> String {
        let ratio = self.with_number("Div", value, divisor);
        self.call("Floor", &[&ratio])
    }

    /// The days since 1970 of `2024-01-31` or `2024-01`.
    fn date(&mut self, text: &str) -> String {
        /// The days from 0000-03-01 to 1969-12-31.
        const BEFORE_1970: f64 = 719_469.0;

        let [year, month, day] = [0, 1, 2].map(|field| {
            let field = self.pieces(text, "-", "1", &[field]);
            self.as_double(&field)
        });
        let month = self.as_integer(&month);
        // Years are counted from March, so that a leap day comes last.
        let is_early =
            self.looked_up(&month, (0..=12).map(|month| f64::from(month <= 2)).collect());
        let before_month = self.looked_up(
            &month,
            (0..=12)
                .map(|month| f64::from((153 * ((month + 9) % 12) + 2) / 5) - BEFORE_1970)
                .collect(),
        );
        let year = self.call("Sub", &[&year, &is_early]);
        let [fourths, hundredths, four_hundredths] =
            [4.0, 100.0, 400.0].map(|divisor| self.quotient(&year, divisor));
        let terms =
            self.joined(&[&year, &fourths, &hundredths, &four_hundredths, &before_month, &day]);
        self.weighted(&terms, vec![365.0, 1.0, -1.0, 1.0, 1.0, 1.0])
    }

    /// The days since 1970 of a column of dates, with or without times; NaN for an empty one.
    pub(super) fn days(&mut self, column: &str) -> String {
        let (empty, stand_in) = (self.text(""), self.text("1970-01-01"));
        let is_gap = self.call("Equal", &[column, &empty]);
        let text = self.call("Where", &[&is_gap, &stand_in, column]);
        let text = self.pieces(&text, "Z", "0", &[0]);
        let [text, after_letter] = self.halves(&text, "T");
        let [date, after_space] = self.halves(&text, " ");
        let (date, after_letter, after_space) =
            (self.date(&date), self.time(&after_letter), self.time(&after_space));
        let terms = self.joined(&[&date, &after_letter, &after_space]);
        let seconds = self.weighted(&terms, vec![86_400.0, 1.0, 1.0]);
        let days = self.with_number("Div", &seconds, 86_400.0);
        self.replaced(&days, &is_gap, f64::NAN)
    }
}
