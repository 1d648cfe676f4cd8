//! SMOTE and its variants.

use std::rc::Rc;

use steelyard_data::Seed;
use steelyard_oversample::{Smote, Variant};

use super::{Action, ClassRows, Effect, Entry, Options, Resampler, Sample, Step, ratio};
use crate::problem::POSITIVE;
use crate::{Error, Notice, SpecHelp};

pub(super) const SMOTE: Entry<Step> = Entry {
    help: SpecHelp {
        name: "smote",
        options: "[:k=5][:ratio=1]",
        summary: "add synthetic positives between neighbouring ones",
        examples: &["smote"],
    },
    build: |options| build(Variant::Plain, options),
};

pub(super) const BORDERLINE_SMOTE: Entry<Step> = Entry {
    help: SpecHelp {
        name: "borderline-smote",
        options: "[:k=5][:ratio=1]",
        summary: "as smote, from positives on the border",
        examples: &["borderline-smote"],
    },
    build: |options| build(Variant::Borderline, options),
};

pub(super) const ADASYN: Entry<Step> = Entry {
    help: SpecHelp {
        name: "adasyn",
        options: "[:k=5][:ratio=1]",
        summary: "as smote, most where negatives are near",
        examples: &["adasyn"],
    },
    build: |options| build(Variant::Adasyn, options),
};

fn build(variant: Variant, options: &mut Options<'_>) -> Result<Step, Error> {
    let (k, ratio) = (options.count("k", 5)?, ratio(options)?.unwrap_or(1.0));
    Ok(Step::new(Synthesise { variant, k, ratio }))
}

#[derive(Debug, PartialEq)]
struct Synthesise {
    variant: Variant,
    k: usize,
    ratio: f64,
}

impl Resampler for Synthesise {
    fn effect(&self) -> Effect {
        Effect {
            action: Action::Synthesise { ratio: self.ratio },
            reads_features: true,
            neighbours: self.k,
        }
    }

    fn apply(&self, sample: &mut Sample<'_>, seed: Seed) -> Result<(), Error> {
        let mut lacking = sample.rows_lacking(self.ratio);
        let objects = sample.objects().clone();
        let source = objects.source()?;
        let rows = sample.distinct_rows();
        let ties = objects.ties();
        let smote = Smote::new(self.variant, self.k);
        let seed = seed.named("synthesise");
        let (synthesis, fewer_neighbours, no_border) = match &objects.codes {
            None => {
                let is_positive = &objects.is_positive;
                let drawn =
                    smote.draw(&*source, is_positive, &rows, ties, lacking[POSITIVE], seed)?;
                let fewer_neighbours = Notice::FewerNeighbours { asked: self.k, used: drawn.k };
                (drawn, fewer_neighbours, Notice::NoBorder)
            }
            Some(codes) => {
                // A class of one row has no neighbour to grow towards, so that row is copied.
                for (class, lacking) in sample.classes.iter_mut().zip(&mut lacking) {
                    if class.rows.len() == 1 {
                        class.add_copies([std::mem::take(lacking)]);
                    }
                }
                let drawn = smote.draw_classes(&*source, codes, &rows, ties, &lacking, seed)?;
                let fewer_neighbours = Notice::FewerNeighboursInSmallClasses(self.k);
                (drawn, fewer_neighbours, Notice::NoBorderInSomeClasses)
            }
        };
        sample.notices.extend((synthesis.k < self.k).then_some(fewer_neighbours));
        sample.notices.extend(synthesis.found_no_border.then_some(no_border));
        let mut first_new = objects.real();
        for (class, &count) in
            lacking.iter().enumerate().filter(|&(class, &count)| class == POSITIVE || count > 0)
        {
            let rows =
                sample.classes[class].repeated().chain(first_new..first_new + count).collect();
            sample.classes[class] = ClassRows::with_repeats(rows);
            first_new += count;
        }
        let extended = Rc::new(objects.extended_by(synthesis));
        sample.representation = sample.representation.extended_to(extended)?;
        Ok(())
    }
}
