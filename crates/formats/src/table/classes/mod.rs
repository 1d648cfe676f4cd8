//! From the spellings in a label column to classes.

mod many;

use std::collections::BTreeMap;

use steelyard_data::{Labels, nearest_name};

use super::gaps::Doubts;
use crate::columns::layout::Kind;
use crate::columns::words::Words;
use crate::error::{Place, Result, counted, listed, quoted};
use crate::readers::file::TableFile;
use crate::text::number::{Notation, is_missing};
use crate::text::spelling::{natural_order, value_key};

/// More classes than this suggest that the column is not the label.
const MANY_CLASSES: usize = 30;

/// A label for each row, as written.
pub(crate) struct LabelColumn {
    pub(crate) name: String,
    words: Words,
    missing: Vec<bool>,
    notation: Notation,
    /// Whether each spelling is a class of its own.
    verbatim: bool,
    place: Place,
    doubts: Doubts,
}

/// The classes of the rows that were kept.
pub(crate) struct Classes {
    pub(crate) labels: Labels,
    /// Names and counts, in sorted order.
    pub(crate) counts: Vec<(String, usize)>,
    /// For each row, its class's position in `counts`.
    pub(crate) of_row: Vec<u32>,
}

impl LabelColumn {
    pub(crate) fn new(file: &TableFile, field: usize, words: Words, verbatim: bool) -> Self {
        let column = &file.layout.fields[field];
        let mut doubts = Doubts::default();
        doubts.add_words(file, field, &words);
        Self {
            doubts,
            name: column.name.clone(),
            missing: words.missing(),
            words,
            notation: file.layout.notation,
            // Values that a file declares apart, as the genotypes Aa and aa, stay apart.
            verbatim: verbatim || matches!(column.kind, Kind::Nominal(_)),
            place: file.column_place(field),
        }
    }

    /// The rows that have a label.
    pub(crate) fn labelled_rows(&self, notices: &mut Vec<String>) -> Result<Vec<usize>> {
        let codes = &self.words.codes;
        let rows: Vec<_> =
            (0..codes.len()).filter(|&row| !self.missing[codes[row] as usize]).collect();
        if rows.is_empty() {
            let problem = "no row has a label; name the label column with --label";
            return Err(self.place.clone().classes(problem));
        }
        self.doubts.clone().tell(notices);
        if rows.len() < codes.len() {
            notices.push(format!(
                "left out {} without a label",
                counted(codes.len() - rows.len(), "row")
            ));
        }
        Ok(rows)
    }

    /// Each class of `rows` with its count, and each row's position among them.
    fn tally(
        &mut self,
        rows: &[usize],
        may_be_one_class: bool,
        notices: &mut Vec<String>,
    ) -> (Vec<(String, usize)>, Vec<u32>) {
        self.words.select(rows);
        let sizes = self.words.counts();
        let mut by_value = BTreeMap::<String, Vec<usize>>::new();
        for code in self.words.sorted_codes(&self.missing) {
            by_value.entry(self.key(self.words.spelling(code))).or_default().push(code);
        }
        // A class goes by its commonest spelling.
        let mut spellings: Vec<Vec<usize>> = by_value.into_values().collect();
        // Spellings that would be the only class, as the genotypes AA, Aa and aa, are each their own.
        if let [only] = &spellings[..]
            && !may_be_one_class
            && self.notation.parse(self.words.spelling(only[0])).is_none()
        {
            spellings = only.iter().map(|&code| vec![code]).collect();
        }
        spellings
            .iter_mut()
            .for_each(|codes| codes.sort_by_key(|&code| std::cmp::Reverse(sizes[code])));
        let name = |codes: &[usize]| self.words.spelling(codes[0]);
        spellings.sort_by(|a, b| natural_order(name(a), name(b)));

        let mut class_of = vec![0; sizes.len()];
        let mut counts = Vec::new();
        for (class, codes) in spellings.iter().enumerate() {
            codes.iter().for_each(|&code| class_of[code] = class as u32);
            counts.push((name(codes).to_owned(), codes.iter().map(|&code| sizes[code]).sum()));
            if codes.len() > 1 {
                let all = listed(codes.iter().map(|&code| quoted(self.words.spelling(code))));
                notices.push(format!(
                    "the labels {all} are read as one class, {}",
                    quoted(name(codes))
                ));
            }
        }
        (counts, self.words.codes.iter().map(|&code| class_of[code as usize]).collect())
    }

    /// The classes among `rows` as a model names them. `options.positive` is the file's own name
    /// for the positive class, if that is another.
    pub(crate) fn model_classes(
        &mut self,
        rows: &[usize],
        (positive_name, negative_name): (&str, &str),
        options: &crate::ReadOptions,
        notices: &mut Vec<String>,
    ) -> Result<Classes> {
        let names =
            options.model_classes.iter().map(String::as_str).chain([positive_name, negative_name]);
        let are_spelled_apart =
            names.into_iter().any(|name| self.key(name) != self.key(positive_name));
        let (counts, of_row) = self.tally(rows, are_spelled_apart, notices);
        if !options.model_classes.is_empty() {
            let labels = self.as_many_of_model(&counts, &of_row, &options.model_classes)?;
            return Ok(Classes { labels, counts, of_row });
        }
        if !options.also_positive.is_empty() {
            let labels = self
                .pooled_for_model(&counts, &of_row, options, notices)?
                .named(positive_name, negative_name);
            return Ok(Classes { labels, counts, of_row });
        }
        let asked = options.positive.as_deref();
        let positive = self.class_named(asked.map_or(positive_name, str::trim), &counts);
        let negative = self.class_named(negative_name, &counts);
        // A class that is really called "not spam" is no pool of others.
        let is_pooled = negative.is_none() && negative_name == format!("not {positive_name}");
        let is_known = |class: &usize| [positive, negative].contains(&Some(*class));
        let unknown: Vec<usize> = (0..counts.len()).filter(|class| !is_known(class)).collect();
        let names = listed(unknown.iter().map(|&class| quoted(&counts[class].0)));
        match (asked, positive) {
            (Some(asked), None) => {
                let problem =
                    format!("--positive names {}, and no row has that label", quoted(asked));
                return Err(self.place.clone().classes(problem));
            }
            (None, _) if !is_pooled && !unknown.is_empty() => {
                return Err(self.place.clone().classes(format!(
                    "the model's classes are {} and {}, but the column holds {names}; mend the labels, name their column with --label, or name the positive one with --positive",
                    quoted(positive_name),
                    quoted(negative_name)
                )));
            }
            (None, None) => notices.push(format!(
                "no row of column {} has the positive class, {}; check --label and --positive",
                quoted(&self.name),
                quoted(positive_name)
            )),
            (Some(asked), Some(_)) if positive == negative => {
                return Err(self.place.clone().classes(format!(
                    "--positive names {}, the model's negative class, which would turn every figure round; leave it out",
                    quoted(asked)
                )));
            }
            (_, Some(_)) => {}
        }
        let is_positive = of_row.iter().map(|&class| Some(class as usize) == positive);
        let labels = Labels::new(is_positive.collect()).named(positive_name, negative_name);
        Ok(Classes { labels, counts, of_row })
    }

    /// Finds the classes among `rows`, all of which have a label.
    pub(crate) fn classes(
        &mut self,
        rows: &[usize],
        options: &crate::ReadOptions,
        notices: &mut Vec<String>,
    ) -> Result<Classes> {
        let (counts, of_row) = self.tally(rows, false, notices);
        if counts.len() > 1 && options.multiclass {
            return Ok(Classes {
                labels: self.as_many(&counts, &of_row, notices)?,
                counts,
                of_row,
            });
        }
        if !options.also_positive.is_empty() {
            return Ok(Classes {
                labels: self.pooled(&counts, &of_row, options, notices)?,
                counts,
                of_row,
            });
        }
        let takes_rarest = options.any_classes && options.positive.is_none() && counts.len() != 2;
        let positive = match (0..counts.len()).min_by_key(|&class| counts[class].1) {
            Some(rarest) if takes_rarest => rarest,
            _ => self.positive_class(&counts, options.positive.as_deref(), notices)?,
        };
        let positive_name = &counts[positive].0;
        let negative_name = match &counts[..] {
            [_, _] => counts[1 - positive].0.clone(),
            _ => format!("not {positive_name}"),
        };
        let labels = Labels::new(of_row.iter().map(|&class| class as usize == positive).collect());
        Ok(Classes { labels: labels.named(positive_name, negative_name), counts, of_row })
    }

    fn key(&self, text: &str) -> String {
        if self.verbatim { text.to_owned() } else { value_key(text, self.notation) }
    }

    fn class_named(&self, asked: &str, counts: &[(String, usize)]) -> Option<usize> {
        place_of(asked, &Vec::from_iter(counts.iter().map(|(name, _)| name)), self.notation)
    }

    fn positive_class(
        &self,
        counts: &[(String, usize)],
        asked: Option<&str>,
        notices: &mut Vec<String>,
    ) -> Result<usize> {
        let all = || with_counts(counts);
        let refuse = |problem: String| Err(self.place.clone().classes(problem));
        let has_gap_word = counts.iter().any(|(name, _)| is_missing(name));
        let gap_hint =
            if has_gap_word { ", or a spelling that means no label with --na" } else { "" };
        match (counts, asked) {
            ([_], _) => {
                let mut problem = format!(
                    "there is only one class, {}, and two are needed; check the rows, or name another column with --label",
                    all()
                );
                let mut doubts = Vec::new();
                self.doubts.clone().tell(&mut doubts);
                doubts.iter().for_each(|doubt| problem.extend(["; ", doubt]));
                refuse(problem)
            }
            (_, Some(asked)) => {
                if let Some(class) = self.class_named(asked.trim(), counts) {
                    return Ok(class);
                }
                let advice = match nearest_name(asked, counts.iter().map(|(name, _)| name.as_str()))
                {
                    Some(nearest) => format!("did you mean {}? The", quoted(nearest)),
                    None => "the".to_owned(),
                };
                refuse(format!(
                    "--positive names {}, which is no class here; {advice} classes are {}",
                    quoted(asked),
                    all()
                ))
            }
            ([(_, first), (name, second)], None) => {
                if first == second {
                    notices.push(format!(
                        "the classes are equally large, so {} is taken as positive; --positive chooses the other",
                        quoted(name)
                    ));
                }
                Ok(usize::from(second <= first))
            }
            _ if counts.len() > MANY_CLASSES => refuse(format!(
                "there are {} different labels: {}; name the column of classes with --label or, if this is it, the rare class with --positive",
                counts.len(),
                all()
            )),
            _ => refuse(format!(
                "there are {} classes: {}; name the rare one with --positive{gap_hint}; or tell them all apart with --multiclass",
                counts.len(),
                all()
            )),
        }
    }
}

/// Labels in memory, each an index among `levels`, by the rules for a file's; and the number of classes
/// before any were pooled. Without a `positive` one, each of more than two classes is its own.
/// Levels that `are_declared` stay apart, however alike they are spelled.
///
/// # Errors
/// If there is one class or far too many, or `positive` is none of them.
pub fn labels_in_memory(
    levels: &[String],
    indices: &[usize],
    are_declared: bool,
    positive: Option<&str>,
    notices: &mut Vec<String>,
) -> Result<(Labels, usize)> {
    let words = Words::of_levels(levels, indices);
    let mut column = LabelColumn {
        name: String::new(),
        missing: words.missing(),
        words,
        notation: Notation::POINT,
        verbatim: are_declared,
        place: Place::file("the labels"),
        doubts: Doubts::default(),
    };
    let rows = column.labelled_rows(notices)?;
    let classes = column.tally(&rows, false, &mut Vec::new()).0.len();
    let mut options = crate::ReadOptions::default().positive(positive.as_slice());
    options.multiclass = positive.is_none() && classes > 2;
    Ok((column.classes(&Vec::from_iter(0..rows.len()), &options, notices)?.labels, classes))
}

/// The place of exactly this name, or else of the only one of this value.
pub(super) fn place_of(
    asked: &str,
    names: &[impl AsRef<str>],
    notation: Notation,
) -> Option<usize> {
    let exact = names.iter().position(|name| name.as_ref() == asked);
    let key = value_key(asked, notation);
    let mut alike =
        (0..names.len()).filter(|&place| value_key(names[place].as_ref(), notation) == key);
    exact.or_else(|| alike.next().filter(|_| alike.next().is_none()))
}

fn with_counts(counts: &[(String, usize)]) -> String {
    listed(counts.iter().map(|(name, count)| format!("{} ({count})", quoted(name))))
}
