//! Deciding, from whole columns, which are numbers, which categories and which no features.

use super::totals::leave_out_totals;
use steelyard_checks::{is_id_name, is_text_identifier};
use steelyard_data::{Column, ColumnKind, Table};

use super::columns::{Roles, as_argument, as_subject};
use super::conversion::convert;
use super::gaps::Doubts;
use super::kinds::{check_numbers_among_words, remedy, scan_by_kind};
use super::spelled::Spelled;
use crate::columns::layout::Kind;
use crate::columns::request::Reading;
use crate::columns::scan::Scan;
use crate::columns::words::Words;
use crate::error::{Result, counted};
use crate::readers::file::TableFile;
use crate::typing::notice;
use crate::typing::words::{are_codes, are_sentences};
use crate::{Missing, ReadOptions};

/// The most levels of a categorical column: as many as trees can tell apart.
const MAX_LEVELS: usize = 65_534;

/// A column that is kept as a feature.
struct Feature {
    field: usize,
    /// Its column in the scan's matrix.
    slot: usize,
    /// It has no levels yet.
    column: Column,
    /// For one with levels, its cells and which spellings are missing.
    categories: Option<(Words, Vec<bool>)>,
    /// For one of amounts or dates, its cells as they are written.
    spelled: Option<Spelled>,
}

/// A table that has been read and whose columns have been judged, with all of its rows.
pub(super) struct Candidates<'a> {
    file: &'a TableFile,
    pub(super) scan: Scan,
    features: Vec<Feature>,
    /// The column that names the rows, as given or as found.
    pub(super) id: Option<(usize, Words)>,
    /// Columns of row numbers, each with its highest.
    pub(super) numberings: Vec<(usize, f64)>,
    /// Whether the file's last row held totals, and was left out.
    pub(super) had_totals: bool,
}

impl<'a> Candidates<'a> {
    pub(super) fn read(
        file: &'a TableFile,
        roles: &Roles,
        options: &ReadOptions,
        notices: &mut Vec<String>,
    ) -> Result<Self> {
        let (plan, mut scan) = scan_by_kind(file, roles, options)?;
        // A word such as "Total" must not spoil a column, and amounts can be summed only once they are read.
        let had_plain_totals = leave_out_totals(file, &mut scan, &[], options, notices);
        let mut converted = convert(file, roles, &mut scan)?;
        let amounts: Vec<usize> = converted
            .iter()
            .filter(|(_, (column, _))| !column.kind().is_date())
            .map(|(&field, _)| field)
            .collect();
        let had_totals = had_plain_totals
            || (!amounts.is_empty()
                && leave_out_totals(file, &mut scan, &amounts, options, notices));
        let id = roles.id.map(|field| (field, scan.words(field).clone()));
        let width = scan.width;
        file.refuse_strays(&scan, |field| remedy(file, field))?;
        let mut this = Self {
            file,
            scan,
            features: Vec::with_capacity(width),
            id,
            numberings: Vec::new(),
            had_totals,
        };
        for (slot, field) in (0..plan.len()).filter(|&field| plan[field].in_matrix()).enumerate() {
            if plan[field] == Reading::Number {
                this.judge_numbers(field, slot, roles.trusted.contains(&field), notices);
            } else if let Some((column, values)) = converted.remove(&field) {
                let spelled =
                    Some(Spelled::new(column.clone(), this.scan.words(field).clone(), values));
                this.features.push(Feature { field, slot, column, categories: None, spelled });
            } else if roles.time != Some(field) {
                this.judge_words(field, slot, roles, notices)?;
            }
        }
        let is_unusual = |feature: &&Feature| {
            feature.spelled.is_some() || feature.column.kind() == ColumnKind::Text
        };
        notices
            .extend(notice(this.features.iter().filter(is_unusual).map(|feature| &feature.column)));
        let first_date =
            this.features.iter().find(|feature| feature.column.kind() == ColumnKind::Date);
        if let Some(feature) = first_date.filter(|_| roles.time.is_none()) {
            notices.push(format!(
                "to train on the past and test on what follows, give --time {}",
                as_argument(file, feature.field)
            ));
        }
        let mut doubts = Doubts::default();
        doubts.add_numbers(file, &this.scan);
        for feature in &this.features {
            if let (Some((words, _)), ColumnKind::Categorical) =
                (&feature.categories, feature.column.kind())
            {
                doubts.add_words(file, feature.field, words);
            }
        }
        doubts.tell(notices);
        if this.features.is_empty() {
            if let Some(field) = file.layout.fields.iter().position(|f| f.kind == Kind::Nested) {
                let problem = "it holds lists, and no other column is left as a feature; spread the lists over columns of their own";
                return Err(file.column_place(field).invalid(problem));
            }
            return Err(file.place().invalid(format!(
                "none of its {} is left as a feature; check --delimiter and --drop",
                counted(plan.len(), "column")
            )));
        }
        Ok(this)
    }

    /// Whether a column is where R and pandas put row names, under the name that they give it.
    fn holds_row_names(&self, field: usize) -> bool {
        let fields = &self.file.layout.fields;
        let name = fields[field].name.as_str();
        let first = fields[..field].iter().all(|earlier| earlier.kind == Kind::SeemsBlank);
        (first && !fields[field].named && self.file.layout.has_names())
            || name.starts_with("Unnamed: 0")
            || matches!(name, "...1" | "__index_level_0__")
            // DuckDB's name for a first column that has none, unless it has named them all so.
            || (name == "column0" && fields.get(1).is_some_and(|next| next.name != "column1"))
            || fields[field].is_index
    }

    fn judge_numbers(
        &mut self,
        field: usize,
        slot: usize,
        is_trusted: bool,
        notices: &mut Vec<String>,
    ) {
        let subject = || as_subject(self.file, field);
        if self.scan.column(slot).all(f64::is_nan) {
            if self.file.layout.fields[field].kind != Kind::SeemsBlank {
                notices.push(format!("left out {}, which is empty", subject()));
            }
        } else if !is_trusted
            && self.holds_row_names(field)
            && self.scan.column(slot).all(|value| value.is_nan() || value.fract() == 0.0)
        {
            notices.push(format!("left out {}, which holds row numbers", subject()));
            self.numberings.push((field, self.scan.column(slot).fold(0.0, f64::max)));
        } else {
            let column = Column::numeric(&self.file.layout.fields[field].name);
            self.features.push(Feature { field, slot, column, categories: None, spelled: None });
        }
    }

    fn judge_words(
        &mut self,
        field: usize,
        slot: usize,
        roles: &Roles,
        notices: &mut Vec<String>,
    ) -> Result<()> {
        let (file, words) = (self.file, self.scan.take_words(field));
        let (column, subject) = (&file.layout.fields[field], as_subject(file, field));
        let (missing, counts) = (words.missing(), words.counts());
        let levels = || words.spellings().zip(&missing).filter(|(_, m)| !**m).map(|(text, _)| text);
        let distinct = levels().count();
        let present: usize =
            counts.iter().zip(&missing).filter(|(_, m)| !**m).map(|(n, _)| n).sum();
        if distinct == 0 {
            notices.push(format!("left out {subject}, which is empty"));
            return Ok(());
        }
        let cells = file.spellings(&words);
        let row_names = self.holds_row_names(field);
        let named_id = is_id_name(&column.name) && distinct == present;
        let is_declared = roles.categorical.contains(&field) || column.kind == Kind::Categories;
        let is_open =
            !(is_declared || row_names || named_id || matches!(column.kind, Kind::Nominal(_)));
        let is_text = roles.text.contains(&field) || (is_open && are_sentences(&cells, present));
        if !is_declared && !is_text {
            if is_open && !are_codes(&cells, &counts) {
                check_numbers_among_words(file, field, &words, &counts, notices)?;
            }
            let names_the_rows = row_names || is_text_identifier(&column.name, distinct, present);
            if names_the_rows && !roles.trusted.contains(&field) {
                if column.is_index {
                    notices.push(format!(
                        "left out {subject}, which the file declares as the names of its rows"
                    ));
                    if distinct == present {
                        self.id.get_or_insert((field, words));
                    }
                } else {
                    notices.push(format!(
                        "left out {subject}, which holds IDs: (nearly) every row has its own"
                    ));
                    self.id.get_or_insert((field, words));
                }
                return Ok(());
            }
        }
        if distinct > MAX_LEVELS && !is_text {
            return Err(file.column_place(field).too_large(format!(
                "it has {distinct} different values, and a categorical column may have {MAX_LEVELS}; merge the rare ones, or give --drop {0} or --group {0}",
                as_argument(file, field)
            )));
        }
        let column = Column::new(
            &column.name,
            if is_text { ColumnKind::Text } else { ColumnKind::Categorical },
        );
        self.features.push(Feature {
            field,
            slot,
            column,
            categories: Some((words, missing)),
            spelled: None,
        });
        Ok(())
    }

    /// Those of `rows` that `--missing` lets through.
    pub(super) fn complete_rows(
        &self,
        mut rows: Vec<usize>,
        policy: Missing,
        notices: &mut Vec<String>,
    ) -> Result<Vec<usize>> {
        let gap = |row: usize| {
            if let Some(sparse) = &self.scan.sparse {
                let gaps = sparse.row(row).filter(|(_, value)| value.is_nan());
                let place_of =
                    |slot| self.features.binary_search_by_key(&slot, |feature| feature.slot);
                return gaps
                    .flat_map(|(slot, _)| place_of(slot))
                    .map(|at| &self.features[at])
                    .next();
            }
            self.features.iter().find(|feature| match &feature.categories {
                Some((words, missing)) => missing[words.codes[row] as usize],
                None => self.scan.numbers[row * self.scan.width + feature.slot].is_nan(),
            })
        };
        if policy == Missing::Error
            && let Some((row, feature)) = rows.iter().find_map(|&row| Some((row, gap(row)?)))
        {
            let problem =
                "the value is missing; fill it in, or give --missing impute or --missing drop";
            return Err(self.file.cell_place(row, feature.field).invalid(problem));
        }
        if policy == Missing::Drop {
            let before = rows.len();
            rows.retain(|&row| gap(row).is_none());
            if rows.is_empty() {
                return Err(self.file.place().invalid(
                    "every row has a missing value; give --missing impute, or --drop the emptiest columns",
                ));
            }
            if rows.len() < before {
                notices.push(format!(
                    "left out {} with missing values",
                    counted(before - rows.len(), "row")
                ));
            }
        }
        Ok(rows)
    }

    /// For each feature, the file's column.
    pub(super) fn fields(&self) -> Vec<usize> {
        self.features.iter().map(|feature| feature.field).collect()
    }

    /// The table of `rows`, and each feature's cells if they are amounts or dates.
    pub(super) fn into_table(
        self,
        rows: &[usize],
    ) -> Result<(Table<'static>, Vec<Option<Spelled>>)> {
        let Self { mut scan, features, .. } = self;
        let slots: Vec<usize> = features.iter().map(|feature| feature.slot).collect();
        if let Some(sparse) = &scan.sparse {
            let columns = features.into_iter().map(|feature| feature.column).collect();
            return Ok((
                Table::sparse(columns, sparse.select(rows, &slots, scan.width)?)?,
                Vec::new(),
            ));
        }
        scan.retain(rows, &slots);
        let (mut columns, mut spelled) = (Vec::new(), Vec::new());
        for (slot, feature) in features.into_iter().enumerate() {
            spelled.push(feature.spelled);
            let Some((mut words, missing)) = feature.categories else {
                columns.push(feature.column);
                continue;
            };
            words.select(rows);
            let sorted = words.sorted_codes(&missing);
            let mut positions = vec![f64::NAN; missing.len()];
            sorted.iter().enumerate().for_each(|(level, &code)| positions[code] = level as f64);
            scan.set_column(slot, &words, &positions);
            columns.push(
                feature.column.with_levels(
                    sorted.iter().map(|&code| words.spelling(code).to_owned()).collect(),
                ),
            );
        }
        Ok((Table::new(columns, scan.into_matrix()?)?, spelled))
    }
}
