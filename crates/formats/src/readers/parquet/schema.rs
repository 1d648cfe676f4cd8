//! The columns of a Parquet table, and where each part keeps them.

use base64::prelude::{BASE64_STANDARD, Engine};
use foldhash::{HashMap, HashSet};
use parquet::basic::LogicalType;
use polars_arrow_format::ipc::{self, planus::ReadAsRoot};
use serde_json::Value;

use super::part::Part;
use super::types::ValueType;
use crate::columns::layout::{Field, Kind};
use crate::error::{Place, Result, quoted};
use crate::text::number::Notation;

/// What pandas calls an index without a name.
const UNNAMED_INDEX: &str = "__index_level_0__";
/// What a folder is called for the rows that have no value in its column.
pub(super) const NULL_PARTITION: &str = "__HIVE_DEFAULT_PARTITION__";

/// Where a part keeps a column.
#[derive(Debug, Clone, Copy)]
pub(super) enum Storage {
    /// In this leaf of its schema.
    Leaf(usize),
    /// In this one of its folders' names.
    Partition(usize),
    Nested,
}

/// What pandas says of the columns that it wrote.
#[derive(Default)]
struct Pandas {
    index: HashSet<String>,
    categorical: HashSet<String>,
    has_range_index: bool,
}

impl Pandas {
    fn of(part: &Part) -> Option<Self> {
        let mut entries = part.metadata.file_metadata().key_value_metadata()?.iter();
        let json = entries.find(|entry| entry.key == "pandas")?.value.as_ref()?;
        let metadata: Value = serde_json::from_str(json).ok()?;
        let items = |key: &str| metadata[key].as_array().into_iter().flatten();
        let name = |value: &Value| value.as_str().map(str::to_owned);
        let categorical = items("columns").filter(|column| column["pandas_type"] == "categorical");
        Some(Self {
            index: items("index_columns").filter_map(name).collect(),
            categorical: categorical.filter_map(|column| name(&column["field_name"])).collect(),
            has_range_index: items("index_columns").any(|index| index["kind"] == "range"),
        })
    }
}

pub(super) fn has_range_index(part: &Part) -> bool {
    Pandas::of(part).is_some_and(|pandas| pandas.has_range_index)
}

/// One part's columns: an unnamed index, those of one value a row, partitions, and the rest.
fn columns(part: &Part) -> Vec<(Field, Storage)> {
    let leaves = part.metadata.file_metadata().schema_descr().columns();
    let top_name = |leaf: usize| leaves[leaf].path().parts().first().cloned().unwrap_or_default();
    // A group with a list in it, as Spark's vector, means nothing without that list.
    let nested =
        (0..leaves.len()).filter(|&leaf| ValueType::of(&leaves[leaf]) == ValueType::Nested);
    let nested: indexmap::IndexSet<String> = nested.map(top_name).collect();
    let pandas = Pandas::of(part).unwrap_or_default();
    let mut columns = Vec::new();
    for (leaf, column) in
        leaves.iter().enumerate().filter(|(leaf, _)| !nested.contains(&top_name(*leaf)))
    {
        let (name, value_type) = (column.path().string(), ValueType::of(column));
        let is_index = name == UNNAMED_INDEX || pandas.index.contains(&name);
        let kind = match value_type.kind() {
            // Such a column holds only nulls.
            _ if column.logical_type_ref() == Some(&LogicalType::Unknown) => Kind::SeemsNumeric,
            Kind::Whole | Kind::Numeric if !is_index && pandas.categorical.contains(&name) => {
                Kind::Categories
            }
            kind => kind,
        };
        let field =
            Field { is_index, stored_type: value_type.stored_type(), ..Field::named(name, kind) };
        columns.push((field, Storage::Leaf(leaf)));
    }
    columns.sort_by_key(|(field, _)| field.name != UNNAMED_INDEX);
    for (place, (name, value)) in part.partitions.iter().enumerate() {
        if columns.iter().all(|(field, _)| field.name != *name) {
            let is_word = value != NULL_PARTITION && Notation::POINT.parse(value).is_none();
            let kind = match is_word {
                true => Kind::SeemsText,
                false if pandas.categorical.contains(name) => Kind::Categories,
                false => Kind::SeemsNumeric,
            };
            columns.push((Field::named(name, kind), Storage::Partition(place)));
        }
    }
    columns
        .extend(nested.into_iter().map(|name| (Field::named(name, Kind::Nested), Storage::Nested)));
    columns
}

/// The unit of each column of durations. Parquet has no such type, so only Arrow's schema tells.
fn duration_units(part: &Part) -> Option<Vec<(String, ipc::TimeUnit)>> {
    let mut entries = part.metadata.file_metadata().key_value_metadata()?.iter();
    let encoded = entries.find(|entry| entry.key == "ARROW:schema")?.value.as_ref()?;
    let bytes = BASE64_STANDARD.decode(encoded).ok()?;
    // A marker and a length come before the message.
    let message = ipc::MessageRef::read_as_root(bytes.get(8..)?).ok()?;
    let ipc::MessageHeaderRef::Schema(schema) = message.header().ok()?? else { return None };
    let unit_of = |field: ipc::FieldRef<'_>| match field.type_().ok()?? {
        ipc::TypeRef::Duration(duration) => {
            Some((field.name().ok()??.to_owned(), duration.unit().ok()?))
        }
        _ => None,
    };
    Some(schema.fields().ok()??.iter().flatten().filter_map(unit_of).collect())
}

/// The kind of a column that two parts declare.
fn common_kind(first: &Kind, second: &Kind) -> Kind {
    match (first, second) {
        (Kind::Nested, _) | (_, Kind::Nested) => Kind::Nested,
        (Kind::Categories, _) | (_, Kind::Categories) => Kind::Categories,
        (Kind::SeemsText, _) | (_, Kind::SeemsText) => Kind::SeemsText,
        (Kind::SeemsNumeric, other) | (other, Kind::SeemsNumeric) => other.clone(),
        (Kind::Whole, Kind::Whole) => Kind::Whole,
        _ => Kind::Numeric,
    }
}

/// The table's columns and, for each part, where it keeps each. Parts are matched by name.
pub(super) fn unify(parts: &[Part]) -> Result<(Vec<Field>, Vec<Vec<Storage>>)> {
    let Some((first, others)) = parts.split_first() else { return Ok(Default::default()) };
    let (mut fields, first_storage): (Vec<Field>, Vec<Storage>) =
        columns(first).into_iter().unzip();
    let mut storage = vec![first_storage];
    let units = duration_units(first).unwrap_or_default();
    for part in others {
        if let Some((name, _)) =
            duration_units(part).into_iter().flatten().find(|unit| !units.contains(unit))
        {
            return Err(Place::file(&part.name).invalid(format!(
                "its durations in column {} have another unit than in {}; save every part with one unit",
                quoted(&name),
                first.name
            )));
        }
        let differs = |name: &str| {
            Place::file(&part.name).invalid(format!(
                "only one of it and {} has the column {}; give every part the same columns",
                first.name,
                quoted(name)
            ))
        };
        let mut own: HashMap<String, (Kind, Storage)> =
            columns(part).into_iter().map(|(field, at)| (field.name, (field.kind, at))).collect();
        let mut places = Vec::new();
        for field in &mut fields {
            let (kind, at) = own.remove(&field.name).ok_or_else(|| differs(&field.name))?;
            field.kind = common_kind(&field.kind, &kind);
            places.push(at);
        }
        if let Some(name) = own.keys().min() {
            return Err(differs(name));
        }
        storage.push(places);
    }
    Ok((fields, storage))
}
