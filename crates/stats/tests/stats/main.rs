//! The tests against R, published tables, enumeration and values worked by hand.

mod against_r;
mod edge_cases;
mod enumeration;
mod studies;
