//! A table in any format, whose layout is known and whose rows can be read any number of times.

use std::sync::Arc;

use foldhash::HashSet;

use super::container::Container;
use super::npy::Array;
#[cfg(feature = "parquet")]
use super::parquet::Parquet;
use super::text_table::TextTable;
#[cfg(feature = "xlsx")]
use super::xlsx::table::SheetTable;
use crate::columns::cell::{Gaps, Meaning};
use crate::columns::layout::{Kind, Layout};
use crate::columns::request::{Reading, Request};
use crate::columns::scan::{Feed, Scan};
use crate::error::{Error, Place, Result, listed, quoted};
use crate::text::spelling::unguarded;
use crate::typing::frames::distinct_names;
use crate::{Format, ReadOptions, Source};

#[derive(Debug, Clone)]
pub(crate) struct TableFile {
    pub(crate) source: Source,
    pub(crate) layout: Arc<Layout>,
    body: Body,
}

#[derive(Debug, Clone)]
enum Body {
    Text(Arc<TextTable>),
    Array(Array),
    #[cfg(feature = "xlsx")]
    Sheet(Arc<SheetTable>),
    #[cfg(feature = "parquet")]
    Parquet(Arc<Parquet>),
}

impl TableFile {
    /// Finds the format and the layout. `expected` are names that the columns may have.
    pub(crate) fn open(source: &Source, options: &ReadOptions, expected: &[&str]) -> Result<Self> {
        Self::new(source, Container::open(source, options)?, options, expected)
    }

    pub(crate) fn new(
        source: &Source,
        container: Container,
        options: &ReadOptions,
        expected: &[&str],
    ) -> Result<Self> {
        let (mut layout, body) = match container {
            Container::Text(text) => {
                let (table, layout) = TextTable::open(text, options, expected)?;
                (layout, Body::Text(table.into()))
            }
            Container::Array(array) => (array.layout(source)?, Body::Array(array)),
            #[cfg(feature = "xlsx")]
            Container::Sheet(sheet) => {
                let (table, layout) = SheetTable::find(sheet, &source.place(), options, expected)?;
                (layout, Body::Sheet(table.into()))
            }
            #[cfg(feature = "parquet")]
            Container::Parquet(file) => (file.layout(), Body::Parquet(file.into())),
        };
        layout.gaps = Gaps::new(options);
        layout.stated_decimal = options.decimal;
        layout.stated_date_format.clone_from(&options.date_format);
        Ok(Self { source: source.clone(), layout: layout.into(), body })
    }

    /// The same file, with a number after each name that repeats an earlier one.
    pub(crate) fn with_distinct_names(mut self) -> Self {
        let named = || {
            self.layout.fields.iter().filter(|field| field.named).map(|field| field.name.as_str())
        };
        if named().collect::<HashSet<_>>().len() == named().count() {
            return self;
        }
        let distinct = distinct_names(&Vec::from_iter(named()));
        let layout = Arc::make_mut(&mut self.layout);
        for (field, name) in layout.fields.iter_mut().filter(|field| field.named).zip(distinct) {
            if field.name != name {
                layout.notices.push(format!(
                    "a further column named {} is called {}",
                    quoted(&field.name),
                    quoted(&name)
                ));
                field.name = name;
            }
        }
        self
    }

    pub(crate) fn name(&self) -> &str {
        self.source.name()
    }

    /// Its records, if it is in a text format.
    pub(crate) fn text(&self) -> Option<&TextTable> {
        match &self.body {
            Body::Text(table) => Some(table),
            _ => None,
        }
    }

    pub(crate) fn place(&self) -> Place {
        self.source.place()
    }

    pub(crate) fn column_place(&self, field: usize) -> Place {
        self.place().column(self.layout.column_title(field))
    }

    /// The line of a row of data or, in a format without lines, its number from 1.
    pub(crate) fn line_of(&self, row: usize) -> Option<usize> {
        match &self.body {
            Body::Text(table) => table.line_of(row),
            #[cfg(feature = "xlsx")]
            Body::Sheet(table) => table.line_of(row),
            _ => Some(row + 1),
        }
    }

    pub(crate) fn cell_place(&self, row: usize, field: usize) -> Place {
        Place { line: self.line_of(row), ..self.column_place(field) }
    }

    pub(crate) fn request(&self, plan: &[Reading], max_memory: u64) -> Result<Request> {
        let is_nested = |field: &usize| self.layout.fields[*field].kind == Kind::Nested;
        if let Some(field) = (0..plan.len()).filter(is_nested).find(|&f| plan[f] != Reading::Skip) {
            let problem = "it holds lists or the like; spread them over columns of their own";
            return Err(self.column_place(field).invalid(problem));
        }
        Ok(Request::new(self.name(), self.layout.clone(), plan, max_memory))
    }

    /// The rows from the first, a batch at a time.
    pub(crate) fn feed(&self) -> Result<Feed> {
        match &self.body {
            Body::Text(table) => table.feed(),
            Body::Array(array) => Ok(array.feed(&self.source)),
            #[cfg(feature = "xlsx")]
            Body::Sheet(table) => Ok(table.clone().feed()),
            #[cfg(feature = "parquet")]
            Body::Parquet(file) => Ok(file.clone().feed()),
        }
    }

    /// Reads every row, each column as `plan` says.
    pub(crate) fn scan(&self, plan: &[Reading], max_memory: u64) -> Result<Scan> {
        self.scan_by(self.request(plan, max_memory)?)
    }

    pub(crate) fn scan_by(&self, request: Request) -> Result<Scan> {
        let mut scan = Scan::new(&Arc::new(request));
        match &self.body {
            Body::Text(table) => table.read_all(&mut scan)?,
            Body::Array(array) => scan.expect_rows(array.rows)?,
            #[cfg(feature = "xlsx")]
            Body::Sheet(_) => {}
            #[cfg(feature = "parquet")]
            Body::Parquet(file) => scan.expect_rows(file.rows())?,
        }
        if self.text().is_none() {
            let mut feed = self.feed()?;
            while feed(&mut scan)? {}
        }
        if scan.rows == 0 {
            return Err(self.no_rows());
        }
        self.refuse_undeclared(&scan)?;
        Ok(scan)
    }

    pub(crate) fn no_rows(&self) -> Error {
        self.place().invalid("it has no rows of data; check that it was saved in full")
    }

    /// Refuses a value that its nominal attribute does not list.
    fn refuse_undeclared(&self, scan: &Scan) -> Result<()> {
        for &field in &scan.request.text_fields {
            let Kind::Nominal(levels) = &self.layout.fields[field].kind else { continue };
            let declared: HashSet<&str> = levels.iter().map(|level| unguarded(level)).collect();
            let words = scan.words(field);
            let is_undeclared = |code: &usize| {
                words.meaning(*code) == Meaning::Value && !declared.contains(words.spelling(*code))
            };
            if let Some(code) = (0..words.spellings().len()).find(is_undeclared) {
                return Err(self.cell_place(words.first_row(code), field).invalid(format!(
                    "{} is not among the attribute's values ({}); mend it, or add it to the @attribute line",
                    quoted(words.spelling(code)),
                    listed(levels.iter().map(|level| quoted(level)))
                )));
            }
        }
        Ok(())
    }

    /// Refuses the first word in a numeric column. `remedy` words any further way out.
    pub(crate) fn refuse_strays(
        &self,
        scan: &Scan,
        remedy: impl Fn(usize) -> String,
    ) -> Result<()> {
        let Some((&field, strays)) = scan.strays.iter().min_by_key(|(_, strays)| strays.line)
        else {
            return Ok(());
        };
        let others = match strays.count {
            1 => String::new(),
            count => format!(" ({count} cells of this column are not numbers)"),
        };
        let problem = self.layout.notation.complaint(&strays.first) + &others + &remedy(field);
        Err(self
            .column_place(field)
            .line(strays.line)
            .invalid(problem + &self.second_header_hint(strays.line)))
    }

    /// The remedy for a word on this line, if that may be a second header.
    pub(crate) fn second_header_hint(&self, line: usize) -> String {
        let has_header = matches!(self.layout.format, Format::Delimited | Format::Xlsx)
            && self.layout.has_names();
        if !has_header || self.line_of(0) != Some(line) {
            return String::new();
        }
        format!(
            "; if the line is a second header, take the names from it with --skip {}, or remove it",
            line - 1
        )
    }
}
