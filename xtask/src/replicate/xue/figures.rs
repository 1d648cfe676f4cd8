//! Figures 2 to 9: LDA-Σ's values on the 200 splits.

use steelyard::experiment::Metric;
use steelyard::report::{Figure, Page};

use super::measure::{ARMS, METRICS, REBALANCED, Run};

/// Adds four figures, numbered from `first`, each with a panel for every run.
pub(super) fn write(mut page: Page, first: usize, runs: &[&Run]) -> Page {
    for (number, metric) in (first..).zip(METRICS) {
        page = page
            .subsection(&format!(
                "Figure {number}. LDA-Σ's {} on each split, rebalanced against original",
                metric.in_words()
            ))
            .figures(runs.iter().map(|run| scatter(run, metric)));
    }
    for (number, metric) in (first + 2..).zip(METRICS) {
        page = page
            .subsection(&format!(
                "Figure {number}. LDA-Σ's {}: quartiles and extremes",
                metric.in_words()
            ))
            .figures(runs.iter().map(|run| boxes(run, metric)));
    }
    page
}

fn scatter(run: &Run, metric: Metric) -> Figure {
    let of = |arm| run.values[&("lda", metric, arm)].iter().copied();
    let empty = Figure::new(run.name, "original", "rebalanced");
    REBALANCED
        .into_iter()
        .fold(empty, |figure, arm| figure.points(arm, of("original").zip(of(arm))))
        .diagonal()
}

fn boxes(run: &Run, metric: Metric) -> Figure {
    let empty = Figure::of_rows(run.name, metric.in_words());
    ARMS[..3]
        .iter()
        .fold(empty, |figure, &arm| figure.box_plot(arm, &run.values[&("lda", metric, arm)]))
}
