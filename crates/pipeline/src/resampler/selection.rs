//! What all selectors share: choosing among rows or prototypes, of which some may be copies.

use steelyard_data::{Matrix, Seed};
use steelyard_dissimilarity::{Dissimilarities, TieOrder};
use steelyard_select::Pool;

use super::{ClassRows, Sample};
use crate::problem::{class_code, partition};
use crate::{Error, Refusal};

type Chosen = Result<Vec<usize>, steelyard_select::Error>;

/// The distinct objects that a selector chooses among. It gives back those that it keeps.
pub(super) struct Candidates<'c> {
    pub(super) is_positive: &'c [bool],
    pub(super) rows: &'c [usize],
    pub(super) seed: Seed,
    /// The positives' total weight, in negatives of mean weight.
    positives_in_negatives: f64,
}

impl Candidates<'_> {
    /// The negatives to keep for the positives to weigh `ratio` times them.
    pub(super) fn negatives_for(&self, ratio: f64) -> usize {
        ((self.positives_in_negatives / ratio).round() as usize).max(1)
    }
}

impl Sample<'_> {
    /// Applies a selector that ignores the features.
    pub(super) fn select_at_random(
        &mut self,
        seed: Seed,
        choose: impl Fn(&Candidates<'_>) -> Chosen,
    ) -> Result<(), Refusal> {
        self.select(seed, |candidates, _| Ok(choose(candidates)?))
    }

    /// Applies a selector that needs dissimilarities.
    pub(super) fn select_by_distance(
        &mut self,
        seed: Seed,
        choose: impl Fn(&Pool<'_>, &Candidates<'_>) -> Chosen,
    ) -> Result<(), Refusal> {
        let representation = self.representation.clone();
        let source = representation.selector_source()?;
        self.select(seed, |candidates, copied_rows| {
            let Candidates { is_positive, rows, seed, .. } = *candidates;
            let choose_on = |source: &dyn Dissimilarities, ties: &TieOrder| {
                choose(&Pool::new(source, is_positive, rows, ties)?, candidates)
            };
            Ok(match copied_rows {
                None => choose_on(&*source, representation.objects().ties())?,
                Some(rows) => {
                    let ties = TieOrder::shuffled(rows.len(), seed);
                    choose_on(&Repeated { source: &*source, rows }, &ties)?
                }
            })
        })
    }

    /// Where rows repeat, the candidates are places in a list of rows, which `choose` also gets.
    fn select(
        &mut self,
        seed: Seed,
        choose: impl Fn(&Candidates<'_>, Option<&[usize]>) -> Result<Vec<usize>, Refusal>,
    ) -> Result<(), Refusal> {
        let (objects, seed) = (self.objects().clone(), seed.named("select"));
        let choose_among = |rows: &[usize]| {
            let positives_in_negatives = self.positives_in_negatives(rows);
            let is_positive = &objects.is_positive;
            if rows.is_sorted_by(|a, b| a < b) {
                return choose(
                    &Candidates { is_positive, rows, seed, positives_in_negatives },
                    None,
                );
            }
            // A copy is a neighbour like any other, so each becomes an object of its own.
            let is_positive = &Vec::from_iter(rows.iter().map(|&row| is_positive[row]));
            let places = &Vec::from_iter(0..rows.len());
            let candidates = Candidates { is_positive, rows: places, seed, positives_in_negatives };
            Ok(choose(&candidates, Some(rows))?.into_iter().map(|place| rows[place]).collect())
        };
        let pruned = self.representation.prune(&self.repeated_rows(), &choose_among);
        let pruned = pruned.map_err(|refusal| self.naming_the_class(refusal))?;

        if let Some(kept) = pruned.rows {
            let by_class = partition(kept.into_iter(), |row| objects.is_positive[row]);
            for (class, kept) in self.classes.iter_mut().zip(by_class) {
                // A class that loses nothing stays shared, and so do its moments.
                if kept.len() < class.size() {
                    *class = ClassRows::with_repeats(kept);
                }
            }
        }
        if let Some(representation) = pruned.representation {
            self.representation = representation;
        }
        Ok(())
    }

    fn positives_in_negatives(&self, rows: &[usize]) -> f64 {
        let objects = self.objects();
        let positives = || rows.iter().filter(|&&row| objects.is_positive[row]);
        if objects.context.problem.weights.is_none() {
            return positives().count() as f64;
        }
        let of_positives: f64 = positives().map(|&row| objects.weight(row)).sum();
        let of_all: f64 = rows.iter().map(|&row| objects.weight(row)).sum();
        of_positives * (rows.len() - positives().count()) as f64 / (of_all - of_positives)
    }

    /// Selectors know the classes only as positive and negative.
    fn naming_the_class(&self, refusal: Refusal) -> Refusal {
        use steelyard_select::Error::EmptiesClass;
        let Refusal::Other(Error::Select(cause @ EmptiesClass { positive })) = refusal else {
            return refusal;
        };
        let class = self.objects().context.problem.class_name(class_code(positive)).to_owned();
        Error::LostClass { class, cause }.into()
    }
}

/// Objects that stand for rows of another source, some of them more than once.
struct Repeated<'a> {
    source: &'a dyn Dissimilarities,
    rows: &'a [usize],
}

impl Dissimilarities for Repeated<'_> {
    fn objects(&self) -> usize {
        self.rows.len()
    }

    fn between(&self, from: usize, to: usize) -> f64 {
        self.source.between(self.rows[from], self.rows[to])
    }

    fn block(&self, from: &[usize], to: &[usize]) -> Matrix {
        let rows = |places: &[usize]| places.iter().map(|&at| self.rows[at]).collect::<Vec<_>>();
        self.source.block(&rows(from), &rows(to))
    }
}
