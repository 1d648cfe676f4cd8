//! SMOTE and its variants.

use std::rc::Rc;

use steelyard_data::Seed;
use steelyard_oversample::{Smote, Variant};

use super::{Action, ClassRows, Effect, Resampler, Sample, ratio};
use crate::problem::POSITIVE;
use crate::spec::{Entry, Options, Part};
use crate::{Error, Notice, Refusal, SpecHelp};

pub(super) const SMOTE: Entry<Part> = Entry {
    help: SpecHelp {
        name: "smote",
        options: "[:k=5][:ratio=1]",
        summary: "add synthetic positives between neighbouring ones",
        examples: &["smote"],
    },
    build: |options| build(Variant::Plain, options),
};

pub(super) const BORDERLINE_SMOTE: Entry<Part> = Entry {
    help: SpecHelp {
        name: "borderline-smote",
        options: "[:k=5][:ratio=1]",
        summary: "as smote, from positives on the border",
        examples: &["borderline-smote"],
    },
    build: |options| build(Variant::Borderline, options),
};

pub(super) const ADASYN: Entry<Part> = Entry {
    help: SpecHelp {
        name: "adasyn",
        options: "[:k=5][:ratio=1]",
        summary: "as smote, most where negatives are near",
        examples: &["adasyn"],
    },
    build: |options| build(Variant::Adasyn, options),
};

fn build(variant: Variant, options: &mut Options<'_>) -> Result<Part, Error> {
    let (k, ratio) = (options.count("k", 5)?, ratio(options)?.unwrap_or(1.0));
    Ok(Part::step(Synthesise { variant, k, ratio }))
}

#[derive(Debug)]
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

    fn apply(&self, sample: &mut Sample<'_>, seed: Seed) -> Result<(), Refusal> {
        let (mut lacking, objects) = (sample.rows_lacking(self.ratio), sample.objects().clone());
        let (smote, seed) = (Smote::new(self.variant, self.k), seed.named("synthesise"));
        let (source, rows, ties) = (objects.source()?, sample.distinct_rows(), objects.ties());
        let synthesis = match &objects.codes {
            None => {
                smote.draw(&*source, &objects.is_positive, &rows, ties, lacking[POSITIVE], seed)?
            }
            Some(codes) => {
                // A class of one row has no neighbour to grow towards, so that row is copied.
                for (class, lacking) in sample.classes.iter_mut().zip(&mut lacking) {
                    if class.rows.len() == 1 {
                        class.add_copies([std::mem::take(lacking)]);
                    }
                }
                smote.draw_classes(&*source, codes, &rows, ties, &lacking, seed)?
            }
        };
        let (fewer_neighbours, no_border) = match sample.is_multiclass() {
            true => (Notice::FewerNeighboursInSmallClasses(self.k), Notice::NoBorderInSomeClasses),
            false => {
                (Notice::FewerNeighbours { asked: self.k, used: synthesis.k }, Notice::NoBorder)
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
        sample.representation = sample.representation.extended_to(extended);
        Ok(())
    }
}
