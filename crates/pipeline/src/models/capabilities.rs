/// What a model can do.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Capabilities {
    /// What its probabilities are worth.
    pub probabilities: Probabilities,
    /// Whether it can use weights that are not whole numbers.
    pub takes_weights: bool,
    /// Whether it can tell more than two classes apart.
    pub takes_many_classes: bool,
    /// Whether it rebalances by itself.
    pub balance: Balance,
    /// A share of positives that it was given, which resampling does not move.
    pub prior: Option<f64>,
    /// Whether it needs each class's mean and covariance.
    pub uses_moments: bool,
    /// Whether it is logistic regression with no penalty to speak of, which has standard errors.
    pub maximises_likelihood: bool,
    /// Whether it can promise that risk only rises, or only falls, with a column.
    pub can_be_monotone: bool,
    /// How hard it is to read and to check.
    pub complexity: Complexity,
}

/// What a model's probabilities are worth.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Probabilities {
    /// It has only scores.
    Absent,
    /// It has them, but they need not match observed shares, so no formula for a cut can be trusted.
    Uncalibrated,
    /// They match observed shares unless a class is weighted or copied. The model can tell single
    /// rows apart, so that raises its odds by no one factor.
    CalibratedUnweighted,
    /// They are fitted to match observed shares.
    Calibrated,
}

/// Whether a model rebalances by itself.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Balance {
    /// It takes the classes as they come.
    None,
    /// It weights the classes equally, and its own cut is the balanced one.
    BuiltIn,
}

/// Kinds of model, simplest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Complexity {
    /// One coefficient for each column.
    Linear,
    /// One curve for each column.
    Additive,
    /// Any other single model.
    Nonlinear,
    /// The mean of unlike models, which is seldom much worse than the best of them.
    Blend,
}
