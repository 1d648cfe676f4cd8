//! A rebalanced table as typed columns and rows, whatever format it goes to.

use std::borrow::Cow;
use std::io::Write;

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;
use steelyard_data::ColumnKind;

use super::new_row::{Features, NewRow};
use super::output::Output;
use crate::Loaded;
use crate::columns::cell::Meaning;
use crate::columns::layout::Kind;
use crate::columns::request::Reading;
use crate::columns::scan::Scan;
use crate::error::{Error, Result};
use crate::readers::file::TableFile;
use crate::source::changed;
use crate::table::spelled::Spelled;
use crate::text::number::is_number;

/// About how many cells one thread spells at a time,
const CELLS_PER_TASK: usize = 1 << 13;
/// and how many such tasks are held at once.
const TASKS_PER_WAVE: usize = 16;

/// A cell to write. Text in a numeric column is digits that must not be rounded, as an ID's.
#[derive(Debug, Clone, PartialEq)]
pub(super) enum Value<'a> {
    Missing,
    Number(f64),
    Text(Cow<'a, str>),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum Type<'a> {
    Real,
    Whole,
    Text,
    Nominal(Vec<&'a str>),
}

/// Where a column's cells come from, and so what a synthetic row holds there.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Part {
    /// This column of the data set's table.
    Feature(usize),
    /// The parent's class.
    Label,
    /// `synthetic-1` and so on, or nothing where IDs are numbers: any number could be someone's.
    Id,
    /// The parent's group, time or weight, so that the two stay on one side of a split.
    Inherited,
    /// Row numbers, which go on from this highest one.
    Numbering(f64),
    /// Nothing, since nothing was observed.
    Unused,
}

#[derive(Debug, Clone)]
pub(super) struct Column<'a> {
    pub(super) name: &'a str,
    pub(super) kind: Type<'a>,
    pub(super) part: Part,
    /// Its place in the file, unless it came with the labels.
    pub(super) field: Option<usize>,
}

/// A row to write.
pub(super) struct Row<'a> {
    /// The data set's row that it is, or that it was made from.
    pub(super) parent: usize,
    /// That row as the file has it, and its line end.
    pub(super) text: &'a str,
    pub(super) ending: &'a str,
    /// If it is synthetic, its number from 1 among such rows, and its features.
    pub(super) synthetic: Option<(usize, Features<'a>)>,
}

pub(super) struct Resampled<'a> {
    pub(super) file: &'a TableFile,
    /// In a format without records to copy, the cells of the columns that are no features.
    others: Option<Scan>,
    pub(super) loaded: &'a Loaded,
    kept: &'a [usize],
    added: &'a [NewRow<'a>],
}

fn read_others(loaded: &Loaded) -> Result<Scan> {
    let origin = &loaded.origin;
    let reading = |kind: &Kind| if *kind == Kind::Nested { Reading::Skip } else { Reading::Text };
    let mut plan: Vec<Reading> =
        origin.file.layout.fields.iter().map(|field| reading(&field.kind)).collect();
    origin
        .features
        .iter()
        .chain(&origin.roles.label)
        .for_each(|&field| plan[field] = Reading::Skip);
    origin.file.scan(&plan, origin.max_memory)
}

impl<'a> Resampled<'a> {
    pub(super) fn new(loaded: &'a Loaded, kept: &'a [usize], added: &'a [NewRow]) -> Result<Self> {
        let file = &loaded.origin.file;
        let others = file.text().is_none().then(|| read_others(loaded)).transpose()?;
        let this = Self { file, others, loaded, kept, added };
        let rows = loaded.file_rows.len();
        let mut all = kept.iter().copied().chain(added.iter().map(NewRow::parent));
        if let Some(row) = all.find(|&row| row >= rows) {
            return Err(steelyard_data::Error::NoSuchRow { row, rows }.into());
        }
        if !kept.is_sorted() {
            return Err(Error::Argument("the rows to keep must be in ascending order".to_owned()));
        }
        if !this.synthetic().all(|features| features.fit(loaded.dataset.table())) {
            return Err(Error::Argument(
                "a synthetic row does not fit the table's columns".to_owned(),
            ));
        }
        Ok(this)
    }

    pub(super) fn rows(&self) -> usize {
        self.kept.len() + self.added.len()
    }

    /// The features of each synthetic row.
    pub(super) fn synthetic(&self) -> impl Iterator<Item = Features<'a>> + use<'a> {
        self.added.iter().filter_map(NewRow::synthetic)
    }

    /// Every value of a numeric feature, in the data set and in the synthetic rows.
    pub(super) fn feature_values(&self, slot: usize) -> impl Iterator<Item = f64> + use<'a> {
        let table = self.loaded.dataset.table();
        let rows = (0..table.rows()).map(|row| Features::of(table, row)).chain(self.synthetic());
        rows.map(move |row| row.get(slot)).filter(|value| !value.is_nan())
    }

    /// The file's columns, then any that came with the labels.
    pub(super) fn columns(&self) -> Vec<Column<'a>> {
        let (loaded, origin) = (self.loaded, &self.loaded.origin);
        let classes =
            || Type::Nominal(loaded.classes.iter().map(|(name, _)| name.as_str()).collect());
        let mut columns = Vec::new();
        let inherited = [origin.roles.group, origin.roles.time, origin.roles.weight];
        let slots: HashMap<usize, usize> = origin.features.iter().copied().zip(0..).collect();
        let has_names = origin.file.layout.has_names();
        for (place, field) in origin.file.layout.fields.iter().enumerate() {
            let declared = match field.kind {
                Kind::Nested => continue,
                Kind::Whole => Type::Whole,
                Kind::Numeric => Type::Real,
                _ => Type::Text,
            };
            let numbering = origin.numberings.iter().find(|(field, _)| *field == place);
            let (part, kind) = match (slots.get(&place), numbering) {
                _ if inherited.contains(&Some(place)) => (Part::Inherited, declared),
                (Some(&slot), _) => (Part::Feature(slot), self.feature_type(slot, &field.kind)),
                (_, Some(&(_, highest))) => (Part::Numbering(highest), Type::Whole),
                _ if origin.roles.label == Some(place) => (Part::Label, classes()),
                _ if origin.roles.id == Some(place) => (Part::Id, declared),
                _ => (Part::Unused, declared),
            };
            // Row names keep their empty header, by which R, pandas and we know them.
            let unnamed =
                !field.named && has_names && !matches!(part, Part::Feature(_) | Part::Label);
            columns.push(Column {
                name: if unnamed { "" } else { &field.name },
                kind,
                part,
                field: Some(place),
            });
        }
        if origin.roles.label.is_none() {
            let mut add = |name, kind, part| columns.push(Column { name, kind, part, field: None });
            if origin.roles.id.is_none() && loaded.ids.is_some() {
                add("id", Type::Text, Part::Id);
            }
            for (name, _) in &origin.separate {
                add(name, Type::Text, Part::Inherited);
            }
            add("class", classes(), Part::Label);
        }
        columns
    }

    fn spelled(&self, slot: usize) -> Option<&'a Spelled> {
        self.loaded.origin.spelled.get(slot)?.as_ref()
    }

    /// A feature's `cell` in a row that is `parent`, or was made from it.
    fn feature_value(&self, slot: usize, parent: usize, cell: f64) -> Value<'a> {
        if let Some(spelled) = self.spelled(slot) {
            let text = spelled.spell(self.loaded.file_rows[parent], cell);
            return text.map_or(Value::Missing, |text| Value::Text(text.into()));
        }
        match self.loaded.dataset.table().columns()[slot].levels() {
            _ if cell.is_nan() => Value::Missing,
            Some(levels) => Value::Text(levels[cell as usize].as_str().into()),
            None => Value::Number(cell),
        }
    }

    fn feature_type(&self, slot: usize, declared: &Kind) -> Type<'a> {
        let is_whole = |value: f64| value.fract() == 0.0 && value.abs() < 1e15;
        let column = &self.loaded.dataset.table().columns()[slot];
        let is_spelled =
            self.spelled(slot).is_some() && !matches!(declared, Kind::Numeric | Kind::Whole);
        match column.levels() {
            _ if is_spelled || column.kind() == ColumnKind::Text => Type::Text,
            Some(levels) => Type::Nominal(levels.iter().map(String::as_str).collect()),
            None if *declared != Kind::Numeric && self.feature_values(slot).all(is_whole) => {
                Type::Whole
            }
            None => Type::Real,
        }
    }

    /// Visits the kept rows, and then the added ones.
    pub(super) fn for_each(&self, mut visit: impl FnMut(Row) -> Result<()>) -> Result<()> {
        let (parents, ending) = self.for_each_kept(&mut visit)?;
        self.added_rows(&parents, &ending).try_for_each(visit)
    }

    fn added_rows<'r>(
        &'r self,
        parents: &'r HashMap<usize, String>,
        ending: &'r str,
    ) -> impl Iterator<Item = Row<'r>> {
        let mut numbers = 1..;
        self.added.iter().map(move |row| {
            let synthetic = row.synthetic().and_then(|features| Some((numbers.next()?, features)));
            let parent = row.parent();
            let text = parents.get(&self.loaded.file_rows[parent]).map_or("", String::as_str);
            Row { parent, text, ending, synthetic }
        })
    }

    /// Writes every row as `spell` appends it to a text. The added rows, which take the most
    /// spelling, are spelled on all threads while the earlier ones are written.
    pub(super) fn write_text(
        &self,
        out: &mut Output,
        spell: impl Fn(&Row, &mut String) -> Result<()> + Sync,
    ) -> Result<()> {
        let mut line = String::new();
        let (parents, ending) = self.for_each_kept(|row| {
            line.clear();
            spell(&row, &mut line)?;
            Ok(out.write_all(line.as_bytes())?)
        })?;
        let spell_all = |rows: &[Row]| {
            let mut text = String::new();
            rows.iter().try_for_each(|row| spell(row, &mut text)).map(|()| text)
        };
        let rows_per_task = CELLS_PER_TASK.div_ceil(self.file.layout.fields.len());
        let (mut added, mut spelled) = (self.added_rows(&parents, &ending), Vec::<String>::new());
        loop {
            let wave: Vec<Row> = added.by_ref().take(TASKS_PER_WAVE * rows_per_task).collect();
            let (written, next) = rayon::join(
                || spelled.iter().try_for_each(|text| out.write_all(text.as_bytes())),
                || wave.par_chunks(rows_per_task).map(spell_all).collect::<Result<Vec<_>>>(),
            );
            written?;
            if wave.is_empty() {
                return Ok(());
            }
            spelled = next?;
        }
    }

    /// Visits the kept rows, reading a text file again. Gives the records that added rows come
    /// from, by their row in the file, and the file's line end.
    fn for_each_kept(
        &self,
        mut visit: impl FnMut(Row) -> Result<()>,
    ) -> Result<(HashMap<usize, String>, String)> {
        let (mut parents, mut ending) = (HashMap::default(), "\n".to_owned());
        let mut kept = self.kept.iter().copied().peekable();
        let Some(table) = self.file.text() else {
            kept.try_for_each(|parent| {
                visit(Row { parent, text: "", ending: &ending, synthetic: None })
            })?;
            return Ok((parents, ending));
        };
        let (file_rows, mut file_row) = (&self.loaded.file_rows, 0);
        let wanted: HashSet<usize> = self.added.iter().map(|row| file_rows[row.parent()]).collect();
        for block in table.blocks()? {
            for record in table.rows(&block?)? {
                if !record.ending.is_empty() {
                    record.ending.clone_into(&mut ending);
                }
                while let Some(parent) = kept.next_if(|&row| file_rows[row] == file_row) {
                    visit(Row { parent, text: record.text, ending: &ending, synthetic: None })?;
                }
                if wanted.contains(&file_row) {
                    parents.insert(file_row, record.text.to_owned());
                }
                file_row += 1;
            }
        }
        if file_row != self.loaded.origin.rows_in_file {
            return Err(changed(self.file.place()));
        }
        Ok((parents, ending))
    }

    pub(super) fn class_of(&self, row: &Row) -> &'a str {
        &self.loaded.classes[self.loaded.origin.class_of_row[row.parent] as usize].0
    }

    /// A row's cells in the given columns.
    pub(super) fn values<'r>(
        &'r self,
        columns: &'r [Column],
        row: &Row<'r>,
    ) -> Result<Vec<Value<'r>>> {
        let (loaded, parent) = (self.loaded, row.parent);
        let in_file = |column: &Column| {
            !matches!(column.part, Part::Feature(_) | Part::Label) && column.field.is_some()
        };
        let layout = &self.file.layout;
        let cells = match self.file.text() {
            Some(table) if columns.iter().any(in_file) => table.cells(&layout.fields, row.text)?,
            _ => Vec::new(),
        };
        let features = row
            .synthetic
            .map_or(Features::of(loaded.dataset.table(), parent), |(_, own)| own)
            .written_out();
        // A cell as the file spells it, unless it is missing.
        let written = |column: &Column| {
            let (text, meaning) = match (column.field, &self.others) {
                (Some(field), Some(scan)) => {
                    let words = scan.words(field);
                    let code = words.codes[loaded.file_rows[parent]] as usize;
                    (words.spelling(code).into(), words.meaning(code))
                }
                (Some(field), None) => layout.spell(field, &cells[field]),
                (None, _) if column.part == Part::Id => {
                    (loaded.ids.as_ref()?[parent].as_str().into(), Meaning::Value)
                }
                (None, _) => {
                    let (_, cells) =
                        loaded.origin.separate.iter().find(|(name, _)| name == column.name)?;
                    (cells[parent].as_str().into(), Meaning::Value)
                }
            };
            (meaning != Meaning::Gap && !text.is_empty()).then(|| text.into_owned())
        };
        let is_nominal = |column: &Column| {
            column.field.is_some_and(|field| {
                matches!(self.file.layout.fields[field].kind, Kind::Nominal(_))
            })
        };
        let value = |column: &'r Column| match (column.part, &column.kind, row.synthetic) {
            (Part::Feature(slot), ..) => self.feature_value(slot, parent, features[slot]),
            (Part::Label, ..) => Value::Text(self.class_of(row).into()),
            (Part::Numbering(highest), _, Some((number, _))) => {
                Value::Number(highest + number as f64)
            }
            (Part::Id, Type::Text, Some((number, _)))
                if !written(column).is_some_and(|id| is_number(&id)) && !is_nominal(column) =>
            {
                Value::Text(format!("synthetic-{number}").into())
            }
            (Part::Id | Part::Unused, _, Some(_)) => Value::Missing,
            _ => written(column).map_or(Value::Missing, |cell| Value::Text(cell.into())),
        };
        Ok(columns.iter().map(value).collect())
    }
}
