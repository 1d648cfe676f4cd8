/// Which rows are of the positive (rare) class, and what the two classes are called.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Labels {
    is_positive: Vec<bool>,
    positives: usize,
    positive_name: String,
    negative_name: String,
}

impl Labels {
    /// Labels whose classes are called `positive` and `negative`.
    pub fn new(is_positive: Vec<bool>) -> Self {
        let positives = is_positive.iter().filter(|&&positive| positive).count();
        Self {
            is_positive,
            positives,
            positive_name: "positive".to_owned(),
            negative_name: "negative".to_owned(),
        }
    }

    /// Gives the classes their names.
    #[must_use]
    pub fn named(self, positive: impl Into<String>, negative: impl Into<String>) -> Self {
        Self { positive_name: positive.into(), negative_name: negative.into(), ..self }
    }

    /// For each row, whether it is positive.
    pub fn is_positive(&self) -> &[bool] {
        &self.is_positive
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.is_positive.len()
    }

    /// The number of positive rows.
    pub fn positives(&self) -> usize {
        self.positives
    }

    /// The number of negative rows.
    pub fn negatives(&self) -> usize {
        self.rows() - self.positives
    }

    /// The name of the positive class, or of the negative one.
    pub fn name(&self, positive: bool) -> &str {
        if positive { &self.positive_name } else { &self.negative_name }
    }
}
