use std::path::{Path, PathBuf};

use clap::{ArgMatches, Args};
use steelyard::experiment::{
    Comparison, Fitted, Method, Model, Pipeline, Problem, Splitting, Status, Study, Verdict,
    importance_over_splits, selection_map,
};
use steelyard::formats::Output;
use steelyard::report::{Background, comparison_report, comparison_text, comparison_text_in_full};

use crate::background::{background, suits_importance};
use crate::costs;
use crate::failure::{Failure, Outcome};
use crate::fitting::{fit, save};
use crate::flags::{Geometry, Goal, Results};
use crate::input::{Data, Input};
use crate::retype::fit_command;
use crate::terminal::{notify, progress, write_json, write_text};
use crate::test_file::WithTestRows;
use crate::time_left::while_showing;
use crate::vocabulary::vocabulary;

/// Find out whether to rebalance, which model and cut to use, and how well they will do
#[derive(Args)]
#[command(after_help = format!("{}

Examples:
  steelyard compare --example haberman
  steelyard compare --example ecoli --aim recall=0.9 --report report.html --save model.json
  steelyard compare --example glass --models lda,knn:k=3 --methods none,tuned,wilson+hart --json
  steelyard compare --example new-thyroid --multiclass --repeats 2", vocabulary()))]
pub(crate) struct Compare {
    /// Models, with commas between [default: linear ones, boost, distance-ridge and blend, as far
    /// as they suit the data]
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
    /// How often to split afresh [default: 10, and fewer on large data]
    #[arg(long, value_name = "N")]
    repeats: Option<usize>,
    /// Train on all the input, and judge on this table, or on these objects' dissimilarities to the
    /// training objects
    #[arg(long, value_name = "FILE", conflicts_with_all = ["folds", "holdout", "repeats"])]
    test: Option<PathBuf>,
    /// The labels of --test, if they have a file of their own. Without --test, they name other
    /// objects of --matrix
    #[arg(long, value_name = "FILE", conflicts_with_all = ["folds", "holdout", "repeats"])]
    test_labels: Option<PathBuf>,
    /// Print every model's table, and not only the recommended one's
    #[arg(long, help_heading = "Output")]
    all: bool,
    /// Also fit the recommendation on all the rows, and save it here
    #[arg(long, value_name = "MODEL", help_heading = "Output")]
    save: Option<PathBuf>,
    /// Also write an HTML page with the answer and figures
    #[arg(long, value_name = "FILE.html", help_heading = "Output")]
    report: Option<PathBuf>,
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    goal: Goal,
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
        let (folds, repeats) = (self.folds, self.repeats.unwrap_or(1));
        study.splitting = match self.holdout {
            Some(holdout) => Splitting::Holdout { holdout, repeats },
            None => Splitting::Folds { folds, repeats },
        };
        study.keep_scores = self.report.is_some();
        Ok(study)
    }

    /// The results, the report and the model. They are opened first, so that a bad path fails early.
    fn outputs(&self) -> Outcome<(Output, Option<Output>, Option<Output>)> {
        let named =
            [("--out", &self.results.out), ("--report", &self.report), ("--save", &self.save)];
        for (place, (flag, path)) in named.iter().enumerate() {
            if let Some((other, _)) =
                named[..place].iter().find(|(_, other)| path.is_some() && other == path)
            {
                return Err(Failure::Input(format!(
                    "{flag} and {other} name one file; give each its own"
                )));
            }
        }
        let open = |path: Option<&Path>| {
            self.input.output(
                path,
                &[self.test.as_deref(), self.test_labels.as_deref(), self.goal.costs.as_deref()],
            )
        };
        let open_if_named =
            |path: &Option<PathBuf>| path.as_deref().map(|path| open(Some(path))).transpose();
        Ok((
            open(self.results.out.as_deref())?,
            open_if_named(&self.report)?,
            open_if_named(&self.save)?,
        ))
    }

    fn with_test_rows(&self, data: &Data) -> Outcome<Option<WithTestRows>> {
        // Labels alone name other objects of the one matrix.
        let of_labels = self.test_labels.as_ref().and(self.input.matrix.as_ref());
        match (self.test.as_ref().or(of_labels), self.test_labels.as_deref()) {
            (Some(path), labels) => {
                Ok(Some(WithTestRows::read(path, labels, data, self.input.options())?))
            }
            (None, Some(_)) => Err(Failure::Input(
                "--test-labels needs the rows too; give them with --test".into(),
            )),
            (None, None) => Ok(None),
        }
    }

    pub(crate) fn run(&self, typed: &ArgMatches) -> Outcome {
        let mut study = self.study()?;
        let (out, report, model_file) = self.outputs()?;
        let (data, memory) = self.input.load(&self.goal)?;
        let costs = costs::read(self.goal.costs.as_deref(), data.labels())?;
        let with_test_rows = self.with_test_rows(&data)?;
        let test_notices = with_test_rows.as_ref().map_or(&[][..], |both| &both.notices);
        notify(test_notices);
        let problem =
            with_test_rows.as_ref().map_or_else(|| data.problem(), WithTestRows::problem)?;
        let problem = costs::added_to(problem, costs.as_ref())?;
        study.settings = self.goal.added_to(self.geometry.settings(memory)?);
        if self.repeats.is_none() {
            study.suit_repeats_to(&problem);
        }

        let advice = "fewer --models, --methods or --repeats would be quicker";
        let mut comparison = while_showing("comparing", advice, || study.run(&problem))?;
        notify(&comparison.notices);
        comparison.notices.splice(..0, data.notices().iter().chain(test_notices).cloned());

        let command = |verdict: &Verdict| {
            let method = verdict.recommended.as_deref();
            method.map(|method| fit_command(typed, &verdict.model, method)).unwrap_or_default()
        };
        let commands: Vec<String> = comparison.verdicts.iter().map(command).collect();
        let fitted = match &comparison.recommendation {
            Some(chosen) if report.is_some() || model_file.is_some() => {
                let pipeline =
                    Pipeline::new(chosen.model.parse()?, chosen.method.parse()?, study.settings);
                Some(fit(&self.input, &data, costs.as_ref(), &pipeline)?)
            }
            _ => None,
        };
        if let (Some(file), Some(path), Some(fitted)) = (model_file, &self.save, &fitted) {
            save(fitted, &data, file, path)?;
        }
        if let Some(report) = report {
            let _working = progress("drawing");
            let mut background = describe(&data, &problem, &study, &comparison, fitted.as_ref())?;
            background.fit_commands.clone_from(&commands);
            write_text(report, &comparison_report(&comparison, &background))?;
        }
        self.write_results(out, &mut comparison, &commands)?;
        self.require_an_answer(&comparison)
    }

    fn write_results(
        &self,
        out: Output,
        comparison: &mut Comparison,
        commands: &[String],
    ) -> Outcome {
        if self.results.json {
            for (verdict, command) in comparison.verdicts.iter_mut().zip(commands) {
                verdict.text = format!("{}\n{command}", verdict.text).trim_end().to_owned();
            }
            return write_json(out, comparison);
        }
        let write = if self.all { comparison_text_in_full } else { comparison_text };
        write_text(out, &write(comparison, commands))
    }

    /// Where every arm that was tried has failed, the fault is the input's.
    fn require_an_answer(&self, comparison: &Comparison) -> Outcome {
        let with = |status: Status| comparison.results.iter().find(|arm| arm.status == status);
        match (with(Status::Ok), with(Status::Failed)) {
            (None, Some(arm)) => {
                let reason = arm.reason.as_deref().unwrap_or_default();
                Err(Failure::Input(format!("nothing could be run: {} with {}: {reason}", arm.model, arm.method)))
            }
            _ if self.save.is_some() && comparison.recommendation.is_none() => Err(Failure::Input(
                "no arm has a value for the aim, so nothing was saved; choose other models or methods".into(),
            )),
            _ => Ok(()),
        }
    }
}

/// What the report tells of the data, and of the recommendation once it is `fitted`.
fn describe(
    data: &Data,
    problem: &Problem<'_>,
    study: &Study,
    comparison: &Comparison,
    fitted: Option<&Fitted>,
) -> Outcome<Background> {
    let (table, outcome) = match data {
        Data::Table(loaded) => (Some(loaded.dataset.table()), &loaded.label_column),
        Data::Matrix(loaded) => (None, &loaded.label_column),
    };
    let mut background = background(fitted, table, Some(outcome))?;
    background.notices.clone_from(&comparison.notices);
    background.map = Some(selection_map(problem, &methods_run(comparison)?, &study.settings)?);
    if let Some(fitted) = fitted.filter(|_| table.is_some_and(suits_importance)) {
        let pipeline =
            Pipeline::new(fitted.model().parse()?, fitted.method().parse()?, study.settings);
        background.importance =
            importance_over_splits(&pipeline, problem, study.splitting, study.settings.seed)?;
    }
    Ok(background)
}

fn methods_run(comparison: &Comparison) -> Outcome<Vec<Method>> {
    let ran = comparison.results.iter().filter(|arm| arm.status == Status::Ok);
    let methods: Vec<&str> = ran.map(|arm| arm.method.as_str()).chain(["none"]).collect();
    Ok(Method::list(&methods.join(","))?)
}
