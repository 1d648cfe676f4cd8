//! The typed columns that every reader feeds, and from which tables are built.
//!
//! A reader describes its file in a [`Layout`](layout::Layout), and then hands each
//! [`Cell`](cell::Cell) that was asked for to a [`Scan`](scan::Scan). Nothing here knows a format.

pub(crate) mod cell;
pub(crate) mod layout;
pub(crate) mod request;
pub(crate) mod scan;
pub(crate) mod sparse;
pub(crate) mod words;
