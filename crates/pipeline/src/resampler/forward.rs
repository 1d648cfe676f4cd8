//! Forward selection of prototypes.

use steelyard_data::Seed;
use steelyard_select::{Forward, Pool};

use super::{Action, Effect, Entry, Kept, Resampler, Sample, Step};
use crate::representation::Objects;
use crate::split::Splitter;
use crate::{Error, Remedy, SpecHelp, Split};

pub(super) const FORWARD: Entry<Step> = Entry {
    help: SpecHelp {
        name: "forward",
        options: "[:n=10|auto]",
        summary: "add the prototypes that most lower the error; for --prune columns",
        examples: &["forward:n=3+weight", "forward:n=auto"],
    },
    build: |options| {
        let read = |text: &str| match text.eq_ignore_ascii_case("auto") {
            true => Some(None),
            false => text.parse().ok().filter(|count| (1..=100_000).contains(count)).map(Some),
        };
        let count = options.value("n", "auto, or a whole number from 1 to 100000", read)?;
        Ok(Step::new(ForwardSelection { count: count.unwrap_or(Some(10)) }))
    },
};

/// The most prototypes that `n=auto` takes.
const MOST_AUTOMATIC: usize = 200;

#[derive(Debug, PartialEq)]
struct ForwardSelection {
    /// `None` for as few as will do.
    count: Option<usize>,
}

impl ForwardSelection {
    fn most(&self) -> usize {
        self.count.unwrap_or(MOST_AUTOMATIC)
    }

    fn check_memory(&self, objects: &Objects<'_>) -> Result<(), Error> {
        let (rows, candidates) = Forward::largest_block(self.most());
        let [rows, candidates] =
            [rows, candidates].map(|most| most.min(objects.training.len()) as f64);
        // Each of five inner folds has a basis of its own, beside the errors of every size.
        let bases = if self.count.is_some() { 1.0 } else { 6.0 };
        let numbers = rows * (0.5 * candidates + bases * candidates.min(self.most() as f64));
        objects.context.check_room(numbers, "forward selection", Remedy::FewerRows)
    }

    /// The fit is on the real training rows, which a pruning of columns never removes.
    fn choose(
        &self,
        objects: &Objects<'_>,
        candidates: &[usize],
        seed: Seed,
    ) -> Result<Vec<usize>, Error> {
        let (problem, source, rows) =
            (&objects.context.problem, objects.source()?, objects.training);
        let pool = match &objects.codes {
            Some(codes) => Pool::multiclass(&*source, codes, rows, objects.ties())?,
            None => Pool::new(&*source, &objects.is_positive, rows, objects.ties())?,
        };
        let weights = problem
            .weights
            .map(|_| Vec::from_iter((0..objects.count()).map(|row| objects.weight(row))));
        let forward = pool.forward(candidates, weights.as_deref(), self.most(), seed)?;
        let count = match self.count {
            Some(count) => count,
            None => {
                let splitter = Splitter::inner(problem, rows, seed.named("size"))?;
                let splits: Vec<Split> =
                    (0..splitter.count()).map(|number| splitter.split(number)).collect();
                let folds = Vec::from_iter(
                    splits.iter().map(|split| [&split.training[..], &split.test[..]]),
                );
                forward.fewest_needed(&folds, MOST_AUTOMATIC)
            }
        };
        let mut chosen = forward.choose(count)?;
        chosen.sort_unstable();
        Ok(chosen)
    }
}

impl Resampler for ForwardSelection {
    fn effect(&self) -> Effect {
        Effect {
            action: Action::Select(Kept::Prototypes(self.most())),
            reads_features: true,
            neighbours: 0,
        }
    }

    fn apply(&self, sample: &mut Sample<'_>, seed: Seed) -> Result<(), Error> {
        let objects = sample.objects().clone();
        self.check_memory(&objects)?;
        let choose =
            |candidates: &[usize]| self.choose(&objects, candidates, seed.named("forward"));
        let pruned = sample.representation.prune(&sample.repeated_rows(), &choose)?;
        sample.keep(pruned);
        Ok(())
    }
}
