//! Labels of more than two classes: each its own, or several pooled as the positive one.

use steelyard_data::Labels;

use super::{LabelColumn, MANY_CLASSES, place_of, with_counts};
use crate::ReadOptions;
use crate::error::{Result, listed, quoted};
use crate::text::number::is_missing;

/// The most classes that can each be their own.
const MOST_CLASSES: usize = 1000;

type Counts = [(String, usize)];

fn asked_for(options: &ReadOptions) -> impl Iterator<Item = &str> {
    options.positive.iter().chain(&options.also_positive).map(|name| name.trim())
}

fn among(classes: &[usize], of_row: &[u32]) -> Labels {
    Labels::new(of_row.iter().map(|&class| classes.contains(&(class as usize))).collect())
}

impl LabelColumn {
    pub(super) fn as_many(
        &self,
        counts: &Counts,
        of_row: &[u32],
        notices: &mut Vec<String>,
    ) -> Result<Labels> {
        if counts.len() > (of_row.len() / 3).clamp(MANY_CLASSES, MOST_CLASSES) {
            return Err(self.place.clone().classes(format!(
                "there are {} different labels in {} rows, too many to be classes: {}; name the column of classes with --label, or merge them",
                counts.len(),
                of_row.len(),
                with_counts(counts)
            )));
        }
        for (name, _) in counts {
            if is_missing(name) {
                notices.push(format!(
                    "{} is read as a class; if it means no label, name it with --na",
                    quoted(name)
                ));
            }
        }
        let (codes, names) = (
            of_row.iter().map(|&class| class as usize),
            counts.iter().map(|(name, _)| name.clone()),
        );
        Ok(Labels::multiclass(codes.collect(), names.collect())?.rarest_first())
    }

    /// With the codes of a model's `classes`, of which some may be absent.
    pub(super) fn as_many_of_model(
        &self,
        counts: &Counts,
        of_row: &[u32],
        classes: &[String],
    ) -> Result<Labels> {
        let code = |(name, _): &(String, usize)| {
            place_of(name, classes, self.notation).ok_or_else(|| {
                self.place.clone().classes(format!(
                    "the column holds {}, and the model's classes are {}; mend the labels, leave out such rows, or name their column with --label",
                    quoted(name),
                    listed(classes.iter().map(|name| quoted(name)))
                ))
            })
        };
        let codes: Vec<usize> = counts.iter().map(code).collect::<Result<_>>()?;
        Ok(Labels::multiclass(
            of_row.iter().map(|&class| codes[class as usize]).collect(),
            classes.to_vec(),
        )?)
    }

    pub(super) fn pooled(
        &self,
        counts: &Counts,
        of_row: &[u32],
        options: &ReadOptions,
        notices: &mut Vec<String>,
    ) -> Result<Labels> {
        let found =
            asked_for(options).map(|asked| self.positive_class(counts, Some(asked), notices));
        let mut classes: Vec<usize> = found.collect::<Result<_>>()?;
        classes.sort_unstable();
        classes.dedup();
        let (positives, negatives): (Vec<usize>, Vec<usize>) =
            (0..counts.len()).partition(|class| classes.contains(class));
        let positive =
            Vec::from_iter(positives.iter().map(|&class| counts[class].0.as_str())).join(" or ");
        let negative = match negatives[..] {
            [] => {
                return Err(self
                    .place
                    .clone()
                    .classes("--positive names every class; leave one out"));
            }
            [only] => counts[only].0.clone(),
            _ if positives.len() == 1 => format!("not {positive}"),
            _ => format!("not ({positive})"),
        };
        Ok(among(&classes, of_row).named(positive, negative))
    }

    /// The same for new rows, which need not have every one of the classes.
    pub(super) fn pooled_for_model(
        &self,
        counts: &Counts,
        of_row: &[u32],
        options: &ReadOptions,
        notices: &mut Vec<String>,
    ) -> Result<Labels> {
        let classes: Vec<usize> =
            asked_for(options).flat_map(|asked| self.class_named(asked, counts)).collect();
        let absent = asked_for(options).filter(|asked| self.class_named(asked, counts).is_none());
        let problem = format!("no row has the positive label {}", listed(absent.map(quoted)));
        if classes.is_empty() {
            return Err(self
                .place
                .clone()
                .classes(format!("{problem}; check --label and --positive")));
        }
        notices.extend((classes.len() < asked_for(options).count()).then_some(problem));
        Ok(among(&classes, of_row))
    }
}
