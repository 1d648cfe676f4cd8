//! One step as an expression. NULL is a gap.

use steelyard_trees::{Node, Side};

use super::dialect::Dialect;
use crate::Error;
use crate::spellings::{differ_by_case, spellings};
use crate::steps::{Distances, Function, Id, Program, Step};

/// Sums and lists of cases are nested in groups of this many, since databases limit an expression's depth.
const GROUP: usize = 32;

pub(super) fn name_of(id: Id) -> String {
    format!("v{id}")
}

pub(super) struct Expressions<'e> {
    pub(super) program: &'e Program,
    pub(super) dialect: Dialect,
    pub(super) is_stored: &'e [bool],
}

fn sum(terms: &[String]) -> String {
    match terms.len() {
        0 => "0e0".into(),
        1..=GROUP => format!("({})", terms.join(" + ")),
        _ => sum(&Vec::from_iter(terms.chunks(GROUP).map(|group| sum(group) + "\n"))),
    }
}

impl Expressions<'_> {
    fn number(&self, value: f64) -> String {
        self.dialect.number(value)
    }

    fn read(&self, id: Id) -> Result<String, Error> {
        if self.is_stored[id] { Ok(name_of(id)) } else { self.computed(id) }
    }

    fn column(&self, index: usize) -> Result<String, Error> {
        // Without the table's name, SQLite takes a column that is missing for text.
        Ok(format!("t.{}", self.dialect.identifier(self.program.columns[index].name())?))
    }

    pub(super) fn computed(&self, id: Id) -> Result<String, Error> {
        let step = &self.program.steps.all[id];
        let operands: Vec<String> =
            step.operands().into_iter().map(|id| self.read(id)).collect::<Result<_, _>>()?;
        let x = operands.first().map_or("", String::as_str);
        Ok(match step {
            Step::Number(index) => match self.program.columns[*index].spelling() {
                spelling if spelling.unit.as_deref() == Some(":") => {
                    let seconds = self.dialect.read_seconds(&format!(
                        "('1970-01-01 ' || NULLIF({}, ''))",
                        self.dialect.as_text(&self.column(*index)?)
                    ));
                    format!("({seconds} / {})", self.number(86_400.0))
                }
                spelling => self.dialect.read_number(&self.column(*index)?, spelling)?,
            },
            Step::Days(index) => format!(
                "({} / {})",
                self.dialect.read_seconds(&self.column(*index)?),
                self.number(86_400.0)
            ),
            Step::Level(index, levels) => self.level(*index, levels)?,
            Step::Sum(constant, terms) => {
                let term = |(x, &(_, factor)): (&String, &(Id, f64))| {
                    if factor == 1.0 { x.clone() } else { format!("{} * {x}", self.number(factor)) }
                };
                let constant =
                    (*constant != 0.0 || terms.is_empty()).then(|| self.number(*constant));
                sum(&Vec::from_iter(
                    constant.into_iter().chain(operands.iter().zip(terms).map(term)),
                ))
            }
            Step::Ratio(..) => format!("({x} / {})", operands[1]),
            Step::Apply(Function::Exp, _) => format!("EXP({x})"),
            Step::Apply(Function::Ln, _) => format!("LN({x})"),
            Step::Apply(Function::Floor, _) => self.dialect.as_number(&format!("FLOOR({x})")),
            Step::Apply(Function::IsGap, _) => format!("CASE WHEN {x} IS NULL THEN 1 ELSE 0 END"),
            Step::Clamp(_, ends) => {
                let [low, high] = ends.map(|end| self.number(end));
                format!(
                    "CASE WHEN {x} < {low} THEN {low} WHEN {x} > {high} THEN {high} ELSE {x} END"
                )
            }
            Step::Fill(_, value) => format!("COALESCE({x}, {})", self.number(*value)),
            Step::Replace(_, pairs) => {
                let case = |&[from, to]: &[f64; 2]| {
                    format!("WHEN {} THEN {} ", self.number(from), self.number(to))
                };
                format!("CASE {x} {}ELSE {x} END", String::from_iter(pairs.iter().map(case)))
            }
            Step::Map(_, entries) => self.map(x, entries),
            Step::Interpolate(_, knots) => self.interpolation(x, knots),
            Step::Trees(_, trees) => sum(&Vec::from_iter(
                trees.iter().map(|nodes| self.tree(nodes, &leaf_counts(nodes), 0, &operands)),
            )),
            Step::Distances(distances) => self.distances(distances, &operands),
            Step::Greatest(_) => {
                let case = |index: usize| {
                    let leads: Vec<String> = operands[index + 1..]
                        .iter()
                        .map(|later| format!("{} >= {later}", operands[index]))
                        .collect();
                    format!("WHEN {} THEN {index} ", leads.join(" AND "))
                };
                format!(
                    "CASE {}ELSE {} END",
                    String::from_iter((0..operands.len() - 1).map(case)),
                    operands.len() - 1
                )
            }
        })
    }

    fn level(&self, index: usize, levels: &[String]) -> Result<String, Error> {
        let mut text = format!("COALESCE({}, '')", self.dialect.as_text(&self.column(index)?));
        let ignores_case = !differ_by_case(levels);
        if ignores_case {
            text = format!("LOWER({text})");
        }
        // Some databases lower only the letters of ASCII.
        let forms = |text: &str| {
            if ignores_case {
                vec![text.to_lowercase(), text.to_ascii_lowercase()]
            } else {
                vec![text.to_owned()]
            }
        };
        let mut cases = String::new();
        for (spelling, level) in spellings(levels, &self.program.gaps, forms) {
            cases += &format!(
                "WHEN {} THEN {} ",
                self.dialect.text(&spelling)?,
                level.map_or("NULL".into(), |level| level.to_string())
            );
        }
        Ok(format!("CASE {text} {cases}ELSE {} END", levels.len()))
    }

    fn map(&self, x: &str, entries: &[(i64, f64)]) -> String {
        if entries.is_empty() {
            return self.number(f64::NAN);
        }
        if entries.len() <= GROUP {
            return format!(
                "CASE {x} {}END",
                String::from_iter(
                    entries
                        .iter()
                        .map(|(key, value)| format!("WHEN {key} THEN {} ", self.number(*value)))
                )
            );
        }
        let case = |group: &[(i64, f64)]| {
            format!("WHEN {x} <= {} THEN {}\n", group[group.len() - 1].0, self.map(x, group))
        };
        format!(
            "CASE {}END",
            String::from_iter(entries.chunks(entries.len().div_ceil(GROUP).max(GROUP)).map(case))
        )
    }

    fn interpolation(&self, x: &str, knots: &[[f64; 2]]) -> String {
        let [[first, at_first], [last, at_last]] =
            [knots[0], knots[knots.len() - 1]].map(|knot| knot.map(|value| self.number(value)));
        let case = |pair: &[[f64; 2]]| {
            let ([low, from], [high, to]) = (pair[0], pair[1]);
            let [low, high, from, slope] =
                [low, high, from, (to - from) / (high - low)].map(|value| self.number(value));
            format!("WHEN {x} < {high} THEN {from} + {slope} * ({x} - {low}) ")
        };
        format!(
            "CASE WHEN {x} <= {first} THEN {at_first} {}WHEN {x} >= {last} THEN {at_last} END",
            String::from_iter(knots.windows(2).map(case))
        )
    }

    /// The smaller side of each split is nested and the larger goes on in the same CASE, so that the depth
    /// grows only as the logarithm of the leaves.
    fn tree(
        &self,
        nodes: &[Node],
        leaves: &[usize],
        mut index: usize,
        columns: &[String],
    ) -> String {
        let mut cases = String::new();
        loop {
            let (x, left, tests, gaps) = match &nodes[index] {
                Node::Leaf(value) if cases.is_empty() => return self.number(*value),
                Node::Leaf(value) => {
                    return format!("CASE {cases}ELSE {} END", self.number(*value));
                }
                Node::Threshold(column, threshold, gaps, left) => (
                    column,
                    left,
                    ["<=", ">"].map(|test| format!("{test} {}", self.number(*threshold))),
                    *gaps,
                ),
                Node::Levels(column, levels, left) => {
                    let listed = Vec::from_iter(levels.iter().map(u32::to_string)).join(",");
                    (
                        column,
                        left,
                        ["IN", "NOT IN"].map(|test| format!("{test} ({listed})")),
                        Side::Right,
                    )
                }
            };
            let (x, left) = (&columns[*x as usize], *left as usize);
            let smaller = usize::from(leaves[left + 1] < leaves[left]);
            let or_gap = if gaps == [Side::Left, Side::Right][smaller] {
                format!(" OR {x} IS NULL")
            } else {
                String::new()
            };
            cases += &format!(
                "WHEN {x} {}{or_gap} THEN {} ",
                tests[smaller],
                self.tree(nodes, leaves, left + smaller, columns)
            );
            index = left + 1 - smaller;
        }
    }

    fn distances(&self, distances: &Distances, operands: &[String]) -> String {
        let (numbers, levels) = operands.split_at(distances.numbers.len());
        let to_prototype = |(prototype, &weight): (usize, &f64)| {
            let of_number = |(x, (_, values)): (&String, &(Id, Vec<f64>))| {
                let difference = format!("{x} - {}", self.number(values[prototype]));
                if distances.is_euclidean {
                    format!("POWER({difference}, 2)")
                } else {
                    format!("ABS({difference})")
                }
            };
            let of_level = |(x, (_, by_prototype)): (&String, &(Id, Vec<Vec<f64>>))| {
                // Most levels are in none of a prototype's rows, and so are equally far from it.
                let values = &by_prototype[prototype];
                let farthest = values.iter().copied().fold(0.0, f64::max);
                let nearer: Vec<(i64, f64)> = (0..)
                    .zip(values.iter().copied())
                    .filter(|&(_, value)| value < farthest)
                    .collect();
                format!("COALESCE({}, {})", self.map(x, &nearer), self.number(farthest))
            };
            let terms = numbers
                .iter()
                .zip(&distances.numbers)
                .map(of_number)
                .chain(levels.iter().zip(&distances.levels).map(of_level));
            format!(
                "{} * {}{}",
                self.number(weight),
                if distances.is_euclidean { "SQRT" } else { "" },
                sum(&Vec::from_iter(terms))
            )
        };
        sum(&Vec::from_iter(distances.weights.iter().enumerate().map(to_prototype)))
    }
}

/// The number of leaves below each node.
fn leaf_counts(nodes: &[Node]) -> Vec<usize> {
    let mut counts = vec![1; nodes.len()];
    for (index, node) in nodes.iter().enumerate().rev() {
        counts[index] = node.left().map_or(1, |left| counts[left] + counts[left + 1]);
    }
    counts
}
