//! The paper's conclusions, each judged by a stated rule, and where its figures and ours part.

use steelyard::experiment::Metric;
use steelyard::stats::{Method, Tail, wilcoxon_signed_rank};

use super::measure::{ARMS, Effect, METRICS, MODELS, REBALANCED, Run};
use super::published::TABLES;
use super::{Cell, Results};
use crate::Result;
use crate::replicate::chapter::{Finding, mean, median};

const LEVEL: f64 = 0.05;
/// The most by which two models' medians may differ and be called similar.
const SIMILAR: f64 = 0.01;

/// The effects on one metric, over all the cases in the paper's tables.
fn effects(results: &Results, metric: Metric) -> Result<Vec<Effect>> {
    let mut effects = Vec::new();
    for table in TABLES.iter().filter(|table| table.metric == metric) {
        for run in table.lines.iter().flat_map(|line| results.run(line.0)) {
            for arm in REBALANCED {
                effects.push(run.effect(table.model, metric, arm)?);
            }
        }
    }
    Ok(effects)
}

pub(super) fn judge(results: &Results) -> Result<[Finding; 4]> {
    let (auc, error) = (effects(results, Metric::Auc)?, effects(results, Metric::Error)?);
    Ok([
        opposite_ways(&auc, &error),
        no_harm(&auc, &error),
        either_covariance(results)?,
        similar_models(results),
    ])
}

fn opposite_ways(auc: &[Effect], error: &[Effect]) -> Finding {
    let rises = |effects: &[Effect]| effects.iter().filter(|effect| effect.mean > 0.0).count();
    let typical =
        |effects: &[Effect]| median(&effects.iter().map(|effect| effect.shift).collect::<Vec<_>>());
    let (cases, gain, loss) = (auc.len(), typical(auc), typical(error));
    let holds = 2 * rises(auc).min(rises(error)) > cases && loss > 2.0 * gain.abs();
    Finding::claim(
        holds,
        format!(
            "Conclusion 1: rebalancing tends to raise AUC a little and the error rate by much more. Of {cases} cases (data set, model and way to rebalance), mean AUC rises in {} and mean error in {}; the medians typically move by {gain:+.4} and {loss:+.4}. Rule: both rise in most cases, and the error by over twice as much.",
            rises(auc),
            rises(error)
        ),
    )
}

fn no_harm(auc: &[Effect], error: &[Effect]) -> Finding {
    let moves = |effect: &Effect, way: f64| effect.corrected_p < LEVEL && way * effect.mean > 0.0;
    let (mut helps, mut harms, mut trades) = (0, 0, 0);
    for (auc, error) in auc.iter().zip(error) {
        let (better, worse) =
            (moves(auc, 1.0) || moves(error, -1.0), moves(auc, -1.0) || moves(error, 1.0));
        helps += usize::from(better && !worse);
        harms += usize::from(worse && !better);
        trades += usize::from(better && worse);
    }
    Finding::claim(
        helps <= harms,
        format!(
            "Conclusion 2: nothing reliable shows that imbalance harms LDA. By the corrected test on AUC and error, rebalancing only helps in {helps} of {} cases, only harms in {harms}, and trades one for the other in {trades}. Rule: it helps no more often than it harms.",
            auc.len()
        ),
    )
}

fn either_covariance(results: &Results) -> Result<Finding> {
    let (mut holds, mut parts) = (true, Vec::new());
    for draws in &results.simulated {
        let shifts = |metric| -> Vec<f64> {
            draws
                .iter()
                .map(|run| {
                    run.median("lda", metric, "over") - run.median("lda", metric, "original")
                })
                .collect()
        };
        let (auc, error) = (shifts(Metric::Auc), shifts(Metric::Error));
        holds &= wilcoxon_signed_rank(&error, Tail::TwoSided, Method::Auto)?.p < LEVEL;
        parts.push(format!("{:+.3} and {:+.4} on {}", mean(error), mean(auc), draws[0].name));
    }
    Ok(Finding::claim(
        holds,
        format!(
            "Conclusion 3: rebalancing affects LDA whether or not the covariances are equal. Over fresh draws, over-sampling moves the error and AUC by {}. Rule: on each set, Wilcoxon's test over the draws finds the change in error.",
            parts.join(", ")
        ),
    ))
}

fn similar_models(results: &Results) -> Finding {
    let mut largest = 0.0_f64;
    for draws in &results.simulated {
        for (metric, arm) in
            METRICS.into_iter().flat_map(|metric| ARMS[..3].iter().map(move |&arm| (metric, arm)))
        {
            let gap =
                |run: &Run| run.median(MODELS[0], metric, arm) - run.median(MODELS[1], metric, arm);
            largest = largest.max(mean(draws.iter().map(gap)).abs());
        }
    }
    Finding::claim(
        largest <= SIMILAR,
        format!(
            "Remark: LDA-Λ does much as LDA-Σ on the simulated sets. Averaged over the draws, their medians differ by at most {largest:.4}. Rule: at most {SIMILAR}."
        ),
    )
}

pub(super) fn leak(results: &Results) -> String {
    let cells = results.cells();
    let (leaky, clean): (Vec<&Cell>, Vec<&Cell>) =
        cells.iter().partition(|cell| cell.arm == "over-leaky");
    let twin = |of: &Cell, among: &[&Cell]| {
        let is_twin = |cell: &&&Cell| {
            (cell.table.number, cell.set) == (of.table.number, of.set)
                && cell.arm.starts_with(of.arm)
        };
        among.iter().find(is_twin).map(|cell| cell.ours)
    };
    let outside: Vec<String> = clean
        .iter()
        .filter(|cell| !cell.admits(cell.published))
        .map(|cell| {
            let leaked = twin(cell, &leaky)
                .map_or(String::new(), |value| format!(" and {value:.3} with the leak"));
            format!(
                "{} is {:.3} as published, {:.3} here{leaked}",
                cell.name(),
                cell.published,
                cell.ours
            )
        })
        .collect();
    let distance = |arm: &str| {
        let is_real = |cell: &&Cell| results.real.iter().any(|run| run.name == cell.set);
        let aucs = cells
            .iter()
            .filter(is_real)
            .filter(|cell| cell.arm == arm && cell.table.metric == Metric::Auc);
        mean(aucs.map(|cell| (cell.ours - cell.published).abs()))
    };
    let (honest, leaked) = (distance("over"), distance("over-leaky"));
    let reading = if leaked < honest {
        "That suggests such a leak in the original, and does not prove one."
    } else {
        "That gives no sign of such a leak."
    };
    format!(
        "{} of {} published medians lie in the reference bands. {}. The real sets' over-sampled AUCs are {honest:.4} from the published ones on average, and {leaked:.4} when the copies are drawn from test rows too. {reading}",
        clean.len() - outside.len(),
        clean.len(),
        outside.join("; ")
    )
}

pub(super) fn overlap(results: &Results) -> Result<String> {
    let mut all = effects(results, Metric::Auc)?;
    all.extend(effects(results, Metric::Error)?);
    Ok(format!(
        "The 200 splits share most of their rows, which the paper's test ignores. Of {} comparisons with the original, Wilcoxon's test calls {} significant at 0.05, and the corrected t-test {}.",
        all.len(),
        all.iter().filter(|effect| effect.wilcoxon_p < LEVEL).count(),
        all.iter().filter(|effect| effect.corrected_p < LEVEL).count()
    ))
}
