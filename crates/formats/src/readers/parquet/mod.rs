//! Parquet tables, in one file or in a folder of parts.

mod column;
mod pages;
mod part;
mod schema;
mod types;

use std::sync::Arc;

use rayon::prelude::*;

use self::column::Decoder;
use self::part::{Chunks, Part, decode};
use self::schema::{NULL_PARTITION, Storage};
use crate::columns::cell::Cell;
use crate::columns::layout::{Field, Kind, Layout, check_width};
use crate::columns::request::{Reading, Request};
use crate::columns::scan::{Feed, Scan};
use crate::error::{Result, counted, quoted};
use crate::{Format, Source};

/// About how many cells are decoded at a time.
const BATCH_CELLS: usize = 1 << 18;
/// The processor reads ahead in only so many columns at a time.
const COLUMNS_AT_ONCE: usize = 8;

#[derive(Debug)]
pub(crate) struct Parquet {
    parts: Vec<Part>,
    fields: Vec<Field>,
    /// For each part, where it keeps each column.
    storage: Vec<Vec<Storage>>,
    groups: Vec<Group>,
}

/// A row group that has rows.
#[derive(Debug, Clone, Copy)]
struct Group {
    part: usize,
    place: usize,
    rows: usize,
}

/// A row group that is being read.
struct OpenGroup {
    file: Arc<Chunks>,
    /// The columns that were asked for and are in the file.
    decoders: Vec<(usize, Decoder)>,
    /// Those that have one value in the whole part.
    constants: Vec<(usize, Cell<'static>)>,
    rows_left: usize,
}

impl Parquet {
    pub(super) fn open(source: &Source) -> Result<Self> {
        let parts = Part::all(source)?;
        let (fields, storage) = schema::unify(&parts)?;
        check_width(fields.len(), source.place())?;
        if fields.iter().all(|field| field.kind == Kind::Nested) {
            return Err(source
                .place()
                .invalid("it has no column with one value a row; spread its lists over columns"));
        }
        let mut groups = Vec::new();
        for (part, file) in parts.iter().enumerate() {
            for (place, group) in file.metadata.row_groups().iter().enumerate() {
                let rows = decode(source, || Ok(usize::try_from(group.num_rows())?))?;
                groups.extend((rows > 0).then_some(Group { part, place, rows }));
            }
        }
        Ok(Self { parts, fields, storage, groups })
    }

    pub(super) fn rows(&self) -> usize {
        self.groups.iter().fold(0, |rows, group| rows.saturating_add(group.rows))
    }

    pub(super) fn layout(&self) -> Layout {
        let mut layout = Layout::new(Format::Parquet, self.fields.clone());
        layout.has_range_index = self.parts.first().is_some_and(schema::has_range_index);
        if self.parts.len() > 1 {
            layout.notices.push(format!(
                "read the folder's {} as one table",
                counted(self.parts.len(), "file")
            ));
        }
        for field in self.fields.iter().filter(|field| field.kind == Kind::Nested) {
            let name = quoted(&field.name);
            layout.notices.push(format!("left out column {name}, which holds lists or the like"));
        }
        layout
    }

    pub(super) fn feed(self: Arc<Self>) -> Feed {
        let (mut next_group, mut rows_read) = (0, 0);
        let mut current: Option<OpenGroup> = None;
        Box::new(move |scan| {
            let mut group = match current.take().filter(|group| group.rows_left > 0) {
                Some(group) => group,
                None => {
                    let Some(&group) = self.groups.get(next_group) else { return Ok(false) };
                    next_group += 1;
                    self.open_group(group, &scan.request)?
                }
            };
            rows_read += group.read_batch(scan, rows_read + 1)?;
            current = Some(group);
            Ok(true)
        })
    }

    fn open_group(&self, group: Group, request: &Request) -> Result<OpenGroup> {
        let part = &self.parts[group.part];
        let (file, mut decoders, mut constants) = (part.open()?, Vec::new(), Vec::new());
        for (field, storage) in self.storage[group.part].iter().enumerate() {
            match *storage {
                _ if request.readings[field] == Reading::Skip => {}
                Storage::Leaf(leaf) => {
                    let chunk = || part.metadata.row_group(group.place).column(leaf);
                    decoders.push((
                        field,
                        decode(&file.source, || Decoder::new(&file, chunk(), group.rows))?,
                    ));
                }
                Storage::Partition(place) => {
                    constants.push(match part.partitions[place].1.as_str() {
                        NULL_PARTITION => (field, Cell::Null),
                        value => (field, Cell::Text(value.to_owned().into())),
                    })
                }
                Storage::Nested => constants.push((field, Cell::Null)),
            }
        }
        Ok(OpenGroup { file, decoders, constants, rows_left: group.rows })
    }
}

impl OpenGroup {
    /// Adds some rows, the first of which is number `line` from 1, and gives their count.
    fn read_batch(&mut self, scan: &mut Scan, line: usize) -> Result<usize> {
        let rows = BATCH_CELLS.div_ceil(self.decoders.len().max(1)).min(self.rows_left);
        self.rows_left -= rows;
        let (request, source) = (scan.request.clone(), &self.file.source);
        let read = |(field, decoder): &mut (usize, Decoder)| {
            let cells = decode(source, || decoder.read(rows, request.readings[*field]))?;
            Ok(cells.map(|cells| (*field, cells)))
        };
        let batches: Vec<Result<_>> = self.decoders.par_iter_mut().map(read).collect();
        let others =
            batches.into_iter().filter_map(Result::transpose).collect::<Result<Vec<_>>>()?;
        // The columns that are not plain numbers get their cells afterwards.
        let placeholder = vec![f64::NAN; rows];
        let mut columns = vec![&placeholder[..]; scan.width];
        for (field, decoder) in &self.decoders {
            if let Ok(slot) = request.matrix_fields.binary_search(field)
                && !decoder.numbers().is_empty()
            {
                columns[slot] = decoder.numbers();
            }
        }
        scan.add_rows(rows, line, |first_row, tile| copy_as_rows(&columns, first_row, tile))?;
        for (field, cells) in others {
            scan.fill_column(field, line, cells.into_iter());
        }
        for (field, cell) in &self.constants {
            scan.fill_column(*field, line, std::iter::repeat_n(cell.clone(), rows));
        }
        Ok(rows)
    }
}

/// Fills `out` with rows of `columns`, from `first_row` on.
fn copy_as_rows(columns: &[&[f64]], first_row: usize, out: &mut [f64]) {
    let (width, rows) = (columns.len(), out.len() / columns.len());
    let (groups, rest) = columns.as_chunks::<COLUMNS_AT_ONCE>();
    for (group, start) in groups.iter().zip((0..).step_by(COLUMNS_AT_ONCE)) {
        let group = group.map(|column| &column[first_row..][..rows]);
        for (cells, row) in out.chunks_exact_mut(width).zip(0..rows) {
            cells[start..][..COLUMNS_AT_ONCE].copy_from_slice(&group.map(|column| column[row]));
        }
    }
    for (column, slot) in rest.iter().zip(width - rest.len()..) {
        for (cells, &value) in out.chunks_exact_mut(width).zip(&column[first_row..]) {
            cells[slot] = value;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_of_any_number_become_rows() {
        let cell = |row: usize, column: usize| (100 * row + column) as f64;
        for width in 1..=2 * COLUMNS_AT_ONCE + 1 {
            let column = |column| Vec::from_iter((0..9).map(|row| cell(row, column)));
            let columns = Vec::from_iter((0..width).map(column));
            let mut rows = vec![0.0; 5 * width];
            copy_as_rows(&Vec::from_iter(columns.iter().map(Vec::as_slice)), 3, &mut rows);
            let expected = (0..5 * width).map(|at| cell(3 + at / width, at % width));
            assert_eq!(rows, Vec::from_iter(expected));
        }
    }
}
