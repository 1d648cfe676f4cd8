use steelyard_experiment::Comparison;

use super::answer::{Answer, mended};
use super::tables::{HOW_TO_READ, of_methods, of_models};
use super::{Part, parts, setting, winning_command};
use crate::text::paragraph;
use crate::{Background, printable};

/// The answer, one line for each model, and the recommended model's table and verdict, for a screen of 100
/// columns. With `all`, it has every model's table, verdict and command.
pub fn comparison_screen(comparison: &Comparison, background: &Background, all: bool) -> String {
    let mut text = Answer::of(comparison)
        .map_or(String::new(), |answer| of_answer(&answer, background) + "\n");
    text += &of_all_models(comparison);
    for (index, part) in parts(comparison).iter().enumerate() {
        if all || comparison.recommendation.is_none() || part.has_won(comparison) {
            text += &format!("\n{}", of_model(part, comparison));
            let command =
                background.fit_commands.get(index).filter(|command| all && !command.is_empty());
            text.extend(command.map(|command| folded(&printable(command))));
        }
    }
    text
}

/// The same for a study that was run without the checks, of which only the `fit_commands` are known. They
/// may be empty.
pub fn comparison_text(comparison: &Comparison, fit_commands: &[String]) -> String {
    comparison_screen(
        comparison,
        &Background { fit_commands: fit_commands.to_vec(), ..Background::default() },
        false,
    )
}

/// What someone needs who reads no further.
fn of_answer(answer: &Answer<'_>, background: &Background) -> String {
    let rebalancing = format!("Rebalance? {} {}", answer.yes_or_no(), answer.reason());
    let lines = [answer.counts(), answer.sureness()]
        .into_iter()
        .chain(answer.warnings())
        .chain([rebalancing])
        .chain(mended(background));
    let mut text = String::from_iter(lines.map(|line| paragraph(&line)));
    if !background.next_command.is_empty() {
        text += &format!("Next, score new rows:\n{}", folded(&printable(&background.next_command)));
    } else if let Some(command) = winning_command(answer.comparison, &background.fit_commands) {
        text += &format!("Next, fit and save the model:\n{}", folded(&printable(command)));
    }
    text + "\n"
        + &String::from_iter(
            [answer.choice()].into_iter().chain(answer.prototypes()).map(|line| paragraph(&line)),
        )
}

fn of_all_models(comparison: &Comparison) -> String {
    let mut text = paragraph(&setting(comparison));
    text.extend(Answer::of(comparison).map(|answer| answer.by_class().text()));
    if comparison.verdicts.len() > 1 && comparison.recommendation.is_some() {
        text += &format!("\n{}", of_models(comparison));
        let unrun = parts(comparison).into_iter().filter(|part| part.arms.is_empty());
        for part in unrun {
            let first = part.absences.first().map_or("", String::as_str);
            text += &paragraph(&format!("{}: {first}", part.verdict.model));
        }
    }
    text
}

fn of_model(part: &Part<'_>, comparison: &Comparison) -> String {
    let mut text = of_methods(part, comparison).to_string();
    if part.arms.iter().any(|arm| !arm.versus_cut.is_empty()) {
        text += &paragraph(HOW_TO_READ);
    }
    let verdict = part.verdict.text.to_string();
    let lines = part.absences.iter().map(String::as_str).chain(verdict.lines());
    text.extend(lines.map(paragraph));
    text
}

/// A command on as many lines as it needs, broken before flags as a shell allows.
fn folded(command: &str) -> String {
    let (mut text, mut line) = (String::new(), String::from("  "));
    for (place, piece) in command.split(" --").enumerate() {
        let is_quoted = [&text, &line].iter().any(|done| done.contains(['\'', '"']));
        if place > 0 && !is_quoted && line.chars().count() + piece.chars().count() > 95 {
            text += &(std::mem::replace(&mut line, "   ".into()) + " \\\n");
        }
        line += if place > 0 { " --" } else { "" };
        line += piece;
    }
    text + &line + "\n"
}
