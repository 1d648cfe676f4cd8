//! `cargo xtask replicate`: the two studies, and what lies beyond them, as one report.

mod beyond;
mod chapter;
mod millan;
mod sets;
mod xue;

use std::fs;
use std::path::{Path, PathBuf};

use steelyard::report::Page;

use self::chapter::{Chapter, Outcome};
use self::sets::Shelf;
use crate::{Result, data, root, save};

#[derive(clap::Args)]
pub(crate) struct Options {
    /// The studies to run [default: all]
    studies: Vec<Part>,
    /// A folder of CSV files, used before the bundled and the downloaded ones
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
    /// Where to put index.html and the CSV files [default: target/replication]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// The root of every random choice
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Part {
    /// Xue and Titterington: does imbalance harm LDA?
    Xue2008,
    /// Millán-Giraldo, García and Sánchez: one-sided prototype selection
    Millan2012,
    /// Both questions together, and whether the verdict can be trusted
    Beyond,
    /// The part of beyond on many classes, alone
    Classes,
    /// The part of beyond on aims, alone
    Aims,
}

pub(crate) fn run(options: &Options) -> Result<()> {
    let shelf = Shelf::new(options.data.clone(), data::folder())?;
    let out = options.out.clone().unwrap_or_else(|| root().join("target/replication"));
    fs::create_dir_all(&out).map_err(|error| format!("{}: {error}", out.display()))?;

    let mut chapters = Vec::new();
    let all = [Part::Xue2008, Part::Millan2012, Part::Beyond];
    let parts = if options.studies.is_empty() { &all[..] } else { &options.studies };
    for part in parts {
        chapters.push(match part {
            Part::Xue2008 => xue::run(&shelf, options.seed)?,
            Part::Millan2012 => millan::run(&shelf, options.seed)?,
            Part::Beyond => beyond::run(&shelf, options.seed)?,
            Part::Classes => beyond::on_many_classes(options.seed)?,
            Part::Aims => beyond::on_aims(options.seed)?,
        });
    }
    publish(chapters, &out, options.seed)
}

/// Writes the report, and then fails if a check did.
fn publish(chapters: Vec<Chapter>, out: &Path, seed: u64) -> Result<()> {
    let mut page = Page::new("Two studies of class imbalance, repeated");
    let mut failures = 0;
    for chapter in &chapters {
        save(&out.join(format!("{}.csv", chapter.name)), &chapter.csv)?;
        println!("\n{}", chapter.title);
        page = page.subsection(chapter.title);
        for finding in &chapter.findings {
            println!("  {finding}");
            failures += usize::from(finding.outcome == Outcome::Failed);
            page = finding.write(page);
        }
    }
    let names: Vec<_> = chapters.iter().map(|chapter| chapter.name).collect();
    for chapter in chapters {
        page = (chapter.body)(page.section(chapter.title));
    }
    let page = page
        .section("How this was made")
        .code(&format!("cargo xtask replicate {} --seed {seed}", names.join(" ")))
        .paragraph(concat!(
            "Steelyard ",
            env!("CARGO_PKG_VERSION"),
            ". A figure is ours unless it is called published, printed or reference."
        ));
    let index = out.join("index.html");
    save(&index, page.to_string().as_bytes())?;
    println!("\nThe report is {}", fs::canonicalize(&index)?.display());
    if failures > 0 { Err(format!("{failures} of the checks above failed").into()) } else { Ok(()) }
}
