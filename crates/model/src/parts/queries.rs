//! The forms in which a rule asks for the objects that it scores.

use serde::{Deserialize, Serialize};
use steelyard_discriminant::Knn;
use steelyard_dissimilarity::{Dissimilarities, TieOrder};

use super::saved_rows::Scores;
use super::{Features, Layout, SavedRows};
use crate::Error;

/// Scores some rows of a matrix.
pub type ScoreRows<'s> = &'s dyn Fn(Features<'_>, &[usize]) -> Scores;
/// Scores some objects of a source that also has the remembered ones.
pub type ScoreObjects<'s> = &'s dyn Fn(&dyn Dissimilarities, &TieOrder, &[usize]) -> Scores;

/// Objects to be scored by a rule whose input is an `I`.
pub trait Queries<I> {
    /// Why they could not be.
    type Error: From<Error>;

    /// Calls `score` on their features, all at once or in batches.
    fn by_features(
        &self,
        input: &I,
        layout: Layout,
        score: ScoreRows<'_>,
    ) -> Result<Vec<f64>, Self::Error>;

    /// Calls `score` on their dissimilarities to the remembered objects.
    fn by_dissimilarities(
        &self,
        input: &I,
        remembered: Remembered<'_>,
        score: ScoreObjects<'_>,
    ) -> Result<Vec<f64>, Self::Error>;

    /// The encoded features, if there is just one object and it has those.
    fn only_row(&self, _input: &I) -> Option<Vec<f64>> {
        None
    }
}

/// A vote among remembered objects.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Neighbours<K = Knn> {
    /// The voters.
    pub knn: K,
    /// The order of the remembered objects. It is filled in on saving; a split has its own.
    pub tie_ranks: Vec<usize>,
    /// Their rows, unless the input already gives the dissimilarities to them.
    pub among: Option<SavedRows>,
    /// What makes one query quick.
    #[serde(skip)]
    pub order: super::near_rows::RowOrder,
}

/// What is needed to set new objects beside the remembered ones.
pub struct Remembered<'n> {
    pub(super) last_object: Option<usize>,
    pub(super) tie_ranks: &'n [usize],
    pub(super) among: Option<&'n SavedRows>,
}

impl<K> Neighbours<K> {
    /// One that is not yet saved.
    pub fn in_split(knn: K) -> Self {
        Self { knn, tie_ranks: Vec::new(), among: None, order: Default::default() }
    }

    pub(super) fn remembered(&self, last_object: Option<usize>) -> Remembered<'_> {
        Remembered { last_object, tie_ranks: &self.tie_ranks, among: self.among.as_ref() }
    }
}
