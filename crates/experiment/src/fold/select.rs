use steelyard_data::{Matrix, Seed};
use steelyard_dissimilarity::{Dissimilarities, TieOrder};
use steelyard_select::{Pool, halve, under};

use super::sample::Class;
use super::world::Source;
use super::{Sample, World};
use crate::problem::partition;
use crate::spec::{Selector, Step};
use crate::{Error, Prune, Space};

impl Sample<'_> {
    pub(super) fn select(&mut self, selector: Selector, seed: Seed) -> Result<(), Error> {
        let world = self.world.clone();
        let prune = world.context.settings.prune;
        if prune == Prune::Columns {
            self.pruned = Some(kept(&world, selector, self.prototypes(), seed)?);
            return Ok(());
        }
        let rows = if self.classes[0].counts.is_none() {
            self.distinct_rows()
        } else {
            let mut rows: Vec<usize> = self.classes.iter().flat_map(Class::repeated).collect();
            rows.sort();
            rows
        };
        let kept = kept(&world, selector, &rows, seed)?;
        let classes = partition(kept.into_iter(), |row| world.is_positive[row]);
        for (class, kept) in self.classes.iter_mut().zip(classes) {
            // A class that loses nothing stays shared, and so do its moments.
            if kept.len() < class.size() {
                *class = Class::with_repeats(kept);
            }
        }
        if prune == Prune::Both {
            let mut real = self.distinct_rows();
            real.retain(|&row| row < world.real());
            self.pruned = Some(real);
        }
        Ok(())
    }

    /// Selectors know the classes only as positive and negative.
    pub(super) fn naming(&self, error: Error) -> Error {
        match error {
            Error::Select(cause @ steelyard_select::Error::EmptiesClass { positive }) => {
                let class = self.world.context.problem.labels.name(positive).to_owned();
                Error::LostClass { class, cause }
            }
            other => other,
        }
    }
}

/// What a selector keeps of `rows`, which ascend and may repeat.
fn kept(world: &World<'_>, by: Selector, rows: &[usize], seed: Seed) -> Result<Vec<usize>, Error> {
    let context = world.context;
    let source = if Step::Select(by).is_blind() {
        None
    } else if context.space == Space::Dissimilarity && context.settings.prune != Prune::Columns {
        Some(Source::Given(world.space()?))
    } else {
        Some(world.source()?)
    };
    if rows.is_sorted_by(|a, b| a < b) {
        let near = source.as_deref().map(|source| (source, world.ties()));
        return apply(by, near, &world.is_positive, rows, seed);
    }
    // A copy is a neighbour like any other, so each becomes an object of its own.
    let is_positive: Vec<bool> = rows.iter().map(|&row| world.is_positive[row]).collect();
    let (places, ties) = (Vec::from_iter(0..rows.len()), TieOrder::shuffled(rows.len(), seed));
    let repeated = source.as_deref().map(|source| Repeated { source, rows });
    let near = repeated.as_ref().map(|source| (source as &dyn Dissimilarities, &ties));
    Ok(apply(by, near, &is_positive, &places, seed)?.into_iter().map(|at| rows[at]).collect())
}

fn apply(
    selector: Selector,
    near: Option<(&dyn Dissimilarities, &TieOrder)>,
    is_positive: &[bool],
    rows: &[usize],
    seed: Seed,
) -> Result<Vec<usize>, Error> {
    let negatives_for = |ratio: f64| {
        let positives = rows.iter().filter(|&&row| is_positive[row]).count();
        ((positives as f64 / ratio).round() as usize).max(1)
    };
    let Some((source, ties)) = near else {
        return Ok(match selector {
            Selector::Under { ratio } => under(is_positive, rows, negatives_for(ratio), seed)?,
            _ => halve(is_positive, rows, seed)?,
        });
    };
    let pool = Pool::new(source, is_positive, rows, ties)?;
    Ok(match selector {
        Selector::Under { .. } | Selector::Halve => apply(selector, None, is_positive, rows, seed)?,
        Selector::Wilson { k, sides } => pool.wilson(k, sides)?,
        Selector::Hart { sides } => pool.hart(sides, seed)?,
        Selector::Tomek => pool.tomek()?,
        Selector::Ncr { k } => pool.neighbourhood_cleaning(k)?,
        Selector::NearMiss { k, ratio } => pool.near_miss(k, negatives_for(ratio))?,
        Selector::KCentres { n } => pool.k_centres(n, seed)?,
        Selector::ModeSeek { k } => pool.mode_seek(k)?,
    })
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
