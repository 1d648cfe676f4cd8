//! A table whose layout is known and whose rows can be read any number of times.

use std::borrow::Cow;

use crate::error::{Place, Result};
use crate::syntax::{Layout, arff, delimited, libsvm};
use crate::text::blocks::{self, Block, Blocks, Record, records};
use crate::text::{Text, View};
use crate::{Format, ReadOptions, Source};

#[derive(Debug, Clone)]
pub(crate) struct TableFile {
    pub(crate) text: Text,
    pub(crate) layout: Layout,
}

impl TableFile {
    /// Finds the format and the layout. `expected` are names that the columns may have.
    pub(crate) fn open(source: &Source, options: &ReadOptions, expected: &[&str]) -> Result<Self> {
        let text = Text::open(source, options)?;
        let mut layout = match &text.view {
            View::Plain { .. } => {
                let head = blocks::head(&text)?;
                let recognised = || match () {
                    () if arff::recognise(&head) => Format::Arff,
                    () if libsvm::recognise(&head) => Format::Libsvm,
                    () => Format::Delimited,
                };
                match options.format.unwrap_or_else(recognised) {
                    format @ (Format::Arff | Format::Keel) => {
                        arff::layout(&text, format == Format::Keel)?
                    }
                    Format::Libsvm => libsvm::layout(&text, options, expected)?,
                    _ => delimited::layout(&head, &source.place(), options, expected)?,
                }
            }
            View::Array(array) => array.layout(source)?,
            #[cfg(feature = "xlsx")]
            View::Sheet(_) => {
                let options =
                    ReadOptions { delimiter: Some(crate::Delimiter::Comma), ..options.clone() };
                let layout =
                    delimited::layout(&blocks::head(&text)?, &source.place(), &options, expected)?;
                Layout { format: Format::Xlsx, ..layout }
            }
            #[cfg(feature = "parquet")]
            View::Parquet(file) => file.layout(),
        };
        layout.notices.splice(..0, text.notice.clone());
        Ok(Self { text, layout })
    }

    pub(crate) fn name(&self) -> &str {
        self.text.source.name()
    }

    pub(crate) fn place(&self) -> Place {
        self.text.source.place()
    }

    pub(crate) fn column_place(&self, field: usize) -> Place {
        self.place().column(self.column_title(field))
    }

    /// What a user calls a column: its name or, without one, its number.
    pub(crate) fn column_title(&self, field: usize) -> String {
        let column = &self.layout.fields[field];
        if column.named { column.name.clone() } else { (field + 1).to_string() }
    }

    /// The place of a cell. Lines are needed only for errors, so they are found by reading again.
    pub(crate) fn cell_place(&self, row: usize, field: usize) -> Place {
        let mut place = self.column_place(field);
        let mut rows_before = row;
        for block in self.blocks().into_iter().flatten().map_while(Result::ok) {
            let Ok(rows) = self.rows(&block) else { break };
            for record in rows {
                if rows_before == 0 {
                    place.line = Some(record.start.line);
                    return place;
                }
                rows_before -= 1;
            }
        }
        place
    }

    pub(crate) fn blocks(&self) -> Result<Blocks> {
        Blocks::new(&self.text, self.layout.start, self.layout.dialect)
    }

    /// A block's rows of data.
    pub(crate) fn rows<'a>(&'a self, block: &'a Block) -> Result<impl Iterator<Item = Record<'a>>> {
        let all = records(block.text(&self.text.source)?, block.start, self.layout.dialect);
        Ok(all.filter(|record| self.layout.is_row(record.text)))
    }

    /// All of a row's cells.
    pub(crate) fn cells<'a>(&'a self, record: &'a str) -> Result<Vec<Cow<'a, str>>> {
        let width = self.layout.fields.len();
        let split = || {
            let mut cells = self.layout.cells(record)?;
            (0..width).map(|place| cells.take(place, width)).collect::<Result<_, String>>()
        };
        split().map_err(|problem| self.place().invalid(problem))
    }
}
