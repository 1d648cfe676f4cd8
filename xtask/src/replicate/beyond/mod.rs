//! What neither paper asked: both questions at once, and whether Steelyard's verdict is sound.

mod aims;
mod classes;
mod fisher;
mod methods;
mod noise;
mod prototypes;
mod shares;
mod trust;

use steelyard::report::Page;

use self::classes::ManyClasses;
use self::fisher::Ablation;
use self::methods::Survey;
use self::noise::FalseClaims;
use self::prototypes::FewPrototypes;
use self::shares::Shares;
use self::trust::Trust;
use super::chapter::{Chapter, csv};
use super::sets::{MILLAN, Shelf, XUE};
use crate::Result;

/// A line of the CSV file: the part, data set, model, method and metric, and the value.
type Record = ([String; 5], f64);

const HEADER: [&str; 5] = ["part", "dataset", "model", "method", "metric"];

pub(super) fn on_many_classes(seed: u64) -> Result<Chapter> {
    let found = ManyClasses::new(seed)?;
    let (findings, csv) = (found.findings(), csv(HEADER, found.records())?);
    Ok(Chapter {
        name: "classes",
        title: "Many classes",
        findings,
        csv,
        body: Box::new(move |page| found.write(page)),
    })
}

pub(super) fn on_aims(seed: u64) -> Result<Chapter> {
    let (findings, csv) =
        (aims::findings(seed)?.into(), csv(HEADER, std::iter::empty::<Record>())?);
    Ok(Chapter { name: "aims", title: "Learned cuts", findings, csv, body: Box::new(|page| page) })
}

pub(super) fn run(shelf: &Shelf, seed: u64) -> Result<Chapter> {
    let is_new = |set: &&_| XUE.iter().all(|other| !other.is_same_problem(set));
    let all: Vec<_> = XUE.iter().chain(MILLAN.iter().filter(is_new)).copied().collect();
    let stock = shelf.load(&all)?;
    let ablation = Ablation::new(&shelf.load(&MILLAN)?, seed)?;
    let prototypes = FewPrototypes::new(&shelf.load(&MILLAN)?, seed)?;
    let many_classes = ManyClasses::new(seed)?;
    let trust = Trust::new(seed)?;
    let false_claims = FalseClaims::new(seed)?;
    let shares = Shares::new(&stock, seed)?;
    let surveys = Survey::all(&stock, seed)?;

    let mut findings = Vec::from_iter(stock.not_run());
    findings.extend(ablation.findings());
    findings.push(prototypes.finding());
    findings.extend(trust.findings());
    findings.push(false_claims.finding());
    findings.extend(aims::findings(seed)?);
    findings.extend(surveys.iter().map(Survey::finding));
    findings.extend(shares.findings());
    findings.extend(many_classes.findings());
    let records =
        ablation.records().chain(trust.records()).chain(surveys.iter().flat_map(Survey::records));
    let records =
        records.chain(false_claims.records()).chain(shares.records()).chain(many_classes.records());
    let csv = csv(HEADER, records.chain(prototypes.records()))?;
    let body = Box::new(move |page: Page| {
        let page = ablation.write(shares.write(methods::write(page, &surveys)));
        false_claims.write(trust.write(many_classes.write(prototypes.write(page))))
    });
    Ok(Chapter { name: "beyond", title: "Beyond the papers", findings, csv, body })
}
