//! Adding operators and constants to a graph. A value is known by its name.

use super::proto::{Attribute, DOUBLE, Graph, INT64, Node, Tensor};

/// The domain of the operators for classical machine learning.
pub(super) const ML: &str = "ai.onnx.ml";
/// Every name that is not the user's starts so.
pub(super) const PREFIX: &str = "steelyard/";

impl Graph {
    fn new_name(&self) -> String {
        format!("{PREFIX}{}", self.node.len() + self.initializer.len())
    }

    pub(super) fn constant(&mut self, mut tensor: Tensor) -> String {
        let name = self.new_name();
        tensor.name.clone_from(&name);
        self.initializer.push(tensor);
        name
    }

    pub(super) fn number(&mut self, value: f64) -> String {
        self.numbers(vec![value])
    }

    pub(super) fn numbers(&mut self, values: Vec<f64>) -> String {
        self.constant(Tensor::doubles(&[values.len()], values))
    }

    pub(super) fn integers(&mut self, values: &[i64]) -> String {
        self.constant(Tensor::integers(values.to_vec()))
    }

    pub(super) fn text(&mut self, text: &str) -> String {
        self.constant(Tensor::texts(vec![text.to_owned()]))
    }

    pub(super) fn call(&mut self, operator: &str, inputs: &[&str]) -> String {
        self.call_with(operator, inputs, Vec::new())
    }

    pub(super) fn call_with(
        &mut self,
        operator: &str,
        inputs: &[&str],
        attribute: Vec<Attribute>,
    ) -> String {
        let name = self.new_name();
        let mut output = vec![name.clone()];
        output.extend((operator == "StringSplit").then(|| format!("{name}/counts")));
        let domain =
            if ["LabelEncoder", "TreeEnsembleRegressor"].contains(&operator) { ML } else { "" };
        let input = inputs.iter().map(|&input| input.to_owned()).collect();
        self.node.push(Node {
            input,
            output,
            op_type: operator.to_owned(),
            attribute,
            domain: domain.to_owned(),
        });
        name
    }

    /// An operator whose second input is a constant.
    pub(super) fn with_number(&mut self, operator: &str, value: &str, number: f64) -> String {
        let number = self.number(number);
        self.call(operator, &[value, &number])
    }

    /// `value`, with `number` where the `condition` holds.
    pub(super) fn replaced(&mut self, value: &str, condition: &str, number: f64) -> String {
        let number = self.number(number);
        self.call("Where", &[condition, &number, value])
    }

    pub(super) fn filled(&mut self, value: &str, number: f64) -> String {
        let is_gap = self.call("IsNaN", &[value]);
        self.replaced(value, &is_gap, number)
    }

    pub(super) fn as_double(&mut self, value: &str) -> String {
        self.call_with("Cast", &[value], vec![Attribute::integer("to", DOUBLE.into())])
    }

    pub(super) fn as_integer(&mut self, value: &str) -> String {
        self.call_with("Cast", &[value], vec![Attribute::integer("to", INT64.into())])
    }

    /// Columns side by side.
    pub(super) fn joined(&mut self, columns: &[&str]) -> String {
        self.call_with("Concat", columns, vec![Attribute::integer("axis", 1)])
    }

    /// Each row's sum of its entries times the `weights`.
    pub(super) fn weighted(&mut self, rows: &str, weights: Vec<f64>) -> String {
        let weights = self.constant(Tensor::doubles(&[weights.len(), 1], weights));
        self.call("MatMul", &[rows, &weights])
    }

    /// Each row's sum.
    pub(super) fn summed(&mut self, rows: &str) -> String {
        let axes = self.integers(&[1]);
        self.call("ReduceSum", &[rows, &axes])
    }

    /// The entries of `values` at some indices.
    pub(super) fn looked_up(&mut self, indices: &str, values: Vec<f64>) -> String {
        let values = self.numbers(values);
        self.call("Gather", &[&values, indices])
    }

    /// Gives a value the name of an output.
    pub(super) fn name(&mut self, value: &str, name: &str) {
        self.node.push(Node {
            input: vec![value.to_owned()],
            output: vec![name.to_owned()],
            op_type: "Identity".into(),
            ..Node::default()
        });
    }
}
