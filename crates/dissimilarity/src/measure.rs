use std::str::FromStr;

use serde::{Deserialize, Serialize};
use steelyard_data::{Scale, Table, choose};

use crate::Error;

/// How far apart two rows of features are.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Measure {
    /// √Σ (aⱼ − bⱼ)².
    #[default]
    Euclidean,
    /// Σ |aⱼ − bⱼ|.
    Manhattan,
    /// max |aⱼ − bⱼ|.
    Chebyshev,
    /// 1 − a·b / (‖a‖ ‖b‖). A row of zeros is at 0 from its like and at 1 from all others.
    Cosine,
    /// Gower's, for mixed columns, on rows that were encoded with [`Scale::Gower`].
    Gower,
    /// Σ |aⱼ − bⱼ| / Σ (aⱼ + bⱼ), for abundances. Two rows of zeros are at 0.
    BrayCurtis,
    /// Of the columns in which either row is not 0, the share in which only one is not. Two rows of
    /// zeros are at 0.
    Jaccard,
}

impl Measure {
    /// The scaling with which to encode a table for this measure, when `wanted` is asked for.
    pub fn scale(self, wanted: Scale) -> Scale {
        match (self, wanted) {
            (Self::Gower, _) => Scale::Gower,
            // Any scaling that moves a column would change which values are 0.
            (Self::Jaccard, _) => Scale::None,
            // Half of all z-scores are negative.
            (_, Scale::ZScore) if self.needs_abundances() => Scale::None,
            _ => wanted,
        }
    }

    /// Whether it is defined only for values of 0 or more.
    pub fn needs_abundances(self) -> bool {
        matches!(self, Self::BrayCurtis | Self::Jaccard)
    }

    /// Checks that it is defined for a table's values.
    ///
    /// # Errors
    /// If it [needs abundances](Self::needs_abundances), and a value is negative.
    pub fn check(self, table: &Table<'_>) -> Result<(), Error> {
        if !self.needs_abundances() {
            return Ok(());
        }
        let is_negative = |&(_, value): &(usize, f64)| value < 0.0;
        let in_row = |row: usize| match table.sparse_cells() {
            Some(cells) => cells.row(row).find(is_negative),
            None => table.cells().row(row).iter().copied().enumerate().find(is_negative),
        };
        (0..table.rows()).find_map(in_row).map_or(Ok(()), |(column, value)| {
            Err(Error::NotAbundance { column: table.columns()[column].name().to_owned(), value })
        })
    }

    /// Bray–Curtis or Jaccard, from the Manhattan distance between two rows and the sum of both.
    /// For Jaccard, the rows must be of 0 and 1.
    #[inline(always)]
    pub(crate) fn as_share(self, manhattan: f64, total: f64) -> f64 {
        match self {
            _ if total == 0.0 => 0.0,
            Self::Jaccard => 2.0 * manhattan / (total + manhattan),
            _ => manhattan / total,
        }
    }
}

impl FromStr for Measure {
    type Err = steelyard_data::Error;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        let known = [
            ("euclidean", Self::Euclidean),
            ("manhattan", Self::Manhattan),
            ("chebyshev", Self::Chebyshev),
            ("cosine", Self::Cosine),
            ("gower", Self::Gower),
            ("braycurtis", Self::BrayCurtis),
            ("jaccard", Self::Jaccard),
        ];
        choose("distance", &name.replace(['-', '_'], ""), &known)
    }
}
