//! The recommendation in sentences, for the terminal and the page alike.

use steelyard_experiment::{
    Aim, Arm, Comparison, Expected, LearnedCut, Metric, Rebalancing, Recommendation, Status,
    significant,
};

use super::prototypes::differ_in_prototypes;
use crate::Background;
use crate::classes::ByClass;
use crate::text::{cut_in_words, percent, whole};

/// Counts are given for enough rows to hold this many positives.
const FEWEST_POSITIVES: f64 = 20.0;

pub(super) struct Answer<'a> {
    pub(super) comparison: &'a Comparison,
    pub(super) chosen: &'a Recommendation,
    /// The cut of the recommendation once it is fitted on all the rows, if it has been.
    pub(super) fitted_cut: Option<LearnedCut>,
}

/// What a default model or method is, for a reader who has not met it.
fn gloss(spec: &str) -> String {
    let words = match spec {
        "blend" => "the mean of several unlike models",
        "boost" => "boosted trees",
        "additive" => "a curve for each column",
        "lda" => "linear discriminant analysis",
        "distance-ridge" => "by distances to typical rows",
        "threshold" => "a formula sets the cut",
        "tuned" => "the cut is set on held-out rows",
        "none" => "the model's own cut",
        _ => return String::new(),
    };
    format!(" ({words})")
}

/// A sentence on what the checks have mended, if anything.
pub(super) fn mended(background: &Background) -> Option<String> {
    (!background.mends.is_empty()).then(|| format!("Mended: {}.", background.mends.join("; ")))
}

impl<'a> Answer<'a> {
    pub(super) fn of(comparison: &'a Comparison) -> Option<Self> {
        Some(Self { comparison, chosen: comparison.recommendation.as_ref()?, fitted_cut: None })
    }

    pub(super) fn cut(&self) -> Option<LearnedCut> {
        let arm = self.comparison.recommended_arm()?;
        let mut typical = arm.cut?;
        // Other probabilities are calibrated only once the model is fitted to be used.
        typical
            .probability
            .take_if(|_| arm.exact_correction == Some(false) && !arm.method.contains("calibrate"));
        Some(self.fitted_cut.unwrap_or(typical))
    }

    pub(super) fn by_class(&self) -> ByClass<'a> {
        let arm = self.comparison.recommended_arm();
        ByClass {
            classes: arm.map_or(&[], |arm| &arm.classes),
            confusion: arm.map_or(&[], |arm| &arm.confusion),
        }
    }

    /// Why neither yes nor no can be said, if that is so.
    pub(super) fn why_untested(&self) -> Option<&'static str> {
        if self.chosen.rebalance || self.chosen.gain_left_open.is_some() {
            return None;
        }
        let is_rebalanced = |arm: &Arm| {
            arm.model == self.chosen.model
                && arm.status == Status::Ok
                && arm.rebalancing == Rebalancing::ByMethod
        };
        Some(if self.comparison.results.iter().any(is_rebalanced) {
            "Nothing that evens out the classes was tested against simply flagging more rows; add threshold or tuned to the methods."
        } else {
            "No method that rebalances was run with the recommended model."
        })
    }

    pub(super) fn yes_or_no(&self) -> &'static str {
        match self.why_untested() {
            Some(_) => "Not tested.",
            None if self.chosen.rebalance => "Yes.",
            None => "No.",
        }
    }

    pub(super) fn reason(&self) -> String {
        if let Some(reason) = self.why_untested() {
            return reason.into();
        }
        let Recommendation { method, aim, .. } = self.chosen;
        if self.chosen.rebalance {
            return format!(
                "Training on rows that are evened out by {method} is shown to beat simply flagging more of them."
            );
        }
        let gain = match self.chosen.gain_left_open {
            Some(gain) if gain > 0.0 => {
                format!("any gain in {} is at most {}", aim.in_words(), significant(gain))
            }
            _ => "it does no better".to_owned(),
        };
        format!("Evening out the classes is not shown to beat simply flagging more rows: {gain}.")
    }

    pub(super) fn choice(&self) -> String {
        let Recommendation { model, method, .. } = self.chosen;
        let subject = if self.fitted_cut.is_some() { "It" } else { "A typical fit" };
        let cut = self.cut().map(|cut| format!(" {subject} {}.", cut_in_words(cut)));
        format!(
            "For {}, the best model is {model}{}, with the method {method}{}.{}",
            self.comparison.aim.in_words(),
            gloss(model),
            gloss(method),
            cut.unwrap_or_default()
        )
    }

    /// How many dissimilarities a new object needs, where the arms differ in that.
    pub(super) fn prototypes(&self) -> Option<String> {
        let arms = &self.comparison.results;
        let needed =
            self.comparison.recommended_arm()?.prototypes.filter(|_| differ_in_prototypes(arms))?;
        let most = arms.iter().flat_map(|arm| arm.prototypes).fold(needed, f64::max);
        (needed < most).then(|| {
            format!(
                "A new object must be compared with {} prototypes, where other arms need up to {}.",
                whole(needed),
                whole(most)
            )
        })
    }

    /// The number of rows that counts are given for, and the positives among them.
    pub(super) fn population(&self) -> (f64, f64) {
        let share = self.chosen.guess.share_of_positives;
        let rows = 10_f64.powf((FEWEST_POSITIVES / share).log10().ceil().max(3.0));
        (rows, rows * share)
    }

    /// What the model will do for some new rows.
    pub(super) fn counts(&self) -> String {
        let expected = |metric: Metric| Some(self.chosen.expected.get(&metric)?.estimate);
        let data = &self.comparison.data;
        let Some((flagged, tpr)) = expected(Metric::Flagged)
            .zip(expected(Metric::Tpr))
            .filter(|_| data.classes.is_empty())
        else {
            let right = self
                .comparison
                .recommended_arm()
                .and_then(|arm| arm.mean(Metric::Error))
                .map_or(f64::NAN, |error| 1.0 - error);
            let of_each = expected(Metric::BalancedAccuracy).unwrap_or(f64::NAN);
            return format!(
                "Of 1,000 new rows, the model will put about {} in the right class, and will catch {} of each class on average.",
                whole(1000.0 * right),
                percent(of_each)
            );
        };
        let (rows, positives) = self.population();
        let (flagged, caught) = ((flagged * rows).round(), (tpr * positives).round());
        format!(
            "Of {} new rows, about {} will be of class '{}'. The model will flag {} rows, and so catch {} of those {}, with {} false alarms.",
            whole(rows),
            whole(positives),
            data.positive,
            whole(flagged),
            whole(caught),
            whole(positives),
            whole((flagged - caught).max(0.0)),
        )
    }

    /// The intervals of those counts, and of the main figures.
    pub(super) fn sureness(&self) -> String {
        let (rows, positives) = self.population();
        let range = |metric: Metric, of: f64| {
            let share = self
                .chosen
                .expected
                .get(&metric)
                .filter(|_| self.comparison.data.classes.is_empty())?;
            Some(format!("{} to {}", whole(share.low * of), whole(share.high * of)))
        };
        let counts = range(Metric::Flagged, rows).zip(range(Metric::Tpr, positives));
        let counts =
            counts.map(|(flagged, caught)| format!(" It may flag {flagged} and catch {caught}."));
        let figure = |metric: Metric| {
            let Expected { estimate, low, high, .. } = *self.chosen.expected.get(&metric)?;
            let [estimate, low, high] = [estimate, low, high].map(significant);
            Some(format!("{estimate} ({low} to {high})"))
        };
        let of_aim = figure(self.chosen.aim)
            .filter(|_| self.chosen.aim != Metric::Auc)
            .map(|figure| format!(" Its {} is {figure}.", self.chosen.aim.in_words()));
        let of_auc = figure(Metric::Auc).map(|figure| {
            format!(" Its AUC is {figure}, where guessing has 0.5 and a perfect model 1.")
        });
        let ran = self.comparison.results.iter().filter(|arm| arm.status == Status::Ok);
        let allowance = if ran.count() > 1 { ", and allow for picking the best model" } else { "" };
        format!(
            "How sure?{} Ranges are 95% intervals{allowance}.",
            String::from_iter([counts, of_aim, of_auc].into_iter().flatten())
        )
    }

    pub(super) fn warnings(&self) -> Vec<String> {
        let (aim, guess) = (self.comparison.aim, self.chosen.guess);
        let mut warnings = Vec::from_iter(self.by_class().hardly_caught());
        if !self.chosen.reaches_aim {
            let reached =
                if matches!(aim, Aim::Flag(_)) { Metric::Flagged } else { Metric::Precision };
            let figure = |metric: Metric| {
                self.chosen.expected.get(&metric).map_or(0.0, |figure| figure.estimate)
            };
            warnings.push(format!(
                "The aim cannot be reached: in most splits, no cut gives {}. The nearest gives {} and catches {} of the positives.",
                aim.in_words(),
                significant(figure(reached)),
                percent(figure(Metric::Tpr)),
            ));
        }
        let flagged = self.chosen.expected.get(&Metric::Flagged).map(|figure| figure.estimate);
        if let (Aim::Flag(share), Some(flagged), true) = (aim, flagged, self.chosen.reaches_aim)
            && (flagged / share - 1.0).abs() > 0.25
        {
            warnings.push(format!(
                "The cut was set to flag {}, and flagged {} of the test rows. To hold a budget, take the highest rows of each batch, with predict's top.",
                percent(share),
                percent(flagged)
            ));
        }
        let wins_on_aim = self.chosen.expected.get(&self.chosen.aim).is_some_and(|figure| {
            [figure.low, figure.high].iter().all(|&end| guess.is_beaten_by(end, self.chosen.aim))
        });
        if !self.chosen.beats_guessing && wins_on_aim {
            warnings.push(format!(
                "It is not shown to beat {}, as the interval of its AUC reaches 0.5.",
                guess.rule
            ));
        } else if !self.chosen.beats_guessing {
            warnings.push(format!(
                "It is not shown to beat {}, whose {} is {}.",
                guess.rule,
                self.chosen.aim.in_words(),
                significant(guess.value)
            ));
        }
        if !self.chosen.cut_follows_aim {
            let mut arms = self.comparison.results.iter();
            let tuned = arms.find(|arm| arm.method == "tuned" && arm.status == Status::Failed);
            let remedy = match tuned.and_then(|arm| arm.reason.as_deref()) {
                Some(reason) => format!(", since tuned failed: {reason}"),
                None => "; compare it with a method that ends in tuned".to_owned(),
            };
            warnings.push(format!("Its cut is not set for {}{remedy}.", aim.in_words()));
        }
        warnings
    }
}
