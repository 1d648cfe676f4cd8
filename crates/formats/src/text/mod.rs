//! Plain text, cut into blocks, records and cells, and the ways in which values are spelled.

pub(crate) mod amount;
pub(crate) mod blocks;
pub(crate) mod csv;
pub(crate) mod dialect;
pub(crate) mod levels;
pub(crate) mod number;
pub(crate) mod spelling;
pub(crate) mod stream;
pub(crate) mod time;
