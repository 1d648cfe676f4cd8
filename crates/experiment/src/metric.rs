use serde::{Serialize, Serializer};
use steelyard_metrics::{Confusion, Undefined};

use crate::Aim;

/// A measure of a classifier on test rows. With many classes, AUC, average precision and F1 are
/// means over the classes, each against the rest.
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
    /// The share of rows that are called positive.
    Flagged,
    /// The share of negatives flagged, at the cut of the test rows that has the recall aimed at.
    FalseAlarmsAtRecall,
    /// The greatest recall of any cut of the test rows that has the precision aimed at.
    RecallAtPrecision,
    /// The recall at the cut of the test rows that flags the share aimed at.
    RecallAtFlagged,
    /// True alarms per row, less false ones weighted by the odds of the risk aimed at.
    NetBenefit,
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
            Self::Flagged => "flagged",
            Self::FalseAlarmsAtRecall => "false_alarms_at_recall",
            Self::RecallAtPrecision => "recall_at_precision",
            Self::RecallAtFlagged => "recall_at_flagged",
            Self::NetBenefit => "net_benefit",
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
            Self::Flagged => "share flagged",
            Self::FalseAlarmsAtRecall => "false alarm rate at the target recall",
            Self::RecallAtPrecision => "recall at the target precision",
            Self::RecallAtFlagged => "recall at the target share",
            Self::NetBenefit => "net benefit",
        }
    }

    /// What arms are judged on under an aim.
    pub fn for_aim(aim: Aim) -> Self {
        match aim {
            Aim::Error => Self::Error,
            Aim::F1 => Self::F1,
            Aim::Mcc => Self::Mcc,
            Aim::Recall(_) => Self::FalseAlarmsAtRecall,
            Aim::Precision(_) => Self::RecallAtPrecision,
            Aim::Flag(_) => Self::RecallAtFlagged,
            Aim::Probability(_) => Self::NetBenefit,
            Aim::Cost(_) | Aim::Costs => Self::Cost,
            Aim::Auc => Self::Auc,
            Aim::AveragePrecision => Self::AveragePrecision,
            Aim::Brier => Self::Brier,
            _ => Self::BalancedAccuracy,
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
        use Metric::{Brier, Cost, Error, FalseAlarmsAtRecall, Flagged, LogLoss};
        !matches!(self, Error | Brier | LogLoss | Cost | Flagged | FalseAlarmsAtRecall)
    }

    /// 1 if more of it is better, and otherwise −1.
    pub(crate) fn sign(self) -> f64 {
        if self.higher_is_better() { 1.0 } else { -1.0 }
    }

    /// What it is computed from.
    pub(crate) fn basis(self) -> Basis {
        match self {
            Self::Auc | Self::AveragePrecision => Basis::Ranking,
            Self::FalseAlarmsAtRecall | Self::RecallAtPrecision | Self::RecallAtFlagged => {
                Basis::MatchedPoint
            }
            Self::Brier | Self::LogLoss => Basis::Probabilities,
            Self::Error
            | Self::BalancedAccuracy
            | Self::Tpr
            | Self::Tnr
            | Self::Precision
            | Self::F1
            | Self::Gmean
            | Self::Mcc
            | Self::Cost
            | Self::Flagged
            | Self::NetBenefit => Basis::Decisions,
        }
    }

    /// Whether it is one of the usual metrics that only two classes have.
    pub(crate) fn needs_positives(self) -> bool {
        matches!(self, Self::Tpr | Self::Tnr | Self::Precision | Self::Flagged)
    }

    /// Whether moving the cut can change it.
    pub(crate) fn depends_on_cut(self) -> bool {
        self.basis() == Basis::Decisions
    }
}

/// What a metric is computed from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Basis {
    /// The order of all the scores.
    Ranking,
    /// The point of the test rows' own curve that meets the aim's target.
    MatchedPoint,
    /// The four counts at the learned cut.
    Decisions,
    Probabilities,
}

impl Serialize for Metric {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}
