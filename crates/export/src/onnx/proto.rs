//! The messages of `onnx.proto`, with only the fields that are written.

use prost::Message;

/// Codes of `TensorProto.DataType`.
pub(super) const INT64: i32 = 7;
pub(super) const STRING: i32 = 8;
pub(super) const DOUBLE: i32 = 11;

#[derive(Message)]
pub(super) struct Model {
    #[prost(int64, tag = "1")]
    pub(super) ir_version: i64,
    #[prost(string, tag = "2")]
    pub(super) producer_name: String,
    #[prost(message, tag = "7")]
    pub(super) graph: Option<Graph>,
    #[prost(message, repeated, tag = "8")]
    pub(super) opset_import: Vec<OperatorSet>,
}

#[derive(Message)]
pub(super) struct OperatorSet {
    #[prost(string, tag = "1")]
    pub(super) domain: String,
    #[prost(int64, tag = "2")]
    pub(super) version: i64,
}

#[derive(Message)]
pub(super) struct Graph {
    #[prost(message, repeated, tag = "1")]
    pub(super) node: Vec<Node>,
    #[prost(string, tag = "2")]
    pub(super) name: String,
    #[prost(message, repeated, tag = "5")]
    pub(super) initializer: Vec<Tensor>,
    #[prost(message, repeated, tag = "11")]
    pub(super) input: Vec<ValueInfo>,
    #[prost(message, repeated, tag = "12")]
    pub(super) output: Vec<ValueInfo>,
}

#[derive(Message)]
pub(super) struct Node {
    #[prost(string, repeated, tag = "1")]
    pub(super) input: Vec<String>,
    #[prost(string, repeated, tag = "2")]
    pub(super) output: Vec<String>,
    #[prost(string, tag = "4")]
    pub(super) op_type: String,
    #[prost(message, repeated, tag = "5")]
    pub(super) attribute: Vec<Attribute>,
    #[prost(string, tag = "7")]
    pub(super) domain: String,
}

#[derive(Message)]
pub(super) struct Attribute {
    #[prost(string, tag = "1")]
    name: String,
    #[prost(int64, optional, tag = "3")]
    i: Option<i64>,
    #[prost(string, optional, tag = "4")]
    s: Option<String>,
    #[prost(message, tag = "5")]
    t: Option<Tensor>,
    #[prost(int64, repeated, tag = "8")]
    ints: Vec<i64>,
    #[prost(string, repeated, tag = "9")]
    strings: Vec<String>,
    /// Which of those is set.
    #[prost(int32, tag = "20")]
    kind: i32,
}

impl Attribute {
    fn of_kind(name: &str, kind: i32) -> Self {
        Self { name: name.to_owned(), kind, ..Self::default() }
    }

    pub(super) fn integer(name: &str, value: i64) -> Self {
        Self { i: Some(value), ..Self::of_kind(name, 2) }
    }

    pub(super) fn text(name: &str, value: &str) -> Self {
        Self { s: Some(value.to_owned()), ..Self::of_kind(name, 3) }
    }

    pub(super) fn doubles(name: &str, values: Vec<f64>) -> Self {
        Self { t: Some(Tensor::doubles(&[values.len()], values)), ..Self::of_kind(name, 4) }
    }

    pub(super) fn integers(name: &str, ints: Vec<i64>) -> Self {
        Self { ints, ..Self::of_kind(name, 7) }
    }

    pub(super) fn texts(name: &str, strings: Vec<String>) -> Self {
        Self { strings, ..Self::of_kind(name, 8) }
    }
}

#[derive(Message)]
pub(super) struct Tensor {
    #[prost(int64, repeated, tag = "1")]
    dims: Vec<i64>,
    #[prost(int32, tag = "2")]
    data_type: i32,
    #[prost(string, repeated, tag = "6")]
    string_data: Vec<String>,
    #[prost(int64, repeated, tag = "7")]
    int64_data: Vec<i64>,
    #[prost(string, tag = "8")]
    pub(super) name: String,
    #[prost(double, repeated, tag = "10")]
    double_data: Vec<f64>,
}

impl Tensor {
    pub(super) fn doubles(shape: &[usize], double_data: Vec<f64>) -> Self {
        Self {
            dims: shape.iter().map(|&length| length as i64).collect(),
            data_type: DOUBLE,
            double_data,
            ..Self::default()
        }
    }

    pub(super) fn integers(int64_data: Vec<i64>) -> Self {
        Self {
            dims: vec![int64_data.len() as i64],
            data_type: INT64,
            int64_data,
            ..Self::default()
        }
    }

    pub(super) fn texts(string_data: Vec<String>) -> Self {
        Self {
            dims: vec![string_data.len() as i64],
            data_type: STRING,
            string_data,
            ..Self::default()
        }
    }
}

#[derive(Message)]
pub(super) struct ValueInfo {
    #[prost(string, tag = "1")]
    name: String,
    #[prost(message, tag = "2")]
    kind: Option<Type>,
}

#[derive(Message)]
struct Type {
    #[prost(message, tag = "1")]
    tensor_type: Option<TensorType>,
}

#[derive(Message)]
struct TensorType {
    #[prost(int32, tag = "1")]
    elem_type: i32,
    #[prost(message, tag = "2")]
    shape: Option<Shape>,
}

#[derive(Message)]
struct Shape {
    #[prost(message, repeated, tag = "1")]
    dim: Vec<Dimension>,
}

#[derive(Message)]
struct Dimension {
    #[prost(int64, optional, tag = "1")]
    dim_value: Option<i64>,
    #[prost(string, optional, tag = "2")]
    dim_param: Option<String>,
}

impl ValueInfo {
    /// A value of shape [n, 1].
    pub(super) fn column(name: &str, elem_type: i32) -> Self {
        let dim = vec![
            Dimension { dim_value: None, dim_param: Some("n".into()) },
            Dimension { dim_value: Some(1), dim_param: None },
        ];
        Self {
            name: name.to_owned(),
            kind: Some(Type {
                tensor_type: Some(TensorType { elem_type, shape: Some(Shape { dim }) }),
            }),
        }
    }
}
