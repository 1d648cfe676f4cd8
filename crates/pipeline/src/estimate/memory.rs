//! Estimates of memory, made before anything large is allocated.
//!
//! `cargo xtask bench memory` sets them beside the measured peaks.

use steelyard_data::Table;
use steelyard_dissimilarity::Measure;
use steelyard_model::parts::suits_sparse;

use super::Assume;
use super::plan::Plan;
use crate::encoder::Encoding;
use crate::models::Reads;
use crate::settings::Context;
use crate::size::{Memory, Size, numbers_to_search};
use crate::spec::Recipe;
use crate::{Error, Model, Prune, Remedy, Space};

/// The numbers that a row takes in lists of indices, weights and scores.
const NUMBERS_PER_ROW: f64 = 16.0;
/// The numbers that a row, or a column, takes for each of many classes.
const NUMBERS_PER_SCORE: f64 = 10.0;
/// The numbers that a column takes as its name, its coding and its summary.
const NUMBERS_PER_COLUMN: f64 = 50.0;
/// The most numbers that matrix products pack their operands into.
const MOST_PACKED: f64 = 1e6;
/// What each further class takes for each row and column.
const NUMBERS_PER_CLASS: f64 = 10.0;

/// Something that a fold keeps for all its arms.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Cache {
    Dense(usize),
    Sparse(usize),
    FullSpace,
    FullGram,
}

#[derive(Debug, Clone)]
struct Part {
    numbers: f64,
    what: String,
    remedy: Remedy,
    cache: Option<Cache>,
}

/// What one split holds at once.
#[derive(Debug, Clone, Default)]
pub(crate) struct MemoryEstimate {
    parts: Vec<Part>,
    /// What the fitted model goes on holding, while other models are fitted on the same rows.
    lasting: f64,
}

impl MemoryEstimate {
    /// For a model after a recipe or, without a model, for resampling alone.
    pub(crate) fn of(
        context: &Context<'_>,
        model: Option<&Model>,
        recipe: &Recipe,
        assume: Assume,
    ) -> Self {
        let reads = model.map(|model| model.estimator.reads());
        let (mut estimate, plan) = (Self::default(), Plan::new(context, reads, recipe, assume));
        let copies = recipe.copies_written_out(context);
        let rows = format!("working on {:.0} rows", plan.rows + copies);
        estimate.add(NUMBERS_PER_ROW * (plan.rows + copies), rows, Remedy::FewerRows, None);
        if let Some(table) = context.problem.features() {
            estimate.add_encodings(table, &plan, recipe);
        }
        let neighbours = recipe.effects().map(|effect| effect.neighbours).max().unwrap_or(0) as f64;
        let lists = format!("listing {neighbours} neighbours of each row");
        let searched =
            if plan.selects_by_distance { plan.rows } else { context.problem.rare_rows() as f64 };
        estimate.add(
            3.0 * searched * neighbours.min(plan.rows),
            lists,
            Remedy::FewerNeighbours,
            None,
        );
        let held = model.map(|model| memory_of_model(model, &plan));
        estimate.add_spaces(&plan, held);

        // Each of a bag's fits may keep rows and matrices of its own.
        let fits = recipe.fits as f64;
        estimate
            .parts
            .iter_mut()
            .filter(|part| part.cache.is_none())
            .for_each(|part| part.numbers *= fits);
        if let Some((model, held)) = model.zip(held) {
            let size = plan.seen_by_model();
            let what = format!("{model} on {:.0} rows of {:.0} columns", size.rows, size.columns);
            // Each of many classes has trees or functions of its own, and several scores of each row.
            let classes = context.problem.labels.scores_per_row() as f64;
            let of_classes = (classes - 1.0) * NUMBERS_PER_CLASS * (size.rows + size.columns);
            let scoring = format!("scoring {:.0} rows for {classes} classes", size.rows);
            estimate.add(of_classes, scoring, Remedy::FewerRows, None);
            let is_shared = reads == Some(Reads::Distances);
            estimate.lasting = fits * held.lasting * if is_shared { 1.0 } else { classes };
            let packed = held.working.min(MOST_PACKED);
            estimate.add(
                estimate.lasting + held.working + packed,
                what,
                remedy_for_model(&plan),
                None,
            );
        }
        estimate
    }

    /// Adds the copies of a table: with synthetic rows, as the model reads it, and for distances.
    fn add_encodings(&mut self, table: &Table<'_>, plan: &Plan<'_>, recipe: &Recipe) {
        let (context, synthetic) = (plan.context, plan.synthetic_rows());
        if synthetic > 0.0 {
            let stored = plan.stored(table);
            let with_real = stored.rows * stored.numbers_per_row();
            let alone = with_real - table.bytes() as f64 / 8.0;
            let is_extended = plan.reads.is_some() || plan.selects_by_distance;
            let numbers =
                alone + 8.0 * synthetic + if is_extended { with_real } else { 0.5 * alone };
            self.add(
                numbers,
                format!("making {synthetic:.0} synthetic rows"),
                Remedy::FewerRows,
                None,
            );
        }
        let own = plan.own_encoding();
        let model_measures = plan.reads.is_some() && own.is_none();
        let steps_measure = recipe.effects().any(|effect| effect.reads_features);
        let distances = (Encoding::ForDistances, plan.for_distances(table));
        let after_synthesis = own
            .into_iter()
            .chain((model_measures || plan.selects_by_distance).then_some(distances));
        for (encoding, size) in after_synthesis {
            self.add_encoding(table, plan, encoding, size);
        }
        if steps_measure {
            let real = Plan::new(context, None, &Recipe::AS_THEY_ARE, Assume::AllKept);
            self.add_encoding(table, &real, Encoding::ForDistances, real.for_distances(table));
        }
        if plan.selects_by_distance || recipe.effects().any(|effect| effect.neighbours > 0) {
            let size = distances.1;
            let what = format!("searching {:.0} rows of {:.0} columns", size.rows, size.columns);
            let searched = if plan.selects_by_distance { size.rows } else { table.rows() as f64 };
            self.add(searched * numbers_to_search(size), what, Remedy::FewerRows, None);
        }
        if distances.1.entries.is_none()
            && matches!(context.settings.distance, Measure::Cosine | Measure::Jaccard)
            && (model_measures || steps_measure)
        {
            self.add(
                distances.1.rows * distances.1.columns,
                "normalising the rows".into(),
                Remedy::FewerRows,
                None,
            );
        }
    }

    fn add_encoding(&mut self, table: &Table<'_>, plan: &Plan<'_>, encoding: Encoding, size: Size) {
        let is_stored_so = size.entries.is_some() == table.sparse_cells().is_some();
        let is_copied = !(is_stored_so && encoding.changes_nothing(table, plan.context));
        let cells = if is_copied { size.rows * size.numbers_per_row() } else { 0.0 };
        let slot = encoding.slot(table, plan.context);
        let cache = if size.entries.is_some() { Cache::Sparse(slot) } else { Cache::Dense(slot) };
        let what = format!("encoding {:.0} rows as {:.0} columns", size.rows, size.columns);
        let cache = (plan.synthetic_rows() == 0.0).then_some(cache);
        self.add(cells + NUMBERS_PER_COLUMN * size.columns, what, remedy_for_model(plan), cache);
    }

    /// Adds the dissimilarity spaces that a plan forms.
    fn add_spaces(&mut self, plan: &Plan<'_>, held: Option<Memory>) {
        let (context, prune) = (plan.context, plan.context.settings.prune);
        let selects_among_rows = context.space == Space::Dissimilarity
            && prune != Prune::Columns
            && plan.selects_by_distance;
        let is_shared = plan.synthetic_rows() == 0.0;
        let mut add = |size: Size, numbers: f64, remedy: Remedy, cache: Option<Cache>| {
            let what = format!(
                "a dissimilarity space of {:.0} rows by {:.0} columns",
                size.rows, size.columns
            );
            self.add(numbers, what, remedy, cache.filter(|_| is_shared));
        };
        if selects_among_rows {
            let full = plan.dense(context.problem.rows() as f64);
            let remedy =
                if plan.reads_space() { Remedy::FewPrototypes } else { Remedy::DirectSpace };
            add(full, full.rows * full.columns, remedy, Some(Cache::FullSpace));
            add(full, numbers_in_gram(full), remedy, Some(Cache::FullGram));
        }
        if plan.reads_space() {
            let (size, cache) =
                (plan.pruned_space(), |cache| (prune == Prune::Rows).then_some(cache));
            add(size, size.rows * size.columns, Remedy::FewPrototypes, cache(Cache::FullSpace));
            if held.is_some_and(|held| held.asks_for_gram) {
                add(size, numbers_in_gram(size), Remedy::FewPrototypes, cache(Cache::FullGram));
            }
        }
    }

    fn add(&mut self, numbers: f64, what: String, remedy: Remedy, cache: Option<Cache>) {
        if cache.is_none() || self.parts.iter().all(|part| part.cache != cache) {
            self.parts.push(Part { numbers, what, remedy, cache });
        }
    }

    fn numbers(&self) -> f64 {
        self.parts.iter().map(|part| part.numbers).sum()
    }

    /// The bytes of arms that run one after another in one fold, and share its caches.
    pub(crate) fn bytes_together(arms: &[Self]) -> f64 {
        let mut cached: Vec<&Part> =
            arms.iter().flat_map(|arm| &arm.parts).filter(|part| part.cache.is_some()).collect();
        cached.sort_by(|a, b| b.numbers.total_cmp(&a.numbers));
        let mut all = Self::default();
        cached
            .into_iter()
            .for_each(|part| all.add(part.numbers, String::new(), part.remedy, part.cache));
        let own = |arm: &Self| -> f64 {
            arm.parts.iter().filter(|part| part.cache.is_none()).map(|part| part.numbers).sum()
        };
        let beside_others = |arm: &Self| {
            let others = arms.iter().filter(|other| !std::ptr::eq(*other, arm));
            own(arm) + others.map(|other| other.lasting).fold(0.0, f64::max)
        };
        8.0 * (all.numbers() + arms.iter().map(beside_others).fold(0.0, f64::max))
    }

    pub(crate) fn check(&self, context: &Context<'_>) -> Result<(), Error> {
        let Some(largest) = self.parts.iter().max_by(|a, b| a.numbers.total_cmp(&b.numbers)) else {
            return Ok(());
        };
        context.check_room(self.numbers(), &largest.what, largest.remedy)
    }
}

/// What a model holds: its own estimate for two classes, and for many what each class adds.
fn memory_of_model(model: &Model, plan: &Plan<'_>) -> Memory {
    let size = plan.seen_by_model();
    let held = model.estimator.memory(size);
    let classes = plan.context.problem.labels.scores_per_row() as f64;
    if classes == 1.0 {
        return held;
    }
    let has_moments = model.capabilities().uses_moments && size.fitted >= size.columns;
    let moments = if has_moments { 2.0 * size.columns * size.columns } else { 0.0 };
    // A lasting part that has a number for each row is distances, which the classes share.
    let rule = if plan.reads == Some(Reads::Distances) { 0.0 } else { held.lasting };
    let of_class = NUMBERS_PER_SCORE * (size.rows + size.columns) + moments;
    Memory {
        working: held.working + classes * of_class,
        lasting: held.lasting + (classes - 1.0) * rule,
        ..held
    }
}

/// The numbers in the Gram matrix of a dissimilarity space, and in the centred copy that it is made
/// from. There is none if the columns are few.
fn numbers_in_gram(size: Size) -> f64 {
    let Size { rows, columns, .. } = size;
    let fewest_trained_on = if size.is_tested { rows / 2.0 } else { rows };
    if fewest_trained_on <= 2.0 * columns {
        rows * (rows.min(2.0 * columns) + columns)
    } else {
        0.0
    }
}

fn remedy_for_model(plan: &Plan<'_>) -> Remedy {
    match plan.context.problem.features() {
        Some(table) if plan.context.space == Space::Features => {
            let width = Encoding::ForDistances.width(table);
            let is_written_out =
                plan.own_encoding().is_some_and(|(_, size)| size.entries.is_none());
            if table.sparse_cells().is_some() && is_written_out {
                Remedy::SparseModel
            } else if suits_sparse(table.columns().len(), width) {
                Remedy::FewerCategories
            } else if width > table.rows()
                || matches!(plan.reads, Some(Reads::Columns(_))) && width > 1000
            {
                Remedy::NarrowerModel
            } else {
                Remedy::FewerRows
            }
        }
        _ => Remedy::FewPrototypes,
    }
}
