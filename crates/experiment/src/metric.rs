use serde::{Serialize, Serializer};
use steelyard_metrics::{Confusion, Undefined};

/// A measure of a classifier on test rows.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Metric {
    /// The area under the ROC curve.
    Auc,
    /// The mean precision at the positives' scores.
    AveragePrecision,
    /// The share of wrong decisions.
    Error,
    /// The mean of the two classes' rates of right decisions.
    BalancedAccuracy,
    /// The share of positives found.
    Tpr,
    /// The share of negatives passed over.
    Tnr,
    /// The share of alarms that are true.
    Precision,
    /// The harmonic mean of precision and TPR.
    F1,
    /// The geometric mean of TPR and TNR.
    Gmean,
    /// Matthews' correlation.
    Mcc,
    /// The mean squared error of the probabilities.
    Brier,
    /// The mean negative log-likelihood.
    LogLoss,
    /// The cost per row, in false alarms.
    Cost,
}

impl Metric {
    /// Its key in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Auc => "auc",
            Self::AveragePrecision => "average_precision",
            Self::Error => "error",
            Self::BalancedAccuracy => "balanced_accuracy",
            Self::Tpr => "tpr",
            Self::Tnr => "tnr",
            Self::Precision => "precision",
            Self::F1 => "f1",
            Self::Gmean => "gmean",
            Self::Mcc => "mcc",
            Self::Brier => "brier",
            Self::LogLoss => "log_loss",
            Self::Cost => "cost",
        }
    }

    /// Its name in a sentence.
    pub fn in_words(self) -> &'static str {
        match self {
            Self::Auc => "AUC",
            Self::AveragePrecision => "average precision",
            Self::Error => "error rate",
            Self::BalancedAccuracy => "balanced accuracy",
            Self::Tpr => "TPR",
            Self::Tnr => "TNR",
            Self::F1 => "F1",
            Self::Gmean => "G-mean",
            Self::Mcc => "MCC",
            Self::Brier => "Brier score",
            Self::LogLoss => "log loss",
            Self::Precision | Self::Cost => self.name(),
        }
    }

    /// The metrics that follow from the four counts alone.
    pub fn of_decisions(
        counts: &Confusion,
    ) -> impl Iterator<Item = (Self, Result<f64, Undefined>)> + use<> {
        [
            (Self::Error, counts.error()),
            (Self::BalancedAccuracy, counts.balanced_accuracy()),
            (Self::Tpr, counts.tpr()),
            (Self::Tnr, counts.tnr()),
            (Self::Precision, counts.precision()),
            (Self::F1, counts.f1()),
            (Self::Gmean, counts.gmean()),
            (Self::Mcc, counts.mcc()),
        ]
        .into_iter()
    }

    /// Whether more of it is better.
    pub fn higher_is_better(self) -> bool {
        !matches!(self, Self::Error | Self::Brier | Self::LogLoss | Self::Cost)
    }

    /// Whether moving the cut can change it.
    pub(crate) fn depends_on_cut(self) -> bool {
        !matches!(self, Self::Auc | Self::AveragePrecision | Self::Brier | Self::LogLoss)
    }
}

impl Serialize for Metric {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}
