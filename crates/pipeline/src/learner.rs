use steelyard_data::MatrixView;

/// A classifier from outside Steelyard, to be judged as its own are.
///
/// Wrap one with [`Model::custom`](crate::Model::custom). It is called from several threads.
pub trait Learner: Send + Sync {
    /// Whether its scores are log-odds. If not, they need only be cut at zero.
    fn has_probabilities(&self) -> bool;

    /// Whether it can use [`TrainingSet::weights`].
    fn takes_weights(&self) -> bool;

    /// Fits on the training set, and gives a score for each row of `new`.
    ///
    /// # Errors
    /// A message, which becomes the reason why that arm failed.
    fn fit_and_score(
        &self,
        training: TrainingSet<'_>,
        new: MatrixView<'_>,
    ) -> Result<Vec<f64>, String>;
}

/// Encoded, scaled and resampled training rows. Copies are written out.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct TrainingSet<'a> {
    /// One row for each training object.
    pub features: MatrixView<'a>,
    /// Each row's class.
    pub is_positive: &'a [bool],
    /// Each row's weight, under the method `weight` or where rows have their own.
    pub weights: Option<&'a [f64]>,
    /// A seed that differs from split to split.
    pub seed: u32,
}
