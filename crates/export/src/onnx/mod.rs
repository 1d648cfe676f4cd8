//! A model as an ONNX graph, in which each step is a column of doubles and NaN is a gap.

mod dates;
mod graph;
mod proto;
mod trees;

use prost::Message;
use steelyard_data::ColumnKind;
use steelyard_model::Fitted;

use self::graph::{ML, PREFIX};
use self::proto::{Attribute, DOUBLE, Graph, Model, OperatorSet, STRING, Tensor, ValueInfo};
use crate::Error;
use crate::rules::program;
use crate::spellings::{differ_by_case, spellings};
use crate::steps::{Distances, Function, Program, Step};

/// The bytes of an ONNX file of opset 20.
///
/// It has an input of shape [n, 1] for each column, by name: double, with NaN for a gap; or string, with an
/// empty one for a gap and dates in ISO form. Its outputs are `score`, `probability` and `class` or, of many
/// classes, `probability_NAME` for each and `class`.
///
/// # Errors
/// If the model reads text or a matrix, is of a kind that has no counterpart, or has a column with an output's name.
pub fn to_onnx(fitted: &Fitted) -> Result<Vec<u8>, Error> {
    let program = program(fitted)?;
    let mut graph = Graph { name: fitted.model().to_owned(), ..Graph::default() };
    for column in &program.columns {
        let name = column.name();
        if name.is_empty()
            || name == "class"
            || name.starts_with(PREFIX)
            || program.outputs.iter().any(|(own, _)| own == name)
        {
            return Err(Error::Name {
                name: name.to_owned(),
                reason: "an input of ONNX needs a name that no output has",
            });
        }
        graph.input.push(ValueInfo::column(
            name,
            if column.kind() == ColumnKind::Numeric { DOUBLE } else { STRING },
        ));
    }
    let zeros = graph.zeros(&program);
    let mut values = Vec::new();
    for (step, is_needed) in
        program.steps.all.iter().zip(program.steps.needed_for(program.output_steps()))
    {
        let operands: Vec<&str> =
            step.operands().into_iter().map(|id| String::as_str(&values[id])).collect();
        let value =
            if is_needed { graph.step(step, &operands, &program, &zeros) } else { String::new() };
        values.push(value);
    }
    for (name, id) in &program.outputs {
        let value =
            id.map_or_else(|| graph.with_number("Add", &zeros, f64::NAN), |id| values[id].clone());
        graph.name(&value, name);
        graph.output.push(ValueInfo::column(name, DOUBLE));
    }
    let (index, names) = (
        graph.as_integer(&values[program.class.0]),
        graph.constant(Tensor::texts(program.class.1.clone())),
    );
    let class = graph.call("Gather", &[&names, &index]);
    graph.name(&class, "class");
    graph.output.push(ValueInfo::column("class", STRING));

    let opset_import = [("", 20), (ML, 3)]
        .map(|(domain, version)| OperatorSet { domain: domain.into(), version })
        .into();
    Ok(Model { ir_version: 9, producer_name: "steelyard".into(), graph: Some(graph), opset_import }
        .encode_to_vec())
}

impl Graph {
    /// A 0 for each row.
    fn zeros(&mut self, program: &Program) -> String {
        let shape = self.call("Shape", &[program.columns[0].name()]);
        let zero = self.number(0.0);
        self.call("Expand", &[&zero, &shape])
    }

    fn step(&mut self, step: &Step, operands: &[&str], program: &Program, zeros: &str) -> String {
        let x = operands.first().copied().unwrap_or(zeros);
        match step {
            Step::Number(index) => program.columns[*index].name().to_owned(),
            Step::Days(index) => self.days(program.columns[*index].name()),
            Step::Level(index, levels) => {
                self.level(program.columns[*index].name(), levels, &program.gaps)
            }
            Step::Sum(constant, terms) => {
                // One term at a time, so that a difference is rounded as the model's own is, and meets the same thresholds.
                let mut sum = self.with_number("Add", zeros, *constant);
                for (operand, &(_, factor)) in operands.iter().zip(terms) {
                    let term = if factor == 1.0 {
                        (*operand).to_owned()
                    } else {
                        self.with_number("Mul", operand, factor)
                    };
                    sum = self.call("Add", &[&sum, &term]);
                }
                sum
            }
            Step::Ratio(..) => self.call("Div", operands),
            Step::Apply(Function::Exp, _) => self.call("Exp", operands),
            Step::Apply(Function::Ln, _) => self.call("Log", operands),
            Step::Apply(Function::Floor, _) => self.call("Floor", operands),
            Step::Apply(Function::IsGap, _) => {
                let is_gap = self.call("IsNaN", operands);
                self.as_double(&is_gap)
            }
            Step::Clamp(_, ends) => self.clamped(x, *ends),
            Step::Fill(_, value) => self.filled(x, *value),
            Step::Replace(_, pairs) => pairs.iter().fold(x.to_owned(), |value, &[from, to]| {
                let is_equal = self.with_number("Equal", x, from);
                self.replaced(&value, &is_equal, to)
            }),
            Step::Map(_, entries) => self.map(x, entries),
            Step::Interpolate(_, knots) => self.interpolation(x, knots),
            Step::Trees(_, trees) => {
                let rows =
                    if operands.is_empty() { zeros.to_owned() } else { self.joined(operands) };
                self.trees(&rows, trees)
            }
            Step::Distances(distances) => self.distances(distances, operands, zeros),
            Step::Greatest(_) => {
                let all = self.joined(operands);
                let index = self.call_with("ArgMax", &[&all], vec![Attribute::integer("axis", 1)]);
                self.as_double(&index)
            }
        }
    }

    /// Unlike `Clip`, this is sure to keep NaN.
    fn clamped(&mut self, x: &str, [low, high]: [f64; 2]) -> String {
        let (is_low, is_high) =
            (self.with_number("Less", x, low), self.with_number("Greater", x, high));
        let raised = self.replaced(x, &is_low, low);
        self.replaced(&raised, &is_high, high)
    }

    fn level(&mut self, column: &str, levels: &[String], gaps: &[String]) -> String {
        let ignores_case = !differ_by_case(levels);
        let forms = |text: &str| {
            let capitalised = text
                .chars()
                .take(1)
                .flat_map(char::to_uppercase)
                .chain(text.chars().skip(1).flat_map(char::to_lowercase));
            let others = [text.to_lowercase(), text.to_uppercase(), capitalised.collect()];
            [text.to_owned()]
                .into_iter()
                .chain(others.into_iter().filter(|_| ignores_case))
                .collect()
        };
        let (texts, indices): (Vec<String>, Vec<i64>) = spellings(levels, gaps, forms)
            .into_iter()
            .map(|(text, level)| (text, level.map_or(-1, |level| level as i64)))
            .unzip();
        let attributes = vec![
            Attribute::texts("keys_strings", texts),
            Attribute::integers("values_int64s", indices),
            Attribute::integer("default_int64", levels.len() as i64),
        ];
        let index = self.call_with("LabelEncoder", &[column], attributes);
        let index = self.as_double(&index);
        let is_gap = self.with_number("Less", &index, 0.0);
        self.replaced(&index, &is_gap, f64::NAN)
    }

    fn map(&mut self, x: &str, entries: &[(i64, f64)]) -> String {
        let (mut keys, mut values): (Vec<i64>, Vec<f64>) = entries.iter().copied().unzip();
        keys.push(-1);
        values.push(f64::NAN);
        let key = self.filled(x, -1.0);
        let key = self.as_integer(&key);
        let indices = (0..keys.len() as i64).collect();
        let attributes = vec![
            Attribute::integers("keys_int64s", keys),
            Attribute::integers("values_int64s", indices),
            Attribute::integer("default_int64", entries.len() as i64),
        ];
        let index = self.call_with("LabelEncoder", &[&key], attributes);
        self.looked_up(&index, values)
    }

    /// The first value, plus each segment's rise times the share of it that lies below `x`.
    fn interpolation(&mut self, x: &str, knots: &[[f64; 2]]) -> String {
        let of_segments =
            |field: fn(&[[f64; 2]]) -> f64| Vec::from_iter(knots.windows(2).map(field));
        let (starts, lengths) = (
            self.numbers(of_segments(|ends| ends[0][0])),
            self.numbers(of_segments(|ends| ends[1][0] - ends[0][0])),
        );
        let past_starts = self.call("Sub", &[x, &starts]);
        let shares = self.call("Div", &[&past_starts, &lengths]);
        let shares = self.clamped(&shares, [0.0, 1.0]);
        let rise = self.weighted(&shares, of_segments(|ends| ends[1][1] - ends[0][1]));
        self.with_number("Add", &rise, knots[0][1])
    }

    fn distances(&mut self, distances: &Distances, operands: &[&str], zeros: &str) -> String {
        let (numbers, levels) = operands.split_at(distances.numbers.len());
        let count = distances.weights.len();
        let mut sums = zeros.to_owned();
        for (x, (_, values)) in numbers.iter().zip(&distances.numbers) {
            let values = self.numbers(values.clone());
            let differences = self.call("Sub", &[x, &values]);
            let terms = if distances.is_euclidean {
                self.call("Mul", &[&differences, &differences])
            } else {
                self.call("Abs", &[&differences])
            };
            sums = self.call("Add", &[&sums, &terms]);
        }
        for (x, (_, by_prototype)) in levels.iter().zip(&distances.levels) {
            let indices = by_prototype.first().map_or(0, Vec::len);
            let by_index =
                (0..indices).flat_map(|index| by_prototype.iter().map(move |values| values[index]));
            let (table, index) = (
                self.constant(Tensor::doubles(&[indices, count], by_index.collect())),
                self.as_integer(x),
            );
            let terms = self.call("GatherND", &[&table, &index]);
            sums = self.call("Add", &[&sums, &terms]);
        }
        let lengths = if distances.is_euclidean { self.call("Sqrt", &[&sums]) } else { sums };
        self.weighted(&lengths, distances.weights.clone())
    }
}
