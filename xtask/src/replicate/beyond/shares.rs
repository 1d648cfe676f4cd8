//! Weiss and Provost's question: with the number of training rows fixed, which share of them
//! should be positive?

use rand::seq::SliceRandom;
use rayon::prelude::*;
use steelyard::data::Seed;
use steelyard::experiment::{Aim, Pipeline, Problem, Settings, Splitting};
use steelyard::metrics::auc;
use steelyard::report::{Figure, Page, Table};

use super::Record;
use crate::Result;
use crate::replicate::chapter::{Finding, line, mean};
use crate::replicate::sets::{Found, Stock};

const MODELS: [&str; 2] = ["boost", "lda:shrink=auto"];
const SHARES: [f64; 9] = [0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.8, 0.9];
const EVEN: usize = 5;
const REPEATS: usize = 10;
/// With fewer, the smallest share would leave a handful of positives.
const FEWEST_POSITIVES: usize = 200;

/// The mean AUC and error rate on the test rows.
type Figures = [f64; 2];

struct Curve {
    set: &'static str,
    model: &'static str,
    natural: Figures,
    /// For each of [`SHARES`].
    by_share: Vec<Figures>,
}

pub(super) struct Shares(Vec<Curve>);

/// Tests on a quarter of each class, and trains on as many rows as the rarer class has left.
fn at_share(found: &Found, model: &str, share: Option<f64>, seed: u64) -> Result<Figures> {
    let (problem, labels) = (Problem::dataset(&found.dataset)?, found.dataset.labels());
    let natural = labels.positives() as f64 / labels.rows() as f64;
    // The cut is moved back to the natural share, so that only what was learned differs.
    let mut settings = Settings::default();
    settings.aim = Aim::Error;
    settings.prevalence = Some(natural);
    settings.seed = seed;
    let pipeline = Pipeline::new(model.parse()?, "threshold".parse()?, settings);
    let mut all = Vec::new();
    for (number, split) in
        (Splitting::Holdout { holdout: 0.25, repeats: REPEATS }).splits(&problem, seed)?.enumerate()
    {
        let mut rows = split.training;
        rows.shuffle(&mut Seed::new(seed).named("shares").numbered(number).stream());
        let (positives, negatives): (Vec<usize>, Vec<usize>) =
            rows.iter().partition(|&&row| labels.is_positive()[row]);
        let size = positives.len().min(negatives.len());
        let taken = (share.unwrap_or(natural) * size as f64).round() as usize;
        let predictions = pipeline.evaluate(
            &problem,
            &[&positives[..taken], &negatives[..size - taken]].concat(),
            &split.test,
        )?;
        let truth: Vec<bool> = split.test.iter().map(|&row| labels.is_positive()[row]).collect();
        let error = mean(
            truth
                .iter()
                .zip(&predictions.is_positive)
                .map(|(truth, called)| f64::from(truth != called)),
        );
        all.push([auc(&predictions.scores, &truth)?, error]);
    }
    Ok([0, 1].map(|place| mean(all.iter().map(|figures| figures[place]))))
}

impl Shares {
    pub(super) fn new(stock: &Stock, seed: u64) -> Result<Self> {
        let mut curves = Vec::new();
        for found in stock
            .found
            .iter()
            .filter(|found| found.dataset.labels().positives() >= FEWEST_POSITIVES)
        {
            eprintln!("beyond: the share of positives on {}", found.set.name);
            for model in MODELS {
                let by_share =
                    SHARES.par_iter().map(|&share| at_share(found, model, Some(share), seed));
                let (by_share, natural) =
                    (by_share.collect::<Result<_>>()?, at_share(found, model, None, seed)?);
                curves.push(Curve { set: found.set.name, model, natural, by_share });
            }
        }
        Ok(Self(curves))
    }

    fn of(&self, model: &str) -> impl Iterator<Item = &Curve> {
        self.0.iter().filter(move |curve| curve.model == model)
    }

    pub(super) fn findings(&self) -> impl Iterator<Item = Finding> {
        MODELS.into_iter().map(|model| {
            let gains = |place: usize| self.of(model).map(move |curve| curve.by_share[EVEN][place] - curve.natural[place]);
            let rises = |place: usize| gains(place).filter(|&gain| gain > 0.0).count();
            Finding::measured(format!(
                "For {model} on {} sets, with the number of training rows fixed, an even share of positives in place of the natural one changes AUC by {:+.4} (higher on {}) and the error rate by {:+.4} (higher on {}).",
                self.of(model).count(), mean(gains(0)), rises(0), mean(gains(1)), rises(1)
            ))
        })
    }

    pub(super) fn records(&self) -> impl Iterator<Item = Record> {
        self.0.iter().flat_map(|curve| {
            let shares = SHARES.iter().map(f64::to_string).zip(&curve.by_share);
            shares.chain([("natural".to_owned(), &curve.natural)]).flat_map(|(share, figures)| {
                [("auc", figures[0]), ("error", figures[1])].map(|(metric, value)| {
                    (["shares", curve.set, curve.model, &share, metric].map(String::from), value)
                })
            })
        })
    }

    pub(super) fn write(&self, page: Page) -> Page {
        let figure = |place: usize, metric: &str| {
            MODELS.into_iter().fold(
                Figure::new(&format!("Mean {metric}"), "training share of positives", metric),
                |figure, model| {
                    let at = |(step, &share): (usize, &f64)| {
                        (share, mean(self.of(model).map(|curve| curve.by_share[step][place])))
                    };
                    figure.line(model, SHARES.iter().enumerate().map(at))
                },
            )
        };
        let table = |place: usize, metric: &str| {
            let header = line(
                metric,
                ["natural".to_owned()].into_iter().chain(SHARES.iter().map(f64::to_string)),
            );
            Table::new(header).rows(self.0.iter().map(|curve| {
                let cells = [&curve.natural]
                    .into_iter()
                    .chain(&curve.by_share)
                    .map(|figures| format!("{:.3}", figures[place]));
                line(&format!("{}, {}", curve.set, curve.model), cells)
            }))
        };
        page.subsection("Which share of positives is best to train on?")
            .paragraph(&format!("A quarter of each class is tested. The training set has as many rows as the rarer class has left, so that any share can be drawn without copies; the cut is moved back to the natural share. Means over {REPEATS} draws, on the sets with at least {FEWEST_POSITIVES} positives. This asks which rows to gather, and not whether to discard rows that one has."))
            .figures([figure(0, "AUC"), figure(1, "error rate")])
            .table(&table(0, "AUC"))
            .table(&table(1, "error rate"))
    }
}
