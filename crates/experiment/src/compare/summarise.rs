//! From the splits' outcomes to the comparison: estimates, contrasts, verdicts, a recommendation.

use steelyard_pipeline::{Notice, Scarcest};

use super::contrasts::add_contrasts;
use super::estimates::{self, TestedClass};
use super::outcome::{Outcome, SplitOutcome};
use super::run::Runner;
use crate::bootstrap::Bootstrap;
use crate::group_sizes::GroupSizes;
use crate::recommend::{Candidates, Guess, Recommender};
use crate::uncertainty::{SplitFacts, Uncertainty};
use crate::verdict::Evidence;
use crate::{
    Arm, ClassSize, Comparison, Error, Finding, Metric, Recommendation, Splitting, Status,
    Validation,
};

/// A group with more than this share of the rows, or of the positives, gets a notice.
const DOMINANT_SHARE: f64 = 0.6;
/// Whole weights above this on average get a notice.
const MANY_COPIES: f64 = 3.0;
/// An AUC below this gets a notice, if its whole interval is below one half.
const FAR_BELOW_CHANCE: f64 = 0.4;

impl Runner<'_> {
    pub(super) fn summarise(
        &self,
        mut splits: Vec<SplitOutcome>,
        stopped: &[Option<String>],
    ) -> Comparison {
        let problem = &self.problem;
        let settings = &self.study.settings;
        let measures = self.measures;
        let usable = problem.usable_rows();
        let groups =
            problem.groups().map(|numbers| GroupSizes::of(problem, &usable, |row| numbers[row]));
        let mut findings = Vec::from_iter(self.left_out.clone());
        let dominant =
            groups.map(|groups| groups.largest_share).filter(|&share| share > DOMINANT_SHARE);
        findings.extend(dominant.map(Finding::DominantGroup));
        findings.extend(problem.weights().and_then(weights_as_counts));
        if let (Validation::Time, Splitting::Folds { folds, .. }) =
            (self.validation, self.study.splitting)
            && splits.len() < folds
        {
            findings.push(Finding::FewerSpans(splits.len()));
        }
        let tested_rows = match measures.scores_per_row {
            1 => usable.clone(),
            _ => self.tested_rows(),
        };
        let tested = self.tested_classes(&tested_rows);
        findings.extend(self.untested_classes(&usable, &tested));
        let (mut results, missed_aim) = self.arms(&mut splits, stopped, &tested, &mut findings);

        let kept = splits.iter_mut().flat_map(|split| split.kept.take()).collect();
        let bootstrap = Bootstrap::new(problem, kept, measures, results.len(), settings.seed);
        let candidates = Candidates::new(&self.plans, &results, measures, settings.prune);
        let drawn = match self.validation {
            Validation::Random => bootstrap.in_bag(&candidates.metrics_consulted()),
            _ => bootstrap
                .in_bag(&[measures.of_scores(), vec![Metric::Brier, Metric::LogLoss]].concat()),
        };
        let uncertainty = match self.validation {
            Validation::Random => {
                let facts: Vec<SplitFacts> = splits.iter().map(|split| split.facts).collect();
                Uncertainty::between_splits(&facts, groups)
            }
            _ => Uncertainty::BetweenDraws { drawn: &drawn, degrees: bootstrap.degrees() },
        };

        let by_model = self.arms_that_ran(&results);
        for (_, places) in &by_model {
            add_contrasts(&mut results, &self.plans, places, measures.aim, &uncertainty);
        }
        let guess = match measures.scores_per_row {
            1 => Guess::best(measures.aim, bootstrap.share_of_positives()),
            _ => Guess::of_classes(measures.aim, &bootstrap.class_weights(), problem.costs()),
        };
        let scarcest = Scarcest::among(problem, &tested_rows);
        let recommender = Recommender::new(candidates, &results, guess, &uncertainty);
        let verdict = |(first, places): &(usize, Vec<usize>)| {
            let plan = &self.plans[*first];
            let evidence = Evidence {
                model: &plan.model,
                plans: &self.plans,
                arms: &results,
                places,
                recommended: recommender.best_of_model(plan.model_number),
                aim: measures.aim,
                guess,
                uncertainty: &uncertainty,
                scarcest,
                scarcest_name: tested.get(scarcest.class).map(|class| class.name.as_str()),
                is_grouped: groups.is_some(),
            };
            evidence.verdict()
        };
        let verdicts = by_model.iter().map(verdict).collect();
        let recommendation = recommender.recommend(&bootstrap, &drawn, &missed_aim);
        findings.extend(recommendation.as_ref().and_then(worse_than_chance));
        Comparison {
            data: problem.shape(),
            splitting: self.splitter.splitting(),
            seed: settings.seed,
            cost: match measures.aim {
                crate::Aim::Cost(cost) => Some(cost),
                _ => None,
            },
            prevalence: settings.prevalence,
            results,
            verdicts,
            notices: findings,
            aim: measures.aim,
            validation: self.validation,
            recommendation,
        }
    }

    /// The rows that any split tests.
    fn tested_rows(&self) -> Vec<usize> {
        let mut is_tested = vec![false; self.problem.labels().rows()];
        let splits = match self.splitter.splitting() {
            Splitting::Folds { folds, .. } => folds,
            _ => self.splitter.count(),
        };
        (0..splits)
            .flat_map(|number| self.splitter.split(number).test)
            .for_each(|row| is_tested[row] = true);
        (0..is_tested.len()).filter(|&row| is_tested[row]).collect()
    }

    fn untested_classes(&self, usable: &[usize], tested: &[TestedClass]) -> Option<Finding> {
        let classes = tested.iter().zip(self.problem.rows_of_classes(usable));
        let untested = classes.filter(|(class, rows)| class.rows == 0 && !rows.is_empty());
        let untested: Vec<(String, usize)> =
            untested.map(|(class, rows)| (class.name.clone(), rows.len())).collect();
        (!untested.is_empty()).then(|| match self.validation {
            Validation::Random => Finding::UntestedClasses(untested),
            _ => Finding::NotInTestRows(untested.into_iter().map(|(name, _)| name).collect()),
        })
    }

    /// None unless there are many classes.
    fn tested_classes(&self, tested_rows: &[usize]) -> Vec<TestedClass> {
        let problem = &self.problem;
        let of_class = |(size, rows): (ClassSize, Vec<usize>)| {
            let unit_of = |row: usize| problem.groups().map_or(row, |groups| groups[row]);
            TestedClass {
                name: size.name,
                rows: rows.len(),
                effective: GroupSizes::of_rows(&rows, unit_of).effective,
            }
        };
        problem
            .shape()
            .classes
            .into_iter()
            .zip(problem.rows_of_classes(tested_rows))
            .map(of_class)
            .collect()
    }

    /// The arms without their contrasts, and whether each found no cut for the aim on most splits.
    fn arms(
        &self,
        splits: &mut [SplitOutcome],
        stopped: &[Option<String>],
        tested: &[TestedClass],
        findings: &mut Vec<Finding>,
    ) -> (Vec<Arm>, Vec<bool>) {
        let is_out_of_reach = |notice: &Notice| matches!(notice, Notice::AimOutOfReach { .. });
        let (mut arms, mut missed_aim) = (Vec::new(), Vec::new());
        for (place, plan) in self.plans.iter().enumerate() {
            if let (Some(reason), None) = (&stopped[place], &self.batch.refusals()[place]) {
                let arm =
                    estimates::arm(plan, Err(Error::Unsuited(reason.clone())), self.study, tested);
                arms.push(Arm { status: Status::Stopped, ..arm });
                missed_aim.push(false);
                continue;
            }
            let outcomes: Result<Vec<Outcome>, _> = match &self.batch.refusals()[place] {
                Some(refusal) => Err(refusal.clone()),
                None => splits.iter_mut().flat_map(|split| split.arms[place].take()).collect(),
            };
            let by_split = || outcomes.iter().flatten().map(|outcome| &outcome.notices);
            let misses = by_split().filter(|notices| notices.iter().any(is_out_of_reach)).count();
            missed_aim.push(2 * misses > splits.len());

            let first_told = by_split().find(|notices| !notices.iter().all(is_out_of_reach));
            for notice in first_told.into_iter().flatten().filter(|notice| !is_out_of_reach(notice))
            {
                let finding = Finding::Fit(notice.clone());
                // Notices that differ only in a figure that they do not show are one.
                if findings.iter().all(|known| known.to_string() != finding.to_string()) {
                    findings.push(finding);
                }
            }
            arms.push(estimates::arm(plan, outcomes, self.study, tested));
        }
        (arms, missed_aim)
    }

    /// For each model, the place of its first arm and the places of those that ran.
    fn arms_that_ran(&self, results: &[Arm]) -> Vec<(usize, Vec<usize>)> {
        let of_model = |number: usize| {
            let places =
                (0..results.len()).filter(|&place| self.plans[place].model_number == number);
            let that_ran = places.clone().filter(|&place| results[place].status == Status::Ok);
            Some((places.min()?, that_ran.collect()))
        };
        (0..).map_while(of_model).collect()
    }
}

fn weights_as_counts(weights: &[f64]) -> Option<Finding> {
    let total: f64 = weights.iter().sum();
    let are_counts = weights.iter().all(|weight| weight.fract() == 0.0);
    (are_counts && total > MANY_COPIES * weights.len() as f64)
        .then_some(Finding::WeightsMayBeCounts(total))
}

fn worse_than_chance(recommendation: &Recommendation) -> Option<Finding> {
    let auc = recommendation.expected.get(&Metric::Auc)?;
    (auc.estimate < FAR_BELOW_CHANCE && auc.high < 0.5)
        .then_some(Finding::WorseThanChance(auc.estimate))
}
