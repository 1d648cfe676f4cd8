use clap::Args;
use serde_json::json;
use steelyard::experiment::{Problem, Settings, inspect};
use steelyard::report::inspection_text;

use crate::failure::Outcome;
use crate::flags::Results;
use crate::input::Input;
use crate::terminal::{notify, progress, write_json, write_text};

/// Show the classes, each column's range, gaps and own AUC, repeated rows, and LDA's assumptions
#[derive(Args)]
#[command(after_help = "Examples:\n  steelyard inspect --example glass")]
pub(crate) struct Inspect {
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    results: Results,
}

impl Inspect {
    pub(crate) fn run(&self) -> Outcome {
        let out = self.input.output(self.results.out.as_deref(), &[])?;
        let mut options = self.input.options();
        options.any_classes = true;
        let data = self.input.read(&self.input.source()?, &options)?;
        let notices = [&data.notices()?, data.obstacles()?].concat();
        notify(&notices[data.reading_notices().len()..]);
        let problem = match data.mended()? {
            (Some(table), labels) => Problem::to_inspect(table, labels),
            (None, _) => data.unchecked_problem()?,
        };
        let of_table = data.table_file().map(|file| &file.classes[..]);
        let classes =
            of_table.or(data.matrix_file().map(|file| &file.classes[..])).unwrap_or_default();
        let mut settings = Settings::default();
        settings.max_memory = Some(self.input.memory_for_models());
        let working = progress("inspecting");
        let mut inspection = inspect(&problem, &settings)?;
        for column in &mut inspection.columns {
            column.written = data.table_file().and_then(|file| file.first_spelling(&column.name));
        }
        drop(working);
        if self.results.json {
            let mut body = serde_json::to_value(&inspection)?;
            body["classes"] = classes.iter().map(|(name, rows)| (name, json!(rows))).collect();
            body["notices"] = notices.into();
            return write_json(out, &body);
        }
        let credit = self.input.example().map(|example| {
            format!(
                "\nFrom the UCI Machine Learning Repository, under CC BY 4.0:\n{}.\n",
                example.credit
            )
        });
        write_text(out, &(inspection_text(&inspection, classes) + &credit.unwrap_or_default()))
    }
}
