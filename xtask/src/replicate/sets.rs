//! The studies' data sets: finding them, and preparing them as the papers did.

use std::path::PathBuf;

use steelyard::data::{Dataset, Matrix, Table};
use steelyard::datasets::Example;
use steelyard::formats::{Missing, ReadOptions, Source, read_dataset};
use steelyard::report;

use super::chapter::{Finding, Outcome, line};
use crate::{Result, data};

/// A data set as a paper uses it.
#[derive(Clone, Copy)]
pub(super) struct Set {
    pub(super) name: &'static str,
    pub(super) file: &'static str,
    pub(super) positive: &'static str,
    /// The paper's rows and positives.
    pub(super) size: [usize; 2],
}

impl Set {
    pub(super) fn is_same_problem(&self, other: &Self) -> bool {
        (self.file, self.positive) == (other.file, other.positive)
    }
}

const fn set(
    name: &'static str,
    file: &'static str,
    positive: &'static str,
    size: [usize; 2],
) -> Set {
    Set { name, file, positive, size }
}

pub(super) const XUE: [Set; 10] = [
    set("Letter-a", "letter", "A", [20000, 789]),
    set("Satimage-3", "satimage", "3", [6435, 1358]),
    set("Waveform", "waveform", "1", [5000, 1647]),
    set("Image", "segment", "BRICKFACE", [2310, 330]),
    set("Vehicle", "vehicle", "van", [846, 199]),
    set("Pima", "pima", "1", [768, 268]),
    set("New-thyroid", "new-thyroid", "3", [215, 30]),
    set("Glass", "glass", "3", [214, 17]),
    set("Wine", "wine", "3", [178, 48]),
    set("Iris", "iris", "Iris-virginica", [150, 50]),
];

pub(super) const MILLAN: [Set; 8] = [
    set("Breast", "breast", "recurrence-events", [277, 81]),
    set("Ecoli", "ecoli", "imU", [336, 35]),
    set("German", "german", "2", [1000, 300]),
    set("Haberman", "haberman", "2", [306, 81]),
    set("Laryngeal2", "laryngeal2", "0", [692, 53]),
    set("Pima", "pima", "1", [768, 268]),
    set("Vehicle", "vehicle", "opel", [846, 212]),
    set("Yeast", "yeast", "NUC", [1484, 429]),
];

/// Where data sets are looked for: the user's folder, the bundle, and then the downloads.
pub(super) struct Shelf {
    given: Option<PathBuf>,
    downloads: PathBuf,
}

pub(super) struct Found {
    /// Its position in the list that was asked for.
    pub(super) place: usize,
    pub(super) set: Set,
    pub(super) dataset: Dataset<'static>,
    origin: &'static str,
}

/// The sets that are at hand, and those that are not.
pub(super) struct Stock {
    pub(super) found: Vec<Found>,
    missing: Vec<Set>,
}

impl Shelf {
    pub(super) fn new(given: Option<PathBuf>, downloads: PathBuf) -> Result<Self> {
        match given {
            Some(folder) if !folder.is_dir() => {
                Err(format!("--data {} is not a folder", folder.display()).into())
            }
            _ => Ok(Self { given, downloads }),
        }
    }

    pub(super) fn load(&self, sets: &[Set]) -> Result<Stock> {
        let mut stock = Stock { found: Vec::new(), missing: Vec::new() };
        for (place, &set) in sets.iter().enumerate() {
            match self.find(set.file)? {
                Some((source, origin)) => {
                    stock.found.push(Found { place, set, dataset: read(&source, set)?, origin })
                }
                None => stock.missing.push(set),
            }
        }
        Ok(stock)
    }

    fn find(&self, file: &str) -> Result<Option<(Source, &'static str)>> {
        let name = format!("{file}.csv");
        let within = |folder: &PathBuf| {
            Some(folder.join(&name)).filter(|path| path.exists()).map(Source::path)
        };
        if let Some(source) = self.given.as_ref().and_then(within) {
            return Ok(Some((source, "--data")));
        }
        if let Ok(example) = Example::named(file) {
            return Ok(Some((Source::bytes(&name, example.csv()?.into()), "bundled")));
        }
        Ok(within(&self.downloads).map(|source| (source, "downloaded")))
    }
}

fn read(source: &Source, set: Set) -> Result<Dataset<'static>> {
    let mut options = ReadOptions::default();
    options.positive = Some(set.positive.into());
    options.missing = Missing::Drop;
    let dataset = read_dataset(source, &options)?.dataset;
    let labels = dataset.labels();
    let ([rows, positives], found) = (set.size, [labels.rows(), labels.positives()]);
    if found != set.size {
        let (source, name) = (source.name(), set.name);
        return Err(format!(
            "{source} has {} complete rows and {} positives, but {name} has {rows} and {positives}",
            found[0], found[1]
        )
        .into());
    }
    Ok(Dataset::new(as_numbers(dataset.table())?, labels.clone())?)
}

/// The columns that vary, with categories coded 0, 1, 2… by leading number and then by name.
fn as_numbers(table: &Table<'_>) -> Result<Table<'static>> {
    let cells = table.cells();
    let varies = |&column: &usize| {
        (1..cells.rows()).any(|row| cells.row(row)[column] != cells.row(0)[column])
    };
    let kept: Vec<usize> = (0..cells.columns()).filter(varies).collect();
    let key = |level: &String| {
        let digits: String = level.chars().take_while(char::is_ascii_digit).collect();
        (digits.parse().unwrap_or(u64::MAX), level.clone())
    };
    Ok(Table::numeric(Matrix::from_fn(cells.rows(), kept.len(), |row, place| {
        let value = cells.row(row)[kept[place]];
        table.columns()[kept[place]].levels().map_or(value, |levels| {
            let own = key(&levels[value as usize]);
            levels.iter().filter(|level| key(level) < own).count() as f64
        })
    }))?)
}

impl Stock {
    pub(super) fn not_run(&self) -> impl Iterator<Item = Finding> {
        self.missing.iter().map(|set| Finding {
            outcome: Outcome::NotRun,
            text: format!("{} is missing. {}", set.name, data::advice(set.file)),
        })
    }

    pub(super) fn table(&self) -> report::Table {
        let header = [
            "data set",
            "rows",
            "features",
            "positive class",
            "positives",
            "negatives",
            "share",
            "source",
        ];
        let found = self.found.iter().map(|Found { set, dataset, origin, .. }| {
            let labels = dataset.labels();
            let share = 100.0 * labels.positives() as f64 / labels.rows() as f64;
            line(
                set.name,
                [
                    labels.rows().to_string(),
                    dataset.table().columns().len().to_string(),
                    set.positive.to_owned(),
                    labels.positives().to_string(),
                    labels.negatives().to_string(),
                    format!("{share:.2}%"),
                    (*origin).to_owned(),
                ],
            )
        });
        report::Table::new(header)
            .rows(found)
            .rows(self.missing.iter().map(|set| [set.name, "not run"]))
    }
}

#[cfg(test)]
impl Shelf {
    pub(super) fn bundled_only() -> Self {
        Self { given: None, downloads: crate::root().join("no such folder") }
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use steelyard::data::Column;

    use super::*;

    #[test]
    fn a_missing_set_is_not_run_and_says_how_to_get_it() {
        let stock = Shelf::bundled_only().load(&MILLAN).unwrap();
        assert_eq!(stock.found.len(), 6);
        let said: Vec<_> = stock.not_run().map(|finding| finding.to_string()).collect();
        assert!(
            said[0].starts_with("[not run] Laryngeal2 is missing. It has no confirmed address")
        );
        assert!(said[1].starts_with("[not run] Pima is missing. Run `cargo xtask data`"));
        assert!(stock.table().to_string().lines().last().unwrap().ends_with("not run"));
    }

    #[test]
    fn the_given_folder_comes_first_and_the_downloads_last() {
        let [given, downloads] = [(); 2].map(|()| tempfile::tempdir().unwrap());
        for (folder, file) in [(&given, "iris"), (&downloads, "wine"), (&downloads, "pima")] {
            fs::write(
                folder.path().join(format!("{file}.csv")),
                "x,class\n1,a\n2,Iris-virginica\n",
            )
            .unwrap();
        }
        let shelf = Shelf::new(Some(given.path().into()), downloads.path().into()).unwrap();
        let origins = ["iris", "wine", "pima"].map(|file| shelf.find(file).unwrap().unwrap().1);
        assert_eq!(origins, ["--data", "bundled", "downloaded"]);
        let refusal = shelf.load(&XUE[9..]).err().unwrap().to_string();
        assert!(refusal.ends_with("but Iris has 150 and 50"), "{refusal}");
    }

    #[test]
    fn categories_are_coded_by_leading_number_and_constants_dropped() {
        let levels = ["10-14", "5-9", "none", "0-4"].map(String::from).to_vec();
        let columns = vec![Column::numeric("constant"), Column::categorical("size", levels)];
        let table = Table::new(columns, Matrix::from_fn(4, 2, |row, column| (row * column) as f64));
        assert_eq!(as_numbers(&table.unwrap()).unwrap().cells().values(), [2.0, 1.0, 3.0, 0.0]);
    }
}
