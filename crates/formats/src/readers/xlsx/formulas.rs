//! Telling from its formula that a cell sums up its column.

/// How surely a formula makes its row a summary and no observation.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Summary {
    /// A mean or the like, which amid the rows may stand in for a missing value.
    Statistic,
    Total,
}

const TOTALS: [&str; 3] = ["SUM", "SUBTOTAL", "AGGREGATE"];
const STATISTICS: [&str; 9] =
    ["AVERAGE", "COUNT", "MEDIAN", "MIN", "MAX", "STDEV", "VAR", "SUMIF", "MODE"];

/// What a formula is, if it summarises other cells of its column. `row` and `column` count from 0.
pub(super) fn summary(formula: &str, row: u32, column: u32) -> Option<Summary> {
    let formula = formula.trim_start_matches(['=', '+']);
    let inner = ["ROUND(", "IFERROR("].iter().find_map(|wrapper| formula.strip_prefix(wrapper));
    let (function, arguments) = inner.unwrap_or(formula).split_once('(')?;
    let function = function.trim_start_matches("_xlfn.");
    let summary = if TOTALS.contains(&function) {
        Summary::Total
    } else {
        STATISTICS.iter().any(|name| function.starts_with(name)).then_some(Summary::Statistic)?
    };
    let is_own_column = |range: &str| {
        let (first, last) = range.split_once(':')?;
        let ((first_column, first_row), (last_column, last_row)) = (cell(first)?, cell(last)?);
        Some(
            first_column == column
                && last_column == column
                && first_row < last_row
                && (last_row < row || (first_row > row && summary == Summary::Statistic)),
        )
    };
    // A table's own totals name their column, as in Table1[dose]; [@dose] is one cell of it.
    let is_table_column = arguments.contains('[') && !arguments.contains(['@', '#']);
    let mut ranges = arguments.split([',', '(', ')']);
    (is_table_column || ranges.any(|range| is_own_column(range.trim()) == Some(true)))
        .then_some(summary)
}

/// The column and row, from 0, of a reference such as `$B7`.
fn cell(reference: &str) -> Option<(u32, u32)> {
    let reference = reference.replace('$', "");
    let (letters, digits) = reference.split_at(reference.find(|c: char| c.is_ascii_digit())?);
    if !(1..=3).contains(&letters.len()) || !letters.bytes().all(|byte| byte.is_ascii_uppercase()) {
        return None;
    }
    let column =
        letters.bytes().fold(0, |column, letter| 26 * column + u32::from(letter - b'A') + 1);
    Some((column - 1, digits.parse::<u32>().ok()?.checked_sub(1)?))
}
