use std::str::FromStr;

use steelyard_checks::Trust;
use steelyard_data::choose;
use steelyard_dissimilarity::{Conversion, Similarity};

use crate::error::{Error, Result, quoted};
use crate::{Source, available_memory};

/// How to read a file. Each field has a command-line flag of the same name, which messages cite.
///
/// A column is given by its name, or by its number from 1. Where labels come from a file of their
/// own, `label`, `group`, `header` and `sheet` describe that file, as do `time` and `weight` unless
/// the table itself has a column of that name.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct ReadOptions {
    /// The label column. By default the format's own, else one named `class`, `label`, `target`
    /// or `y`, else the last.
    pub label: Option<String>,
    /// The positive class. By default the rarer of two.
    pub positive: Option<String>,
    /// Columns to leave out. Here and in `categorical` and `keep`, an entry that is not itself a
    /// name may list several, with commas between.
    pub drop: Vec<String>,
    /// A column that names the rows and is no feature.
    pub id: Option<String>,
    /// A column whose equal values mark rows that belong together.
    pub group: Option<String>,
    /// What to do with missing cells.
    pub missing: Missing,
    /// A file of labels, for features that come without them.
    pub labels: Option<Source>,
    /// The most bytes that what is read may take. By default 80% of [`available_memory`].
    pub max_memory: u64,
    /// The file's format, where its content does not tell.
    pub format: Option<Format>,
    /// What separates cells.
    pub delimiter: Option<Delimiter>,
    /// Whether the first row names the columns.
    pub header: Option<Header>,
    /// The decimal mark. Giving it also allows thousands separators.
    pub decimal: Option<Decimal>,
    /// The encoding of text without a byte-order mark. By default UTF-8.
    pub encoding: Option<Encoding>,
    /// A workbook's sheet, by name or by number from 1.
    pub sheet: Option<String>,
    /// Columns whose values are categories, exactly as written, whatever they look like.
    pub categorical: Vec<String>,
    /// Columns of free text, whatever they look like.
    pub text: Vec<String>,
    /// How dates are written, for `strptime`, where no cell settles the order of day and month.
    pub date_format: Option<String>,
    /// The columns that are features as they are, though they look like IDs; or everything.
    pub trust: Trust,
    /// A column of numbers or dates that says when each row was observed. It is no feature.
    pub time: Option<String>,
    /// A column of the rows' own weights. It is no feature.
    pub weight: Option<String>,
    /// Columns whose cells each [`Batch`](crate::Batch) of new rows carries along as text.
    pub keep: Vec<String>,
    /// The spellings of a missing value, in place of the usual ones. An empty cell always is one.
    pub na: Option<Vec<String>>,
    /// Lines to skip at the top of a text file or a sheet, but not of a file of labels.
    pub skip: usize,
    /// Whether a table or matrix may have any number of classes though `positive` names none. The
    /// rarest is then positive.
    pub any_classes: bool,
    /// Whether a large LIBSVM or sparse ARFF file that is mostly zeros gives a
    /// [sparse](steelyard_data::Table::sparse) table.
    pub keep_sparse: bool,
    /// Further classes that are pooled with `positive`.
    pub also_positive: Vec<String>,
    /// Whether every class is its own. They are then numbered from the rarest.
    pub multiclass: bool,
    /// For [`read_labelled`](crate::read_labelled): the classes of a model that has many, by code.
    pub model_classes: Vec<String>,
    /// For [`read_matrix`](crate::read_matrix): it holds similarities, which are converted so.
    pub similarity: Option<Similarity>,
    /// For new objects' rows: they hold similarities to the prototypes, which are converted so.
    pub model_conversion: Option<Conversion>,
}

impl Default for ReadOptions {
    fn default() -> Self {
        Self {
            label: None,
            positive: None,
            drop: Vec::new(),
            id: None,
            group: None,
            missing: Missing::default(),
            labels: None,
            max_memory: available_memory() / 5 * 4,
            format: None,
            delimiter: None,
            header: None,
            decimal: None,
            encoding: None,
            sheet: None,
            categorical: Vec::new(),
            text: Vec::new(),
            date_format: None,
            trust: Trust::default(),
            time: None,
            weight: None,
            keep: Vec::new(),
            na: None,
            skip: 0,
            any_classes: false,
            keep_sparse: false,
            also_positive: Vec::new(),
            multiclass: false,
            model_classes: Vec::new(),
            similarity: None,
            model_conversion: None,
        }
    }
}

impl ReadOptions {
    /// Names the label column.
    #[must_use]
    pub fn label(self, column: impl Into<String>) -> Self {
        Self { label: Some(column.into()), ..self }
    }

    /// Names the positive class, and any others that are pooled with it. No names change nothing.
    #[must_use]
    pub fn positive(self, classes: &[impl AsRef<str>]) -> Self {
        let mut names = classes.iter().map(|name| name.as_ref().to_owned());
        let Some(first) = names.next() else { return self };
        Self { positive: Some(first), also_positive: names.collect(), ..self }
    }

    /// Names the column of groups.
    #[must_use]
    pub fn group(self, column: impl Into<String>) -> Self {
        Self { group: Some(column.into()), ..self }
    }

    /// Names the column of times.
    #[must_use]
    pub fn time(self, column: impl Into<String>) -> Self {
        Self { time: Some(column.into()), ..self }
    }

    /// Names the column of weights.
    #[must_use]
    pub fn weight(self, column: impl Into<String>) -> Self {
        Self { weight: Some(column.into()), ..self }
    }
}

/// What to do with missing cells.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
#[non_exhaustive]
pub enum Missing {
    /// Keep them as NaN, for the caller to fill in.
    #[default]
    Impute,
    /// Leave out their rows.
    Drop,
    /// Refuse the file.
    Error,
}

impl FromStr for Missing {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let known = [("impute", Self::Impute), ("drop", Self::Drop), ("error", Self::Error)];
        Ok(choose("treatment of missing values", text, &known)?)
    }
}

/// A file format. Any text format may also be compressed with gzip.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// CSV and its relatives.
    Delimited,
    /// Weka's format, dense or sparse.
    Arff,
    /// KEEL's variant of ARFF.
    Keel,
    /// A label, then `index:value` pairs.
    Libsvm,
    /// A NumPy array.
    Npy,
    /// An Excel workbook. It needs the `xlsx` feature.
    Xlsx,
    /// Apache Parquet. It needs the `parquet` feature.
    Parquet,
}

impl FromStr for Format {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let known = [
            ("csv", Self::Delimited),
            ("tsv", Self::Delimited),
            ("arff", Self::Arff),
            ("keel", Self::Keel),
            ("libsvm", Self::Libsvm),
            ("npy", Self::Npy),
            ("xlsx", Self::Xlsx),
            ("parquet", Self::Parquet),
        ];
        Ok(choose("format", text, &known)?)
    }
}

/// What separates the cells of delimited text.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Delimiter {
    /// `,`
    Comma,
    /// `;`
    Semicolon,
    /// One tab.
    Tab,
    /// `|`
    Pipe,
    /// Any run of spaces and tabs.
    Space,
}

impl Delimiter {
    pub(crate) fn byte(self) -> u8 {
        match self {
            Self::Comma => b',',
            Self::Semicolon => b';',
            Self::Tab => b'\t',
            Self::Pipe => b'|',
            Self::Space => b' ',
        }
    }
}

impl FromStr for Delimiter {
    type Err = Error;

    /// Takes the character itself, or its name.
    fn from_str(text: &str) -> Result<Self> {
        let known = [
            ("comma", Self::Comma),
            ("semicolon", Self::Semicolon),
            ("tab", Self::Tab),
            ("pipe", Self::Pipe),
            ("space", Self::Space),
        ];
        let text = if text == r"\t" { "\t" } else { text };
        match known.iter().find(|(_, delimiter)| text.as_bytes() == [delimiter.byte()]) {
            Some(&(_, delimiter)) => Ok(delimiter),
            None => Ok(choose("delimiter", text, &known)?),
        }
    }
}

/// Whether a table's first row names its columns.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Header {
    /// It does.
    Yes,
    /// It is data; the columns are named `x1`, `x2` and so on.
    No,
}

impl FromStr for Header {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Ok(choose("answer to --header", text, &[("yes", Self::Yes), ("no", Self::No)])?)
    }
}

/// The decimal mark.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Decimal {
    /// As in 1.5.
    Point,
    /// As in 1,5.
    Comma,
}

impl Decimal {
    pub(crate) fn character(self) -> char {
        if self == Self::Point { '.' } else { ',' }
    }

    pub(crate) fn other(self) -> Self {
        if self == Self::Point { Self::Comma } else { Self::Point }
    }
}

impl FromStr for Decimal {
    type Err = Error;

    /// Takes the character itself, or its name.
    fn from_str(text: &str) -> Result<Self> {
        match text {
            "." => Ok(Self::Point),
            "," => Ok(Self::Comma),
            _ => {
                Ok(choose("decimal mark", text, &[("point", Self::Point), ("comma", Self::Comma)])?)
            }
        }
    }
}

/// A text encoding, parsed from a label such as `windows-1252`, `latin1` or `shift_jis`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Encoding(pub(crate) &'static encoding_rs::Encoding);

impl FromStr for Encoding {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        encoding_rs::Encoding::for_label_no_replacement(text.as_bytes()).map(Self).ok_or_else(|| {
            Error::Argument(format!(
                "unknown encoding {}; give one such as utf-8, windows-1252, latin1, utf-16le or shift_jis",
                quoted(text)
            ))
        })
    }
}
