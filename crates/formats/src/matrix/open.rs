//! Finding the matrix in a file of any format.

use super::lines::Rows;
use super::square::Square;
use super::{pairs, rows, shape};
use crate::error::Result;
use crate::memory::Budget;
use crate::readers::container::Container;
use crate::readers::file::TableFile;
use crate::text::blocks;
use crate::{Delimiter, Format, Header, ReadOptions, Source};

pub(super) fn read(
    source: &Source,
    options: &ReadOptions,
    budget: Budget,
    notices: &mut Vec<String>,
) -> Result<Square> {
    let as_table = |container, header: Option<Header>, delimiter: Option<Delimiter>| {
        let options =
            ReadOptions { header, delimiter, format: Some(Format::Delimited), ..options.clone() };
        TableFile::new(source, container, &options, &[])
    };
    let lines = match Container::open(source, options)? {
        Container::Array(array) => {
            return Ok(Square {
                matrix: array.matrix(source, budget)?,
                names: None,
                is_ordered: true,
            });
        }
        Container::Text(text) => {
            let head = blocks::head(&text)?;
            let dialect = rows::dialect(&head, options);
            if let Some(list) = pairs::in_text(&head, dialect, options) {
                let file =
                    as_table(Container::Text(text), Some(list.header), Some(list.delimiter))?;
                return pairs::square(&file, list.columns, options, budget, notices);
            }
            rows::of_text(&text, &head, dialect, options, notices)?
        }
        #[cfg(feature = "xlsx")]
        Container::Sheet(sheet) => {
            let first_rows = sheet.sample(crate::text::number::Notation::POINT);
            if let Some((header, columns)) = pairs::recognise(&first_rows) {
                let file = as_table(Container::Sheet(sheet), Some(header), None)?;
                return pairs::square(&file, columns, options, budget, notices);
            }
            rows::of_sheet(&sheet, source, options, notices)?
        }
        #[cfg(feature = "parquet")]
        container @ Container::Parquet(_) => {
            return of_named_columns(&as_table(container, None, None)?, options, budget, notices);
        }
    };
    shape::square(
        Rows { holds_similarities: options.similarity.is_some(), ..lines },
        budget,
        notices,
    )
}

/// The matrix in a table whose columns have names and types.
#[cfg(feature = "parquet")]
fn of_named_columns(
    file: &TableFile,
    options: &ReadOptions,
    budget: Budget,
    notices: &mut Vec<String>,
) -> Result<Square> {
    use super::square::Edges;
    use crate::columns::layout::Kind;
    use crate::columns::request::Reading;

    let fields = &file.layout.fields;
    let holds_names =
        |&field: &usize| fields[field].is_index || fields[field].kind == Kind::SeemsText;
    let (named, numeric): (Vec<usize>, Vec<usize>) = (0..fields.len()).partition(holds_names);
    if let (&[.., from, to], &[distance]) = (&named[..], &numeric[..]) {
        return pairs::square(file, [from, to, distance], options, budget, notices);
    }
    let mut plan = vec![Reading::Number; fields.len()];
    let names = named.first().copied();
    names.into_iter().for_each(|field| plan[field] = Reading::Text);
    let scan = file.scan(&plan, budget.limit)?;
    file.refuse_strays(&scan, |_| String::new())?;
    if scan.rows != scan.width {
        return Err(file.place().invalid(format!(
            "the matrix is not square: it has {} rows and {} columns of numbers; give one row and one column for each object, or give a table of features without --matrix",
            scan.rows, scan.width
        )));
    }
    let edges = Edges {
        rows: names.map(|field| scan.words(field).to_strings()),
        header: Some(
            scan.request.matrix_fields.iter().map(|&field| fields[field].name.clone()).collect(),
        ),
        can_reorder: true,
    };
    Square::new(scan.numbers, scan.rows, edges, &file.place(), notices)
}
