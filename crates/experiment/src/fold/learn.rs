use std::rc::Rc;

use rand::RngExt;
use steelyard_data::{Interrupt, MatrixView};
use steelyard_discriminant::{Classifier, Knn, Training};
use steelyard_linalg::{Moments, WeightedRows};

use super::sample::Class;
use super::{Fold, Sample, once};
use crate::memory::Need;
use crate::spec::Kind;
use crate::{Error, Learner, Lesson, Method, Model, Space};

pub(crate) enum Rule {
    Classifier(Classifier),
    Knn(Knn),
    /// It is fitted when it is asked for scores.
    Custom(std::sync::Arc<dyn Learner>),
}

/// A fitted model, before its cut is chosen.
pub(crate) struct Learned {
    pub(crate) rule: Rule,
    /// The log-odds of the prior that its probabilities assume, if it has any.
    pub(super) prior: Option<f64>,
    /// What to add to its log-odds to undo the steps that ignore the features.
    pub(super) correction: f64,
    pub(crate) notices: Vec<String>,
}

/// A fitted model with its scores on some rows.
pub(crate) struct Scored {
    pub(crate) learned: Learned,
    pub(crate) scores: Vec<f64>,
}

/// One class's rows with their weights.
pub(super) struct Weighted<'s> {
    pub(super) class: &'s Class,
    /// What `weight` multiplies the counts by.
    pub(super) factor: f64,
    weights: Option<Vec<f64>>,
}

impl<'s> Weighted<'s> {
    fn both(sample: &'s Sample<'_>, balance: bool) -> [Self; 2] {
        let half = sample.classes.iter().map(Class::size).sum::<usize>() as f64 / 2.0;
        sample.classes.each_ref().map(|class| {
            let factor = if balance { half / class.size() as f64 } else { 1.0 };
            let weights = || class.counted().map(|(_, count)| factor * count as f64).collect();
            Self { class, factor, weights: (balance || class.counts.is_some()).then(weights) }
        })
    }

    fn of<'m>(&'m self, matrix: MatrixView<'m>) -> Result<WeightedRows<'m>, Error> {
        Ok(WeightedRows::new(matrix, &self.class.rows, self.weights.as_deref())?)
    }
}

impl<'a> Fold<'a> {
    pub(crate) fn learn(&self, model: &Model, method: &Method) -> Result<Learned, Error> {
        Interrupt::checkpoint();
        let sample = self.sample(method)?;
        let is_direct_knn =
            self.context.space == Space::Direct && matches!(model.kind, Kind::Knn(_));
        if let Some(prototypes) = sample.pruned.as_ref().filter(|_| !is_direct_knn) {
            let objects = sample.world.is_positive.len();
            Need::of_space(model, objects, prototypes.len()).check(self.context)?;
        }
        let fitted = self.fit(model, &sample, method.weight);
        let rule = fitted.map_err(|error| self.with_names(error, &sample))?;

        let odds = if method.weight { 0.0 } else { sample.log_odds() };
        let mut notices = sample.notices.clone();
        let prior = match &rule {
            Rule::Classifier(classifier) => {
                notices.extend(classifier.notes().iter().flat_map(|note| self.tell(note, &sample)));
                classifier.prior().map(steelyard_metrics::log_odds)
            }
            _ => model.has_probabilities().then_some(odds),
        };
        let raised = sample.blind_shift + (odds - sample.log_odds());
        let correction = if model.has_own_prior() { 0.0 } else { -raised };
        Ok(Learned { rule, prior, correction, notices })
    }

    /// Fits, and scores `rows`, none of which is a training row.
    pub(crate) fn score(
        &self,
        model: &Model,
        method: &Method,
        rows: &[usize],
    ) -> Result<Scored, Error> {
        let (learned, sample) = (self.learn(model, method)?, self.sample(method)?);
        let scores = match &learned.rule {
            Rule::Classifier(classifier) => classifier.scores(self.view(model, &sample)?, rows)?,
            Rule::Knn(knn) if self.context.space == Space::Dissimilarity => {
                knn.scores(sample.space()?, sample.world.ties(), rows)?
            }
            Rule::Knn(knn) => knn.scores(&*sample.world.source()?, sample.world.ties(), rows)?,
            Rule::Custom(learner) => {
                let matrix = self.view(model, &sample)?;
                self.teach(&**learner, matrix, &Weighted::both(&sample, method.weight), rows)?
            }
        };
        Ok(Scored { learned, scores })
    }

    /// Every object as the model sees it.
    fn view<'s>(&self, model: &Model, sample: &'s Sample<'a>) -> Result<MatrixView<'s>, Error> {
        match self.context.space {
            Space::Features => sample.world.features(!model.is_scale_free()),
            _ => Ok(sample.space()?.rows()),
        }
    }

    fn fit(&self, model: &Model, sample: &Sample<'a>, balance: bool) -> Result<Rule, Error> {
        let classes = Weighted::both(sample, balance);
        let training = || -> Result<Training<'_>, Error> {
            let matrix = self.view(model, sample)?;
            let training = Training::new(classes[0].of(matrix)?, classes[1].of(matrix)?)?;
            if !model.uses_moments() || self.context.space != Space::Features {
                return Ok(training);
            }
            let moments = |class: usize| self.moments_of(class, &classes[class], matrix);
            Ok(training.with_moments(moments(0)?, moments(1)?)?)
        };
        Ok(Rule::Classifier(match &model.kind {
            Kind::Lda(model) => model.fit(&training()?)?,
            Kind::DiagonalLda(model) => model.fit(&training()?)?,
            Kind::Qda(model) => model.fit(&training()?)?,
            Kind::BestLinear(model) => model.fit(&training()?)?,
            Kind::Logistic(model) => model.fit(&training()?)?,
            Kind::Fisher(fisher) => {
                let related =
                    self.context.problem.groups.is_some() || sample.world.synthesis.is_some();
                let rounds = match fisher.ridge {
                    None if related => self.rounds(sample, &classes)?,
                    _ => Vec::new(),
                };
                let matrix = self.view(model, sample)?;
                let rounds = rounds.iter().map(|round| round.on(matrix));
                let gram = match self.context.space {
                    Space::Features => None,
                    _ => sample.space()?.gram(),
                };
                fisher.fit_with(&training()?, gram, &rounds.collect::<Result<Vec<_>, _>>()?)?
            }
            Kind::Knn(k) => {
                // On the entries themselves, the prototypes are all that a new object is compared with.
                let direct = sample.pruned.as_ref().filter(|_| self.context.space == Space::Direct);
                let stays = |&(row, _): &(usize, usize)| {
                    row >= sample.world.real()
                        || direct.is_none_or(|kept| kept.binary_search(&row).is_ok())
                };
                let [positives, negatives] =
                    sample.classes.each_ref().map(|class| class.counted().filter(stays));
                return Ok(Rule::Knn(Knn::fit(*k, positives, negatives)?));
            }
            Kind::Custom(learner) => return Ok(Rule::Custom(learner.clone())),
        }))
    }

    /// A class that resampling left alone has the same moments in every arm, and those can often
    /// be had as the whole's less the test part's.
    fn moments_of(
        &self,
        class: usize,
        weighted: &Weighted<'_>,
        matrix: MatrixView<'_>,
    ) -> Result<Moments, Error> {
        let rows = &self.untouched.classes[class].rows;
        if !Rc::ptr_eq(rows, &weighted.class.rows) || weighted.class.counts.is_some() {
            return Ok(Moments::of(weighted.of(matrix)?));
        }
        let shared = once(&self.moments[class], || {
            let of = |rows: &[usize]| WeightedRows::new(matrix, rows, None).map(Moments::of);
            if let Some((whole, rest)) = self.whole
                && let Some(moments) =
                    whole[class].without(&of(&self.context.problem.by_class(rest)[class])?)
            {
                return Ok(moments);
            }
            Ok(of(rows)?)
        })?;
        Ok(shared.clone().reweighted(weighted.factor))
    }

    fn teach(
        &self,
        learner: &dyn Learner,
        matrix: MatrixView<'_>,
        classes: &[Weighted<'_>; 2],
        new: &[usize],
    ) -> Result<Vec<f64>, Error> {
        let mut rows = Vec::new();
        for (weighted, positive) in classes.iter().zip([true, false]) {
            rows.extend(weighted.class.repeated().map(|row| (row, positive, weighted.factor)));
        }
        rows.sort_by_key(|row| row.0);
        let (rows, is_positive, weights): (Vec<_>, Vec<_>, Vec<_>) = rows.into_iter().collect();
        let features = matrix.select(&rows);
        let lesson = Lesson {
            features: features.view(),
            is_positive: &is_positive,
            weights: (classes[0].factor != 1.0).then_some(&weights),
            seed: self.seed.named("learner").stream().random(),
        };
        let scores = learner.fit_and_score(lesson, matrix.select(new).view());
        let scores = scores.map_err(Error::Learner)?;
        Error::check_length("scores", new.len(), scores.len()).map(|()| scores)
    }
}
