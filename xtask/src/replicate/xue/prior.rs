//! Figure 1: LDA's error rate in closed form, against the prior p̂ that it assumes.

use std::ops::Range;

use steelyard::metrics::log_odds;
use steelyard::report::{Figure, Page, Table};
use steelyard::simulate::{Normal, Population};

use super::published::PRIORS;
use crate::Result;
use crate::replicate::chapter::Finding;

const PREVALENCE: f64 = 0.8;

/// For the classes N(1, 1) and N(−1, `variance`).
fn error_rate(variance: f64, prior: f64) -> Result<f64> {
    let population = Population::new(
        Normal::diagonal(&[1.0], &[1.0])?,
        Normal::diagonal(&[-1.0], &[variance])?,
    )?;
    let pooled = prior + (1.0 - prior) * variance;
    Ok(population.error_rate(&[2.0 / pooled], log_odds(prior), PREVALENCE)?)
}

fn curve(variance: f64, steps: u32) -> Result<Vec<(f64, f64)>> {
    let priors = (1..steps).map(|step| f64::from(step) / f64::from(steps));
    priors.map(|prior| Ok((prior, error_rate(variance, prior)?))).collect()
}

fn best_prior(variance: f64) -> Result<f64> {
    let best = curve(variance, 10_000)?.into_iter().min_by(|a, b| a.1.total_cmp(&b.1));
    Ok(best.ok_or("the curve is empty")?.0)
}

pub(super) struct Priors {
    /// Laid out as the reference is.
    lines: Vec<[f64; 4]>,
    figures: [Figure; 2],
}

impl Priors {
    pub(super) fn new() -> Result<Self> {
        let mut curves = Figure::new("Three cuts through it", "assumed prior", "error rate")
            .upright_guide(PREVALENCE);
        let mut lines = Vec::new();
        for [variance, ..] in PRIORS {
            lines.push([
                variance,
                error_rate(variance, 0.5)?,
                error_rate(variance, PREVALENCE)?,
                best_prior(variance)?,
            ]);
            curves = curves.line(&format!("Σ₂ = {variance}"), curve(variance, 1000)?);
        }
        Ok(Self { lines, figures: [surface()?, curves] })
    }

    pub(super) fn check(&self) -> Finding {
        let largest = |columns: Range<usize>| {
            let pairs = self.lines.iter().zip(PRIORS);
            let gaps = pairs.flat_map(|(ours, theirs)| {
                columns.clone().map(move |column| (ours[column] - theirs[column]).abs())
            });
            gaps.max_by(f64::total_cmp).unwrap_or(f64::NAN)
        };
        // The reference gives the best priors to three decimals only.
        let (errors, priors) = (largest(1..3), largest(3..4));
        Finding::check(
            errors <= 1e-9 && priors < 1e-3,
            format!(
                "Figure 1's error rates are within {errors:.0e} of the reference, and its best priors within {priors:.0e}; 1e-9 and 1e-3 are allowed."
            ),
        )
    }

    pub(super) fn remark(&self) -> Finding {
        let best: Vec<_> = self
            .lines
            .iter()
            .map(|[variance, .., best]| format!("{best:.3} for Σ₂ = {variance}"))
            .collect();
        let holds = self.lines.iter().all(|line| (line[3] - PREVALENCE).abs() < 5e-4);
        Finding::claim(
            holds,
            format!(
                "The best prior to assume is exactly the true one, {PREVALENCE}. It is {}.",
                best.join(", ")
            ),
        )
    }

    pub(super) fn write(self, page: Page) -> Page {
        let header = ["Σ₂", "error rate at 0.5", "error rate at 0.8", "best prior"];
        let rows = self.lines.iter().map(|[variance, even, true_prior, best]| {
            [
                variance.to_string(),
                format!("{even:.6}"),
                format!("{true_prior:.6}"),
                format!("{best:.3}"),
            ]
        });
        page.subsection("Figure 1. The error rate against the assumed prior")
            .paragraph("One feature, with classes N(1, 1) and N(−1, Σ₂) in the shares 0.8 and 0.2. Rebalancing amounts to assuming 0.5. The grey line is the true prior.")
            .figures(self.figures)
            .table(&Table::new(header).rows(rows))
    }
}

fn surface() -> Result<Figure> {
    let (width, height) = (0.025, 0.2);
    let mut figure = Figure::new("The error rate (darker is higher)", "assumed prior", "Σ₂");
    let mut best = Vec::new();
    for variance in (1..=25).map(|step| f64::from(step) * height) {
        for prior in (1..40).map(|step| f64::from(step) * width) {
            let corner = |side: f64| (prior + side * width / 2.0, variance + side * height / 2.0);
            figure =
                figure.cell(corner(-1.0), corner(1.0), error_rate(variance, prior)? / PREVALENCE);
        }
        best.push((best_prior(variance)?, variance));
    }
    // The first series has the colour of the shading, so it is passed over.
    Ok(figure.upright_guide(PREVALENCE).ordered([""]).line("best prior", best))
}

#[cfg(test)]
mod tests {
    /// The paper's formula, minimised with SciPy's normal distribution over steps of 1e-6.
    #[test]
    fn the_best_priors_are_those_of_the_formula() {
        for (variance, best) in [(0.2, 0.779708), (1.0, 0.8), (5.0, 0.748452)] {
            assert!((super::best_prior(variance).unwrap() - best).abs() < 1e-4);
        }
    }
}
