//! One sheet of an Excel workbook as CSV, with a line for each of its rows.

use calamine::{DataRef, Reader as _, SheetType, SheetVisible, Xlsx};
use steelyard_data::nearest_name;

use crate::error::{Error, Result, listed, quoted};
use crate::memory::Budget;
use crate::source::Reader;
use crate::text::is_bomb;
use crate::text::number::number_text;
use crate::write::csv::push_text;
use crate::{Decimal, Delimiter, ReadOptions, Source};

/// Excel's own limits.
const MAX_ROWS: u32 = 1 << 20;
const MAX_COLUMNS: u32 = 1 << 14;

/// The cells of a sheet that are not empty.
#[derive(Default)]
struct Sheet {
    /// Row, column, and where the cell's CSV ends in `text`.
    cells: Vec<(u32, u32, usize)>,
    text: String,
    /// The row and column of the first formula that was saved without its result.
    uncalculated: Option<(u32, u32)>,
}

fn damaged(source: &Source, cause: impl std::fmt::Display) -> Error {
    source.place().invalid(format!(
        "it is a zip archive, but no .xlsx workbook that can be read ({cause}); unpack it, or save it again as .xlsx or CSV"
    ))
}

/// The sheet that `--sheet` names, or else the fullest, and a notice if there was a choice.
pub(crate) fn render(source: &Source, options: &ReadOptions) -> Result<(String, Option<String>)> {
    let archive = zip::ZipArchive::new(source.reader()?).map_err(|cause| damaged(source, cause))?;
    let unpacked =
        archive.decompressed_size().map_or(0, |size| size.try_into().unwrap_or(u64::MAX));
    if is_bomb(unpacked, source.length()?) {
        return Err(source
            .place()
            .too_large("the workbook expands as no real table does; save the sheet as CSV"));
    }
    let mut book = Xlsx::new(source.reader()?).map_err(|cause| damaged(source, cause))?;
    let names = candidates(&book, source, options.sheet.as_deref())?;
    let budget = Budget { file: source.name(), limit: options.max_memory };
    let (mut fullest, mut filled) = (None::<(&String, Sheet)>, Vec::new());
    for name in &names {
        let sheet = Sheet::read(&mut book, name, source, options, budget)?;
        filled.extend((!sheet.cells.is_empty()).then(|| quoted(name)));
        if fullest.as_ref().is_none_or(|(_, best)| sheet.cells.len() > best.cells.len()) {
            fullest = Some((name, sheet));
        }
    }
    let (name, sheet) = fullest.ok_or_else(|| damaged(source, "it has no sheet"))?;
    if let Some((row, column)) = sheet.uncalculated {
        return Err(source.place().line(row as usize + 1).column(column + 1).invalid(
            "the formula was stored without its result; open the workbook in a spreadsheet program and save it",
        ));
    }
    let notice = (filled.len() > 1).then(|| {
        format!(
            "read the sheet {}, the fullest of {}; --sheet chooses another",
            quoted(name),
            listed(filled)
        )
    });
    Ok((sheet.csv(budget)?, notice))
}

fn candidates(book: &Xlsx<Reader>, source: &Source, asked: Option<&str>) -> Result<Vec<String>> {
    let sheets = book.sheets_metadata();
    let Some(asked) = asked else {
        let shown = sheets
            .iter()
            .filter(|s| s.visible == SheetVisible::Visible && s.typ == SheetType::WorkSheet);
        return Ok(shown.map(|sheet| sheet.name.clone()).collect());
    };
    let names = || sheets.iter().map(|sheet| sheet.name.as_str());
    let by_number = || names().nth(asked.parse::<usize>().ok()?.checked_sub(1)?);
    let found = names().find(|name| name.eq_ignore_ascii_case(asked)).or_else(by_number);
    found.map(|name| vec![name.to_owned()]).ok_or_else(|| {
        let hint =
            nearest_name(asked, names()).map(|name| format!(" (did you mean {}?)", quoted(name)));
        source.place().invalid(format!(
            "it has no sheet {}{}; give --sheet one of {}",
            quoted(asked),
            hint.unwrap_or_default(),
            listed(names().map(quoted))
        ))
    })
}

fn cell_text(value: &DataRef, decimal: Option<Decimal>) -> String {
    // Numbers must take the mark that `--decimal` gives those stored as text.
    let number = |value| match decimal {
        Some(Decimal::Comma) => number_text(value).replace('.', ","),
        _ => number_text(value),
    };
    match value {
        DataRef::Empty => String::new(),
        DataRef::Int(value) => value.to_string(),
        DataRef::Float(value) => number(*value),
        DataRef::Bool(value) => if *value { "TRUE" } else { "FALSE" }.to_owned(),
        DataRef::Error(error) => error.to_string(),
        DataRef::SharedString(text) => text.replace(['\r', '\n'], " "),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => {
            text.replace(['\r', '\n'], " ")
        }
        // A duration or a time of day is a number of days.
        DataRef::DateTime(time) if time.is_duration() || !(1.0..3e6).contains(&time.as_f64()) => {
            number(time.as_f64())
        }
        DataRef::DateTime(time) => match time.to_ymd_hms_milli() {
            (year, month, day, 0, 0, 0, _) => format!("{year}-{month:02}-{day:02}"),
            (year, month, day, hour, minute, second, _) => {
                format!("{year}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}")
            }
        },
    }
}

impl Sheet {
    fn read(
        book: &mut Xlsx<Reader>,
        name: &str,
        source: &Source,
        options: &ReadOptions,
        budget: Budget,
    ) -> Result<Self> {
        let mut reader =
            book.worksheet_cells_reader(name).map_err(|cause| damaged(source, cause))?;
        let mut sheet = Self::default();
        while let Some(cell) =
            reader.next_cell_with_formula_metadata().map_err(|cause| damaged(source, cause))?
        {
            let ((row, column), text) = (cell.pos, cell_text(&cell.value, options.decimal));
            if cell.formula.is_some() && cell.value == DataRef::Empty {
                sheet.uncalculated.get_or_insert(cell.pos);
            }
            let in_order = sheet.cells.last().is_none_or(|last| (last.0, last.1) < (row, column));
            if !in_order || row >= MAX_ROWS || column >= MAX_COLUMNS {
                return Err(damaged(source, "a cell is out of place"));
            }
            if !text.trim().is_empty() {
                push_text(&mut sheet.text, text.trim(), Delimiter::Comma);
                sheet.cells.push((row, column, sheet.text.len()));
                // The text is held twice, and either copy may have room to spare.
                let bytes = 3 * (sheet.text.len() + size_of_val(&sheet.cells[..]));
                budget.check(bytes as f64, || {
                    format!("the sheet {} down to row {}", quoted(name), row + 1)
                })?;
            }
        }
        Ok(sheet)
    }

    /// The cells from the leftmost column that has any.
    fn csv(&self, budget: Budget) -> Result<String> {
        let columns = || self.cells.iter().map(|&(_, column, _)| column);
        let (left, right) = (columns().min().unwrap_or(0), columns().max().unwrap_or(0));
        let rows = || self.cells.chunk_by(|a, b| a.0 == b.0);
        let (height, width) = (rows().count(), right - left + 1);
        budget.check(height as f64 * f64::from(width) * 8.0, || {
            format!("its {height} rows of {width} columns")
        })?;
        let (mut csv, mut line, mut start) = (String::new(), 0, 0);
        for cells in rows() {
            csv.extend((line..cells[0].0).map(|_| '\n'));
            line = cells[0].0;
            let mut at = left;
            for &(_, column, end) in cells {
                csv.extend((at..column).map(|_| ','));
                csv.push_str(&self.text[start..end]);
                (at, start) = (column, end);
            }
            csv.extend((at..right).map(|_| ','));
        }
        csv.push('\n');
        Ok(csv)
    }
}
