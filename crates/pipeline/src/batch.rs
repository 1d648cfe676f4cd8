//! Many pipelines on the same splits, sharing their work.

use steelyard_data::{Encoder, Scale};

use crate::derived::Derived;
use crate::estimate::{Assume, MemoryEstimate, check_arm, memory_of_arm, work};
use crate::fold::Fold;
use crate::models::{SharedMoments, WholeMoments};
use crate::outside::{OutsideFit, fits_on};
use crate::settings::Context;
use crate::spec::{Arm, by_fit};
use crate::{Answers, Error, FoldId, Method, Model, Problem, Scored, Settings, Split};

/// Models with methods, checked against a problem.
pub struct Batch<'a> {
    context: Context<'a>,
    arms: Vec<(Model, Method)>,
    /// For each arm, why it cannot be run.
    refusals: Vec<Option<Error>>,
    whole: Option<WholeMoments>,
    /// How many splits fit in memory at once; 0 if not even one does with all its arms' caches.
    splits_with_room: usize,
}

impl<'a> Batch<'a> {
    /// Checks the settings and each arm, beside results that take `result_bytes`.
    ///
    /// # Errors
    /// If a setting is out of range, or a column's values are too large or too small to square.
    pub fn new(
        problem: &Problem<'a>,
        settings: &Settings,
        arms: Vec<(Model, Method)>,
        result_bytes: f64,
    ) -> Result<Self, Error> {
        let context = Context { result_bytes, ..settings.on(problem)? };
        if let Some(table) = problem.features() {
            // A model that needs no encoding would otherwise compute with such values unawares.
            Encoder::fit(table, &problem.usable_rows(), Scale::None)?;
        }
        let error =
            |(model, method): &(Model, Method)| check_arm(&context, Arm { model, method }).err();
        let refusals: Vec<Option<Error>> = arms.iter().map(error).collect();
        let mut batch = Self { context, arms, refusals, whole: None, splits_with_room: 0 };
        let estimates: Vec<_> =
            batch.running().map(|arm| memory_of_arm(&context, arm, Assume::AllKept)).collect();
        let room = settings.max_memory.unwrap_or(u64::MAX) as f64 - context.held_bytes();
        batch.splits_with_room =
            (room / MemoryEstimate::bytes_together(&estimates).max(1.0)) as usize;
        if batch.running().any(|arm| arm.model.capabilities().uses_moments) {
            batch.whole = WholeMoments::of(&context)?;
        }
        Ok(batch)
    }

    fn running(&self) -> impl Iterator<Item = Arm<'_>> {
        let running = self.arms.iter().zip(&self.refusals).filter(|(_, error)| error.is_none());
        running.map(|((model, method), _)| Arm { model, method })
    }

    /// For each arm, why it cannot be run.
    pub fn refusals(&self) -> &[Option<Error>] {
        &self.refusals
    }

    /// How many splits fit in memory at once: at least 1.
    pub fn splits_at_once(&self) -> usize {
        self.splits_with_room.max(1)
    }

    /// Rough seconds on one core for one split.
    pub fn seconds_per_split(&self) -> f64 {
        work::of_arms(&self.context, &Vec::from_iter(self.running()))
    }

    /// Whether the caller must make some of the fits.
    pub fn has_outside_fits(&self) -> bool {
        self.running().any(Arm::is_fitted_by_caller)
    }

    /// Those fits, on split `number` of a study.
    pub fn outside_fits(&self, split: Split, number: usize) -> Vec<OutsideFit> {
        let fold = FoldId { split: Some(number), inner: None };
        fits_on(&self.context, &Vec::from_iter(self.running()), split, fold)
    }

    /// Runs the arms at `indices` on split `number` of a study, and gives each result to `visit`.
    /// `answers` are those of the fits that the caller made.
    pub fn run(
        &self,
        split: &Split,
        number: usize,
        indices: &[usize],
        answers: &Answers,
        mut visit: impl FnMut(usize, Result<Scored, Error>),
    ) {
        let id = FoldId { split: Some(number), inner: None };
        let all = Vec::from_iter(self.arms.iter().map(|(model, method)| Arm { model, method }));
        // Where memory is short, only arms with the same fit share a fold. No result changes.
        let sharing_a_fold = match self.splits_with_room {
            0 => by_fit(&all, indices.iter().copied()),
            _ => vec![indices.to_vec()],
        };
        let derived = match Derived::learn(&self.context, &split.training, id) {
            Ok(derived) => derived,
            Err(error) => {
                return indices.iter().for_each(|&index| visit(index, Err(error.clone())));
            }
        };
        let context = derived.within(&self.context);
        for indices in sharing_a_fold {
            let moments = SharedMoments::within(self.whole.as_ref(), split, &self.context);
            let fold = Fold::new(&context, &split.training, id).with_moments(moments);
            let arms: Vec<Arm<'_>> = indices.iter().map(|&index| all[index]).collect();
            fold.run(&arms, answers, &split.test, |among, decided| {
                let scored = decided.map(|(tested, decision)| {
                    let mut scored = Scored::new(tested.trained, &decision, tested.scores);
                    if let Some(answer) = tested.answer {
                        answer.restore_own_decisions(arms[among].method, &mut scored);
                    }
                    scored
                });
                visit(indices[among], scored);
            });
        }
    }
}
