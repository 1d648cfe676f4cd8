//! Writing NumPy arrays.

use std::io::{self, Write};

use crate::readers::npy_header::MAGIC;

/// The data starts at a multiple of this.
const ALIGNMENT: usize = 64;

/// Starts an array of `f64`, whose rows [`write_values`] then adds.
pub(crate) fn write_header(rows: usize, columns: usize, out: &mut impl Write) -> io::Result<()> {
    let text =
        format!("{{'descr': '<f8', 'fortran_order': False, 'shape': ({rows}, {columns}), }}");
    let before = MAGIC.len() + 4;
    let length = (before + text.len() + 1).next_multiple_of(ALIGNMENT) - before;
    out.write_all(&[MAGIC, &[1, 0], &(length as u16).to_le_bytes()].concat())?;
    writeln!(out, "{text:width$}", width = length - 1)
}

pub(crate) fn write_values(values: &[f64], out: &mut impl Write) -> io::Result<()> {
    values.chunks(8 << 10).try_for_each(|part| {
        out.write_all(
            part.iter().map(|value| value.to_le_bytes()).collect::<Vec<_>>().as_flattened(),
        )
    })
}
