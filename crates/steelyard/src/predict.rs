//! Predictions as a list to act on: with the reasons for each, and only the highest if that is asked.

use std::str::FromStr;

use steelyard_data::Table;
use steelyard_formats::{Batch, Batches, natural_order};
use steelyard_model::{DriftCheck, Predictions};

use crate::{CowDataset, Error, FittedModel, Listing};

/// Reasons are found for this many rows at a time, so that a wide table's take little memory.
const EXPLAINED_ROWS: usize = 1024;

/// Which reasons to give for each row.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reasons {
    /// So many of the columns that raise its score most or, for a model of a matrix, of its nearest prototypes.
    Highest(usize),
    /// A base, and what every column adds to it.
    All,
}

impl FromStr for Reasons {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        match text.trim().parse() {
            Ok(count @ 1..) => Ok(Self::Highest(count)),
            _ if text.trim().eq_ignore_ascii_case("all") => Ok(Self::All),
            _ => Err(Error::input(format!(
                "the reasons must be a whole number from 1, or all, and not '{text}'"
            ))),
        }
    }
}

/// How a model is to be applied to new rows.
///
/// ```
/// use steelyard::{Dataset, Fit, Predict, Reasons};
///
/// let data = Dataset::example("haberman")?;
/// let model = Fit::new("additive".parse()?).run(&data)?;
/// let mut predict = Predict::default();
/// (predict.top, predict.reasons) = (Some(10), Some(Reasons::Highest(2)));
/// assert_eq!(predict.run(&model, &data)?.rows(), 10);
/// # Ok::<(), steelyard::Error>(())
/// ```
#[derive(Debug, Clone, Copy, Default)]
#[non_exhaustive]
pub struct Predict {
    /// The reasons to add.
    pub reasons: Option<Reasons>,
    /// Lists only so many rows of the highest score, in that order, each with its `row` in the input from 1.
    pub top: Option<usize>,
}

impl Predict {
    /// The `score`, `probability` and `class` of a data set's rows or, of many classes, the `class` and each
    /// one's probability.
    ///
    /// # Errors
    /// If a column is missing, or the highest rows are asked of a model of many classes.
    pub fn run(&self, model: &FittedModel, data: &CowDataset<'_>) -> Result<Listing, Error> {
        self.of_rows(model, &*model.rows_of(data)?)
    }

    /// The same, for rows as [`FittedModel::predict_rows`] takes them.
    ///
    /// # Errors
    /// As for [`run`](Self::run).
    pub fn of_rows(&self, model: &FittedModel, rows: &Table<'_>) -> Result<Listing, Error> {
        self.listed(model, rows, Listing::default(), 0, f64::NEG_INFINITY)
    }

    /// The same for a file, after its IDs and kept columns. It calls `write` as it goes, so that memory does
    /// not grow with the file, and gives what it has noticed since the file was opened.
    ///
    /// # Errors
    /// As for [`run`](Self::run); and if a row cannot be read, or `write` fails.
    pub fn stream(
        &self,
        model: &FittedModel,
        mut batches: Batches,
        mut write: impl FnMut(&Listing) -> Result<(), Error> + Send,
    ) -> Result<Vec<String>, Error> {
        let told = batches.notices().len();
        let names: Vec<String> = batches
            .id_column()
            .into_iter()
            .chain(batches.kept_columns())
            .map(str::to_owned)
            .collect();
        let (mut check, mut highest, mut rows_before) =
            (DriftCheck::new(model), Listing::default(), 0);
        let mut next = batches.next();
        while let Some(Batch { table, ids, kept, .. }) = next.transpose()? {
            let mut carried = Listing::default();
            names
                .iter()
                .zip(ids.into_iter().chain(kept))
                .for_each(|(name, cells)| carried.add_texts(name, cells));
            let score = || {
                let to_beat = self
                    .top
                    .and_then(|top| highest.numbers("score")?.get(top.checked_sub(1)?).copied());
                let listing = self.listed(
                    model,
                    &table,
                    carried,
                    rows_before,
                    to_beat.unwrap_or(f64::NEG_INFINITY),
                )?;
                let Some(top) = self.top else { return write(&listing) };
                let both = listing.after(std::mem::take(&mut highest));
                highest =
                    both.select(&highest_rows(both.numbers("score").unwrap_or_default(), top));
                Ok(())
            };
            // The next batch is read while this one is checked, scored and written.
            let (read, ((), scored)) =
                rayon::join(|| batches.next(), || rayon::join(|| check.observe(&table), score));
            scored?;
            (next, rows_before) = (read, rows_before + table.rows());
        }
        if self.top.is_some() {
            write(&highest)?;
        }
        Ok(batches.notices()[told..]
            .iter()
            .cloned()
            .chain(check.findings().iter().map(ToString::to_string))
            .collect())
    }

    /// The `carried` columns and then the results. Of the highest rows, only those above `to_beat` are listed.
    fn listed(
        &self,
        model: &FittedModel,
        table: &Table<'_>,
        mut carried: Listing,
        rows_before: usize,
        to_beat: f64,
    ) -> Result<Listing, Error> {
        let predictions = model.predict_rows(table)?;
        let mut results = of_predictions(model, &predictions);
        let mut rows: Vec<usize> = (0..table.rows()).collect();
        let mut listing = Listing::default();
        if let Some(top) = self.top {
            if predictions.classes.is_some() || top == 0 {
                return Err(Error::input(
                    "the top rows need a count from 1, and a model of two classes, which has one score to sort by",
                ));
            }
            rows = highest_rows(&predictions.scores, top);
            rows.retain(|&row| predictions.scores[row] > to_beat);
            listing.add_numbers("row", rows.iter().map(|row| (rows_before + row + 1) as f64));
            (carried, results) = (carried.select(&rows), results.select(&rows));
        }
        if let Some(reasons) = self.reasons {
            let mut all = of_reasons(model, &table.select(&[]), reasons)?;
            for rows in rows.chunks(EXPLAINED_ROWS) {
                all = of_reasons(model, &table.select(rows), reasons)?.after(all);
            }
            results.0.extend(all.0);
        }
        for (name, _) in &mut carried.0 {
            if listing.0.iter().chain(&results.0).any(|(own, _)| own == name) {
                name.insert_str(0, "true_");
            }
        }
        listing.0.extend(carried.0.into_iter().chain(results.0));
        Ok(listing)
    }
}

/// The indices of the `count` highest values, from the highest. Of equal ones the earlier comes first.
fn highest_rows(values: &[f64], count: usize) -> Vec<usize> {
    let mut rows: Vec<usize> = (0..values.len()).collect();
    rows.sort_by(|&a, &b| values[b].total_cmp(&values[a]));
    rows.truncate(count);
    rows
}

fn of_predictions(model: &FittedModel, predictions: &Predictions) -> Listing {
    let (mut listing, names) = (Listing::default(), model.class_names());
    let rows = 0..predictions.scores.len();
    if predictions.classes.is_none() {
        listing.add_numbers("score", predictions.scores.iter().copied());
        listing.add_numbers(
            "probability",
            rows.clone()
                .map(|row| predictions.probabilities.as_ref().map_or(f64::NAN, |all| all[row])),
        );
    }
    listing.add_texts("class", predictions.predicted.iter().map(|&code| names[code]));
    if let Some(classes) = &predictions.classes {
        let mut codes: Vec<usize> = (0..names.len()).collect();
        codes.sort_by(|&a, &b| natural_order(names[a], names[b]));
        for code in codes {
            let scores = rows.clone().map(|row| classes.scores.row(row)[code]);
            match classes.has_probabilities {
                true => listing
                    .add_numbers(format!("probability_{}", names[code]), scores.map(f64::exp)),
                false => listing.add_numbers(format!("score_{}", names[code]), scores),
            }
        }
    }
    listing
}

fn of_reasons(model: &FittedModel, table: &Table<'_>, reasons: Reasons) -> Result<Listing, Error> {
    let mut listing = Listing::default();
    let rows = || 0..table.rows();
    let (names, values, (kind, sign)): (Vec<String>, _, _) = match model.prototypes() {
        Some((prototypes, _)) => (
            prototypes.iter().map(|one| one.name()).collect(),
            table.cells().to_matrix(),
            ("dissimilarity", -1.0),
        ),
        None => {
            let columns = || {
                model.columns().iter().flatten().map(|column| column.name().to_owned()).collect()
            };
            let (names, found) = match reasons {
                Reasons::All => (columns(), model.contributions(table)?),
                Reasons::Highest(_) => model.reasons(table)?,
            };
            if reasons == Reasons::All {
                if !model.classes().is_empty() {
                    listing.add_numbers(
                        "score",
                        rows().map(|row| {
                            found.bases[row] + found.values.row(row).iter().sum::<f64>()
                        }),
                    );
                }
                listing.add_numbers("base", found.bases);
            }
            (names, found.values, ("contribution", 1.0))
        }
    };
    let Reasons::Highest(count) = reasons else {
        for (column, name) in names.iter().enumerate() {
            listing
                .add_numbers(format!("{kind}_{name}"), rows().map(|row| values.row(row)[column]));
        }
        return Ok(listing);
    };
    let ranked = |row: usize| {
        highest_rows(&Vec::from_iter(values.row(row).iter().map(|value| sign * value)), count)
    };
    let ranked: Vec<Vec<usize>> = rows().map(ranked).collect();
    for rank in 0..count.min(names.len()) {
        listing.add_texts(
            format!("reason_{}", rank + 1),
            ranked.iter().map(|columns| &names[columns[rank]]),
        );
        listing.add_numbers(
            format!("{kind}_{}", rank + 1),
            rows().map(|row| values.row(row)[ranked[row][rank]]),
        );
    }
    Ok(listing)
}
