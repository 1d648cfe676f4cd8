//! The page of a comparison: the answer first, and the comparison itself last.

use steelyard_experiment::{Comparison, HeldOut, Metric, ScoredRows, Validation};

use super::answer::{Answer, mended};
use super::{evidence, setting, winning_command};
use crate::decision::{Drawn, of_counts, with_data, with_figures, with_origin, with_what_it_uses};
use crate::text::{describe, percent};
use crate::{Background, Page};

/// The whole report as one offline HTML page, with the answer first.
///
/// Curves need a study that kept its scores.
pub fn comparison_report(comparison: &Comparison, background: &Background) -> String {
    let mut page = match Answer::of(comparison) {
        Some(answer) => {
            let answer = Answer { fitted_cut: background.cut, ..answer };
            with_held_out_rows(answer.by_class().added_to(opening(&answer, background)), &answer)
        }
        None => Page::new("No answer: nothing could be run"),
    };
    page = with_what_it_uses(page, background);
    page = with_data(page, &describe(&comparison.data), comparison.data.rows, background);
    page = page.section("The models that were compared").paragraph(&setting(comparison));
    with_origin(evidence::with_models(page, comparison, background), background).to_string()
}

fn opening(answer: &Answer<'_>, background: &Background) -> Page {
    let title = match chosen_point(answer).filter(|_| answer.comparison.data.classes.is_empty()) {
        Some((flagged, caught)) => format!(
            "The model will catch {} of the positives, and flag {} of the rows",
            percent(caught),
            percent(flagged)
        ),
        None => {
            format!("What a model can tell of {} classes", answer.comparison.data.classes.len())
        }
    };
    let outcome = match &answer.comparison.data {
        data if data.classes.is_empty() => background.outcome_in_words(&data.positive),
        data => background.classes_in_words(data.classes.len()),
    };
    let mut page = Page::new(&title).finding(&answer.counts()).paragraph(&answer.sureness());
    page = answer.warnings().iter().fold(page, |page, warning| page.warning(warning));
    page = page.finding(&format!("Rebalance? {} {}", answer.yes_or_no(), answer.reason()));
    page = mended(background).iter().fold(page, |page, line| page.paragraph(line));
    if let Some((flagged, tpr)) = chosen_point(answer) {
        let (rows, positives) = answer.population();
        let (flagged, caught, positives) =
            ((flagged * rows).round(), (tpr * positives).round(), positives.round());
        let false_alarms = (flagged - caught).max(0.0);
        page = page.table(&of_counts([
            caught,
            positives - caught,
            false_alarms,
            rows - positives - false_alarms,
        ]));
    }
    page = page.paragraph(&format!("{outcome} {}", answer.choice()));
    page = answer.prototypes().iter().fold(page, |page, line| page.paragraph(line));
    winning_command(answer.comparison, &background.fit_commands).into_iter().fold(page, Page::code)
}

/// The expected share flagged, and share caught.
fn chosen_point(answer: &Answer<'_>) -> Option<(f64, f64)> {
    let estimate = |metric: Metric| Some(answer.chosen.expected.get(&metric)?.estimate);
    estimate(Metric::Flagged).zip(estimate(Metric::Tpr))
}

fn with_held_out_rows(page: Page, answer: &Answer<'_>) -> Page {
    let comparison = answer.comparison;
    let Some(held) = comparison.recommended_arm().and_then(|arm| arm.held_out.as_ref()) else {
        return page;
    };
    let weights = weights_in_population(held, comparison.prevalence);
    let mut rows = ScoredRows::new(&held.scores, &held.is_positive);
    rows.weights = weights.as_deref();
    rows.probabilities = Some(&held.probabilities[..]).filter(|all| !all.is_empty());
    // Each split had a cut of its own. The one that flags as many rows stands for them.
    let mut ascending = held.scores.clone();
    ascending.sort_by(f64::total_cmp);
    rows.cut =
        ascending.get(held.is_flagged.iter().filter(|&&is_flagged| !is_flagged).count()).copied();
    let source = match comparison.validation {
        Validation::TestSet => "The rows are the test rows.",
        _ => "Each row was scored by a model that was fitted without it.",
    };
    // The mark is where these very rows put it, so that it lies on their curve.
    let weight = |row: usize| rows.weights.map_or(1.0, |all| all[row]);
    let share_flagged = |counts: &dyn Fn(usize) -> bool| {
        let counted = || (0..held.scores.len()).filter(|&row| counts(row));
        counted().filter(|&row| held.is_flagged[row]).map(weight).sum::<f64>()
            / counted().map(weight).sum::<f64>()
    };
    let chosen = Some((share_flagged(&|_| true), share_flagged(&|row| held.is_positive[row])));
    with_figures(
        page,
        &Drawn { rows, chosen, risk: answer.cut().and_then(|cut| cut.probability), source },
    )
}

/// The rows' weights, moved so that the positives have the population's share if one was given.
fn weights_in_population(held: &HeldOut, prevalence: Option<f64>) -> Option<Vec<f64>> {
    let Some(share) = prevalence else {
        return Some(held.weights.clone()).filter(|all| !all.is_empty());
    };
    let (rows, own) =
        (0..held.scores.len(), |row: usize| held.weights.get(row).copied().unwrap_or(1.0));
    let total = |class: bool| {
        rows.clone().filter(|&row| held.is_positive[row] == class).map(own).sum::<f64>()
    };
    let (per_positive, per_negative) = (share / total(true), (1.0 - share) / total(false));
    Some(
        rows.clone()
            .map(|row| own(row) * if held.is_positive[row] { per_positive } else { per_negative })
            .collect(),
    )
}
