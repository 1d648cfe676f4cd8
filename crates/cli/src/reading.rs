//! Flags that say how a file is read.

use clap::Args;
use steelyard::formats::{
    Decimal, Delimiter, Encoding, Format, Header, Missing, ReadOptions, parse_size,
};

use crate::address_space;

/// How any file is read.
#[derive(Args)]
#[command(next_help_heading = "Reading")]
pub(crate) struct Reading {
    /// Columns to leave out, by name or by number from 1, with commas between
    #[arg(long, value_name = "COLUMNS")]
    drop: Vec<String>,
    /// impute (from training rows), drop or error [default: impute]
    #[arg(long, value_name = "HOW")]
    missing: Option<Missing>,
    /// The spellings of a missing value, with commas between, in place of the usual ones; an empty
    /// cell always is one [default: NA, ?, NaN, null and the like]
    #[arg(long, value_name = "VALUES", allow_hyphen_values = true)]
    na: Vec<String>,
    /// Lines to skip at the top of a text file or a sheet
    #[arg(long, value_name = "N")]
    skip: Option<usize>,
    /// csv, tsv, arff, keel, libsvm, npy, xlsx or parquet [default: by content]
    #[arg(long)]
    format: Option<Format>,
    /// comma, semicolon, tab, pipe or space [default: by content]
    #[arg(long)]
    delimiter: Option<Delimiter>,
    /// Whether the first row names the columns [default: by content]
    #[arg(long, value_name = "yes|no")]
    header: Option<Header>,
    /// The decimal mark: point or comma [default: by content]
    #[arg(long, value_name = "MARK")]
    decimal: Option<Decimal>,
    /// How dates are written, where day and month could be swapped, such as '%d/%m/%Y' [default: by
    /// content]
    #[arg(long, value_name = "FORMAT")]
    date_format: Option<String>,
    /// The text's encoding, such as windows-1252 [default: utf-8]
    #[arg(long)]
    encoding: Option<Encoding>,
    /// A workbook's sheet, by name or by number from 1
    #[arg(long)]
    sheet: Option<String>,
    /// Refuse work that needs more, such as 4G [default: 80% of what is available]
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    max_memory: Option<u64>,
}

impl Reading {
    pub(crate) fn options(&self) -> ReadOptions {
        let mut options = ReadOptions::default();
        options.drop.clone_from(&self.drop);
        options.missing = self.missing.unwrap_or_default();
        let spellings = self.na.iter().flat_map(|list| list.split(',')).map(str::to_owned);
        options.na = (!self.na.is_empty()).then(|| spellings.collect());
        options.skip = self.skip.unwrap_or(0);
        options.format = self.format;
        options.delimiter = self.delimiter;
        options.header = self.header;
        options.decimal = self.decimal;
        options.date_format.clone_from(&self.date_format);
        options.encoding = self.encoding;
        options.sheet.clone_from(&self.sheet);
        options.max_memory =
            self.max_memory.unwrap_or(options.max_memory.min(address_space::room(0)));
        options
    }

    /// What --max-memory gives, or else at most `room`.
    pub(crate) fn memory_within(&self, room: u64) -> u64 {
        self.max_memory.unwrap_or(self.options().max_memory.min(room))
    }
}

/// Which column has the classes, and which class is rare.
#[derive(Args)]
#[command(next_help_heading = "Input")]
pub(crate) struct Classes {
    /// The column of classes, by name or by number from 1 [default: the format's own, else class,
    /// label, target or y, else the last]
    #[arg(long, value_name = "COLUMN")]
    pub(crate) label: Option<String>,
    /// The rare class; all others are negative. Repeat it to pool classes [default: the rarer of two]
    #[arg(long, value_name = "VALUE", allow_hyphen_values = true)]
    pub(crate) positive: Vec<String>,
}
