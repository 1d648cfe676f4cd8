use std::rc::Rc;

use serde::{Deserialize, Serialize};
use steelyard_model::ClassPredictions;
use steelyard_model::parts::{ClassDecision, Decision};

use crate::Notice;
use crate::models::Trained;
use crate::representation::prototypes_of;

/// What one arm says of one split's test rows.
#[derive(Serialize, Deserialize)]
pub struct Scored {
    /// Arms that differ only in their cut or calibration share these.
    pub scores: Rc<Vec<f64>>,
    /// The score from which a row is called positive.
    pub cut: f64,
    /// An outside model's own decisions, which that cut may only approach.
    pub is_flagged: Option<Vec<bool>>,
    /// The probability that is reported for that score, if the model has any.
    pub probability_at_cut: Option<f64>,
    /// The model's own log-odds, if it has probabilities.
    pub log_odds: Option<Vec<f64>>,
    /// What is added to them before they are reported.
    pub odds_shift: f64,
    /// With many classes, these take the place of the cut and the log-odds.
    pub classes: Option<ClassPredictions>,
    /// The same before the probabilities were corrected, if they were.
    pub uncorrected_classes: Option<ClassPredictions>,
    /// The training rows that it kept, without copies and synthetic ones.
    pub rows: usize,
    /// The training objects to which a new one's dissimilarity is needed, if it reads any.
    pub prototypes: Option<usize>,
    /// What the user should know about the fit.
    pub notices: Vec<Notice>,
}

impl Scored {
    pub(crate) fn new(trained: Trained<'_>, decision: &Decision, scores: Rc<Vec<f64>>) -> Self {
        let rule = &trained.scorer.rule;
        let classes = decision.classes.as_ref();
        let uncorrected = classes.and_then(ClassDecision::uncorrected);
        Self {
            cut: decision.cut,
            is_flagged: None,
            probability_at_cut: decision.probability_at_cut(rule),
            log_odds: if classes.is_none() { rule.log_odds(&scores) } else { None },
            odds_shift: decision.odds_shift,
            classes: classes.map(|decision| decision.predict(rule, &scores)),
            uncorrected_classes: uncorrected.map(|decision| decision.predict(rule, &scores)),
            scores,
            rows: trained.rows,
            prototypes: prototypes_of(&trained.scorer.input, rule).map(|all| all.len()),
            notices: trained.notices,
        }
    }
}
