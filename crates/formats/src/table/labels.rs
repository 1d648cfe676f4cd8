//! Labels that come in a file of their own, and joining them to objects.

use std::slice::from_ref;

use foldhash::HashSet;
use steelyard_checks::is_id_name;

use super::annotations::Annotations;
use super::classes::LabelColumn;
use super::columns::{Names, Roles, as_argument, as_subject};
use crate::columns::layout::Kind;
use crate::columns::request::Reading;
use crate::columns::scan::Scan;
use crate::columns::words::Words;
use crate::error::{Result, counted, listed, quoted};
use crate::readers::file::TableFile;
use crate::readers::header::is_numbering;
use crate::text::number::is_number;
use crate::{ReadOptions, Source};

/// What is known about each object besides its features, in the objects' order.
pub(crate) struct Joined {
    pub(crate) labels: LabelColumn,
    /// The ID column's name and cells.
    pub(crate) ids: Option<(String, Words)>,
    pub(crate) annotations: Annotations,
}

/// A file of labels that has been read as text.
pub(crate) struct LabelsFile {
    file: TableFile,
    roles: Roles,
    scan: Scan,
}

/// Whether a column is the one without a name in which R and pandas write row names.
pub(crate) fn is_row_names(file: &TableFile, field: usize) -> bool {
    let column = &file.layout.fields[field];
    let is_unnamed = || !column.named && column.kind != Kind::SeemsBlank && file.layout.has_names();
    field == 0 && (column.name == "__index_level_0__" || is_unnamed())
}

/// Whether names are the `0`, `1`, `2` of pandas or the `V1`, `V2` of R, which are no IDs. Those
/// from 1 may be.
fn is_made_up(names: &[String]) -> bool {
    is_numbering(names) && names.first().is_some_and(|first| first != "1")
}

/// pandas stores no column for an index that counts from 0, so such a file cannot be joined to one
/// whose index is other numbers.
fn refuse_unstored_index(file: &TableFile, other: &TableFile) -> Result<()> {
    let mut theirs = other.layout.fields.iter();
    if !file.layout.has_range_index
        || !theirs.any(|field| field.is_index && field.kind == Kind::Whole)
    {
        return Ok(());
    }
    Err(file.place().ambiguous(format!(
        "its index counts the rows, while that of {} holds other numbers; save both with index=True to join them, or with index=False to take the labels in order",
        other.name()
    )))
}

impl LabelsFile {
    pub(crate) fn read(source: &Source, options: &ReadOptions) -> Result<Self> {
        let options = &ReadOptions {
            format: None,
            delimiter: None,
            decimal: None,
            skip: 0,
            ..options.clone()
        };
        let file = TableFile::open(source, options, &[])?;
        let roles = Roles::find(&file, options)?;
        let reading = |field: usize| {
            let is_unused = roles.dropped.contains(&field) && roles.described().all(|f| f != field);
            if is_unused { Reading::Skip } else { Reading::Text }
        };
        let plan: Vec<Reading> = (0..file.layout.fields.len()).map(reading).collect();
        let scan = file.scan(&plan, options.max_memory)?;
        Ok(Self { file, roles, scan })
    }

    /// Reads the labels of a table, and finds the roles of the table's own columns.
    pub(crate) fn beside(
        table: &TableFile,
        source: &Source,
        options: &ReadOptions,
    ) -> Result<(Self, Roles)> {
        let names = Names::of(table);
        let is_own =
            |name: &String| table.layout.has_names() && matches!(names.named(name), Ok(Some(_)));
        let own = |name: &Option<String>| name.clone().filter(is_own);
        let other = |name: &Option<String>| name.clone().filter(|name| !is_own(name));
        let (own_drops, other_drops) =
            options.drop.iter().cloned().partition(|list| names.find_all(from_ref(list)).is_ok());
        let ours = ReadOptions {
            drop: own_drops,
            label: None,
            group: None,
            id: own(&options.id),
            time: own(&options.time),
            weight: own(&options.weight),
            ..options.clone()
        };
        let mut theirs = ReadOptions {
            drop: other_drops,
            categorical: Vec::new(),
            trust: Default::default(),
            id: other(&options.id),
            time: other(&options.time),
            weight: other(&options.weight),
            ..options.clone()
        };
        theirs.keep.extend(ours.id.clone());
        let (mut labels, mut roles) = (Self::read(source, &theirs)?, Roles::find(table, &ours)?);
        refuse_unstored_index(table, &labels.file)?;
        refuse_unstored_index(&labels.file, table)?;

        // A column that both files name as IDs joins them, though it holds numbers.
        let their_names = Names::of(&labels.file);
        let shared = |field: usize| {
            let column = &table.layout.fields[field];
            if roles.id.map_or(!roles.is_free(field), |id| id != field) {
                return None;
            }
            let theirs = if is_row_names(table, field) {
                is_row_names(&labels.file, 0).then_some(0)?
            } else {
                let theirs =
                    their_names.named(&column.name).ok().flatten().filter(|_| column.named)?;
                let is_id = roles.id.is_some() || column.is_index || is_id_name(&column.name);
                (is_id || labels.could_be_key(theirs)).then_some(theirs)?
            };
            (labels.roles.id == Some(theirs) || labels.roles.is_free(theirs))
                .then_some((field, theirs))
        };
        if let Some((field, theirs)) = (0..table.layout.fields.len()).find_map(shared) {
            roles.id = Some(field);
            labels.roles.id.get_or_insert(theirs);
        }
        Ok((labels, roles))
    }

    /// Whether a column that the table has too could name its rows: it has no value twice, and
    /// comes first or holds no measurements.
    fn could_be_key(&self, field: usize) -> bool {
        if self.file.layout.fields.len() < 2 || !self.roles.is_free(field) {
            return false;
        }
        let spellings = || self.scan.words(field).spellings();
        let is_fraction = |text: &str| is_number(text) && text.contains(['.', ',']);
        let is_alone = self.file.layout.fields.len() == 2;
        spellings().len() == self.scan.rows
            && ((field == 0 && is_alone) || !spellings().any(is_fraction))
    }

    /// Whether it has a column of these names.
    pub(crate) fn has_ids(&self, names: &[String]) -> Result<bool> {
        Ok(self.key_column(names)?.is_some())
    }

    /// The labels of `objects` objects: by their `names` if the file has IDs too, else in order.
    pub(crate) fn join(
        mut self,
        objects: usize,
        names: Option<&[String]>,
        notices: &mut Vec<String>,
    ) -> Result<Joined> {
        let mut own_notices = self.file.layout.notices.clone();
        let key = names.map(|names| self.key_column(names)).transpose()?.flatten();
        let file_rows = match key.zip(names) {
            Some((field, names)) => self.rows_by_id(field, names, notices)?,
            None => self.rows_in_order(objects, names, notices)?,
        };
        self.roles.id = self.roles.id.or(key).or_else(|| self.evident_ids());
        let Self { file, mut roles, scan } = self;
        let label = roles.choose_label(&file, &mut own_notices)?;
        notices.extend(own_notices.iter().map(|notice| format!("{}: {notice}", file.name())));

        let annotations = Annotations::of(&file, &roles, &scan).joined(&file_rows);
        let column = |field: usize| {
            let mut words = scan.words(field).clone();
            words.join(&file_rows);
            words
        };
        let verbatim = roles.categorical.contains(&label);
        let labels = LabelColumn::new(&file, label, column(label), verbatim);
        let ids = roles.id.map(|field| (file.layout.fields[field].name.clone(), column(field)));
        Ok(Joined { labels, ids, annotations })
    }

    fn rows_in_order(
        &self,
        objects: usize,
        names: Option<&[String]>,
        notices: &mut Vec<String>,
    ) -> Result<Vec<Option<usize>>> {
        let (file, rows) = (&self.file, self.scan.rows);
        if rows == objects {
            let name = file.name();
            if self.roles.id.or_else(|| self.evident_ids()).is_some() {
                notices.push(format!(
                    "the objects have no IDs to match those in {name}, so its labels are taken in order"
                ));
            } else if names.is_some_and(|names| !is_numbering(names)) {
                notices.push(format!("{name} has no IDs, so its labels are taken in order"));
            }
            return Ok((0..objects).map(Some).collect());
        }
        let hint = match (rows.abs_diff(objects), file.layout.has_names()) {
            (1, true) if rows < objects => ", or --header no if the first line is a label",
            (1, false) if rows > objects => ", or --header yes if the first line is a name",
            _ => "",
        };
        Err(file.place().invalid(format!(
            "it has {} for {}; give one label for each, in the same order{hint}",
            counted(rows, "label"),
            counted(objects, "object")
        )))
    }

    /// A column without repeats, in a file that has another for the labels. It is named as IDs
    /// are, holds words, or comes first and holds whole numbers that do not merely count the rows.
    fn evident_ids(&self) -> Option<usize> {
        let fields = &self.file.layout.fields;
        let free: Vec<usize> = (0..fields.len()).filter(|&f| self.roles.is_free(f)).collect();
        if free.len() + usize::from(self.roles.label.is_some()) < 2 {
            return None;
        }
        let label = self.roles.clone().choose_label(&self.file, &mut Vec::new()).ok();
        free.into_iter().find(|&field| {
            let (column, words) = (&fields[field], self.scan.words(field));
            let is_whole = |text: &str| text.parse().is_ok_and(|value: f64| value.fract() == 0.0);
            let holds_serial_numbers = || {
                field == 0 && words.spellings().all(is_whole) && !is_numbering(&words.to_strings())
            };
            let is_spare = Some(field) != label;
            let holds_words = column.kind == Kind::SeemsText && (field == 0 || is_spare);
            self.scan.rows == words.spellings().len()
                && (column.is_index
                    || is_id_name(&column.name)
                    || holds_words
                    || (is_spare && holds_serial_numbers()))
        })
    }

    /// Refuses a table without IDs, one of whose numeric columns holds this file's IDs in another order.
    pub(crate) fn refuse_unjoined_ids(&self, table: &TableFile, scan: &Scan) -> Result<()> {
        let Some(key) = self.roles.id.or_else(|| self.evident_ids()) else { return Ok(()) };
        let as_bits = |id: &String| id.parse().ok().map(f64::to_bits);
        let ids: Vec<u64> = self.scan.words(key).to_strings().iter().flat_map(as_bits).collect();
        let known: HashSet<u64> = ids.iter().copied().collect();
        let holds_them = |&(slot, _): &(usize, &usize)| {
            let values = || scan.column(slot).map(f64::to_bits);
            let shared: HashSet<u64> = values().filter(|value| known.contains(value)).collect();
            2 * shared.len() > scan.rows && !values().eq(ids.iter().copied())
        };
        match scan.request.matrix_fields.iter().enumerate().find(holds_them) {
            None => Ok(()),
            Some((_, &field)) => Err(table.column_place(field).ambiguous(format!(
                "it holds the IDs of {} in another order; join the files by it with --id {}, or leave it out with --drop to take the labels in order",
                self.file.name(),
                as_argument(table, field)
            ))),
        }
    }

    /// The column that holds the objects' names, or `None` if the file does not try to name them.
    fn key_column(&self, names: &[String]) -> Result<Option<usize>> {
        let fields = &self.file.layout.fields;
        let (width, rows) = (fields.len(), self.scan.rows);
        let evident = self.roles.id.or_else(|| self.evident_ids());
        let mut best: Option<(usize, usize)> = None;
        for field in 0..width {
            let is_candidate = match self.roles.id {
                Some(id) => field == id,
                None => {
                    width > 1
                        && self.roles.label != Some(field)
                        && !self.roles.dropped.contains(&field)
                }
            };
            if !is_candidate {
                continue;
            }
            let words = self.scan.words(field);
            let found = names.iter().filter(|name| words.code_of(name).is_some()).count();
            // A measurement can equal a name that is a number. IDs match in bulk, and seldom repeat.
            let seldom_repeats = 2 * words.spellings().len() > rows;
            let is_first_and_unique = field == 0 && words.spellings().len() == rows;
            let is_key = (evident == Some(field) || is_first_and_unique && !is_numbering(names))
                || (seldom_repeats && 2 * found > names.len().min(rows));
            if is_key && found > best.map_or(0, |(_, most)| most) {
                best = Some((field, found));
            }
        }
        match (best, evident) {
            (Some((field, found)), _) => {
                self.refuse_renumbering(field, found, names)?;
                Ok(Some(field))
            }
            (None, Some(field)) if is_made_up(names) && fields[field].kind == Kind::SeemsText => {
                Ok(None)
            }
            (None, Some(field)) => Err(self.file.column_place(field).invalid(format!(
                "its IDs, such as {}, match none of the objects', such as {}; make them agree, name another column with --id, or take the labels in order by leaving the column out with --drop {}",
                quoted(self.scan.words(field).get(0)),
                quoted(&names[0]),
                as_argument(&self.file, field)
            ))),
            (None, None) => Ok(None),
        }
    }

    /// Rows that were numbered afresh in one of the files would be joined to other rows.
    fn refuse_renumbering(&self, field: usize, found: usize, names: &[String]) -> Result<()> {
        if found == names.len() || self.scan.rows != names.len() {
            return Ok(());
        }
        let mut ids = self.scan.words(field).to_strings();
        ids.sort_by_cached_key(|id| id.parse::<usize>().ok());
        let is_shifted = is_numbering(names) && is_numbering(&ids);
        let is_reset =
            is_row_names(&self.file, field) && (is_numbering(names) || is_numbering(&ids));
        if !is_shifted && !is_reset {
            return Ok(());
        }
        Err(self.file.column_place(field).ambiguous(format!(
            "only {found} of its {} row numbers are the objects' too, as if one file had been numbered afresh; number them alike, or remove the column to take the labels in order",
            names.len()
        )))
    }

    fn rows_by_id(
        &self,
        field: usize,
        names: &[String],
        notices: &mut Vec<String>,
    ) -> Result<Vec<Option<usize>>> {
        let (file, ids) = (&self.file, self.scan.words(field));
        let (counts, mut row_of) = (ids.counts(), vec![0; ids.spellings().len()]);
        ids.codes.iter().enumerate().for_each(|(row, &code)| row_of[code as usize] = row);
        let codes: Vec<Option<usize>> = names.iter().map(|name| ids.code_of(name)).collect();
        if let Some(&code) = codes.iter().flatten().find(|&&code| counts[code] > 1) {
            let problem =
                format!("the ID {} has more than one row; keep one", quoted(ids.spelling(code)));
            return Err(file.cell_place(row_of[code], field).invalid(problem));
        }
        let absent = || names.iter().zip(&codes).filter(|(_, code)| code.is_none());
        if absent().next().is_some() {
            notices.push(format!(
                "{} has no row, and so no label, for {}: {}",
                file.name(),
                counted(absent().count(), "object"),
                listed(absent().map(|(name, _)| quoted(name)))
            ));
        }
        let used = codes.iter().flatten().collect::<HashSet<_>>().len();
        if ids.codes.len() > used {
            notices.push(format!(
                "ignored {} of {} whose ID ({}) is not in the matrix or table",
                counted(ids.codes.len() - used, "row"),
                file.name(),
                as_subject(file, field)
            ));
        }
        Ok(codes.into_iter().map(|code| code.map(|code| row_of[code])).collect())
    }
}
