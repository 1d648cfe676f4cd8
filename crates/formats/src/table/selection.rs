//! Finding a fitted model's columns in a file of new rows, and coding them as the model does.

use foldhash::{HashMap, HashSet};
use steelyard_data::{Column, ColumnKind, Matrix, Table};
use steelyard_dissimilarity::Conversion;

use super::columns::{Names, Roles};
use crate::columns::layout::Layout;
use crate::columns::request::Reading;
use crate::columns::scan::Scan;
use crate::columns::words::Words;
use crate::error::{Result, counted, listed};
use crate::readers::file::TableFile;
use crate::typing::{dates, numbers};
use crate::{KnownLevels, Missing};

/// Differences below this share of the largest dissimilarity are rounding, as in single precision.
pub(crate) const ROUNDING: f64 = 1e-6;

pub(crate) const SIMILARITY_REMEDY: &str = "all must be numbers, and no two objects more alike than each is to itself, so mend the entry or leave that object out";

/// What every cell must be.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Demand {
    Nothing,
    Present,
    Dissimilarity,
}

/// The columns that a model needs, each with its column in a file.
pub(crate) struct Selection {
    pub(crate) wanted: Vec<(Column, usize)>,
    pub(crate) demand: Demand,
    pub(crate) similarities: Option<Similarities>,
}

/// How a file of similarities is converted.
pub(crate) struct Similarities {
    pub(crate) conversion: Conversion,
    pub(crate) own: OwnSimilarity,
}

/// Where each object's similarity to itself is.
pub(crate) enum OwnSimilarity {
    Constant(f64),
    Column(usize),
    /// In that one of `columns` whose name is the row's ID, as in a square matrix.
    Diagonal {
        id: usize,
        columns: Vec<usize>,
    },
}

impl OwnSimilarity {
    fn fields(&self) -> &[usize] {
        match self {
            Self::Constant(_) => &[],
            Self::Column(field) => std::slice::from_ref(field),
            Self::Diagonal { columns, .. } => columns,
        }
    }

    /// For each of `rows`; NaN where it is absent. `slot_of` finds a field among the scan's numbers.
    fn values(
        &self,
        file: &TableFile,
        scan: &Scan,
        rows: &[usize],
        slot_of: impl Fn(usize) -> usize,
    ) -> Vec<f64> {
        match self {
            Self::Constant(value) => vec![*value; rows.len()],
            Self::Column(field) => {
                rows.iter().map(|&row| scan.number_at(row, slot_of(*field))).collect()
            }
            Self::Diagonal { id, columns } => {
                let named =
                    |&field: &usize| (file.layout.fields[field].name.as_str(), slot_of(field));
                let (slots, ids): (HashMap<&str, usize>, _) =
                    (columns.iter().map(named).collect(), scan.words(*id).to_strings());
                rows.iter()
                    .map(|&row| {
                        slots
                            .get(ids[row].as_str())
                            .map_or(f64::NAN, |&slot| scan.number_at(row, slot))
                    })
                    .collect()
            }
        }
    }
}

pub(crate) const NO_OWN_SIMILARITY: &str = "the training objects' similarities to themselves differed, so each new object's is needed too; give a file with names, and a column named 'self' or one for each new object";

impl Selection {
    /// Matches `columns` by name or, in a file without names, by position.
    pub(crate) fn of_table(
        file: &TableFile,
        roles: &mut Roles,
        columns: &[Column],
        missing: Missing,
        notices: &mut Vec<String>,
    ) -> Result<Self> {
        let names = Names::of(file);
        let expected: Vec<&str> = columns.iter().map(Column::name).collect();
        let found: Vec<_> = expected.iter().map(|name| names.named(name)).collect::<Result<_>>()?;
        let by_name: Option<Vec<usize>> = found.iter().copied().collect();
        let fields = if file.layout.has_names() {
            let absent = expected.iter().zip(&found).filter(|(_, found)| found.is_none());
            let absent: Vec<&str> = absent.map(|(name, _)| *name).collect();
            let distinct =
                |fields: &Vec<usize>| fields.iter().collect::<HashSet<_>>().len() == fields.len();
            by_name.filter(distinct).ok_or_else(|| {
                // Two of the model's names can be spellings of one name in the file.
                let inexact =
                    expected.iter().filter(|name| matches!(names.exactly(name), Ok(None)));
                names.absent(&if absent.is_empty() { inexact.copied().collect() } else { absent })
            })?
        } else {
            roles.label = roles.label.or(file.layout.own_label);
            by_position(file, roles, by_name, columns.len(), notices)?
        };
        let demand = if missing == Missing::Error { Demand::Present } else { Demand::Nothing };
        Ok(Self {
            wanted: columns.iter().cloned().zip(fields).collect(),
            demand,
            similarities: None,
        })
    }

    pub(crate) fn takes_amounts(&self) -> bool {
        self.demand != Demand::Dissimilarity
    }

    /// The file's columns, in the model's order.
    pub(crate) fn fields(&self) -> impl Iterator<Item = usize> {
        self.wanted.iter().map(|(_, field)| *field).chain(self.own_similarities())
    }

    fn own_similarities(&self) -> impl Iterator<Item = usize> {
        self.similarities.iter().flat_map(|similarities| similarities.own.fields()).copied()
    }

    /// How to read these columns, and those that are needed `as_text`.
    pub(crate) fn plan(
        &self,
        file: &TableFile,
        as_text: impl IntoIterator<Item = usize>,
    ) -> Vec<Reading> {
        let mut plan = vec![Reading::Skip; file.layout.fields.len()];
        for (column, field) in &self.wanted {
            plan[*field] =
                if is_plain_number(column) { Reading::Number } else { Reading::Category };
        }
        self.own_similarities().for_each(|field| plan[field] = Reading::Number);
        as_text.into_iter().for_each(|field| plan[field] = plan[field].with_text());
        plan
    }

    /// The table of some `rows` of a scan, which follows `rows_before` others in the file.
    pub(crate) fn table(
        &self,
        file: &TableFile,
        scan: &mut Scan,
        rows: &[usize],
        rows_before: usize,
    ) -> Result<Table<'static>> {
        file.refuse_strays(scan, |_| String::new())?;
        let mut in_matrix: Vec<usize> = self.fields().collect();
        in_matrix.sort_unstable();
        in_matrix.dedup();
        let (mut columns, mut slots) = (Vec::new(), Vec::new());
        for (column, field) in &self.wanted {
            let slot = in_matrix.partition_point(|other| other < field);
            slots.push(slot);
            columns.push(match column.levels() {
                None if is_plain_number(column) => column.clone(),
                None => {
                    let words = scan.words(*field).clone();
                    let cells = file.spellings(&words);
                    let values = match column.kind().is_date() {
                        true => dates::read_as(column, &cells, file.date_format(*field)),
                        false => numbers::read_as(column, &cells, file.marks()),
                    };
                    let values = values.map_err(|misfit| {
                        file.refuse_misfit(*field, &words, rows_before, misfit)
                    })?;
                    scan.set_column(slot, &words, &values);
                    column.clone()
                }
                Some(known) => {
                    let words = scan.words(*field).clone();
                    let missing = words.missing();
                    let (levels, positions) = recode(known, &words, &missing, &file.layout);
                    scan.set_column(slot, &words, &positions);
                    column.clone().with_levels(levels)
                }
            });
        }
        if let Some(sparse) = scan.sparse.as_ref().filter(|_| self.demand != Demand::Dissimilarity)
        {
            let cells = sparse.select(rows, &slots, scan.width)?;
            for (place, &row) in rows.iter().enumerate() {
                let fault = |(column, value)| Some((column, self.demand.first_fault(&[value])?.1));
                if let Some((column, problem)) = cells.row(place).find_map(fault) {
                    return Err(file
                        .cell_place(rows_before + row, self.wanted[column].1)
                        .invalid(problem));
                }
            }
            return Ok(Table::sparse(columns, cells)?);
        }
        let cell = |row: usize, column: usize| {
            columns[column].finite(scan.number_at(rows[row], slots[column]))
        };
        let mut cells = Matrix::from_fn(rows.len(), slots.len(), cell);
        if let Some(Similarities { conversion, own }) = &self.similarities {
            let slot_of = |field: usize| in_matrix.partition_point(|&other| other < field);
            for (place, (&row, own)) in
                rows.iter().zip(own.values(file, scan, rows, slot_of)).enumerate()
            {
                if own.is_nan() {
                    return Err(file.cell_place(rows_before + row, 0).invalid(NO_OWN_SIMILARITY));
                }
                conversion.convert(cells.row_mut(place), own).map_err(|column| {
                    file.cell_place(rows_before + row, self.wanted[column].1).invalid(format!(
                        "the similarity does not go with the object's own, {own}; {SIMILARITY_REMEDY}"
                    ))
                })?;
            }
        }
        if self.demand == Demand::Dissimilarity {
            cells.values_mut().chunks_mut(slots.len().max(1)).for_each(clear_rounding_noise);
        }
        if let Some((at, problem)) = self.demand.first_fault(cells.values()) {
            let (row, column) = (rows[at / slots.len()], at % slots.len());
            return Err(file.cell_place(rows_before + row, self.wanted[column].1).invalid(problem));
        }
        if let Some(at) = cells.values().iter().position(|value| value.is_infinite()) {
            let problem = file.layout.notation.complaint("inf");
            return Err(file
                .cell_place(rows_before + rows[at / slots.len()], self.wanted[at % slots.len()].1)
                .invalid(problem));
        }
        Ok(Table::new(columns, cells)?)
    }
}

fn is_plain_number(column: &Column) -> bool {
    column.kind() == ColumnKind::Numeric && column.spelling().decimal_mark.is_none()
}

/// Makes 0 of what is negative only by rounding, in one object's dissimilarities.
fn clear_rounding_noise(row: &mut [f64]) {
    // The row may hold nothing but the noise, which is then that of double precision.
    let noise = (ROUNDING * row.iter().copied().fold(0.0, f64::max)).max(1e-12);
    row.iter_mut().filter(|value| (-noise..0.0).contains(*value)).for_each(|value| *value = 0.0);
}

impl Demand {
    /// The first of `values` that is not as demanded, and what is wrong with it.
    fn first_fault(self, values: &[f64]) -> Option<(usize, &'static str)> {
        match self {
            Self::Nothing => None,
            Self::Present => Some((
                values.iter().position(|value| value.is_nan())?,
                "the value is missing; fill it in, or give --missing impute",
            )),
            Self::Dissimilarity => Some((
                values.iter().position(|value| value.is_nan() || *value < 0.0)?,
                "the dissimilarity is missing or negative; give a number that is 0 or more",
            )),
        }
    }
}

/// The columns of a file without names. `by_name` are those at the places that the model's own
/// made-up names, such as `x2`, point to.
fn by_position(
    file: &TableFile,
    roles: &Roles,
    by_name: Option<Vec<usize>>,
    needed: usize,
    notices: &mut Vec<String>,
) -> Result<Vec<usize>> {
    let mut free: Vec<usize> =
        (0..file.layout.fields.len()).filter(|&f| roles.is_free(f)).collect();
    if free.len() == needed {
        return Ok(free);
    }
    if let Some(fields) = by_name.filter(|fields| fields.iter().all(|&field| roles.is_free(field)))
    {
        // LIBSVM leaves out zeros, so its columns may outnumber the model's without any doubt.
        let is_plain_libsvm = roles.label.is_some() && fields.first() == free.first();
        if !is_plain_libsvm {
            notices.push(format!(
                "the file has no header, so the model's columns are taken to be its columns {}; if they stand elsewhere, name the label with --label and --drop the others",
                listed(fields.iter().map(|field| (field + 1).to_string()))
            ));
        }
        return Ok(fields);
    }
    if free.len() == needed + 1 && roles.label.is_none() {
        free.pop();
        notices.push("the file has no header, so its last column is taken for the label; --label names another".to_owned());
        return Ok(free);
    }
    Err(file.place().ambiguous(format!(
        "it has no header and {}, while the model needs {needed}; add a header, or give the model's columns in order and --drop any others",
        counted(free.len(), "column")
    )))
}

/// The `known` levels followed by any others in `words`, and each spelling's position among them.
fn recode(
    known: &[String],
    words: &Words,
    missing: &[bool],
    layout: &Layout,
) -> (Vec<String>, Vec<f64>) {
    // A bare NA is the model's category of that name, unless the file or the user says otherwise.
    let gaps_are_sure = layout.quotes_text || layout.gaps.are_stated();
    let known_levels = KnownLevels::in_notation(known, layout.notation);
    let mut levels = known.to_vec();
    let position = |(text, &missing): (&str, &bool)| match known_levels.exactly(text) {
        _ if missing && gaps_are_sure => f64::NAN,
        Some(index) => index as f64,
        None if missing => f64::NAN,
        None => known_levels.find(text).unwrap_or_else(|| {
            levels.push(text.to_owned());
            levels.len() - 1
        }) as f64,
    };
    let positions = words.spellings().zip(missing).map(position).collect();
    (levels, positions)
}
