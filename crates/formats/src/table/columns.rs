//! Finding the columns that options name, and the label among them.

use foldhash::{HashMap, HashSet};
use steelyard_checks::Trust;
use steelyard_data::nearest_name;

use crate::ReadOptions;
use crate::columns::layout::Kind;
use crate::error::{Error, Result, counted, listed, quoted};
use crate::readers::file::TableFile;
use crate::text::spelling::{LABEL_NAMES, name_key};

/// Names that make a column the label beside the `class` that `predict` writes.
const TRUTH_NAMES: [&str; 4] = ["true_class", "label", "target", "y"];

/// A file's columns by name.
pub(crate) struct Names<'a> {
    file: &'a TableFile,
    exact: HashMap<&'a str, Vec<usize>>,
    loose: HashMap<String, Vec<usize>>,
    /// The most pieces into which commas cut a name.
    most_pieces: usize,
}

impl<'a> Names<'a> {
    pub(crate) fn of(file: &'a TableFile) -> Self {
        let pieces = file.layout.fields.iter().map(|field| field.name.split(',').count());
        let most_pieces = pieces.max().unwrap_or(1);
        let mut names =
            Self { file, exact: HashMap::default(), loose: HashMap::default(), most_pieces };
        let has_names = file.layout.has_names();
        for (place, field) in file.layout.fields.iter().enumerate() {
            // A made-up name gives way to the same name in the header.
            if field.named || !has_names {
                names.exact.entry(&field.name).or_default().push(place);
            }
            names.loose.entry(name_key(&field.name)).or_default().push(place);
        }
        names
    }

    fn only(&self, name: &str, places: Option<&Vec<usize>>) -> Result<Option<usize>> {
        match places.map(Vec::as_slice) {
            Some([first, second, ..]) => Err(self.file.place().ambiguous(format!(
                "columns {} and {} are both named {}; rename one, or leave it out with --drop {1}",
                first + 1,
                second + 1,
                quoted(name)
            ))),
            Some([place]) => Ok(Some(*place)),
            _ => Ok(None),
        }
    }

    /// The column of exactly this name.
    pub(crate) fn exactly(&self, name: &str) -> Result<Option<usize>> {
        self.only(name, self.exact.get(name))
    }

    /// The column of this name or, failing that, of another spelling of it.
    pub(crate) fn named(&self, name: &str) -> Result<Option<usize>> {
        match self.exactly(name)? {
            None => self.only(name, self.loose.get(&name_key(name))),
            found => Ok(found),
        }
    }

    /// The column that a user means by a name, or by a number from 1.
    pub(crate) fn find(&self, typed: &str) -> Result<usize> {
        let (typed, width) = (typed.trim(), self.file.layout.fields.len());
        let number = typed.parse::<usize>().ok().filter(|number| (1..=width).contains(number));
        let found = match number {
            Some(number) => self.exactly(typed)?.or(Some(number - 1)),
            None => self.named(typed)?,
        };
        found.ok_or_else(|| self.absent(&[typed]))
    }

    pub(crate) fn find_any(&self, typed: Option<&String>) -> Result<Option<usize>> {
        typed.map(|typed| self.find(typed)).transpose()
    }

    pub(crate) fn find_all(&self, typed: &[String]) -> Result<HashSet<usize>> {
        Ok(self.find_each(typed)?.into_iter().collect())
    }

    /// The columns of lists with commas between, in order. A comma may be part of a name.
    pub(crate) fn find_each(&self, lists: &[String]) -> Result<Vec<usize>> {
        let mut found = Vec::new();
        for list in lists {
            let pieces: Vec<&str> = list.split(',').collect();
            let mut rest = &pieces[..];
            while !rest.is_empty() {
                let is_name = |count: &usize| {
                    let name = rest[..*count].join(",");
                    self.exact.contains_key(name.trim())
                        || self.loose.contains_key(&name_key(&name))
                };
                let longest = (2..=rest.len().min(self.most_pieces)).rfind(is_name).unwrap_or(1);
                found.push(self.find(&rest[..longest].join(","))?);
                rest = &rest[longest..];
            }
        }
        Ok(found)
    }

    /// The error for columns that are not there.
    pub(crate) fn absent(&self, wanted: &[&str]) -> Error {
        let fields = &self.file.layout.fields;
        let names = || fields.iter().filter(|field| field.named).map(|field| field.name.as_str());
        let all = listed(names().map(quoted));
        let advice = match wanted.first().and_then(|name| nearest_name(name, names())) {
            Some(nearest) => format!("did you mean {}? Its columns are {all}", quoted(nearest)),
            None if all.is_empty() => {
                format!("it has no header and {}, numbered from 1", counted(fields.len(), "column"))
            }
            None => format!("its columns are {all}"),
        };
        let names = listed(wanted.iter().map(|name| quoted(name)));
        Error::NoSuchColumn { file: self.file.name().to_owned(), names, advice }
    }
}

/// The columns that options give a part.
#[derive(Debug, Clone)]
pub(crate) struct Roles {
    pub(crate) label: Option<usize>,
    pub(crate) id: Option<usize>,
    pub(crate) group: Option<usize>,
    pub(crate) time: Option<usize>,
    pub(crate) weight: Option<usize>,
    pub(crate) dropped: HashSet<usize>,
    pub(crate) categorical: HashSet<usize>,
    pub(crate) text: HashSet<usize>,
    pub(crate) trusted: HashSet<usize>,
}

impl Roles {
    pub(crate) fn find(file: &TableFile, options: &ReadOptions) -> Result<Self> {
        let names = Names::of(file);
        let mut roles = Self {
            label: names.find_any(options.label.as_ref())?,
            id: names.find_any(options.id.as_ref())?,
            group: names.find_any(options.group.as_ref())?,
            time: names.find_any(options.time.as_ref())?,
            weight: names.find_any(options.weight.as_ref())?,
            dropped: names.find_all(&options.drop)?,
            categorical: names.find_all(&options.categorical)?,
            text: names.find_all(&options.text)?,
            trusted: match &options.trust {
                Trust::Columns(typed) => names.find_all(typed)?,
                Trust::All => (0..file.layout.fields.len()).collect(),
            },
        };
        if let Some(label) = roles.label {
            let others = [
                ("--id", roles.id == Some(label)),
                ("--group", roles.group == Some(label)),
                ("--time", roles.time == Some(label)),
                ("--weight", roles.weight == Some(label)),
                ("--drop", roles.dropped.contains(&label)),
            ];
            if let Some((flag, _)) = others.iter().find(|(_, clashes)| *clashes) {
                let problem =
                    format!("both --label and {flag} name this column; change one of them");
                return Err(file.column_place(label).invalid(problem));
            }
        }
        let fields = &file.layout.fields;
        roles.dropped.extend((0..fields.len()).filter(|&field| fields[field].kind == Kind::Nested));
        Ok(roles)
    }

    /// The columns whose cells are needed as text.
    pub(crate) fn described(&self) -> impl Iterator<Item = usize> + use<> {
        [self.label, self.id, self.group, self.time, self.weight].into_iter().flatten()
    }

    /// Whether a column has no part yet.
    pub(crate) fn is_free(&self, field: usize) -> bool {
        self.described().all(|other| other != field) && !self.dropped.contains(&field)
    }

    /// The columns that could be the label.
    fn candidates(&self, file: &TableFile) -> Vec<usize> {
        let fields = &file.layout.fields;
        let usable = |field: usize| !matches!(fields[field].kind, Kind::SeemsBlank | Kind::Unused);
        (0..fields.len()).filter(|&field| usable(field) && self.is_free(field)).collect()
    }

    /// The first candidate that has one of `names`, the earlier names first.
    fn candidate_named(&self, file: &TableFile, names: &[&str]) -> Option<usize> {
        let candidates = self.candidates(file);
        names.iter().find_map(|name| {
            let is_named =
                |field: &usize| file.layout.fields[*field].name.eq_ignore_ascii_case(name);
            candidates.iter().copied().find(is_named)
        })
    }

    /// The label column, which is chosen and told now if no option named it.
    pub(crate) fn choose_label(
        &mut self,
        file: &TableFile,
        notices: &mut Vec<String>,
    ) -> Result<usize> {
        if let Some(label) = self.label {
            return Ok(label);
        }
        let own = file.layout.own_label.filter(|&field| self.is_free(field));
        let known = own.or_else(|| self.candidate_named(file, &LABEL_NAMES));
        let last = || self.candidates(file).into_iter().rfind(|&f| !file.layout.fields[f].is_index);
        let label = known.or_else(last).ok_or_else(|| {
            file.place().invalid("no column is left for the labels; name one with --label")
        })?;
        let column = &file.layout.fields[label];
        let which = match known {
            Some(_) => as_subject(file, label),
            None if column.named => format!("the last column, {}", quoted(&column.name)),
            None => "the last column".to_owned(),
        };
        if file.layout.fields.len() > 1 {
            notices.push(format!("the label is {which}; --label chooses another"));
        }
        self.label = Some(label);
        Ok(label)
    }

    /// The column of true classes, in a file that may also hold the classes that `predict` wrote.
    pub(crate) fn choose_truth(
        &mut self,
        file: &TableFile,
        notices: &mut Vec<String>,
    ) -> Result<usize> {
        let place_of = |name| file.layout.fields.iter().position(|field| field.name == name);
        let (Some(_), Some(_), Some(predicted)) =
            (place_of("score"), place_of("probability"), place_of("class"))
        else {
            return self.choose_label(file, notices);
        };
        if self.label == Some(predicted) {
            notices.push(
                "column 'class' stands beside 'score' and 'probability', as predict writes it; if it holds the model's own answers and not the truth, every figure below is false"
                    .to_owned(),
            );
        }
        if let Some(label) = self.label {
            return Ok(label);
        }
        let label = self.candidate_named(file, &TRUTH_NAMES).ok_or_else(|| {
            file.column_place(predicted).ambiguous(
                "it holds the classes that predict wrote, not the true ones; name the column of true classes with --label (predict --keep carries it into the output)",
            )
        })?;
        notices.push(format!("the label is {}; --label chooses another", as_subject(file, label)));
        self.label = Some(label);
        Ok(label)
    }
}

/// A column as it is typed after a flag.
pub(crate) fn as_argument(file: &TableFile, field: usize) -> String {
    let title = file.layout.column_title(field);
    let is_awkward =
        title.contains(|c: char| c == '\'' || c.is_control()) || title.starts_with('-');
    if is_awkward || title.is_empty() || title.len() > 40 {
        (field + 1).to_string()
    } else if title.chars().all(|c| c.is_alphanumeric() || "_-.".contains(c)) {
        title
    } else {
        format!("'{title}'")
    }
}

/// A column as a notice calls it.
pub(crate) fn as_subject(file: &TableFile, field: usize) -> String {
    let column = &file.layout.fields[field];
    format!("column {}", if column.named { quoted(&column.name) } else { (field + 1).to_string() })
}
