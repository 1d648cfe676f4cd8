//! A model as one query. Each of its stages computes the steps that later ones read more than once.

mod dialect;
mod expression;

use steelyard_model::Fitted;

pub use self::dialect::Dialect;
use self::expression::{Expressions, name_of};
use crate::Error;
use crate::rules::program;
use crate::steps::{Program, Step};

/// One `SELECT` that gives `score`, `probability` and `class` for each row of `table`, after the columns that
/// it is to `keep`. Of many classes it gives `probability_NAME` for each, and `class`.
///
/// A point in `table` separates a schema from a name.
///
/// # Errors
/// If the model reads text or a matrix, is of a kind that has no counterpart, or is too wide for the database.
pub fn to_sql(
    fitted: &Fitted,
    table: &str,
    dialect: Dialect,
    keep: &[String],
) -> Result<String, Error> {
    let program = program(fitted)?;
    let is_stored = stored_steps(&program);
    let stages = Stages::of(&program, &is_stored);
    let expressions = Expressions { program: &program, dialect, is_stored: &is_stored };

    let mut source = table
        .split('.')
        .map(|part| dialect.identifier(part))
        .collect::<Result<Vec<_>, _>>()?
        .join(".")
        + " AS t";
    let mut queries = Vec::new();
    for stage in 0..stages.count {
        let mut columns = Vec::new();
        for (index, name) in keep.iter().enumerate() {
            columns.push(if stage == 0 {
                format!("t.{} AS k{index}", dialect.identifier(name)?)
            } else {
                format!("k{index}")
            });
        }
        for id in (0..is_stored.len()).filter(|&id| is_stored[id]) {
            if stages.made_in[id] == stage {
                columns.push(format!("{} AS {}", expressions.computed(id)?, name_of(id)));
            } else if (stages.made_in[id]..stages.last_read_in[id]).contains(&stage) {
                columns.push(name_of(id));
            }
        }
        if columns.len() > dialect.most_columns() {
            return Err(Error::TooWide { needed: columns.len(), allowed: dialect.most_columns() });
        }
        let name = format!("steelyard_{}", stage + 1);
        queries.push(format!(
            "{name} AS (SELECT\n  {}\nFROM {source}{})",
            columns.join(",\n  "),
            dialect.barrier()
        ));
        source = name;
    }

    let mut outputs = Vec::new();
    for (index, name) in keep.iter().enumerate() {
        let is_taken = name.eq_ignore_ascii_case("class")
            || program.outputs.iter().any(|(own, _)| own.eq_ignore_ascii_case(name));
        outputs.push(format!(
            "k{index} AS {}",
            dialect.identifier(&format!("{}{name}", if is_taken { "true_" } else { "" }))?
        ));
    }
    for (name, id) in &program.outputs {
        outputs.push(format!(
            "{} AS {}",
            id.map_or_else(|| dialect.number(f64::NAN), name_of),
            dialect.identifier(name)?
        ));
    }
    let (class, names) = &program.class;
    let cases = names
        .iter()
        .enumerate()
        .map(|(index, name)| Ok(format!("WHEN {index} THEN {} ", dialect.text(name)?)));
    outputs.push(format!(
        "CASE {} {}END AS {}",
        name_of(*class),
        cases.collect::<Result<String, Error>>()?,
        dialect.identifier("class")?
    ));
    Ok(format!("WITH {}\nSELECT {}\nFROM {source}\n", queries.join(",\n"), outputs.join(", ")))
}

/// Whether each step gets a column of its own. The others are written out where they are read.
fn stored_steps(program: &Program) -> Vec<bool> {
    let steps = &program.steps.all;
    let is_needed = program.steps.needed_for(program.output_steps());
    let mut mentions = vec![0; steps.len()];
    program.output_steps().for_each(|id| mentions[id] += 2);
    for step in
        steps.iter().zip(&is_needed).filter(|(_, is_needed)| **is_needed).map(|(step, _)| step)
    {
        let is_plain =
            matches!(step, Step::Sum(..) | Step::Ratio(..) | Step::Apply(..) | Step::Fill(..));
        step.operands().into_iter().for_each(|id| mentions[id] += if is_plain { 1 } else { 2 });
    }
    let is_stored = |(step, mentions): (&Step, usize)| match step {
        // Only the first stage reads the table, and long sums stand alone to keep expressions shallow.
        Step::Number(_)
        | Step::Days(_)
        | Step::Level(..)
        | Step::Trees(..)
        | Step::Distances(_) => mentions > 0,
        _ => mentions > 1,
    };
    steps.iter().zip(mentions).map(is_stored).collect()
}

/// When each step is computed, and when it is last read.
struct Stages {
    count: usize,
    made_in: Vec<usize>,
    last_read_in: Vec<usize>,
}

impl Stages {
    fn of(program: &Program, is_stored: &[bool]) -> Self {
        let steps = &program.steps.all;
        let mut made_in: Vec<usize> = Vec::new();
        for step in steps {
            made_in.push(
                step.operands()
                    .into_iter()
                    .map(|id| made_in[id] + usize::from(is_stored[id]))
                    .max()
                    .unwrap_or(0),
            );
        }
        let count = 1 + program.output_steps().map(|id| made_in[id]).max().unwrap_or(0);
        let mut last_read_in = vec![0; steps.len()];
        program.output_steps().for_each(|id| last_read_in[id] = count);
        for (id, step) in steps.iter().enumerate().rev() {
            let written_in = if is_stored[id] { made_in[id] } else { last_read_in[id] };
            step.operands()
                .into_iter()
                .for_each(|operand| last_read_in[operand] = last_read_in[operand].max(written_in));
        }
        Self { count, made_in, last_read_in }
    }
}
