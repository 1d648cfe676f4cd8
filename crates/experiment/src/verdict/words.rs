use super::{ENOUGH, Evidence, Rival};
use crate::compare::contrasts;
use crate::spec::Cut;
use crate::{Arm, Contrast, Metric};

impl Evidence<'_> {
    pub(super) fn in_words(
        &self,
        ranking: Option<&[Rival<'_>]>,
        decisions: Option<&[Rival<'_>]>,
        recommended: Option<&Arm>,
    ) -> String {
        let Some(recommended) = recommended else {
            return "No method could be run, so there is no verdict.".into();
        };
        if !self.has_intervals() {
            return "One split cannot tell a difference from noise; raise --repeats.".into();
        }
        let paragraphs = [
            self.caution(),
            Some(format!("Ranking: {}", self.ranking(ranking))),
            Some(format!("Decisions: {}", self.decisions(decisions))),
            Some(format!("Probabilities: {}", self.probabilities())),
            Some(self.advice(recommended)),
        ];
        paragraphs.into_iter().flatten().collect::<Vec<_>>().join("\n")
    }

    fn caution(&self) -> Option<String> {
        let (count, positive) = self.scarcest;
        let class = if positive { "positives" } else { "negatives" };
        let unit = if self.grouped { " groups with" } else { "" };
        (count < ENOUGH).then(|| {
            format!("Caution: {count}{unit} {class} are too few to tell any but large effects from noise.")
        })
    }

    fn ranking(&self, rivals: Option<&[Rival<'_>]>) -> String {
        let Some(rivals) = rivals else { return "not answered, as none was not run.".into() };
        match findings(rivals, Metric::Auc) {
            Finding::Untried => "moving the cut cannot change it, and nothing else was run.".into(),
            Finding::Gain(all, best) => format!("AUC is higher with {all} ({best})."),
            Finding::Unclear(best) => format!("no detectable gain in AUC (best is {best})."),
        }
    }

    fn decisions(&self, rivals: Option<&[Rival<'_>]>) -> String {
        let aim = self.aim.in_words();
        let (Some(rivals), Some(moved)) = (rivals, self.baseline(self.cut)) else {
            let baseline = if self.cut == Cut::Threshold { "threshold" } else { "tuned" };
            return format!("not answered, as {baseline}, which only moves the cut, was not run.");
        };
        let effect = match self.baseline(Cut::Natural) {
            Some(none) => format!(
                "takes {aim} {} and the error rate {}",
                change(none, moved, self.aim),
                change(none, moved, Metric::Error)
            ),
            None => format!(
                "gives {aim} {} and error rate {}",
                mean(moved, self.aim),
                mean(moved, Metric::Error)
            ),
        };
        let beyond = match findings(rivals, self.aim) {
            Finding::Untried => String::new(),
            Finding::Gain(all, best) => format!(" It is beaten by {all} ({best})."),
            Finding::Unclear(best) => format!(" Nothing detectably beats that (best is {best})."),
        };
        format!("moving the cut ({}) {effect}.{beyond}", moved.method)
    }

    fn probabilities(&self) -> String {
        if !self.model.has_probabilities() {
            return "this model has none.".into();
        }
        let brier = |arm: &Arm| arm.mean(Metric::Brier);
        let raw = |arm: &Arm| arm.uncorrected.get(&Metric::Brier).map_or(brier(arm), |of| of.mean);
        let retrained = |exact: bool| -> Vec<&Arm> {
            let arms = self.arms.iter().filter(|(method, _)| !method.only_cuts());
            arms.map(|(_, arm)| *arm).filter(|arm| arm.exact_correction == Some(exact)).collect()
        };
        let (exact, inexact) = (retrained(true), retrained(false));
        let plain = self.arms.iter().find(|(method, _)| method.only_cuts());
        let mut parts = Vec::from_iter(plain.map(|(_, arm)| span(&[arm], brier) + " as they are"));
        if !exact.is_empty() {
            let (raw, corrected) = (span(&exact, raw), span(&exact, brier));
            parts.push(format!("{raw} after {}, corrected to {corrected}", names(&exact)));
        }
        if !inexact.is_empty() {
            let bent = span(&inexact, brier);
            parts.push(format!("{bent} after {}, with no exact correction", names(&inexact)));
        }
        format!("the Brier score (lower is better) is {}.", parts.join("; "))
    }

    fn advice(&self, recommended: &Arm) -> String {
        let mut advice =
            format!("Recommended for {}: {}.", self.aim.in_words(), recommended.method);
        if self.arms.len() == 1 {
            advice += " Nothing else was run to compare it with.";
        }
        if let Some(none) = self.baseline(Cut::Natural)
            && let Some(entry) = self.arms.iter().find(|(_, arm)| std::ptr::eq(*arm, recommended))
        {
            let error = &contrasts(&[*entry], none, Metric::Error, self.test_over_train)[0];
            if error.is_clear() && !error.shows_gain(Metric::Error) {
                let (least, ours) = (mean(none, Metric::Error), mean(recommended, Metric::Error));
                advice += &format!(
                    " If the error rate is what counts, choose none ({least} against {ours})."
                );
            }
        }
        advice
    }
}

enum Finding {
    Untried,
    /// The methods shown to be better, and the best of them with its interval.
    Gain(String, String),
    /// The most promising method, with its interval.
    Unclear(String),
}

fn findings(rivals: &[Rival<'_>], metric: Metric) -> Finding {
    let sign = if metric.higher_is_better() { 1.0 } else { -1.0 };
    let best_of = |rivals: &[Rival<'_>]| {
        let gain = |rival: &&Rival<'_>| rival.1.difference.map_or(f64::MIN, |gap| sign * gap);
        let best = rivals.iter().rev().max_by(|a, b| gain(a).total_cmp(&gain(b)));
        best.map(|(arm, contrast)| format!("{}: {}", arm.method, interval(contrast)))
    };
    let better: Vec<Rival<'_>> =
        rivals.iter().copied().filter(|(_, contrast)| contrast.shows_gain(metric)).collect();
    match (best_of(&better), best_of(rivals)) {
        (Some(best), _) => Finding::Gain(names(&Vec::from_iter(better.iter().map(|r| r.0))), best),
        (None, Some(best)) => Finding::Unclear(best),
        (None, None) => Finding::Untried,
    }
}

fn interval(contrast: &Contrast) -> String {
    let (Some(difference), Some(low), Some(high)) =
        (contrast.difference, contrast.low, contrast.high)
    else {
        return "no interval".into();
    };
    // Enough digits that a small effect does not read as zero.
    let size = low.abs().max(high.abs());
    let digits = if size > 0.0 { (1.0 - size.log10().floor()).clamp(3.0, 6.0) as usize } else { 3 };
    format!("{difference:+.digits$}, 95% interval {low:+.digits$} to {high:+.digits$}")
}

fn mean(arm: &Arm, metric: Metric) -> String {
    span(&[arm], |arm| arm.mean(metric))
}

fn change(from: &Arm, to: &Arm, metric: Metric) -> String {
    format!("from {} to {}", mean(from, metric), mean(to, metric))
}

/// The arms' one value, or their range.
fn span(arms: &[&Arm], value: impl Fn(&Arm) -> Option<f64>) -> String {
    let values = || arms.iter().flat_map(|arm| value(arm));
    let ends = [values().reduce(f64::min), values().reduce(f64::max)];
    match ends.map(|end| end.map_or("undefined".into(), |end| format!("{end:.3}"))) {
        [least, most] if least == most => least,
        [least, most] => format!("{least}-{most}"),
    }
}

fn names(arms: &[&Arm]) -> String {
    let names: Vec<&str> = arms.iter().map(|arm| arm.method.as_str()).collect();
    match names.split_last() {
        Some((last, rest @ [_, ..])) => format!("{} and {last}", rest.join(", ")),
        _ => names.concat(),
    }
}
