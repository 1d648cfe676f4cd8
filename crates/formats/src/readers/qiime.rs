//! QIIME's metadata: IDs in the first column, comments after `#`, and a row of column types.

use super::row::Row;
use crate::columns::layout::{Kind, Layout};
use crate::{Delimiter, Header, ReadOptions};

/// Names of the first column that only QIIME gives it.
const OWN_HEADERS: [&str; 4] = ["#SampleID", "#Sample ID", "#OTUID", "#OTU ID"];
/// Names that mark its metadata where cells are separated by tabs.
const TABBED_HEADERS: [&str; 7] =
    ["sample-id", "sampleid", "sample id", "sample_name", "feature-id", "featureid", "feature id"];

/// What the first rows of such a file declare.
pub(super) struct Metadata<'a> {
    /// The row `#q2:types`.
    pub(super) types: Option<Row<'a>>,
    has_comments: bool,
}

fn is_comment(row: &Row) -> bool {
    row.cell(0).starts_with('#')
}

fn is_directive(row: &Row) -> bool {
    row.cell(0).starts_with("#q2:")
}

/// The position of the header, if the rows are QIIME's.
fn header_row(rows: &[Row], delimiter: Delimiter) -> Option<usize> {
    let is_own = |row: &Row| OWN_HEADERS.contains(&row.cell(0));
    let header = rows.iter().position(|row| is_own(row) || !is_comment(row))?;
    let is_named =
        TABBED_HEADERS.iter().any(|name| rows[header].cell(0).eq_ignore_ascii_case(name));
    let is_qiime = is_own(&rows[header])
        || rows[header..].iter().any(is_directive)
        || (is_named && delimiter == Delimiter::Tab);
    (is_qiime && rows[header].width() > 1).then_some(header)
}

impl<'a> Metadata<'a> {
    /// Whether rows that were split at tabs are QIIME's.
    pub(super) fn starts(rows: &[Row]) -> bool {
        header_row(rows, Delimiter::Tab).is_some()
    }

    /// If the rows are QIIME's, leaves only the header and the data, each as wide as the header.
    pub(super) fn take(
        rows: &mut Vec<Row<'a>>,
        delimiter: Delimiter,
        options: &ReadOptions,
    ) -> Option<Self> {
        let header = header_row(rows, delimiter).filter(|_| options.header != Some(Header::No))?;
        rows.drain(..header);
        let width = rows[0].width();
        let comments: Vec<Row> = rows.extract_if(1.., |row| is_comment(row)).collect();
        rows.iter_mut().for_each(|row| row.cells.resize(width.max(row.width()), "".into()));
        let has_comments = !comments.iter().all(is_directive);
        let types = comments.into_iter().find(|row| row.cell(0) == "#q2:types");
        Some(Self { types, has_comments })
    }

    /// The options under which the table is looked for: QIIME's files always have a header.
    pub(super) fn options(metadata: Option<&Self>, options: &ReadOptions) -> ReadOptions {
        let header = metadata.map(|_| Header::Yes).or(options.header);
        ReadOptions { header, ..options.clone() }
    }

    pub(super) fn declare(self, layout: &mut Layout) {
        for (place, field) in layout.fields.iter_mut().enumerate() {
            let declared = self.types.as_ref().map_or("", |types| types.cell(place));
            if place == 0 {
                field.is_index = true;
            } else if declared.eq_ignore_ascii_case("categorical") {
                field.kind = Kind::Categories;
            } else if declared.eq_ignore_ascii_case("numeric") {
                field.kind = Kind::Numeric;
            }
        }
        if self.has_comments {
            let notice = "as in all of QIIME's metadata, rows that start with # are comments";
            layout.notices.push(notice.to_owned());
        }
    }
}
