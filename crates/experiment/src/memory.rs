//! Estimates of memory, made before anything large is allocated.

use crate::settings::Context;
use crate::spec::{Kind, Selector, Step};
use crate::{Error, Method, Model, Prune, Space};

const SMALLER_SPACE: &str =
    "use a small representation set, as by the method kcentres:n=200 with --prune columns";
const SMALLER_SELECTION: &str = "use --space direct, where selectors read the entries themselves";

/// What one split holds at once, by its largest part.
#[derive(Debug, Default)]
pub(crate) struct Need {
    pub(crate) bytes: f64,
    largest: (f64, String, &'static str),
}

impl Need {
    fn add(&mut self, numbers: f64, what: String, remedy: &'static str) {
        self.bytes += 8.0 * numbers;
        if numbers > self.largest.0 {
            self.largest = (numbers, what, remedy);
        }
    }

    fn add_space(&mut self, rows: f64, columns: f64, remedy: &'static str) {
        // A Gram matrix is made, from a centred copy, unless the columns are few.
        let gram = if rows <= 2.0 * columns { rows * (rows + columns) } else { 0.0 };
        let what = format!("a dissimilarity space of {rows:.0} rows by {columns:.0} columns");
        self.add(rows * columns + gram, what, remedy);
    }

    fn add_model(&mut self, model: &Model, rows: f64, columns: f64, remedy: &'static str) {
        let numbers = match model.kind {
            Kind::DiagonalLda(_) => return,
            Kind::Knn(k) => rows * (columns + 2.0 * k as f64),
            Kind::Custom(_) => 2.0 * rows * columns,
            Kind::Fisher(_) => 4.0 * rows.min(columns).powi(2),
            _ => 10.0 * columns * columns,
        };
        self.add(numbers, format!("{model} on {rows:.0} rows of {columns:.0} columns"), remedy);
    }

    pub(crate) fn check(self, context: &Context<'_>) -> Result<(), Error> {
        match context.settings.max_memory.map(|bytes| bytes as f64) {
            Some(allowed) if self.bytes > allowed => {
                let (_, what, remedy) = self.largest;
                Err(Error::Memory { what, needed: self.bytes, allowed, remedy })
            }
            _ => Ok(()),
        }
    }

    /// For a pruned space, once its size is known.
    pub(crate) fn of_space(model: &Model, rows: usize, columns: usize) -> Self {
        let mut need = Self::default();
        need.add_space(rows as f64, columns as f64, SMALLER_SPACE);
        need.add_model(model, rows as f64, columns as f64, SMALLER_SPACE);
        need
    }

    /// For an arm, or without a model for resampling alone. Where only running a selector tells
    /// how much it keeps, `hopeful` assumes little, and otherwise everything.
    pub(crate) fn of(
        context: &Context<'_>,
        model: Option<&Model>,
        method: &Method,
        hopeful: bool,
    ) -> Self {
        let (problem, prune) = (&context.problem, context.settings.prune);
        let mut need = Self::default();
        let (real, positives) = (problem.rows() as f64, problem.labels.positives() as f64);
        let made = |step: &Step| match step {
            Step::Synthesise { ratio, .. } => (ratio * (real - positives) - positives).max(0.0),
            _ => 0.0,
        };
        let rows = real + method.steps.iter().map(made).sum::<f64>();
        let searches = !method.is_correctable();

        let mut columns = 0.0;
        if let Some(table) = problem.features() {
            let width = |column: &steelyard_data::Column| column.levels().map_or(1, <[_]>::len);
            columns = table.columns().iter().map(width).sum::<usize>() as f64;
            let scaled = searches
                || model.is_some_and(|model| !model.is_scale_free())
                || context.space != Space::Features;
            let copies = f64::from(!table.is_plain() && model.is_some())
                + 1.5 * f64::from(scaled)
                + 2.0 * f64::from(method.synthesises());
            let what = format!("encoding {rows:.0} rows as {columns:.0} columns");
            let remedy = "leave out columns with many categories, using --drop";
            need.add(copies * rows * columns + 16.0 * rows, what, remedy);
        }
        let widest_search = method.steps.iter().map(neighbours).max().unwrap_or(0) as f64;
        let lists = format!("listing {widest_search} neighbours of each row");
        need.add(3.0 * rows * widest_search.min(rows), lists, "use a smaller k");

        let selects_by_rows = context.space == Space::Dissimilarity
            && prune != Prune::Columns
            && method.selectors().any(|selector| !Step::Select(selector).is_blind());
        let Some(model) = model else {
            if selects_by_rows {
                need.add_space(rows, real, SMALLER_SELECTION);
            }
            return need;
        };
        if context.space == Space::Features {
            let remedy = "use diagonal-lda or fisher, or fewer columns";
            need.add_model(model, rows, columns, remedy);
        } else if context.space == Space::Dissimilarity || !matches!(model.kind, Kind::Knn(_)) {
            let kept = |selector| most_kept(selector, positives, hopeful).unwrap_or(real);
            let pruned = method.selectors().filter(|_| prune != Prune::Rows);
            let prototypes = pruned.map(kept).fold(real, f64::min);
            if selects_by_rows && prune == Prune::Both {
                need.add_space(rows, real, SMALLER_SPACE);
            }
            need.add_space(rows, prototypes, SMALLER_SPACE);
            need.add_model(model, rows, prototypes, SMALLER_SPACE);
        }
        need
    }
}

fn neighbours(step: &Step) -> usize {
    use Selector::{ModeSeek, Ncr, NearMiss, Wilson};
    match *step {
        Step::Synthesise { k, .. }
        | Step::Select(Wilson { k, .. } | Ncr { k } | NearMiss { k, .. } | ModeSeek { k }) => k,
        _ => 0,
    }
}

fn most_kept(selector: Selector, positives: f64, hopeful: bool) -> Option<f64> {
    match selector {
        Selector::Under { ratio } | Selector::NearMiss { ratio, .. } => {
            Some(positives + positives / ratio)
        }
        Selector::KCentres { n } => Some(2.0 * n as f64),
        Selector::Hart { .. } | Selector::ModeSeek { .. } if hopeful => Some(2.0),
        _ => None,
    }
}
