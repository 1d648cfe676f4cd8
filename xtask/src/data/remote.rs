//! Where each data set lives, and what it must hold.

use sha2::{Digest, Sha256};

/// A table of numbers whose last column is the label.
pub(super) struct Remote {
    pub(super) name: &'static str,
    pub(super) home: Home,
    pub(super) rows: usize,
    pub(super) features: usize,
    /// SHA-256 of the values as little-endian doubles, row by row, so that spelling does not count.
    pub(super) digest: &'static str,
}

pub(super) enum Home {
    /// The address of comma-separated rows with no header.
    Plain(&'static str),
    /// The same, as a `.Z` file inside a zip archive.
    Packed { archive: &'static str, member: &'static str },
    /// What to do by hand.
    Manual(&'static str),
}

pub(super) const REMOTES: [Remote; 3] = [
    Remote {
        name: "waveform",
        home: Home::Packed {
            archive: "https://archive.ics.uci.edu/static/public/107/waveform+database+generator+version+1.zip",
            member: "waveform.data.Z",
        },
        rows: 5000,
        features: 21,
        digest: "4de384af654aa2d76f176f35a8a187a37e7b75387bc3581a8adaf797419372b7",
    },
    Remote {
        name: "pima",
        home: Home::Plain(
            "https://raw.githubusercontent.com/jbrownlee/Datasets/d20fcb6/pima-indians-diabetes.csv",
        ),
        rows: 768,
        features: 8,
        digest: "3e5bd23b2c24c83178bcc3a4649e4339c1a248d5bead9c896b19af974b2cdee5",
    },
    Remote {
        name: "laryngeal2",
        home: Home::Manual(
            "It has no confirmed address: look in Ludmila Kuncheva's collection of real medical \
             data, at lucykuncheva.co.uk. Make it a CSV file with a header, 16 features and then \
             the label, 0 for the 53 rare rows and 1 for the other 639.",
        ),
        rows: 692,
        features: 16,
        digest: "cf797fece4497d01b659c8388b5aafe353c39e57a4160cfa94900ba50324a11c",
    },
];

impl Remote {
    /// Whether these lines are its rows. The error reads on from the name of their source.
    pub(super) fn check<'a>(&self, lines: impl Iterator<Item = &'a str>) -> Result<(), String> {
        let (mut hash, mut rows) = (Sha256::new(), 0);
        for line in lines.filter(|line| !line.trim().is_empty()) {
            rows += 1;
            let values: Result<Vec<f64>, _> =
                line.split(',').map(|cell| cell.trim().parse()).collect();
            let width = self.features + 1;
            let Some(values) = values.ok().filter(|values| values.len() == width) else {
                return Err(format!("does not have {width} numbers in row {rows}"));
            };
            // Adding zero removes the sign from −0.
            values.iter().for_each(|value| hash.update((value + 0.0).to_le_bytes()));
        }
        if rows != self.rows {
            return Err(format!("has {rows} rows, not {}", self.rows));
        }
        let digest: String = hash.finalize().iter().map(|byte| format!("{byte:02x}")).collect();
        if digest != self.digest {
            return Err("has the right shape, but other values or another order".into());
        }
        Ok(())
    }

    /// The rows under a header.
    pub(super) fn csv(&self, rows: &str) -> String {
        let header: String = (1..=self.features).map(|place| format!("x{place},")).collect();
        let lines = rows.lines().map(str::trim).filter(|line| !line.is_empty());
        lines.fold(header + "class\n", |csv, line| csv + line + "\n")
    }
}
