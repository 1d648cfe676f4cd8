//! Estimates of memory, made before anything large is allocated.

use steelyard_data::OverBudget;

use crate::encoder::{Encoding, suits_sparse};
use crate::models::Reads;
use crate::representation;
use crate::resampler::{Action, Kept};
use crate::settings::Context;
use crate::spec::Recipe;
use crate::{Model, Refusal, Remedy, Space};

/// The rows and columns of a matrix. They are floats, so that no product overflows.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Size {
    pub(crate) rows: f64,
    pub(crate) columns: f64,
    /// Those of the columns that are one category's indicators, in sparse rows.
    pub(crate) exclusive: f64,
}

impl Size {
    pub(crate) fn dense(rows: f64, columns: f64) -> Self {
        Self { rows, columns, exclusive: 0.0 }
    }

    /// The numbers in a dissimilarity space of this size.
    pub(crate) fn numbers_in_space(self) -> f64 {
        let Self { rows, columns, .. } = self;
        // A Gram matrix is made, from a centred copy, unless the columns are few.
        let gram = if rows <= 2.0 * columns { rows * (rows + columns) } else { 0.0 };
        rows * columns + gram
    }
}

/// What is assumed of a selector whose yield only running it tells.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Assume {
    /// It keeps few. Nothing is refused that might fit, and the estimate is made again afterwards.
    FewKept,
    /// It keeps all.
    AllKept,
    /// It has run, and left this many prototypes.
    Prototypes(usize),
}

/// What a model and a recipe will ask of the representation.
pub(crate) struct Plan {
    /// Real and synthetic.
    pub(crate) rows: f64,
    /// What the model sees of a table.
    pub(crate) encoded: Size,
    /// The most objects that the selectors leave.
    pub(crate) most_kept: f64,
    pub(crate) selects_by_distance: bool,
    /// `None` for resampling alone.
    pub(crate) reads: Option<Reads>,
}

impl Plan {
    fn new(context: &Context<'_>, reads: Option<Reads>, recipe: &Recipe, assume: Assume) -> Self {
        let problem = &context.problem;
        let (real, positives) = (problem.rows() as f64, problem.labels.positives() as f64);
        let weighted_odds = problem.weights.map(|weights| {
            let of_class = |rows: &[usize]| rows.iter().map(|&row| weights[row]).sum::<f64>();
            let [positives, negatives] = problem.by_class(&problem.usable_rows());
            of_class(&negatives) / of_class(&positives)
        });
        let negatives_per_positive = weighted_odds.unwrap_or((real - positives) / positives);

        let mut plan = Self {
            rows: real,
            encoded: Size::dense(0.0, 0.0),
            most_kept: real,
            selects_by_distance: false,
            reads,
        };
        for effect in recipe.effects() {
            match effect.action {
                Action::Copy { .. } => {}
                Action::Synthesise { ratio } => {
                    plan.rows += positives * (ratio * negatives_per_positive - 1.0).max(0.0);
                }
                Action::Select(kept) => {
                    plan.selects_by_distance |= effect.reads_features;
                    plan.most_kept = plan.most_kept.min(match (kept, assume) {
                        (_, Assume::Prototypes(count)) => count as f64,
                        (Kept::AtRatio(ratio), _) => positives + positives / ratio,
                        (Kept::PerClass(count), _) => 2.0 * count as f64,
                        (Kept::PerhapsFew, Assume::FewKept) => 2.0,
                        (Kept::PerhapsFew | Kept::Many, _) => real,
                    });
                }
            }
        }
        plan
    }
}

/// What one split holds at once, by its largest part.
#[derive(Debug)]
pub(crate) struct MemoryEstimate {
    pub(crate) bytes: f64,
    largest: (f64, String, Remedy),
}

impl MemoryEstimate {
    /// For a model after a recipe or, without a model, for resampling alone.
    pub(crate) fn of(
        context: &Context<'_>,
        model: Option<&Model>,
        recipe: &Recipe,
        assume: Assume,
    ) -> Self {
        let mut estimate =
            Self { bytes: 0.0, largest: (0.0, String::new(), Remedy::NarrowerModel) };
        let reads = model.map(|model| model.estimator.reads());
        let mut plan = Plan::new(context, reads, recipe, assume);
        plan.encoded = estimate.add_encodings(context, &plan, recipe);

        let neighbours = recipe.effects().map(|effect| effect.neighbours).max().unwrap_or(0) as f64;
        let lists = format!("listing {neighbours} neighbours of each row");
        estimate.add(3.0 * plan.rows * neighbours.min(plan.rows), lists, Remedy::FewerNeighbours);

        let (size, remedy) = representation::add_to_estimate(&mut estimate, context, &plan);
        if let Some(model) = model {
            let what = format!("{model} on {:.0} rows of {:.0} columns", size.rows, size.columns);
            estimate.add(model.estimator.numbers_held(size), what, remedy);
        }
        // Each of a bag's fits may keep rows and matrices of its own.
        let is_shared =
            context.space == Space::Features && plan.rows == context.problem.rows() as f64;
        if !is_shared || reads == Some(Reads::Distances) {
            estimate.bytes *= recipe.fits as f64;
        }
        estimate
    }

    /// Adds the encoded copies of a table, and gives the size of the one that the model sees.
    fn add_encodings(&mut self, context: &Context<'_>, plan: &Plan, recipe: &Recipe) -> Size {
        let Some(table) = context.problem.features() else { return Size::dense(plan.rows, 0.0) };
        let own = match plan.reads {
            Some(Reads::Columns(encoding) | Reads::SparseColumns(encoding))
                if context.space == Space::Features =>
            {
                Some(encoding)
            }
            _ => None,
        };
        let model_measures = plan.reads.is_some() && own.is_none();
        let measures = model_measures || recipe.effects().any(|effect| effect.reads_features);
        let for_distances = Encoding::ForDistances.width(table) as f64;

        let copied = own.filter(|encoding| !encoding.changes_nothing(table, context));
        let is_sparse = matches!(plan.reads, Some(Reads::SparseColumns(_)))
            && own
                .is_some_and(|encoding| suits_sparse(table.columns().len(), encoding.width(table)));
        let mut columns = match copied {
            // An entry takes one and a half numbers, in a vector that grows by doubling.
            Some(_) if is_sparse => 3.0 * table.columns().len() as f64,
            Some(encoding) => encoding.width(table) as f64,
            None => 0.0,
        };
        if measures {
            // A search keeps a second copy in single precision.
            columns += 1.5 * for_distances;
        }
        if plan.rows > table.rows() as f64 {
            columns += 2.0 * table.columns().len() as f64;
        }
        let width = own.map_or(for_distances, |encoding| encoding.width(table) as f64);
        let widest = if measures { for_distances } else { width };
        let what = format!("encoding {:.0} rows as {widest:.0} columns", plan.rows);
        self.add(plan.rows * (columns + 16.0), what, Remedy::FewerCategories);
        let most_levels =
            table.columns().iter().flat_map(|column| column.levels()).map(<[_]>::len).max();
        let exclusive = most_levels.filter(|_| is_sparse).unwrap_or(0) as f64;
        Size { rows: plan.rows, columns: width, exclusive }
    }

    fn add(&mut self, numbers: f64, what: String, remedy: Remedy) {
        self.bytes += 8.0 * numbers;
        if numbers > self.largest.0 {
            self.largest = (numbers, what, remedy);
        }
    }

    pub(crate) fn add_space(&mut self, size: Size, remedy: Remedy) {
        let Size { rows, columns, .. } = size;
        let what = format!("a dissimilarity space of {rows:.0} rows by {columns:.0} columns");
        self.add(size.numbers_in_space(), what, remedy);
    }

    pub(crate) fn check(self, context: &Context<'_>) -> Result<(), Refusal> {
        let (_, what, remedy) = self.largest;
        let allowed = context.settings.max_memory.unwrap_or(u64::MAX);
        OverBudget::check(input_bytes(context) + self.bytes, allowed, || what)
            .map_err(|excess| Refusal::Memory(excess, remedy))
    }
}

/// What the table itself takes of the budget. A matrix may be a mapped file, and is not counted.
pub(crate) fn input_bytes(context: &Context<'_>) -> f64 {
    context.problem.features().map_or(0.0, |table| size_of_val(table.cells().values()) as f64)
}
