use steelyard_experiment::Comparison;

use super::answer::Answer;
use super::tables::{HOW_TO_READ, of_methods, of_models};
use super::{Part, parts, setting, winning_command};
use crate::printable;
use crate::text::paragraph;

/// The answer, one line for each model, and the recommended model's table and verdict, for a
/// screen of 100 columns.
///
/// `fit_commands`, which may be empty, has for each model the command that fits its best method.
pub fn comparison_text(comparison: &Comparison, fit_commands: &[String]) -> String {
    let is_shown =
        |part: &Part<'_>| comparison.recommendation.is_none() || part.has_won(comparison);
    let mut text = opening(comparison, fit_commands);
    for part in parts(comparison).iter().filter(|part| is_shown(part)) {
        text += &format!("\n{}", of_model(part, comparison));
    }
    text
}

/// As [`comparison_text`], with every model's table, verdict and command.
pub fn comparison_text_in_full(comparison: &Comparison, fit_commands: &[String]) -> String {
    let mut text = opening(comparison, fit_commands);
    for (place, part) in parts(comparison).iter().enumerate() {
        text += &format!("\n{}", of_model(part, comparison));
        if let Some(command) = fit_commands.get(place).filter(|command| !command.is_empty()) {
            text += &folded(&printable(command));
        }
    }
    text
}

fn opening(comparison: &Comparison, fit_commands: &[String]) -> String {
    let mut text = String::new();
    if let Some(answer) = Answer::of(comparison) {
        text.extend(answer.paragraphs().iter().map(|line| paragraph(line)));
        text.extend(
            winning_command(comparison, fit_commands).map(|command| folded(&printable(command))),
        );
        text += "\n";
    }
    text += &paragraph(&setting(comparison));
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
