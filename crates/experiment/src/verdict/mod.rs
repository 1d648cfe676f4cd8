//! Three questions for each model: does rebalancing help its ranking, its decisions, its
//! probabilities?

mod words;

use std::fmt;

use serde::{Serialize, Serializer};
use steelyard_pipeline::{Cut, Scarcest};

use crate::plan::{ArmPlan, Origin};
use crate::uncertainty::Uncertainty;
use crate::{Aim, Arm, Contrast, Guess, Metric, Model};

/// With fewer rows, or groups, in a class, only very large effects can be told from noise.
const ENOUGH: usize = 30;

/// Whether rebalancing helps one model. Claims are made at 0.05.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Verdict {
    /// The model, as it was typed.
    pub model: String,
    /// The methods shown to raise AUC over `none`; `None` if that could not be asked.
    pub ranks_better: Option<Vec<String>>,
    /// The methods shown to beat merely moving the cut on `aim`; `None` if that could not be asked.
    pub decides_better: Option<Vec<String>>,
    /// The method that is expected to do best on `aim`, or a simpler one that is nearly tied with
    /// it; `None` if none ran.
    pub recommended: Option<String>,
    /// What the methods are judged on.
    pub aim: Metric,
    /// Whether the rarer class has fewer than 30 rows, or groups.
    pub too_few_positives: bool,
    /// The answers in plain sentences.
    pub text: Statements,
    /// The methods shown to lower AUC from `none`; `None` if that could not be asked.
    pub ranks_worse: Option<Vec<String>>,
    /// The methods shown to lose to merely moving the cut on `aim`; `None` as above.
    pub decides_worse: Option<Vec<String>>,
    /// The method that merely moves this model's cut.
    pub baseline: String,
}

/// A verdict's paragraphs. One that does not apply is `None`. It displays and serialises as one
/// paragraph a line.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Statements {
    /// Why the answers are weak, or missing.
    pub caution: Option<String>,
    /// Whether any method changes AUC.
    pub ranking: Option<String>,
    /// Whether any method beats merely moving the cut.
    pub decisions: Option<String>,
    /// What the methods do to the probabilities.
    pub probabilities: Option<String>,
    /// Which method to use with this model.
    pub advice: Option<String>,
}

impl Statements {
    /// The caution and the three answers, without the advice.
    pub fn answers(&self) -> impl Iterator<Item = &str> {
        [&self.caution, &self.ranking, &self.decisions, &self.probabilities]
            .into_iter()
            .flat_map(Option::as_deref)
    }
}

impl fmt::Display for Statements {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let paragraphs: Vec<&str> = self.answers().chain(self.advice.as_deref()).collect();
        formatter.write_str(&paragraphs.join("\n"))
    }
}

impl Serialize for Statements {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// What one model's verdict rests on. Arms are named by their places in `plans` and `arms`.
pub(crate) struct Evidence<'a> {
    pub(crate) model: &'a Model,
    pub(crate) plans: &'a [ArmPlan],
    pub(crate) arms: &'a [Arm],
    /// This model's arms that ran.
    pub(crate) places: &'a [usize],
    pub(crate) recommended: Option<usize>,
    pub(crate) aim: Aim,
    pub(crate) guess: Guess,
    pub(crate) uncertainty: &'a Uncertainty<'a>,
    pub(crate) scarcest: Scarcest,
    /// That class's name, if there are many.
    pub(crate) scarcest_name: Option<&'a str>,
    pub(crate) is_grouped: bool,
}

/// A method, and its contrast with a question's baseline.
#[derive(Clone, Copy)]
struct MethodContrast<'a> {
    method: &'a str,
    contrast: &'a Contrast,
}

impl<'a> Evidence<'a> {
    pub(crate) fn verdict(&self) -> Verdict {
        let aim = Metric::for_aim(self.aim);
        let ranking = self.only(Cut::Natural).map(|_| self.contrasts_in_ranking());
        let decisions = self.only(self.baseline_cut()).map(|_| self.contrasts_in_deciding());
        let methods_that = |contrasts: &Option<Vec<MethodContrast<'_>>>,
                            holds: &dyn Fn(&Contrast) -> bool| {
            let contrasts = contrasts.as_ref().filter(|_| self.uncertainty.gives_intervals())?;
            Some(
                contrasts
                    .iter()
                    .filter(|one| holds(one.contrast))
                    .map(|one| one.method.to_owned())
                    .collect(),
            )
        };
        let statements = self.statements(ranking.as_deref(), decisions.as_deref());
        Verdict {
            model: self.model.to_string(),
            ranks_better: methods_that(&ranking, &|contrast| contrast.shows_gain(Metric::Auc)),
            ranks_worse: methods_that(&ranking, &|contrast| contrast.shows_harm(Metric::Auc)),
            decides_better: methods_that(&decisions, &|contrast| contrast.shows_gain(aim)),
            decides_worse: methods_that(&decisions, &|contrast| contrast.shows_harm(aim)),
            recommended: self.recommended.map(|place| self.arms[place].method.clone()),
            aim,
            too_few_positives: self.scarcest.count < ENOUGH,
            baseline: self.model.cut_for(self.aim).to_string(),
            text: statements,
        }
    }

    fn baseline_cut(&self) -> Cut {
        self.model.cut_for(self.aim).cut()
    }

    /// The arm that does nothing but apply `cut`.
    fn only(&self, cut: Cut) -> Option<usize> {
        self.places.iter().copied().find(|&place| self.plans[place].method.is_only(cut))
    }

    /// The arms that have a fit of their own.
    fn retrained(&self) -> impl Iterator<Item = &'a Arm> {
        let is_retrained = |&&place: &&usize| {
            let plan = &self.plans[place];
            !plan.method.only_cuts()
                && matches!(plan.origin, Origin::Listed | Origin::FewPrototypes)
        };
        self.places.iter().filter(is_retrained).map(|&place| &self.arms[place])
    }

    fn contrasts_in_ranking(&self) -> Vec<MethodContrast<'a>> {
        let contrast = |arm: &'a Arm| {
            Some(MethodContrast {
                method: &arm.method,
                contrast: arm.versus_none.get(&Metric::Auc)?,
            })
        };
        self.retrained().flat_map(contrast).collect()
    }

    /// A method whose cut ignores the aim is judged by its form with the cut moved, if that ran.
    fn contrasts_in_deciding(&self) -> Vec<MethodContrast<'a>> {
        let is_replaced = |plan: &ArmPlan| {
            let mut others = self.places.iter().map(|&place| &self.plans[place]);
            let is_moved_form = |other: &ArmPlan| {
                other.origin == Origin::AddedForCut && other.method.trains_as(&plan.method)
            };
            plan.origin == Origin::Listed && !plan.follows_aim && others.any(is_moved_form)
        };
        let judged = self.places.iter().filter(|&&place| !is_replaced(&self.plans[place]));
        let aim = Metric::for_aim(self.aim);
        let contrast = |arm: &'a Arm| {
            Some(MethodContrast { method: &arm.method, contrast: arm.versus_cut.get(&aim)? })
        };
        judged.flat_map(|&place| contrast(&self.arms[place])).collect()
    }
}
