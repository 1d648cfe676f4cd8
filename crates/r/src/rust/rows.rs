//! The rows that R hands over, as `R/rows.R` lays them out, as tables, matrices and labels.

use steelyard::data::{MatrixView, SparseMatrix, check_length};
use steelyard::dissimilarity::{Layout, StoredMatrix};
use steelyard::formats::{distinct_names, labels_in_memory, with_inferred_kinds};
use steelyard::{Column, CowDataset, Error, FittedModel, Labels, Matrix, Monotone, Table, Trust};

use crate::arguments::Arguments;

/// The rows to learn from, with all that the arguments say of them.
pub(crate) fn training<'a>(arguments: &Arguments<'a>) -> Result<CowDataset<'a>, Error> {
    let (x, mut notices) = (arguments.within("x"), Vec::new());
    let test_rows = arguments.count("test_rows")?.unwrap_or(0);
    let labels = training_labels(arguments, test_rows, &mut notices)?;
    let dataset = if x.has("dissimilarities") {
        let layout = if x.is_true("is_dist") { Layout::Condensed } else { Layout::Columns };
        let matrix = StoredMatrix::new(x.numbers("dissimilarities")?, labels.rows(), layout)?;
        CowDataset::from_matrix(matrix, labels)?
    } else {
        let names = Vec::from_iter(x.texts("names")?.iter().map(String::as_str));
        let table = table(x, distinct_names(&names).into_iter().map(Column::numeric).collect())?;
        let (table, _) =
            with_inferred_kinds(table, &x.indices("factors")?, arguments.texts("text")?)?;
        CowDataset::from_table(table, labels)
    };
    let trust = match arguments.texts("trust")? {
        [all] if all == "all" => Trust::All,
        columns => Trust::Columns(columns.to_vec()),
    };
    if trust == Trust::All && !arguments.has("pos_label") {
        refuse_unclear_positive(arguments, dataset.labels())?;
        notices.clear();
    }
    let mut dataset = annotated(dataset, arguments)?.with_notices(notices).trusting(trust);
    if let Some(label) = arguments.text("label")? {
        dataset = dataset.with_label_column(label);
    }
    if let Some(gap) = arguments.parsed("gap")? {
        dataset = dataset.with_gap(gap);
    }
    if arguments.has("monotone") {
        dataset = dataset.with_monotone(monotone(arguments)?);
    }
    let split =
        |(_, rows): (&str, Arguments<'_>)| Ok([rows.indices("train")?, rows.indices("test")?]);
    let splits = arguments.within("cv").each().map(split).collect::<Result<Vec<_>, Error>>()?;
    dataset.with_test_rows(test_rows).with_splits(&splits)
}

/// Rows that are taken on trust may have been rebalanced, after which either class may be the rarer.
fn refuse_unclear_positive(arguments: &Arguments<'_>, labels: &Labels) -> Result<(), Error> {
    let goal =
        ["aim", "cost", "prevalence", "monotone"].into_iter().find(|name| arguments.has(name));
    match goal.filter(|_| !labels.is_multiclass() && 3 * labels.positives() > labels.rows()) {
        Some(goal) => Err(Error::Input(format!(
            "neither class is rare, as after rebalancing, and `{goal}` speaks of the positive one; name it with `pos_label`"
        ))),
        None => Ok(()),
    }
}

fn monotone(arguments: &Arguments<'_>) -> Result<Monotone, Error> {
    let add = |so_far: Monotone, (column, sign): (String, String)| match sign.as_str() {
        "+" | "1" => Ok(so_far.with(&column, true)),
        "-" | "-1" => Ok(so_far.with(&column, false)),
        _ => Err(Error::Input(format!("`monotone` takes \"+\" or \"-\", and not '{sign}'"))),
    };
    arguments.pairs("monotone")?.into_iter().try_fold(Monotone::default(), add)
}

/// The classes are those of the rows before the last `test_rows`.
fn training_labels(
    arguments: &Arguments<'_>,
    test_rows: usize,
    notices: &mut Vec<String>,
) -> Result<Labels, Error> {
    let (y, positive) = (arguments.within("y"), arguments.text("pos_label")?);
    let (levels, codes) = (y.texts("levels")?, y.indices("values")?);
    let read = |codes: &[usize], positive: Option<&str>, notices: &mut Vec<String>| {
        labels_in_memory(levels, codes, y.is_true("is_factor"), positive, notices)
    };
    let (training, classes) =
        read(&codes[..codes.len().saturating_sub(test_rows)], positive, notices)?;
    if test_rows == 0 {
        return Ok(training);
    }
    let positive = (!training.is_multiclass()).then(|| training.name(true));
    match read(&codes, positive, &mut Vec::new())? {
        (all, with_test) if with_test == classes => Ok(all),
        _ => Err(Error::Input("`test` has a class that the training rows lack".into())),
    }
}

fn annotated<'a>(
    mut dataset: CowDataset<'a>,
    arguments: &Arguments<'_>,
) -> Result<CowDataset<'a>, Error> {
    if arguments.has("groups") {
        dataset = dataset.with_groups(arguments.indices("groups")?);
    }
    if arguments.has("time") {
        dataset = dataset.with_times(arguments.numbers("time")?.to_vec());
    }
    if arguments.has("sample_weight") {
        dataset = dataset.with_weights(arguments.numbers("sample_weight")?.to_vec());
    }
    Ok(dataset)
}

/// The table under the names of some numeric `columns`, of which those with levels become categories.
fn table(x: Arguments<'_>, mut columns: Vec<Column>) -> Result<Table<'static>, Error> {
    if x.has("sparse") {
        let cells = sparse(x.within("sparse"), columns.len())?;
        return Ok(Table::sparse(columns, cells)?);
    }
    let rows = x.count("rows")?.unwrap_or(0);
    let mut values = Vec::new();
    for (column, (_, given)) in columns.iter_mut().zip(x.within("columns").each()) {
        // R counts levels from 1.
        let first_code = if given.has("levels") { 1.0 } else { 0.0 };
        if given.has("levels") {
            *column = Column::categorical(column.name(), given.texts("levels")?.to_vec());
        }
        check_length("values in a column", rows, given.numbers("values")?.len())?;
        values.push((given.numbers("values")?, first_code));
    }
    check_length("columns", columns.len(), values.len())?;
    let cell = |row: usize, column: usize| values[column].0[row] - values[column].1;
    let cells = Matrix::from_fn(rows, values.len(), cell);
    Ok(Table::with_infinities(columns, cells.view())?.select(&Vec::from_iter(0..rows)))
}

/// From the slots of the transpose of a `dgCMatrix`.
fn sparse(slots: Arguments<'_>, width: usize) -> Result<SparseMatrix, Error> {
    let (starts, columns, values) = (slots.numbers("p")?, slots.numbers("i")?, slots.numbers("x")?);
    let mut entries = columns.iter().map(|&column| column as usize).zip(values.iter().copied());
    let mut cells = SparseMatrix::of_width(width);
    for ends in starts.windows(2) {
        cells.push_row(&Vec::from_iter(entries.by_ref().take((ends[1] - ends[0]) as usize)))?;
    }
    Ok(cells)
}

/// New rows, whose columns R has put in the model's order.
pub(crate) fn new_rows(
    model: &FittedModel,
    arguments: &Arguments<'_>,
) -> Result<Table<'static>, Error> {
    let x = arguments.within("x");
    let Some((prototypes, _)) = model.prototypes() else {
        return table(x, model.numeric_columns());
    };
    let (entries, rows) = (x.numbers("dissimilarities")?, x.count("rows")?.unwrap_or(0));
    let table = model.to_prototypes(MatrixView::new(entries, rows, prototypes.len())?)?;
    Ok(table.select(&Vec::from_iter(0..rows)))
}

/// The same, with labels among the model's classes.
pub(crate) fn labelled(
    model: &FittedModel,
    arguments: &Arguments<'_>,
) -> Result<CowDataset<'static>, Error> {
    let y = arguments.within("y");
    let names = Vec::from_iter(y.texts("levels")?.iter().map(String::as_str));
    let labels = model.labels_from(&names, y.indices("values")?.into_iter())?;
    annotated(CowDataset::from_table(new_rows(model, arguments)?, labels), arguments)
}
