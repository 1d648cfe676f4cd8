use std::path::{Path, PathBuf};

use clap::{ArgMatches, Args};
use steelyard::experiment::Verdict;
use steelyard::formats::Output;
use steelyard::{Comparison, Dataset, Method, Model, Source};

use crate::failure::{Failure, Outcome};
use crate::fitting::{save, while_fitting};
use crate::flags::{Geometry, Goal, Results};
use crate::input::Input;
use crate::retype::{fit_command, predict_command, this_command};
use crate::terminal::{notify, progress, write_json, write_text};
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
    /// Models, with commas between [default: linear ones, additive, boost, distance-ridge and blend, as far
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
    fn plan(&self) -> Outcome<steelyard::Compare> {
        let mut plan = steelyard::Compare::new().folds(self.folds);
        if !self.models.is_empty() {
            plan = plan.models(Model::list(&self.models.join(","))?);
        }
        if !self.methods.is_empty() {
            plan = plan.methods(Method::list(&self.methods.join(","))?);
        }
        if let Some(share) = self.holdout {
            plan = plan.holdout(share);
        }
        if let Some(repeats) = self.repeats {
            plan = plan.repeats(repeats);
        }
        Ok(if self.report.is_some() { plan.keep_scores() } else { plan })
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

    /// The training rows followed by the test rows, if a file of those was named.
    fn with_test_rows(&self, data: &Dataset) -> Outcome<Option<Dataset>> {
        let labels = self.test_labels.as_ref().map(Source::path);
        // Labels alone name other objects of the one matrix.
        let of_labels = labels.as_ref().and(self.input.matrix.as_ref());
        let Some(path) = self.test.as_ref().or(of_labels) else {
            let problem = "--test-labels needs the rows too; give them with --test";
            return if labels.is_some() { Err(Failure::Input(problem.into())) } else { Ok(None) };
        };
        let both = data.with_test_file(&Source::path(path), labels)?;
        let told = data.notices()?;
        notify(&Vec::from_iter(
            both.notices()?.into_iter().filter(|notice| !told.contains(notice)),
        ));
        Ok(Some(both))
    }

    pub(crate) fn run(&self, typed: &ArgMatches) -> Outcome {
        let plan = self.plan()?;
        let (out, report, model_file) = self.outputs()?;
        let data = self.input.load(&self.goal)?;
        let with_test_rows = self.with_test_rows(&data)?;
        let compared = with_test_rows.as_ref().unwrap_or(&data);
        let plan =
            plan.options(self.goal.added_to(self.geometry.options(self.input.memory_for_models())));

        let advice = "fewer --models, --methods or --repeats would be quicker";
        let comparison = while_showing("comparing", advice, || plan.run(compared))?;
        notify(&comparison.notices_of_fits());

        let command = |verdict: &Verdict| {
            let method = verdict.recommended.as_deref();
            method.map(|method| fit_command(typed, &verdict.model, method)).unwrap_or_default()
        };
        let commands: Vec<String> = comparison.verdicts.iter().map(command).collect();
        let is_needed = report.is_some() || model_file.is_some();
        let fitted = match comparison.recommendation {
            Some(_) if is_needed => Some(while_fitting(|| comparison.fit(&data))?),
            _ => None,
        };
        if let (Some(file), Some(path), Some(fitted)) = (model_file, &self.save, &fitted) {
            save(fitted, &data, file, path)?;
        }
        if let Some(report) = report {
            let _working = progress("drawing");
            let page = comparison.report(compared, fitted.as_ref(), &this_command(), &commands)?;
            write_text(report, &page)?;
        }
        self.write_results(out, &comparison, &commands)?;
        comparison.require_results()?;
        if self.save.is_some() && fitted.is_none() {
            let problem = "no arm has a value for the aim, so nothing was saved; choose other models or methods";
            return Err(Failure::Input(problem.into()));
        }
        Ok(())
    }

    fn write_results(&self, out: Output, comparison: &Comparison, commands: &[String]) -> Outcome {
        if !self.results.json {
            let next = self.save.as_deref().map(predict_command).unwrap_or_default();
            return write_text(out, &comparison.text(self.all, &next, commands));
        }
        let mut body = comparison.to_json();
        for (index, (verdict, command)) in comparison.verdicts.iter().zip(commands).enumerate() {
            body["verdicts"][index]["text"] =
                format!("{}\n{command}", verdict.text).trim_end().into();
        }
        write_json(out, &body)
    }
}
