use steelyard_experiment::{Evaluation, Fitted, LearnedCut, ScoredRows, significant};

use super::{
    Background, Drawn, of_counts, with_data, with_figures, with_origin, with_what_it_uses,
};
use crate::Page;
use crate::evaluation::{by_class, counts_in_words, of_figures, undefined};
use crate::subgroups::with_subgroups;
use crate::text::{capitalised, cut_in_words, percent, whole};

/// How a saved model did on labelled rows, as one offline HTML page.
pub fn evaluation_report(
    fitted: &Fitted,
    rows: &ScoredRows<'_>,
    evaluation: &Evaluation,
    background: &Background,
) -> String {
    let (cut, outcome) =
        (LearnedCut::of(fitted), background.outcome_in_words(fitted.class_name(true)));
    let chosen = evaluation.figure("flagged").zip(evaluation.figure("tpr"));
    let title = match chosen {
        Some((flagged, caught)) => format!(
            "It catches {} of the positives, and flags {} of the rows",
            percent(caught),
            percent(flagged)
        ),
        None => "The model on these rows".into(),
    };
    let mut page = Page::new(&title).finding(&counts_in_words(evaluation).unwrap_or_default());
    page = page.paragraph(&format!(
        "{outcome} The model is {} with {}, and {}.",
        fitted.model(),
        fitted.method(),
        cut_in_words(cut)
    ));
    page = background.beside_goal.iter().fold(page, |page, sentence| page.finding(sentence));
    page = background
        .warnings
        .iter()
        .fold(page, |page, warning| page.warning(&format!("{}.", capitalised(warning))));
    if let Some(counts) = evaluation.counts {
        page = page.table(&of_counts([
            counts.true_positives,
            counts.false_negatives,
            counts.false_positives,
            counts.true_negatives,
        ]));
    }
    page = page.paragraph(&summary(evaluation));

    let drawn = Drawn {
        rows: *rows,
        chosen,
        risk: cut.probability,
        source: "The rows are those that were judged.",
    };
    page = with_what_it_uses(
        with_figures(with_subgroups(page, &background.subgroups), &drawn),
        background,
    );
    let (count, positives) = (rows.scores.len(), rows.is_positive.iter().filter(|&&is| is).count());
    let share = |positives: usize, rows: usize| percent(positives as f64 / rows as f64);
    let mut description = format!(
        "{} rows, of which {} ({}) are positive.",
        whole(count as f64),
        whole(positives as f64),
        share(positives, count)
    );
    if let Some(training) = fitted.training() {
        description += &format!(
            " The model was fitted on {} rows, of which {} were.",
            whole(training.rows as f64),
            share(training.positives, training.rows)
        );
    }
    with_every_figure(with_data(page, &description, count, background), evaluation, background)
}

/// The same, for a model of many classes.
pub fn class_evaluation_report(
    fitted: &Fitted,
    evaluation: &Evaluation,
    background: &Background,
) -> String {
    let title =
        evaluation.figure("balanced_accuracy").map_or("The model on these rows".into(), |mean| {
            format!("It catches {} of each class, on average", percent(mean))
        });
    let mut page = Page::new(&title).finding(&summary(evaluation));
    let warnings = background.warnings.iter().map(|warning| format!("{}.", capitalised(warning)));
    page = by_class(evaluation)
        .hardly_caught()
        .into_iter()
        .chain(warnings)
        .fold(page, |page, warning| page.warning(&warning));
    let outcome = background.classes_in_words(evaluation.classes.len());
    page = page.paragraph(&format!(
        "{outcome} The model is {} with {}.",
        fitted.model(),
        fitted.method()
    ));
    page = with_what_it_uses(
        with_subgroups(by_class(evaluation).added_to(page), &background.subgroups),
        background,
    );
    let rows: usize = evaluation.classes.iter().map(|class| class.rows).sum();
    with_every_figure(
        with_data(page, &format!("{} rows.", whole(rows as f64)), rows, background),
        evaluation,
        background,
    )
}

fn with_every_figure(page: Page, evaluation: &Evaluation, background: &Background) -> String {
    let page = page.section("All figures").table(&of_figures(evaluation));
    let page = undefined(evaluation)
        .fold(page, |page, (name, why)| page.paragraph(&format!("{name} is undefined: {why}.")));
    with_origin(page, background).to_string()
}

fn summary(evaluation: &Evaluation) -> String {
    let with_interval = |(name, words): (&str, &str)| {
        let ([low, high], value) =
            (evaluation.interval(name)?.map(significant), significant(evaluation.figure(name)?));
        Some(format!("{words} {value} ({low} to {high})"))
    };
    let named = [
        ("balanced_accuracy", "balanced accuracy"),
        ("auc", "AUC"),
        ("error", "error rate"),
        ("tpr", "sensitivity"),
        ("tnr", "specificity"),
        ("precision", "precision"),
    ];
    let figures: Vec<String> = named.into_iter().flat_map(with_interval).collect();
    let mut text = format!("{}. Ranges are 95% intervals.", capitalised(&figures.join(", ")));
    if let (Some(ratio), Some(slope)) =
        (evaluation.figure("observed_over_expected"), evaluation.figure("calibration_slope"))
    {
        text += &format!(
            " There are {ratio:.2} times as many positives as the risks predict. The calibration slope is {slope:.2}; below 1, the risks are too extreme, and above 1 too timid."
        );
    }
    text
}
