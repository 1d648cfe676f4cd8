//! What the tests share. Tables are compared as text, which shows a difference at a glance.

use std::fmt::Debug;
use std::io::Write;
use std::path::Path;
use std::sync::LazyLock;

use flate2::Compression;
use flate2::write::GzEncoder;
use steelyard_data::Table;
use steelyard_formats::{
    Error, Loaded, LoadedMatrix, NewRow, Output, ReadOptions, Source, read_dataset, write_resampled,
};

/// The table that `fixtures/make.py` saves, and that many tests spell in other ways.
pub(crate) const TRIAL_CSV: &str =
    "dose,visits,sex,class\n1.5,3,f,well\n2.25,0,m,ill\n,12,f,well\n-0.5,7,,well\n";
/// That table as [`shown`] gives it.
pub(crate) const TRIAL: &str =
    "dose visits sex | 1.5 3 'f' well | 2.25 0 'm' ill | NaN 12 'f' well | -0.5 7 NaN well";
/// The table on which `fixtures/make_typed.py` builds.
#[cfg(any(feature = "parquet", feature = "xlsx"))]
pub(crate) const DOSES: &str = "dose | 0.5 1 | 1.25 0 | 2 0 | 3.5 1 | 4 0 | 6.5 0";

pub(crate) fn source(content: impl AsRef<[u8]>) -> Source {
    Source::bytes("input", content.as_ref().to_vec())
}

pub(crate) fn fixture(name: &str) -> Source {
    Source::path(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name))
}

/// Options from flags, as in `--label 2 --header no`.
pub(crate) fn options(flags: &str) -> ReadOptions {
    // The default asks the system for its memory, which is slow.
    static DEFAULT: LazyLock<ReadOptions> = LazyLock::new(ReadOptions::default);
    let mut options = DEFAULT.clone();
    for &[flag, value] in flags.split_whitespace().collect::<Vec<_>>().as_chunks().0 {
        match flag {
            "--label" => options.label = Some(value.into()),
            "--positive" => options.positive = Some(value.into()),
            "--id" => options.id = Some(value.into()),
            "--group" => options.group = Some(value.into()),
            "--time" => options.time = Some(value.into()),
            "--weight" => options.weight = Some(value.into()),
            "--keep" => options.keep.push(value.into()),
            "--skip" => options.skip = value.parse().unwrap(),
            "--na" => options.na = Some(value.split(',').map(Into::into).collect()),
            "--sheet" => options.sheet = Some(value.into()),
            "--drop" => options.drop.push(value.into()),
            "--categorical" => options.categorical.push(value.into()),
            "--missing" => options.missing = value.parse().unwrap(),
            "--format" => options.format = Some(value.parse().unwrap()),
            "--header" => options.header = Some(value.parse().unwrap()),
            "--decimal" => options.decimal = Some(value.parse().unwrap()),
            "--encoding" => options.encoding = Some(value.parse().unwrap()),
            "--max-memory" => options.max_memory = steelyard_formats::parse_size(value).unwrap(),
            _ => panic!("unknown flag {flag}"),
        }
    }
    options
}

pub(crate) fn read(content: impl AsRef<[u8]>, flags: &str) -> Result<Loaded, Error> {
    read_dataset(&source(content), &options(flags))
}

/// A row's cells, with categories in quotes.
pub(crate) fn shown_row(table: &Table, row: usize) -> String {
    let cell = |(value, column): (&f64, &steelyard_data::Column)| match column.levels() {
        Some(levels) if !value.is_nan() => format!("'{}'", levels[*value as usize]),
        _ => value.to_string(),
    };
    table.cells().row(row).iter().zip(table.columns()).map(cell).collect::<Vec<_>>().join(" ")
}

/// The features' names, then each row with its class.
pub(crate) fn shown(loaded: &Loaded) -> String {
    let (table, labels) = (loaded.dataset.table(), loaded.dataset.labels());
    let names: Vec<_> = table.columns().iter().map(|column| column.name()).collect();
    let row = |row| format!("{} {}", shown_row(table, row), labels.name(labels.is_positive()[row]));
    [names.join(" ")].into_iter().chain((0..table.rows()).map(row)).collect::<Vec<_>>().join(" | ")
}

pub(crate) fn entries(loaded: &LoadedMatrix) -> Vec<Vec<f64>> {
    let objects = || 0..loaded.matrix.objects();
    objects().map(|from| objects().map(|to| loaded.matrix.get(from, to)).collect()).collect()
}

/// Checks that each input, read with its flags, gives its table.
#[track_caller]
pub(crate) fn assert_tables(cases: &[(&str, &str, &str)]) {
    for (content, flags, expected) in cases {
        let found = read(content, flags).map_or_else(|error| error.to_string(), |l| shown(&l));
        assert_eq!(found, *expected, "for {content:?}");
    }
}

/// Checks that the input is blamed, in a message that holds each of `parts`.
#[track_caller]
pub(crate) fn assert_refused<T: Debug>(result: Result<T, Error>, parts: &[&str]) {
    let error = result.expect_err(&format!("no refusal with {parts:?}"));
    let message = error.to_string();
    assert!(error.is_bad_input(), "{message}");
    assert!(parts.iter().all(|part| message.contains(part)), "{message:?} lacks one of {parts:?}");
}

#[track_caller]
pub(crate) fn assert_notice(notices: &[String], parts: &[&str]) {
    let fits = |notice: &String| parts.iter().all(|part| notice.contains(part));
    assert!(notices.iter().any(fits), "none of {notices:?} has {parts:?}");
}

pub(crate) fn gzip(content: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(content.as_ref()).unwrap();
    encoder.finish().unwrap()
}

/// What `write` puts in a file of the given name.
pub(crate) fn written<T>(
    name: &str,
    write: impl FnOnce(&mut Output) -> Result<T, Error>,
) -> Result<Vec<u8>, Error> {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join(name);
    let mut out = Output::create(Some(&path), &[])?;
    write(&mut out)?;
    out.finish()?;
    Ok(std::fs::read(path)?)
}

/// A table written again, with all of its rows and then the `added`, to a file of the given name.
pub(crate) fn rewritten(
    source: &Source,
    flags: &str,
    added: &[NewRow],
    name: &str,
) -> Result<Vec<u8>, Error> {
    let loaded = read_dataset(source, &options(flags))?;
    let all: Vec<usize> = (0..loaded.file_rows.len()).collect();
    written(name, |out| write_resampled(source, &loaded, &all, added, out))
}
