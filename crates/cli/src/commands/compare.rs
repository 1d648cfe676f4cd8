use std::path::PathBuf;

use clap::{ArgMatches, Args};
use steelyard::experiment::{
    Comparison, Method, Model, Splitting, Status, Study, Verdict, selection_map,
};
use steelyard::report::{comparison_page, comparison_text};

use super::VOCABULARY;
use crate::failure::{Failure, Outcome};
use crate::flags::{Geometry, Results, Stakes};
use crate::input::Input;
use crate::retype::{fit_command, this_command};
use crate::terminal::{advance, notify, progress, write_json, write_text};

/// Find out whether rebalancing helps, which way, and at what cost
#[derive(Args)]
#[command(after_help = format!("{VOCABULARY}

Examples:
  steelyard compare --example haberman
  steelyard compare --example ecoli --cost 10 --report report.html
  steelyard compare --example glass --models lda,knn:k=3 --methods none,tuned,wilson+hart --json"))]
pub(crate) struct Compare {
    /// Models, with commas between [default: lda,logistic on features, else fisher:ridge=auto,knn]
    #[arg(long, alias = "model", value_name = "LIST")]
    models: Vec<String>,
    /// Methods, with commas between [default: none, threshold or tuned, weight, and then
    /// over,under,smote on features, else under,wilson]
    #[arg(long, alias = "method", value_name = "LIST")]
    methods: Vec<String>,
    /// Parts in each cross-validation
    #[arg(long, default_value_t = 5, value_name = "K")]
    folds: usize,
    /// Test on this share of each class, and not on folds
    #[arg(long, value_name = "SHARE", conflicts_with = "folds")]
    holdout: Option<f64>,
    /// How often to split afresh
    #[arg(long, default_value_t = 10, value_name = "N")]
    repeats: usize,
    /// Also write an HTML page with the verdict and figures
    #[arg(long, value_name = "FILE.html", help_heading = "Output")]
    report: Option<PathBuf>,
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    stakes: Stakes,
    #[command(flatten)]
    geometry: Geometry,
    #[command(flatten)]
    results: Results,
}

impl Compare {
    fn study(&self) -> Outcome<Study> {
        let mut study = Study::default();
        if !self.models.is_empty() {
            study.models = Model::list(&self.models.join(","))?;
        }
        if !self.methods.is_empty() {
            study.methods = Method::list(&self.methods.join(","))?;
        }
        let (folds, repeats) = (self.folds, self.repeats);
        study.splitting = match self.holdout {
            Some(holdout) => Splitting::Holdout { holdout, repeats },
            None => Splitting::Folds { folds, repeats },
        };
        study.keep_scores = self.report.is_some();
        Ok(study)
    }

    pub(crate) fn run(&self, typed: &ArgMatches) -> Outcome {
        let mut study = self.study()?;
        if self.report.is_some() && self.report == self.results.out {
            return Err(Failure::Input(
                "--report and --out name one file; give each its own".into(),
            ));
        }
        let out = self.input.output(self.results.out.as_deref(), None)?;
        let report = self.report.as_deref().map(|path| self.input.output(Some(path), None));
        let report = report.transpose()?;
        let (data, memory) = self.input.load()?;
        study.settings = self.stakes.added_to(self.geometry.settings(memory));

        let (problem, bar) = (data.problem()?, progress("splits"));
        let mut comparison =
            study.run_with_progress(&problem, &|done, all| advance(&bar, done, all))?;
        drop(bar);
        notify(&comparison.notices);
        comparison.notices.splice(..0, data.notices().iter().cloned());

        let command = |verdict: &Verdict| {
            let method = verdict.recommended.as_deref();
            method.map(|method| fit_command(typed, &verdict.model, method)).unwrap_or_default()
        };
        let commands: Vec<String> = comparison.verdicts.iter().map(command).collect();
        if let Some(report) = report {
            let _working = progress("drawing");
            let map = selection_map(&problem, &methods_run(&comparison)?, &study.settings)?;
            write_text(
                report,
                &comparison_page(&comparison, Some(&map), &this_command(), &commands),
            )?;
        }
        if self.results.json {
            for (verdict, command) in comparison.verdicts.iter_mut().zip(&commands) {
                verdict.text = format!("{}\n{command}", verdict.text).trim_end().to_owned();
            }
            write_json(out, &comparison)?;
        } else {
            write_text(out, &comparison_text(&comparison, &commands))?;
        }
        require_an_answer(&comparison)
    }
}

fn methods_run(comparison: &Comparison) -> Outcome<Vec<Method>> {
    let ran = comparison.results.iter().filter(|arm| arm.status == Status::Ok);
    let methods: Vec<&str> = ran.map(|arm| arm.method.as_str()).chain(["none"]).collect();
    Ok(Method::list(&methods.join(","))?)
}

/// Where every arm that was tried has failed, the fault is the input's.
fn require_an_answer(comparison: &Comparison) -> Outcome {
    let with = |status: Status| comparison.results.iter().find(|arm| arm.status == status);
    match (with(Status::Ok), with(Status::Failed)) {
        (None, Some(arm)) => {
            let reason = arm.reason.as_deref().unwrap_or_default();
            Err(Failure::Input(format!(
                "nothing could be run: {} with {}: {reason}",
                arm.model, arm.method
            )))
        }
        _ => Ok(()),
    }
}
