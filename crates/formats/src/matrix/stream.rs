//! Reading new objects' dissimilarities to a model's prototypes.

use steelyard_data::Column;

use super::new_pairs::{self, OWN_SIMILARITY};
use crate::columns::layout::Kind;
use crate::error::{Error, Result, counted};
use crate::readers::header::is_numbering;
use crate::table::columns::Names;
use crate::table::dataset::{Loaded, Opened};
use crate::table::labelled::read_selected;
use crate::table::selection::{Demand, NO_OWN_SIMILARITY, OwnSimilarity, Selection, Similarities};
use crate::table::stream::Batches;
use crate::text::number::is_number;
use crate::{ReadOptions, Source};

/// A training object to which a model needs each new object's dissimilarity.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Prototype {
    /// Its place from 0 among the training objects.
    pub index: usize,
    /// Its ID, if the training objects had IDs.
    pub id: Option<String>,
}

/// Reads a matrix of new objects (rows) against the prototypes, or against all training objects.
///
/// Columns are matched by ID where both sides have IDs, and else by position. Each batch has one
/// numeric column for each prototype.
///
/// # Errors
/// If the file cannot be opened, or its columns fit neither the prototypes nor the training
/// objects. Faults in rows, such as a negative entry, come from the iterator.
pub fn stream_dissimilarities(
    source: &Source,
    prototypes: &[Prototype],
    training_objects: usize,
    options: &ReadOptions,
) -> Result<Batches> {
    let (opened, selection) = select(source, None, prototypes, training_objects, options)?;
    Batches::new(opened, selection, options)
}

/// Reads such a matrix whole, with a file of `labels` for its rows, for a model whose positive and
/// negative `classes` have these names.
///
/// The data set has one numeric column for each prototype. Where both files have IDs, they are
/// joined by them. The classes are found as by [`read_labelled`](crate::read_labelled).
///
/// # Errors
/// As for [`stream_dissimilarities`] and [`read_labelled`](crate::read_labelled).
pub fn read_labelled_dissimilarities(
    source: &Source,
    labels: &Source,
    prototypes: &[Prototype],
    training_objects: usize,
    classes: (&str, &str),
    options: &ReadOptions,
) -> Result<Loaded> {
    let (opened, selection) = select(source, Some(labels), prototypes, training_objects, options)?;
    read_selected(opened, &selection, classes, options)
}

/// Opens a matrix or, if the prototypes have `ids`, a list of pairs.
fn open(
    source: &Source,
    labels: Option<&Source>,
    ids: &[&str],
    options: &ReadOptions,
) -> Result<Opened> {
    let from_pairs =
        if ids.is_empty() { None } else { new_pairs::as_matrix(source, ids, options)? };
    let Some((matrix, notice)) = from_pairs else {
        return Opened::new(source, labels, options, ids);
    };
    let as_written =
        ReadOptions { format: None, delimiter: None, decimal: None, skip: 0, ..options.clone() };
    let mut opened = Opened::new(&matrix, labels, &as_written, ids)?;
    opened.notices.push(notice);
    Ok(opened)
}

/// Opens the file and finds each prototype's column.
fn select(
    source: &Source,
    labels: Option<&Source>,
    prototypes: &[Prototype],
    training_objects: usize,
    options: &ReadOptions,
) -> Result<(Opened, Selection)> {
    if let Some(Prototype { index, .. }) = prototypes.iter().find(|p| p.index >= training_objects) {
        let problem =
            format!("there is no prototype {index} among {training_objects} training objects");
        return Err(Error::Argument(problem));
    }
    let ids: Option<Vec<&str>> =
        prototypes.iter().map(|prototype| prototype.id.as_deref()).collect();
    let mut opened = open(source, labels, ids.as_deref().unwrap_or_default(), options)?;
    let Opened { file, roles, notices, .. } = &mut opened;
    let (names, fields) = (Names::of(file), &file.layout.fields);
    let has_row_names = fields.first().is_some_and(|first| {
        first.kind == Kind::SeemsText || (file.layout.has_names() && !first.named)
    });
    let row_names = fields.iter().position(|field| field.is_index).or(has_row_names.then_some(0));
    roles.id = roles.id.or(row_names.filter(|&field| roles.is_free(field)));
    roles.dropped.extend(names.find_all(&options.keep)?);
    let own_column = options
        .model_conversion
        .as_ref()
        .map(|_| names.named(OWN_SIMILARITY))
        .transpose()?
        .flatten();
    roles.dropped.extend(own_column);
    let free: Vec<usize> = (0..fields.len()).filter(|&field| roles.is_free(field)).collect();
    let mut similarities = None;
    if let Some(conversion) = options.model_conversion.clone() {
        let own = match (own_column, conversion.constant, roles.id) {
            (Some(field), ..) => OwnSimilarity::Column(field),
            (_, Some(value), _) => OwnSimilarity::Constant(value),
            (.., Some(id)) if file.layout.has_names() => {
                OwnSimilarity::Diagonal { id, columns: free.clone() }
            }
            _ => return Err(file.place().invalid(NO_OWN_SIMILARITY)),
        };
        similarities = Some(Similarities { conversion, own });
    }

    let mut by_id = None;
    if let Some(ids) = ids.filter(|_| file.layout.has_names()) {
        let found: Vec<_> = ids.iter().map(|id| names.exactly(id)).collect::<Result<_>>()?;
        by_id = found.iter().copied().collect::<Option<Vec<usize>>>();
        let header: Vec<String> = free.iter().map(|&field| fields[field].name.clone()).collect();
        // Names such as 1, 2, 3 only number the columns, unless the model's IDs are numbers too.
        let both_numbers =
            ids.iter().copied().chain(header.first().map(String::as_str)).all(is_number);
        if by_id.is_none() && (both_numbers || !is_numbering(&header)) {
            let absent = ids.iter().zip(&found).filter(|(_, found)| found.is_none());
            return Err(names.absent(&absent.map(|(id, _)| *id).collect::<Vec<_>>()));
        }
    }
    let picked = match by_id {
        Some(picked) => picked,
        None if free.len() == training_objects => {
            prototypes.iter().map(|p| free[p.index]).collect()
        }
        None if free.len() == prototypes.len() => {
            notices.push(
                "the columns are taken to be the model's prototypes, in its order".to_owned(),
            );
            free
        }
        None => {
            return Err(file.place().invalid(format!(
                "it has {} of numbers; give one for each of the model's {}, or for each of its {}, and name any column of IDs with --id",
                counted(free.len(), "column"),
                counted(prototypes.len(), "prototype"),
                counted(training_objects, "training object")
            )));
        }
    };
    let column = |prototype: &Prototype| {
        Column::numeric(prototype.id.clone().unwrap_or_else(|| format!("x{}", prototype.index + 1)))
    };
    let wanted = prototypes.iter().map(column).zip(picked).collect();
    Ok((opened, Selection { wanted, demand: Demand::Dissimilarity, similarities }))
}
