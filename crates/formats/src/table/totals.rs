//! Leaving out a file's last row where it holds totals.

use steelyard_checks::{Trust, ends_in_totals};
use steelyard_data::MatrixView;

use crate::ReadOptions;
use crate::columns::request::Reading;
use crate::columns::scan::Scan;
use crate::readers::file::TableFile;
use crate::text::spelling::is_date;

/// Whether the last row held totals and was removed. `converted` are the file's columns, besides those of
/// plain numbers, whose numbers are in the scan by now.
pub(super) fn leave_out_totals(
    file: &TableFile,
    scan: &mut Scan,
    converted: &[usize],
    options: &ReadOptions,
    notices: &mut Vec<String>,
) -> bool {
    let Ok(cells) = MatrixView::new(&scan.numbers, scan.rows, scan.width) else { return false };
    let request = &scan.request;
    let is_numeric = |slot: usize| {
        let field = request.matrix_fields[slot];
        request.readings[field] == Reading::Number || converted.contains(&field)
    };
    let has_totals =
        options.trust != Trust::All && (ends_in_totals(cells, is_numeric) || is_named_so(scan));
    if has_totals {
        scan.remove_last_row(file.line_of(scan.rows - 1));
        notices.push("the last row holds the totals of the others, so it is left out".to_owned());
    }
    has_totals
}

/// Whether the last row, and no other, says "Total" in a column of dates.
fn is_named_so(scan: &Scan) -> bool {
    let says_total = |&field: &usize| {
        let words = scan.words(field);
        let last = words.get(scan.rows - 1).trim().to_lowercase();
        ["total", "totals", "grand total"].contains(&&*last)
            && (0..scan.rows - 1).all(|row| !words.get(row).eq_ignore_ascii_case(&last))
            && is_date(words.get(0))
    };
    scan.rows > 1 && scan.request.text_fields.iter().any(says_total)
}
