//! What a text gives: a linear score of the TF-IDF of its words and word pairs.

use std::cmp::Reverse;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use steelyard_data::{Documents, Error, Table, check_length, is_unspaced};

use crate::Training;
use crate::logistic::{Case, fit, score};

/// The most terms that are kept: those of the most rows.
const MOST_TERMS: usize = 50_000;
/// The telling terms that are listed on each side.
const LISTED: usize = 10;
/// Stands for a term that is not in the vocabulary.
const UNKNOWN: u32 = u32::MAX;

type Entries = Vec<(u32, f32)>;

/// The terms of a column of text, with their weights.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Vocabulary {
    /// In sorted order. A pair has a tab between its words.
    terms: Vec<String>,
    /// Each one's inverse document frequency.
    idf: Vec<f64>,
    /// For each score: a weight for each term, and then the intercept.
    weights: Vec<Vec<f64>>,
}

/// The terms that move one score of a text most.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct TellingWords {
    /// The column of text.
    pub column: String,
    /// The class that the score speaks for.
    pub class: String,
    /// The terms that raise it, the strongest first.
    pub raising: Vec<String>,
    /// Those that lower it.
    pub lowering: Vec<String>,
}

/// Five decimals keep a saved model short.
fn rounded(value: f64) -> f64 {
    (value * 1e5).round() / 1e5
}

impl Vocabulary {
    /// The vocabulary, and for each score its value in each training row by a fit on the other parts.
    pub(crate) fn learn(
        table: &Table<'_>,
        column: usize,
        documents: &Documents,
        training: &Training<'_>,
    ) -> (Self, Vec<Vec<f64>>) {
        let cells: Vec<f64> = training.rows.iter().map(|&row| table.cell(row, column)).collect();
        let mut vocabulary = Self::of_terms(documents, &cells, training.min_rows);
        let rows = vocabulary.tf_idf(documents, &cells);
        let mut parts = training.parts.to_vec();
        parts.sort_unstable();
        parts.dedup();

        let mut left_out = Vec::new();
        for class in 0..if training.class_count == 2 { 1 } else { training.class_count } {
            let case = |index: usize| Case {
                entries: &rows[index],
                is_positive: training.classes[index] == class,
                weight: training.weights.map_or(1.0, |weights| weights[index]),
            };
            let without = |&part: &u8| {
                let others = (0..rows.len()).filter(|&index| training.parts[index] != part);
                fit(&Vec::from_iter(others.map(case)), vocabulary.terms.len())
            };
            let fits: Vec<Vec<f64>> = parts.par_iter().map(without).collect();
            let by_own_fit = |(entries, part): (&Entries, &u8)| {
                score(&fits[parts.partition_point(|other| other < part)], entries)
            };
            left_out.push(rows.iter().zip(training.parts).map(by_own_fit).collect());
            let mean = |term: usize| {
                rounded(fits.iter().map(|fit| fit[term]).sum::<f64>() / fits.len().max(1) as f64)
            };
            vocabulary.weights.push((0..=vocabulary.terms.len()).map(mean).collect());
        }
        (vocabulary, left_out)
    }

    /// The terms that at least `min_rows` of the `cells` have, without weights.
    fn of_terms(documents: &Documents, cells: &[f64], min_rows: usize) -> Self {
        let mut counts = vec![0_usize; documents.term_count()];
        for &cell in cells.iter().filter(|cell| !cell.is_nan()) {
            documents
                .terms_of(cell as usize)
                .iter()
                .for_each(|&[term, _]| counts[term as usize] += 1);
        }
        let mut kept = documents.spelled(|term| counts[term] >= min_rows.max(1));
        kept.sort_unstable();
        if kept.len() > MOST_TERMS {
            kept.sort_by_key(|&(_, term)| Reverse(counts[term]));
            kept.truncate(MOST_TERMS);
            kept.sort_unstable();
        }
        let idf = |term: usize| {
            rounded(((1 + cells.len()) as f64 / (1 + counts[term]) as f64).ln() + 1.0)
        };
        Self {
            idf: kept.iter().map(|&(_, term)| idf(term)).collect(),
            terms: kept.into_iter().map(|(spelling, _)| spelling.into_owned()).collect(),
            weights: Vec::new(),
        }
    }

    /// Each cell's (1 + ln count) × idf of the known terms, scaled to length 1. A gap is an empty text.
    fn tf_idf(&self, documents: &Documents, cells: &[f64]) -> Vec<Entries> {
        let mut indices = vec![UNKNOWN; documents.term_count()];
        for (index, term) in (0..).zip(&self.terms) {
            if let Some(number) = documents.find(term) {
                indices[number] = index;
            }
        }
        let of_cell = |&cell: &f64| {
            let terms = if cell.is_nan() { &[] } else { documents.terms_of(cell as usize) };
            let known = terms
                .iter()
                .map(|&[term, count]| (indices[term as usize], count))
                .filter(|&(index, _)| index != UNKNOWN);
            let frequency = |count: u32| if count == 1 { 1.0 } else { 1.0 + (count as f32).ln() };
            let mut entries: Entries = known
                .map(|(index, count)| (index, frequency(count) * self.idf[index as usize] as f32))
                .collect();
            // The terms' own numbers depend on the other texts, and a row's sums must not.
            entries.sort_unstable_by_key(|&(index, _)| index);
            let length = entries.iter().map(|(_, value)| value * value).sum::<f32>().sqrt();
            entries.iter_mut().for_each(|(_, value)| *value /= length);
            entries
        };
        cells.par_iter().with_min_len(256).map(of_cell).collect()
    }

    /// For each score, its value in each of `cells`.
    pub(crate) fn scores(&self, documents: &Documents, cells: &[f64]) -> Vec<Vec<f64>> {
        let rows = self.tf_idf(documents, cells);
        self.weights
            .iter()
            .map(|weights| rows.iter().map(|entries| score(weights, entries)).collect())
            .collect()
    }

    pub(crate) fn score_count(&self) -> usize {
        self.weights.len()
    }

    /// Checks what a damaged file could get wrong.
    pub(crate) fn check(&self) -> Result<(), Error> {
        check_length("document frequencies", self.terms.len(), self.idf.len())?;
        self.weights.iter().try_for_each(|weights| {
            check_length("weights of words", self.terms.len() + 1, weights.len())
        })
    }

    /// `classes` are the names of the classes, by code.
    pub(crate) fn telling(&self, column: &str, classes: &[&str]) -> Vec<TellingWords> {
        let shown =
            |term: &str| term.replace('\t', if term.starts_with(is_unspaced) { "" } else { " " });
        let of_score = |(weights, class): (&Vec<f64>, &&str)| {
            let strongest = |sign: f64| {
                let mut terms: Vec<usize> =
                    (0..self.terms.len()).filter(|&term| sign * weights[term] > 0.0).collect();
                terms.sort_by(|&a, &b| (sign * weights[b]).total_cmp(&(sign * weights[a])));
                terms.iter().take(LISTED).map(|&term| shown(&self.terms[term])).collect()
            };
            TellingWords {
                column: column.to_owned(),
                class: (*class).to_owned(),
                raising: strongest(1.0),
                lowering: strongest(-1.0),
            }
        };
        self.weights.iter().zip(classes).map(of_score).collect()
    }
}

#[cfg(test)]
mod tests {
    use approx::assert_abs_diff_eq;
    use steelyard_data::Column;

    use super::*;

    #[test]
    fn tf_idf_is_as_worked_by_hand() {
        let column = Column::text(
            "note",
            ["Too big, too BIG.", "too small", "ｂｉｇ"].map(String::from).into(),
        );
        let (documents, cells) = (column.documents().unwrap(), [0.0, 1.0, 2.0, 1.0, f64::NAN]);
        let vocabulary = Vocabulary::of_terms(documents, &cells, 2);
        assert_eq!(vocabulary.terms, ["big", "small", "too", "too\tsmall"]);
        // Of five rows, two have "big" and three "too". The first text has each twice.
        let [big, too] = [3.0_f32, 4.0].map(|rows| (6.0 / rows).ln() + 1.0);
        let rows = vocabulary.tf_idf(documents, &cells);
        assert_abs_diff_eq!(
            [rows[0][0].1, rows[0][1].1][..],
            [big / big.hypot(too), too / big.hypot(too)][..],
            epsilon = 1e-5
        );
        assert!(rows[4].is_empty());
    }
}
