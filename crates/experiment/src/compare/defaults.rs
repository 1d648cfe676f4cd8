//! Which arms a study runs. What it is not told follows from the data's shape, never from a clock.

use steelyard_data::{Column, Table};
use steelyard_model::parts::{measures_sparse, suits_sparse};
use steelyard_pipeline::{Balance, Complexity, Cut, MOST_ROWS_FOR_DISTANCES};

use crate::plan::{ArmPlan, Origin};
use crate::{
    Aim, Error, Finding, Method, Model, Pipeline, Problem, Prune, Rebalancing, Space, Splitting,
    Study,
};

/// Repeats are added until about this many rows have been tested, or this many cells.
const TESTED_ROWS: f64 = 30_000.0;
const TESTED_CELLS: f64 = 5e6;
/// From this many rows on, they also end once about this many rare rows have been tested.
const MANY_ROWS: f64 = 2000.0;
const TESTED_RARE_ROWS: f64 = 1000.0;
/// A table of more cells than this is large, however few its rows.
const MANY_CELLS: usize = 500_000;
/// The prototypes of `distance-ridge`.
const PROTOTYPES: f64 = 500.0;
/// The numbers of prototypes that are tried where columns are pruned.
const FORWARD_SIZES: [usize; 5] = [2, 5, 10, 20, 50];
/// A model is no default where one fit would take more operations than this.
const MOST_OPERATIONS: f64 = 1e12;

/// On a large dense table, a fit may take this many, or this multiple of what boosting takes.
const FEW_OPERATIONS: f64 = 2e10;
const TIMES_TREES: f64 = 2.0;

/// What boosting takes for each stored cell, in those operations.
const TREE_OPERATIONS_PER_CELL: f64 = 1e4;

/// The usual ways to rebalance.
const ON_FEATURES: &[&str] = &["weight", "over", "under", "smote"];
const ON_DISSIMILARITIES: &[&str] = &["weight", "under", "wilson"];

/// A model that is run by default.
struct Candidate {
    spec: &'static str,
    /// The methods that rebalance it.
    rebalancers: &'static [&'static str],
    /// Roughly, in one fit.
    operations: f64,
}

/// The sizes from which the work of each default model is estimated.
struct Workload {
    rows: f64,
    /// A table's columns, once each level has its own; 0 for a matrix.
    width: f64,
    /// The cells that a row stores.
    entries: f64,
    is_sparse: bool,
    /// The operations in one fit of `distance-ridge`.
    ridge: f64,
    /// Those in one fit of `boost`.
    trees: f64,
}

impl Workload {
    fn of(problem: &Problem<'_>) -> Self {
        let rows = problem.shape().rows as f64;
        let table = problem.features();
        let columns = table.map_or(&[][..], Table::columns);
        let width: usize = columns.iter().map(Column::encoded_width).sum();
        let sparse = table.and_then(Table::sparse_cells);
        let entries = sparse.map_or(columns.len() as f64, |cells| cells.entries() as f64 / rows);
        let is_measured_sparse = table.is_some_and(|table| measures_sparse(table, width));
        let width = width as f64;
        let measured = if is_measured_sparse { entries } else { width };
        let prototypes = rows.min(PROTOTYPES);
        Self {
            rows,
            width,
            entries,
            is_sparse: sparse.is_some(),
            ridge: 20.0 * rows * prototypes * (prototypes + measured),
            trees: TREE_OPERATIONS_PER_CELL * rows * entries,
        }
    }
}

/// Whether it is a table on which each arm costs enough that fewer are run.
pub(super) fn is_large(problem: &Problem<'_>) -> bool {
    let rows = problem.shape().rows;
    let cells = |table: &Table<'_>| {
        table.sparse_cells().map_or(rows * table.columns().len(), |cells| cells.entries())
    };
    problem
        .features()
        .is_some_and(|table| rows > MOST_ROWS_FOR_DISTANCES || cells(table) > MANY_CELLS)
}

fn candidates(study: &Study, problem: &Problem<'_>, space: Space) -> Vec<Candidate> {
    let workload = Workload::of(problem);
    let Workload { rows, ridge, is_sparse, .. } = workload;
    let candidate = |spec, operations| Candidate { spec, rebalancers: &["weight"], operations };
    let by_distances = [candidate("distance-ridge", ridge), candidate("blend", ridge)];
    if let (Space::Features, Some(table)) = (space, problem.features()) {
        let mut all = Vec::from(on_features(table, problem.labels().scores_per_row(), &workload));
        if is_large(problem) {
            all.iter_mut().for_each(|candidate| candidate.rebalancers = &["weight"]);
        }
        let has_curves = !is_sparse && table.columns().len() as f64 <= rows;
        if has_curves {
            all.insert(all.len() - 1, candidate("additive", 0.0));
        }
        if has_curves && rows > MOST_ROWS_FOR_DISTANCES as f64 {
            all.push(candidate("blend", 0.0));
        } else {
            all.extend(by_distances);
        }
        return all;
    }
    let is_pruned = !study.methods.is_empty() && study.methods.iter().all(Method::selects);
    // One who names a space that cannot be held is better told so than given another model.
    let is_refused = study.settings.space.is_some()
        && problem.features().is_some()
        && study.settings.max_memory.is_some_and(|allowed| 8.0 * rows * rows > allowed as f64);
    let side = if is_pruned || is_refused { rows.min(PROTOTYPES) } else { rows };
    let one_solve = 4.0 * rows * side * side;
    let neighbours = if space == Space::Direct { rows * side } else { one_solve };
    let mut all = vec![
        Candidate {
            spec: "fisher:ridge=auto",
            rebalancers: ON_DISSIMILARITIES,
            operations: one_solve,
        },
        Candidate { spec: "knn", rebalancers: ON_DISSIMILARITIES, operations: neighbours },
    ];
    if is_pruned || !is_refused {
        all.extend(by_distances);
    }
    all
}

/// The default models that read a table's own columns.
fn on_features(table: &Table<'_>, scores_per_row: usize, workload: &Workload) -> [Candidate; 4] {
    let &Workload { rows, width, entries, is_sparse, ridge, .. } = workload;
    let columns = table.columns();
    let one_solve = rows.min(width).powi(2) * (rows.max(width) + 4.0 * rows.min(width));
    let most_levels = columns.iter().flat_map(Column::categories).map(<[_]>::len).max();
    let one_step = match most_levels.filter(|_| suits_sparse(columns.len(), width as usize)) {
        // The indicators of the largest category are eliminated first.
        Some(levels) => {
            (width - levels as f64).powi(2) * width + 100.0 * rows * columns.len() as f64
        }
        None if is_sparse => one_solve.min(1000.0 * rows * entries),
        None => one_solve,
    };
    // Wide rows are reduced once for each inner fold, and the steps after that are small.
    let tuning_steps = if rows < width { 10.0 } else { 200.0 };

    // A fit has functions or trees for each score, and over-sampling raises each of many classes.
    let scores = scores_per_row as f64;
    let is_large = scores * ridge > MOST_OPERATIONS;
    let can_measure_distances = ridge <= MOST_OPERATIONS || one_solve <= MOST_OPERATIONS;
    let for_logistic: &[&str] = if scores > 1.0 && is_large {
        &["weight", "under"]
    } else if can_measure_distances {
        ON_FEATURES
    } else {
        &["weight", "over", "under"]
    };
    let for_boost: &[&str] =
        if is_large { &["weight", "under"] } else { &["weight", "under", "smote"] };
    let penalised = if table.missing() > 0 { "logistic:l2=auto:gaps" } else { "logistic:l2=auto" };
    [
        Candidate { spec: "lda", rebalancers: ON_FEATURES, operations: one_solve },
        Candidate {
            spec: "logistic",
            rebalancers: for_logistic,
            operations: 4.0 * scores * one_step,
        },
        Candidate {
            spec: penalised,
            rebalancers: &["weight"],
            operations: tuning_steps * scores * one_step,
        },
        Candidate { spec: "boost", rebalancers: for_boost, operations: 0.0 },
    ]
}

/// The arms of a study, and a finding if any default was left out.
pub(super) fn arms(
    study: &Study,
    problem: &Problem<'_>,
) -> Result<(Vec<ArmPlan>, Option<Finding>), Error> {
    let space = study.settings.space_for(problem.features().is_none());
    let usual = if space == Space::Features { ON_FEATURES } else { ON_DISSIMILARITIES };
    let mut models: Vec<(Model, &[&str])> =
        study.models.iter().map(|model| (model.clone(), usual)).collect();
    let mut left_out = Vec::new();
    if models.is_empty() {
        let all = candidates(study, problem, space);
        let Workload { trees, is_sparse, .. } = Workload::of(problem);
        let has_rival_trees = space == Space::Features
            && !is_sparse
            && problem.shape().rows > MOST_ROWS_FOR_DISTANCES;
        let most = if has_rival_trees {
            (TIMES_TREES * trees).clamp(FEW_OPERATIONS, MOST_OPERATIONS)
        } else {
            MOST_OPERATIONS
        };
        let limit = all.iter().map(|one| one.operations).fold(f64::MAX, f64::min).max(most);
        for candidate in all {
            let model: Model = candidate.spec.parse()?;
            if problem.is_monotone()
                && space == Space::Features
                && !model.capabilities().can_be_monotone
            {
                continue;
            }
            if candidate.operations > limit {
                left_out.push(candidate.spec.to_owned());
            } else {
                models.push((model, candidate.rebalancers));
            }
        }
    }

    let mut plans = Vec::new();
    for (model_number, (model, rebalancers)) in models.into_iter().enumerate() {
        let listed = match &study.methods[..] {
            [] => usual_methods(&model, rebalancers, study.settings.aim)?,
            named => named.to_vec(),
        };
        let added = added_for_cut(study, &model, &listed);
        let plan = |method: Method, origin: Origin| ArmPlan {
            model_number,
            model: model.clone(),
            follows_aim: Pipeline::new(model.clone(), method.clone(), study.settings)
                .cut_follows_aim(),
            rebalancing: Rebalancing::of(&model, &method, study.settings.prune),
            method,
            origin,
        };
        let mut own: Vec<ArmPlan> =
            listed.into_iter().map(|method| plan(method, Origin::Listed)).collect();
        own.extend(added.into_iter().map(|method| plan(method, Origin::AddedForCut)));
        if study.models.is_empty() && !model.has_probabilities() {
            let can_be_chosen = |arm: &&ArmPlan| {
                arm.follows_aim && !arm.method.calibrates() && model.check(&arm.method).is_ok()
            };
            let calibrated = own
                .iter()
                .filter(can_be_chosen)
                .map(|arm| plan(arm.method.calibrated(), Origin::Calibrated));
            let is_new = |arm: &ArmPlan| own.iter().all(|known| !known.method.acts_as(&arm.method));
            own.extend(Vec::from_iter(calibrated.filter(is_new)));
        }
        own.extend(
            with_few_prototypes(study, &model)?
                .into_iter()
                .map(|method| plan(method, Origin::FewPrototypes)),
        );
        plans.extend(own);
    }
    Ok((plans, (!left_out.is_empty()).then_some(Finding::TooSlowForDefaults(left_out))))
}

/// Where columns are pruned and no method is named, forward selections of several sizes. They are
/// chosen for a linear fit with balanced classes, and so are given to such models alone.
fn with_few_prototypes(study: &Study, model: &Model) -> Result<Vec<Method>, Error> {
    let is_linear = model.capabilities().complexity == Complexity::Linear;
    if !(study.settings.prune == Prune::Columns && study.methods.is_empty() && is_linear) {
        return Ok(Vec::new());
    }
    let aim = study.settings.aim;
    let of_size = |size: &usize| {
        let mut method: Method = format!("forward:n={size}+weight").parse()?;
        if !model.has_probabilities() {
            method = method.calibrated();
        }
        Ok(if aim.has_balanced_cut() { method } else { method.with_cut(model.cut_for(aim).cut()) })
    };
    FORWARD_SIZES.iter().map(of_size).collect()
}

/// `none`, then a moved cut, then the ways to rebalance.
fn usual_methods(model: &Model, rebalancers: &[&str], aim: Aim) -> Result<Vec<Method>, Error> {
    let has_formula = model.has_probabilities() && aim.has_formula();
    let cut = if has_formula { Cut::Threshold } else { Cut::Tuned };
    let mut methods = vec![Method::only(Cut::Natural), Method::only(cut)];
    for &spec in rebalancers {
        if !(spec == "weight" && model.capabilities().balance == Balance::BuiltIn) {
            methods.push(spec.parse()?);
        }
    }
    Ok(methods)
}

/// The baseline if it is missing and, where rebalancing leaves the cut in the wrong place for the
/// aim, each way to rebalance with the cut moved. Named methods get them only if the aim needs
/// another cut than the balanced one, and none of them sets a cut.
fn added_for_cut(study: &Study, model: &Model, listed: &[Method]) -> Vec<Method> {
    let aim = study.settings.aim;
    let sets_no_cut = listed.iter().all(|method| method.cut() == Cut::Natural);
    let needs_a_cut = !aim.has_balanced_cut() && sets_no_cut;
    if !(study.methods.is_empty() || needs_a_cut) {
        return Vec::new();
    }
    let baseline = model.cut_for(aim);
    let mut added = Vec::new();
    // Under a matrix of costs, probabilities give the class of least cost whatever the method.
    let is_always_followed = aim == Aim::Costs && model.has_probabilities();
    if !aim.has_balanced_cut() && !is_always_followed {
        let retrained = listed
            .iter()
            .filter(|method| !method.is_only(Cut::Natural) && method.cut() == Cut::Natural);
        added.extend(retrained.map(|method| method.with_cut(baseline.cut())));
    }
    if !listed.iter().any(|method| method.is_only(baseline.cut())) {
        added.insert(0, baseline);
    }
    added
}

pub(super) fn with_suited_repeats(splitting: Splitting, problem: &Problem<'_>) -> Splitting {
    let shape = problem.shape();
    let (rows, columns) = (shape.rows as f64, shape.features as f64);
    // Each of many classes takes about the work of a problem of two.
    let work = rows * (shape.classes.len() as f64 / 2.0).max(1.0);
    let mut passes = (TESTED_ROWS / work).min(TESTED_CELLS / (work * columns));
    if rows >= MANY_ROWS {
        passes = passes.min(TESTED_RARE_ROWS / shape.positives.min(shape.negatives) as f64);
    }
    match splitting {
        Splitting::Folds { folds, .. } => {
            Splitting::Folds { folds, repeats: passes.clamp(1.0, 10.0) as usize }
        }
        // An interval needs several splits.
        Splitting::Holdout { holdout, .. } => {
            Splitting::Holdout { holdout, repeats: (5.0 * passes).clamp(5.0, 10.0) as usize }
        }
        other => other,
    }
}
