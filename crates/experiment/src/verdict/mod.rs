//! Three questions for each model, and a recommendation.

mod words;

use serde::Serialize;

use crate::compare::{Entry, contrasts};
use crate::spec::Cut;
use crate::{Arm, Contrast, Metric, Model};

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
    /// The simplest method that no other is shown to beat on `aim`; `None` if none ran.
    pub recommended: Option<String>,
    /// Balanced accuracy, or the cost if one was given.
    pub aim: Metric,
    /// Whether the rarer class has fewer than 30 rows, or groups.
    pub too_few_positives: bool,
    /// The answers in plain sentences, one paragraph a line.
    pub text: String,
}

/// What one model's verdict rests on.
pub(crate) struct Evidence<'a> {
    pub(crate) model: &'a Model,
    /// The arms that ran.
    pub(crate) arms: Vec<Entry<'a>>,
    /// How the cut-only baseline cuts.
    pub(crate) cut: Cut,
    pub(crate) aim: Metric,
    pub(crate) test_over_train: f64,
    /// The size of the rarer class, and whether it is the positive one.
    pub(crate) scarcest: (usize, bool),
    pub(crate) grouped: bool,
}

/// A method's contrast with a question's baseline.
type Rival<'a> = (&'a Arm, &'a Contrast);

impl<'a> Evidence<'a> {
    pub(crate) fn verdict(&self) -> Verdict {
        let ranking = self.baseline(Cut::Natural).map(|_| self.rivals_in_ranking());
        let decisions = self.baseline(self.cut).map(|_| self.rivals_in_deciding());
        let winners = |rivals: &Option<Vec<Rival<'_>>>, metric: Metric| {
            let rivals = rivals.as_ref().filter(|_| self.has_intervals())?;
            let better = rivals.iter().filter(|(_, contrast)| contrast.shows_gain(metric));
            Some(better.map(|(arm, _)| arm.method.clone()).collect())
        };
        let recommended = self.recommended();
        Verdict {
            model: self.model.to_string(),
            ranks_better: winners(&ranking, Metric::Auc),
            decides_better: winners(&decisions, self.aim),
            recommended: recommended.map(|arm| arm.method.clone()),
            aim: self.aim,
            too_few_positives: self.scarcest.0 < ENOUGH,
            text: self.in_words(ranking.as_deref(), decisions.as_deref(), recommended),
        }
    }

    fn has_intervals(&self) -> bool {
        self.arms.iter().any(|(_, arm)| arm.metrics.get(&self.aim).is_some_and(|of| of.splits > 1))
    }

    fn baseline(&self, cut: Cut) -> Option<&'a Arm> {
        self.arms.iter().find(|(method, _)| method.is_only(cut)).map(|(_, arm)| *arm)
    }

    fn rivals_in_ranking(&self) -> Vec<Rival<'a>> {
        let retrained = self.arms.iter().filter(|(method, _)| !method.only_cuts());
        retrained.flat_map(|&(_, arm)| Some((arm, arm.versus_none.get(&Metric::Auc)?))).collect()
    }

    fn rivals_in_deciding(&self) -> Vec<Rival<'a>> {
        self.arms.iter().flat_map(|&(_, arm)| Some((arm, arm.versus_cut.get(&self.aim)?))).collect()
    }

    fn recommended(&self) -> Option<&'a Arm> {
        let mut order = self.arms.clone();
        order.sort_by_key(|(method, _)| {
            let simple = [Cut::Natural, Cut::Threshold, Cut::Tuned].map(|cut| method.is_only(cut));
            (simple.map(|is| !is), !method.is_only_weight())
        });
        let is_unbeaten = |candidate: &&Arm| {
            let others = contrasts(&self.arms, candidate, self.aim, self.test_over_train);
            !others.iter().any(|other| other.shows_gain(self.aim))
        };
        order.into_iter().map(|(_, arm)| arm).find(is_unbeaten)
    }
}
