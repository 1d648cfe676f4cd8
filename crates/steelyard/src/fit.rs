//! Fitting one model on all the rows.

use steelyard_model::Fitted;
use steelyard_pipeline::{Aim, Answers, Cut, Method, Model, OutsideFit, Pipeline};

use crate::{CowDataset, Error, FittedModel, Options};

/// A model to be fitted on all the rows.
///
/// ```
/// use steelyard::{Dataset, Fit};
///
/// let data = Dataset::example("haberman")?;
/// let model = Fit::new("logistic".parse()?).aim("recall=0.9".parse()?).run(&data)?;
/// assert_eq!(model.method(), "tuned");
/// # Ok::<(), steelyard::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Fit {
    model: Model,
    method: Method,
    options: Options,
    answers: Answers,
}

impl Fit {
    /// A model with no method, and the default options.
    pub fn new(model: Model) -> Self {
        let method = Method::only(Cut::Natural);
        Self { model, method, options: Options::default(), answers: Answers::default() }
    }

    /// How to rebalance.
    #[must_use]
    pub fn method(self, method: Method) -> Self {
        Self { method, ..self }
    }

    /// What the cut should achieve. If the method would leave it elsewhere, `threshold` or `tuned`
    /// is added.
    #[must_use]
    pub fn aim(mut self, aim: Aim) -> Self {
        self.options.aim = Some(aim);
        self
    }

    /// Sets all the options, the aim among them.
    #[must_use]
    pub fn options(self, options: Options) -> Self {
        Self { options, ..self }
    }

    /// The fits that the caller must make first, if the model or the method is from outside.
    ///
    /// # Errors
    /// If the model, the method and the data do not go together.
    pub fn outside_fits(&self, data: &CowDataset<'_>) -> Result<Vec<OutsideFit>, Error> {
        Ok(self.pipeline(data)?.outside_fits(&data.problem()?)?)
    }

    /// Hands in the answers of those fits.
    #[must_use]
    pub fn answers(self, answers: Answers) -> Self {
        Self { answers, ..self }
    }

    /// Checks the data, and fits on it.
    ///
    /// # Errors
    /// If the model, the method and the data do not go together or need too much memory, or the
    /// fit fails on these rows.
    pub fn run(&self, data: &CowDataset<'_>) -> Result<FittedModel, Error> {
        fit_on(&self.pipeline(data)?, data)
    }

    /// The method that is carried out on `data`: the given one, with a cut if the aim needs one.
    ///
    /// # Errors
    /// If the options do not go together.
    pub fn method_on(&self, data: &CowDataset<'_>) -> Result<Method, Error> {
        let options = self.options.given_costs(data.costs().is_some());
        let as_given = Pipeline::new(self.model.clone(), self.method.clone(), options.settings()?);
        Ok(match options.aim {
            Some(aim) if !as_given.cut_follows_aim() => {
                self.method.with_cut(self.model.cut_for(aim).cut())
            }
            _ => self.method.clone(),
        })
    }

    fn pipeline(&self, data: &CowDataset<'_>) -> Result<Pipeline, Error> {
        let settings = self.options.given_costs(data.costs().is_some()).settings()?;
        let pipeline = Pipeline::new(self.model.clone(), self.method_on(data)?, settings);
        Ok(pipeline.with_answers(self.answers.clone()))
    }
}

pub(crate) fn fit_on(pipeline: &Pipeline, data: &CowDataset<'_>) -> Result<FittedModel, Error> {
    let fitted = pipeline.fit(&data.problem()?)?;
    Ok(with_origin(fitted, data)?.into())
}

/// Records how the training rows were read, so that new ones can be read alike.
fn with_origin(mut fitted: Fitted, data: &CowDataset<'_>) -> Result<Fitted, Error> {
    let options = data.read_options.as_ref();
    if let Some(spellings) = options.and_then(|options| options.na.clone()) {
        fitted = fitted.with_missing_values(spellings);
    }
    if let Some(options) = options.filter(|options| !options.also_positive.is_empty()) {
        let pooled = options.positive.iter().chain(&options.also_positive);
        fitted = fitted.with_pooled_classes(pooled.cloned().collect());
    }
    if data.classes_in_file().len() > 2 {
        fitted = fitted.with_training_labels(data.classes_in_file());
    }
    fitted = fitted.with_gap_codes(&data.checked()?.gap_codes);
    let has_file_of_labels = options.is_some_and(|options| options.labels.is_some());
    if let Some(name) = data.label_column().filter(|_| !has_file_of_labels) {
        fitted = fitted.with_label_column(name);
    }
    if let Some(name) = data.table_file().and_then(|file| file.id_column.as_ref()) {
        fitted = fitted.with_id_column(name);
    }
    if let Some(file) = data.matrix_file() {
        if let (Some(conversion), Some((prototypes, _))) = (&file.conversion, fitted.prototypes()) {
            let indices: Vec<usize> = prototypes.iter().map(|prototype| prototype.index).collect();
            fitted = fitted.with_conversion(conversion.select(&indices));
        }
        fitted = fitted.within_matrix(&file.file_rows, file.objects_in_file)?;
    }
    Ok(fitted)
}
