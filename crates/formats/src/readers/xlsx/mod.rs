//! Excel workbooks: choosing a sheet.

mod formulas;
pub(crate) mod sheet;
pub(super) mod table;

use std::io::Read;

use calamine::{Reader as _, SheetType, SheetVisible, Xlsx};
use steelyard_data::nearest_name;

use self::sheet::{Sheet, damaged};
use super::panics::contained;
use crate::error::{Result, listed, quoted};
use crate::source::Reader;
use crate::text::stream::is_bomb;
use crate::{ReadOptions, Source};

/// The sheet that `--sheet` names, or else the fullest.
pub(super) fn open(source: &Source, options: &ReadOptions) -> Result<Sheet> {
    let sheet = contained(|| fullest_sheet(source, options));
    source.check_unchanged()?;
    sheet.unwrap_or_else(|| Err(damaged(source, "its data is damaged")))
}

fn fullest_sheet(source: &Source, options: &ReadOptions) -> Result<Sheet> {
    let mut archive =
        zip::ZipArchive::new(source.reader()?).map_err(|cause| damaged(source, cause))?;
    let unpacked =
        archive.decompressed_size().map_or(0, |size| size.try_into().unwrap_or(u64::MAX));
    if is_bomb(unpacked, source.length()?) {
        return Err(source
            .place()
            .too_large("the workbook expands as no real table does; save the sheet as CSV"));
    }
    let mut book = Xlsx::new(source.reader()?).map_err(|cause| damaged(source, cause))?;
    let names = candidates(&book, source, options.sheet.as_deref())?;
    let (mut fullest, mut filled) = (None::<(&String, Sheet)>, Vec::new());
    for name in &names {
        let sheet = Sheet::read(&mut book, name, source, options)?;
        filled.extend((sheet.filled_cells > 0).then(|| quoted(name)));
        if fullest.as_ref().is_none_or(|(_, best)| sheet.filled_cells > best.filled_cells) {
            fullest = Some((name, sheet));
        }
    }
    let (name, mut sheet) = fullest.ok_or_else(|| damaged(source, "it has no sheet"))?;
    if filled.len() > 1 {
        sheet.notices.push(format!(
            "read the sheet {}, the fullest of {}; --sheet chooses another",
            quoted(name),
            listed(filled)
        ));
    }
    sheet.leave_out_totals();
    if asks_for_calculation(&mut archive) {
        sheet.distrust_zeros();
    }
    let merged = book.merge_cells_by_sheet_name(name).map_err(|cause| damaged(source, cause))?;
    sheet.finish(merged, source, options)?;
    Ok(sheet)
}

/// Whether the program that saved the workbook left its formulas for Excel to calculate.
fn asks_for_calculation(archive: &mut zip::ZipArchive<Reader>) -> bool {
    const MOST_BYTES: u64 = 16 << 20;
    let mut xml = String::new();
    let Ok(entry) = archive.by_name("xl/workbook.xml") else { return false };
    entry.take(MOST_BYTES).read_to_string(&mut xml).is_ok()
        && (xml.contains(r#"fullCalcOnLoad="1""#) || xml.contains(r#"fullCalcOnLoad="true""#))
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
