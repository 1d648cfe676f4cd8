use crate::Undefined;
use crate::input::check_miss_cost;

/// The weights of the four kinds of decision, and the rates made from them.
///
/// It is [`Confusion`](crate::Confusion) for rows that have weights, or that stand for a population.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct WeightedConfusion {
    /// TP: positives predicted positive.
    pub true_positives: f64,
    /// FP: negatives predicted positive.
    pub false_positives: f64,
    /// TN: negatives predicted negative.
    pub true_negatives: f64,
    /// FN: positives predicted negative.
    pub false_negatives: f64,
}

impl WeightedConfusion {
    fn positives(&self) -> Result<f64, Undefined> {
        nonzero(self.true_positives + self.false_negatives, Undefined::NoPositives)
    }

    fn negatives(&self) -> Result<f64, Undefined> {
        nonzero(self.true_negatives + self.false_positives, Undefined::NoNegatives)
    }

    fn alarms(&self) -> f64 {
        self.true_positives + self.false_positives
    }

    fn total(&self) -> Result<f64, Undefined> {
        nonzero(self.alarms() + self.true_negatives + self.false_negatives, Undefined::NoRows)
    }

    /// The same rates of right decisions in a population whose share of positives is `prevalence`.
    ///
    /// # Errors
    /// If a class is empty.
    pub fn at_prevalence(&self, prevalence: f64) -> Result<Self, Undefined> {
        let per_positive = prevalence / self.positives()?;
        let per_negative = (1.0 - prevalence) / self.negatives()?;
        Ok(Self {
            true_positives: per_positive * self.true_positives,
            false_positives: per_negative * self.false_positives,
            true_negatives: per_negative * self.true_negatives,
            false_negatives: per_positive * self.false_negatives,
        })
    }

    /// The error rate, (FN + FP)/n.
    ///
    /// # Errors
    /// If there are no rows.
    pub fn error(&self) -> Result<f64, Undefined> {
        self.cost(1.0)
    }

    /// (TPR + TNR)/2.
    ///
    /// # Errors
    /// If a class is empty.
    pub fn balanced_accuracy(&self) -> Result<f64, Undefined> {
        Ok((self.tpr()? + self.tnr()?) / 2.0)
    }

    /// TP/(TP + FN).
    ///
    /// # Errors
    /// If there are no positives.
    pub fn tpr(&self) -> Result<f64, Undefined> {
        Ok(self.true_positives / self.positives()?)
    }

    /// TN/(TN + FP).
    ///
    /// # Errors
    /// If there are no negatives.
    pub fn tnr(&self) -> Result<f64, Undefined> {
        Ok(self.true_negatives / self.negatives()?)
    }

    /// TP/(TP + FP).
    ///
    /// # Errors
    /// If no row is predicted positive.
    pub fn precision(&self) -> Result<f64, Undefined> {
        Ok(self.true_positives / nonzero(self.alarms(), Undefined::NoPredictedPositives)?)
    }

    /// The share of rows that are predicted positive, (TP + FP)/n.
    ///
    /// # Errors
    /// If there are no rows.
    pub fn flagged(&self) -> Result<f64, Undefined> {
        Ok(self.alarms() / self.total()?)
    }

    /// 2TP/(2TP + FP + FN).
    ///
    /// # Errors
    /// If no row is either positive or predicted positive.
    pub fn f1(&self) -> Result<f64, Undefined> {
        let (hits, mistakes) = (self.true_positives, self.false_positives + self.false_negatives);
        Ok(2.0 * hits / nonzero(2.0 * hits + mistakes, Undefined::NoPositives)?)
    }

    /// √(TPR · TNR).
    ///
    /// # Errors
    /// If a class is empty.
    pub fn gmean(&self) -> Result<f64, Undefined> {
        Ok((self.tpr()? * self.tnr()?).sqrt())
    }

    /// Matthews' correlation.
    ///
    /// # Errors
    /// If the labels, or the predictions, are all the same.
    pub fn mcc(&self) -> Result<f64, Undefined> {
        let actual = self.positives()? * self.negatives()?;
        let passed = self.true_negatives + self.false_negatives;
        let predicted = nonzero(self.alarms(), Undefined::NoPredictedPositives)?
            * nonzero(passed, Undefined::NoPredictedNegatives)?;
        let right = self.true_positives * self.true_negatives;
        let wrong = self.false_positives * self.false_negatives;
        Ok((right - wrong) / (actual * predicted).sqrt())
    }

    /// The cost per row, (R·FN + FP)/n, when a missed positive costs R false alarms.
    ///
    /// # Errors
    /// If there are no rows, or R is not finite and above 0.
    pub fn cost(&self, miss_cost: f64) -> Result<f64, Undefined> {
        check_miss_cost(miss_cost)?;
        let cost = (miss_cost * self.false_negatives + self.false_positives) / self.total()?;
        if cost.is_finite() {
            return Ok(cost);
        }
        let (what, allowed) = ("the cost of a miss", "small enough to add up");
        Err(Undefined::OutOfRange { what, allowed, value: miss_cost })
    }

    /// Vickers and Elkin's net benefit of acting from a risk t on: (TP − FP·t/(1 − t))/n.
    ///
    /// # Errors
    /// If there are no rows, or the risk is not from 0 to below 1.
    pub fn net_benefit(&self, risk: f64) -> Result<f64, Undefined> {
        if !(0.0..1.0).contains(&risk) {
            let (what, allowed) = ("the risk", "from 0 to below 1");
            return Err(Undefined::OutOfRange { what, allowed, value: risk });
        }
        Ok((self.true_positives - self.false_positives * risk / (1.0 - risk)) / self.total()?)
    }
}

fn nonzero(weight: f64, otherwise: Undefined) -> Result<f64, Undefined> {
    if weight > 0.0 { Ok(weight) } else { Err(otherwise) }
}
