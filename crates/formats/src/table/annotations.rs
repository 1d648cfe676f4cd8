//! Columns that say something about each row and are no features: its group, time and weight.

use super::columns::Roles;
use crate::columns::scan::Scan;
use crate::columns::words::Words;
use crate::error::{Error, Result, quoted};
use crate::readers::file::TableFile;
use crate::text::time::days_since_1970;
use crate::typing::dates;

/// One such column, as it is written.
struct Annotation {
    file: TableFile,
    field: usize,
    words: Words,
    /// For each object, its row in a file of labels. In the table itself they are the same.
    file_rows: Option<Vec<Option<usize>>>,
    /// The formats of the file's other dates.
    settled_formats: Vec<String>,
}

/// The columns that `--group`, `--time` and `--weight` name.
#[derive(Default)]
pub(crate) struct Annotations {
    group: Option<Annotation>,
    time: Option<Annotation>,
    weight: Option<Annotation>,
}

/// Their values for the rows that are used.
pub(crate) struct Annotated {
    pub(crate) groups: Option<Vec<usize>>,
    pub(crate) group_names: Vec<String>,
    pub(crate) times: Option<Vec<f64>>,
    pub(crate) weights: Option<Vec<f64>>,
    /// The names and cells of those that came with the labels, for writing them again.
    pub(crate) separate: Vec<(String, Vec<String>)>,
}

impl Annotations {
    /// Takes the columns from a scan that read them as text.
    pub(crate) fn of(file: &TableFile, roles: &Roles, scan: &Scan) -> Self {
        let column = |field: usize| {
            let words = scan.words(field).clone();
            Annotation {
                file: file.clone(),
                field,
                words,
                file_rows: None,
                settled_formats: scan.date_formats.clone(),
            }
        };
        Self {
            group: roles.group.map(column),
            time: roles.time.map(column),
            weight: roles.weight.map(column),
        }
    }

    /// Puts the rows of a file of labels in the objects' order.
    pub(crate) fn joined(mut self, file_rows: &[Option<usize>]) -> Self {
        for column in [&mut self.group, &mut self.time, &mut self.weight].into_iter().flatten() {
            column.words.join(file_rows);
            column.file_rows = Some(file_rows.to_vec());
        }
        self
    }

    /// These columns, and those of `other` that these lack.
    pub(crate) fn or(self, other: Self) -> Self {
        Self {
            group: self.group.or(other.group),
            time: self.time.or(other.time),
            weight: self.weight.or(other.weight),
        }
    }

    /// Checks and converts the cells of `rows`.
    pub(crate) fn values(&self, rows: &[usize]) -> Result<Annotated> {
        let mut separate: Vec<(String, Vec<String>)> = Vec::new();
        for column in [&self.group, &self.time, &self.weight].into_iter().flatten() {
            let name = &column.file.layout.fields[column.field].name;
            if column.file_rows.is_some() && separate.iter().all(|(other, _)| other != name) {
                let cells = rows.iter().map(|&row| column.words.get(row).to_owned());
                separate.push((name.clone(), cells.collect()));
            }
        }
        let (groups, names) =
            self.group.as_ref().map(|column| column.groups(rows)).transpose()?.unzip();
        Ok(Annotated {
            groups,
            group_names: names.unwrap_or_default(),
            times: self.time.as_ref().map(|column| column.times(rows)).transpose()?,
            weights: self.weight.as_ref().map(|column| column.weights(rows)).transpose()?,
            separate,
        })
    }
}

impl Annotation {
    fn refuse(&self, row: usize, problem: String) -> Error {
        let file_row = self.file_rows.as_ref().and_then(|rows| rows[row]).unwrap_or(row);
        self.file.cell_place(file_row, self.field).invalid(problem)
    }

    /// Refuses the first of `rows` that has no value, and tells which spellings are gaps.
    fn require(&self, rows: &[usize], what: &str) -> Result<Vec<bool>> {
        let missing = self.words.missing();
        let Some(&row) = rows.iter().find(|&&row| missing[self.words.codes[row] as usize]) else {
            return Ok(missing);
        };
        let mut problem = format!("the row has no {what}; give it one, or remove the row");
        if !self.words.get(row).is_empty() {
            let spelling = quoted(self.words.get(row));
            problem += &format!("; if {spelling} is a real value, give --na ''");
        }
        Err(self.refuse(row, problem))
    }

    /// Numbers the groups in sorted order, and gives their names.
    fn groups(&self, rows: &[usize]) -> Result<(Vec<usize>, Vec<String>)> {
        let missing = self.require(rows, "group")?;
        let mut words = self.words.clone();
        words.select(rows);
        let mut numbers = vec![0; missing.len()];
        let mut names = Vec::new();
        for code in words.sorted_codes(&missing) {
            numbers[code] = names.len();
            names.push(words.spelling(code).to_owned());
        }
        Ok((words.codes.iter().map(|&code| numbers[code as usize]).collect(), names))
    }

    /// Each row's value, with each spelling converted once.
    fn convert(
        &self,
        rows: &[usize],
        parse: impl Fn(&str) -> Option<f64>,
        complaint: impl Fn(&str) -> String,
    ) -> Result<Vec<f64>> {
        let values: Vec<Option<f64>> = self.words.spellings().map(parse).collect();
        let value = |&row: &usize| {
            let value = values[self.words.codes[row] as usize];
            value.ok_or_else(|| self.refuse(row, complaint(self.words.get(row))))
        };
        rows.iter().map(value).collect()
    }

    fn times(&self, rows: &[usize]) -> Result<Vec<f64>> {
        let missing = self.require(rows, "time")?;
        // Rows that are not used need no time.
        let mut cells = vec![None; missing.len()];
        for &row in rows {
            cells[self.words.codes[row] as usize] = Some(self.words.get(row));
        }
        let name = &self.file.layout.fields[self.field].name;
        let converted = dates::infer(name, &cells, self.file.date_format(self.field), || {
            self.settled_formats.clone()
        });
        let converted = converted
            .map_err(|misfit| self.refuse(self.words.first_row(misfit.spelling), misfit.problem))?;
        let Some((_, days)) = converted else {
            let complaint = |text: &str| match days_since_1970(text) {
                Some(_) => format!(
                    "the column holds both numbers and dates, such as {}; write all times in one way",
                    quoted(text)
                ),
                None => format!(
                    "{} is no time; give a number, or a date such as 2024-01-31 or 2024-01-31 17:30, or give the form of the dates with --date-format",
                    quoted(text)
                ),
            };
            return self.convert(rows, |text| self.file.layout.notation.parse(text), complaint);
        };
        let of_row = |&row: &usize| match days[self.words.codes[row] as usize] {
            days if days.is_nan() => Err(self.refuse(
                row,
                format!(
                    "{} stands for no time; give the row one, or remove it",
                    quoted(self.words.get(row))
                ),
            )),
            days => Ok(days),
        };
        rows.iter().map(of_row).collect()
    }

    fn weights(&self, rows: &[usize]) -> Result<Vec<f64>> {
        self.require(rows, "weight")?;
        let notation = self.file.layout.notation;
        let complaint = |text: &str| match notation.parse(text) {
            Some(_) => format!("the weight {} is negative; give one of 0 or more", quoted(text)),
            None => format!("{} is no weight; give a finite number of 0 or more", quoted(text)),
        };
        self.convert(rows, |text| notation.parse(text).filter(|&weight| weight >= 0.0), complaint)
    }
}
