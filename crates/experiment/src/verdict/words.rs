//! The verdict as sentences.

use steelyard_pipeline::Cut;

use super::{ENOUGH, Evidence, MethodContrast, Statements};
use crate::classes::hardly_caught;
use crate::numbers::{decimals_for, listed, listed_classes, significant, told_apart};
use crate::uncertainty::Uncertainty;
use crate::{Aim, Arm, Contrast, Metric};

impl Evidence<'_> {
    pub(super) fn statements(
        &self,
        ranking: Option<&[MethodContrast<'_>]>,
        decisions: Option<&[MethodContrast<'_>]>,
    ) -> Statements {
        let only_caution =
            |caution: &str| Statements { caution: Some(caution.into()), ..Statements::default() };
        let Some(recommended) = self.recommended else {
            return only_caution(match self.places {
                [] => "No method could be run, so there is no verdict.",
                _ => "No method has a value for the aim, so there is no verdict.",
            });
        };
        if !self.uncertainty.gives_intervals() {
            return only_caution(
                "One split cannot tell a difference from noise; use more repeats.",
            );
        }
        let about = match self.uncertainty {
            Uncertainty::BetweenSplits { .. } => "",
            Uncertainty::BetweenDraws { .. } => " of these fitted models",
        };
        Statements {
            caution: self.caution(),
            ranking: ranking_in_words(ranking).map(|ranking| format!("Ranking{about}: {ranking}")),
            decisions: Some(format!("Decisions{about}: {}", self.decisions(decisions))),
            probabilities: Some(format!("Probabilities: {}", self.probabilities())),
            advice: Some(self.advice(recommended)),
        }
    }

    fn caution(&self) -> Option<String> {
        let count = self.scarcest.count;
        let class = match self.scarcest_name {
            Some(name) => format!("rows of class '{name}'"),
            None if self.scarcest.class == 0 => "positives".to_owned(),
            None => "negatives".to_owned(),
        };
        let unit = if self.is_grouped { " groups with" } else { "" };
        (count < ENOUGH).then(|| {
            format!("Caution: {count}{unit} {class} are too few to tell any but large effects from noise.")
        })
    }

    fn decisions(&self, contrasts: Option<&[MethodContrast<'_>]>) -> String {
        let metric = Metric::for_aim(self.aim);
        let (Some(contrasts), Some(moved)) = (contrasts, self.only(self.baseline_cut())) else {
            let baseline = self.model.cut_for(self.aim);
            return format!("not answered, as {baseline}, which only moves the cut, was not run.");
        };
        let (moved, none) =
            (&self.arms[moved], self.only(Cut::Natural).map(|none| &self.arms[none]));
        let effect_on = |metric: Metric| match none.filter(|_| metric.depends_on_cut()) {
            Some(none) if none.mean(metric) != moved.mean(metric) => {
                format!("takes the {} {}", metric.in_words(), change(none, moved, metric))
            }
            _ => format!(
                "leaves the {} at {}",
                metric.in_words(),
                span(&[moved], |arm| arm.mean(metric))
            ),
        };
        let mut text = format!("moving the cut ({}) {}", moved.method, effect_on(metric));
        if self.aim == Aim::BalancedAccuracy {
            text += &format!(", and {}", effect_on(Metric::Error));
        }
        let Shown { gains, harms, best } = Shown::among(contrasts, metric);
        text += &match (gains, best) {
            (Some(gains), _) => format!(". It is beaten by {gains}."),
            (None, Some(best)) => format!(". Nothing detectably beats that (best is {best})."),
            (None, None) => ".".into(),
        };
        text + &harms.map_or(String::new(), |harms| format!(" It beats {harms}."))
    }

    fn probabilities(&self) -> String {
        let brier = |arm: &Arm| arm.mean(Metric::Brier);
        let raw = |arm: &Arm| arm.uncorrected.get(&Metric::Brier).map_or(brier(arm), |of| of.mean);
        let names = |arms: &[&Arm]| listed(arms.iter().map(|arm| arm.method.as_str()));
        let with_probabilities =
            || self.places.iter().filter(|&&place| brier(&self.arms[place]).is_some());
        let (calibrated, others): (Vec<usize>, Vec<usize>) =
            with_probabilities().partition(|&&place| self.plans[place].method.calibrates());
        let calibrated: Vec<&Arm> = calibrated.into_iter().map(|place| &self.arms[place]).collect();
        let plain = others.iter().find(|&&place| self.plans[place].method.only_cuts());
        let retrained =
            self.retrained().filter(|arm| brier(arm).is_some() && !calibrated.contains(arm));
        let (exact, inexact): (Vec<&Arm>, Vec<&Arm>) =
            retrained.partition(|arm| arm.exact_correction == Some(true));

        let mut parts =
            Vec::from_iter(plain.map(|&place| span(&[&self.arms[place]], brier) + " as they are"));
        if !exact.is_empty() {
            let (raw, corrected) = (span(&exact, raw), span(&exact, brier));
            parts.push(format!("{raw} after {}, corrected to {corrected}", names(&exact)));
        }
        if !inexact.is_empty() {
            parts.push(format!(
                "{} after {}, with no exact correction",
                span(&inexact, brier),
                names(&inexact)
            ));
        }
        if !calibrated.is_empty() {
            parts.push(format!("{} after {}", span(&calibrated, brier), names(&calibrated)));
        }
        if parts.is_empty() {
            return "this model has none.".into();
        }
        format!("the Brier score (lower is better) is {}.", parts.join("; "))
    }

    fn advice(&self, recommended: usize) -> String {
        let (arm, metric) = (&self.arms[recommended], Metric::for_aim(self.aim));
        let mut advice = format!("Recommended for {}: {}.", self.aim.in_words(), arm.method);
        if self.places.len() == 1 {
            advice += " Nothing else was run to compare it with.";
        }
        if let Some(value) =
            arm.mean(metric).filter(|&value| !self.guess.is_beaten_by(value, metric))
        {
            let [ours, guessed] = told_apart([value, self.guess.value]);
            advice +=
                &format!(" It is no better than {} ({ours} against {guessed}).", self.guess.rule);
        }
        let missed = hardly_caught(&arm.classes);
        if !missed.is_empty() {
            advice += &format!(" It hardly ever catches {}.", listed_classes(&missed));
        }
        advice + &self.fewer_errors(recommended).unwrap_or_default()
    }

    /// Offers `none` to a user who named no aim, if it errs less than both the recommended method
    /// and flagging no row.
    fn fewer_errors(&self, recommended: usize) -> Option<String> {
        let none = self.only(Cut::Natural).filter(|_| self.aim == Aim::BalancedAccuracy)?;
        let errors =
            [self.arms[none].mean(Metric::Error)?, self.arms[recommended].mean(Metric::Error)?];
        let is_of_use =
            self.arms[none].mean(Metric::Tpr)? > 0.0 && errors[0] < self.guess.share_of_positives;
        let contrast = self.uncertainty.contrast(self.arms, [recommended, none], Metric::Error);
        let [least, ours] = told_apart(errors);
        (is_of_use && contrast.low? > 0.0).then(|| {
            format!(" If the error rate is what counts, choose none ({least} against {ours}).")
        })
    }
}

/// `None` if no method was run that could change the ranking.
fn ranking_in_words(contrasts: Option<&[MethodContrast<'_>]>) -> Option<String> {
    let Some(contrasts) = contrasts else {
        return Some("not answered, as the method none was not run.".into());
    };
    Some(match Shown::among(contrasts, Metric::Auc) {
        Shown { gains: Some(gains), harms: Some(harms), .. } => {
            format!("AUC is higher with {gains}, and lower with {harms}.")
        }
        Shown { gains: Some(gains), .. } => format!("AUC is higher with {gains}."),
        Shown { harms: Some(harms), best: Some(best), .. } => {
            format!("AUC is lower with {harms}. The rest show no detectable gain (best is {best}).")
        }
        Shown { harms: Some(harms), .. } => format!("AUC is lower with {harms}."),
        Shown { best: Some(best), .. } => format!("no detectable gain in AUC (best is {best})."),
        Shown { .. } => return None,
    })
}

/// What some contrasts show, as phrases.
struct Shown {
    /// The methods shown to be better, and the best of them with its interval.
    gains: Option<String>,
    /// The methods shown to be worse, and the worst of them with its interval.
    harms: Option<String>,
    /// The most promising of the others, with its interval.
    best: Option<String>,
}

impl Shown {
    fn among(contrasts: &[MethodContrast<'_>], metric: Metric) -> Self {
        let those = |holds: &dyn Fn(&Contrast) -> bool| {
            Vec::from_iter(contrasts.iter().copied().filter(|one| holds(one.contrast)))
        };
        let extreme = |some: &[MethodContrast<'_>], sign: f64| {
            let size = |one: &&MethodContrast<'_>| {
                one.contrast.difference.map_or(f64::MIN, |gap| sign * gap)
            };
            let one = some.iter().rev().max_by(|a, b| size(a).total_cmp(&size(b)))?;
            Some(format!("{}: {}", one.method, interval(one.contrast)))
        };
        let named = |some: &[MethodContrast<'_>], sign: f64| match some {
            [only] => Some(format!("{} ({})", only.method, interval(only.contrast))),
            _ => Some(format!(
                "{} ({})",
                listed(some.iter().map(|one| one.method)),
                extreme(some, sign)?
            )),
        };
        Self {
            gains: named(&those(&|contrast| contrast.shows_gain(metric)), metric.sign()),
            harms: named(&those(&|contrast| contrast.shows_harm(metric)), -metric.sign()),
            best: extreme(&those(&|contrast| !contrast.is_clear()), metric.sign()),
        }
    }
}

fn interval(contrast: &Contrast) -> String {
    let (Some(difference), Some(low), Some(high)) =
        (contrast.difference, contrast.low, contrast.high)
    else {
        return "no interval".into();
    };
    let digits = decimals_for(low.abs().max(high.abs()));
    format!("{difference:+.digits$}, 95% interval {low:+.digits$} to {high:+.digits$}")
}

fn change(from: &Arm, to: &Arm, metric: Metric) -> String {
    match (from.mean(metric), to.mean(metric)) {
        (Some(from), Some(to)) => {
            let [from, to] = told_apart([from, to]);
            format!("from {from} to {to}")
        }
        _ => format!("to {}", span(&[to], |arm| arm.mean(metric))),
    }
}

/// The arms' one value, or their range.
fn span(arms: &[&Arm], value: impl Fn(&Arm) -> Option<f64>) -> String {
    let values = || arms.iter().flat_map(|arm| value(arm));
    let ends = [values().reduce(f64::min), values().reduce(f64::max)];
    match ends.map(|end| end.map_or("undefined".into(), significant)) {
        [least, most] if least == most => least,
        [least, most] => format!("{least}-{most}"),
    }
}
