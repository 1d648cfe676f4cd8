//! What all selectors share: choosing among rows or prototypes, of which some may be copies.

use steelyard_data::{Matrix, Seed};
use steelyard_dissimilarity::{Dissimilarities, TieOrder};
use steelyard_select::Pool;

use super::{ClassRows, Sample};
use crate::Error;
use crate::problem::class_code;
use crate::representation::Pruned;

type Chosen = Result<Vec<usize>, steelyard_select::Error>;

/// The distinct objects that a selector chooses among. It gives back those that it keeps.
pub(super) struct Candidates<'c> {
    pub(super) is_positive: &'c [bool],
    /// Each object's class, if there are many.
    pub(super) codes: Option<&'c [usize]>,
    pub(super) rows: &'c [usize],
    pub(super) seed: Seed,
    /// By class code: the total weight of the class that is kept whole, in this one's mean rows.
    spared_weight: &'c [f64],
}

impl Candidates<'_> {
    /// The rows of a class to keep for the positives, or the smallest class, to weigh `ratio` times them.
    pub(super) fn rows_for(&self, class: usize, ratio: f64) -> usize {
        ((self.spared_weight[class] / ratio).round() as usize).max(1)
    }
}

impl<'a> Sample<'a> {
    /// Applies a selector that ignores the features.
    pub(super) fn select_at_random(
        &mut self,
        seed: Seed,
        choose: impl Fn(&Candidates<'_>) -> Chosen,
    ) -> Result<(), Error> {
        self.select(seed, |candidates, _| Ok(choose(candidates)?))
    }

    /// Applies a selector that needs dissimilarities.
    pub(super) fn select_by_distance(
        &mut self,
        seed: Seed,
        choose: impl Fn(&Pool<'_>, &Candidates<'_>) -> Chosen,
    ) -> Result<(), Error> {
        let representation = self.representation.clone();
        let source = representation.selector_source()?;
        self.select(seed, |candidates, copied_rows| {
            let Candidates { is_positive, codes, rows, seed, .. } = *candidates;
            let choose_on = |source: &dyn Dissimilarities, ties: &TieOrder| {
                let pool = match codes {
                    Some(codes) => Pool::multiclass(source, codes, rows, ties)?,
                    None => Pool::new(source, is_positive, rows, ties)?,
                };
                choose(&pool, candidates)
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
        choose: impl Fn(&Candidates<'_>, Option<&[usize]>) -> Result<Vec<usize>, Error>,
    ) -> Result<(), Error> {
        let (objects, seed) = (self.objects().clone(), seed.named("select"));
        let choose_among = |rows: &[usize]| {
            let spared_weight = &self.spared_weight(rows);
            let (is_positive, codes) = (&objects.is_positive, objects.codes.as_deref());
            if rows.is_sorted_by(|a, b| a < b) {
                return choose(&Candidates { is_positive, codes, rows, seed, spared_weight }, None);
            }
            // A copy is a neighbour like any other, so each becomes an object of its own.
            let is_positive = &Vec::from_iter(rows.iter().map(|&row| is_positive[row]));
            let codes = codes.map(|codes| Vec::from_iter(rows.iter().map(|&row| codes[row])));
            let places = &Vec::from_iter(0..rows.len());
            let candidates = Candidates {
                is_positive,
                codes: codes.as_deref(),
                rows: places,
                seed,
                spared_weight,
            };
            Ok(choose(&candidates, Some(rows))?.into_iter().map(|place| rows[place]).collect())
        };
        let pruned = self.representation.prune(&self.repeated_rows(), &choose_among);
        let pruned = pruned.map_err(|error| self.naming_the_class(error))?;

        self.keep(pruned);
        Ok(())
    }

    /// Takes on the rows and prototypes that a selector has left.
    pub(super) fn keep(&mut self, pruned: Pruned<'a>) {
        if let Some(kept) = pruned.rows {
            let objects = self.objects();
            let mut by_class = vec![Vec::new(); self.classes.len()];
            kept.into_iter().for_each(|row| by_class[objects.class_of(row)].push(row));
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
    }

    fn spared_weight(&self, rows: &[usize]) -> Vec<f64> {
        let objects = self.objects();
        let (mut sizes, mut weights) =
            (vec![0_usize; self.classes.len()], vec![0.0; self.classes.len()]);
        let has_weights = objects.context.problem.weights.is_some();
        for &row in rows {
            let class = objects.class_of(row);
            sizes[class] += 1;
            weights[class] += if has_weights { objects.weight(row) } else { 1.0 };
        }
        let spared = weights[self.problem().minority_class(&sizes)];
        sizes.iter().zip(&weights).map(|(&size, weight)| spared * size as f64 / weight).collect()
    }

    /// Selectors know the classes only as positive and negative.
    fn naming_the_class(&self, error: Error) -> Error {
        use steelyard_select::Error::EmptiesClass;
        let Error::Select(cause @ EmptiesClass { positive }) = error else {
            return error;
        };
        let class = self.objects().context.problem.class_name(class_code(positive)).to_owned();
        Error::LostClass { class, cause }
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
