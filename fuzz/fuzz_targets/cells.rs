//! The spellings of one column, one a line: as amounts, dates or text.
#![cfg_attr(fuzzing, no_main)]

use steelyard_data::{Column, Matrix, Table};
use steelyard_formats::{read_as, with_inferred_kinds};

steelyard_fuzz::target!(check);

fn check(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    let levels: Vec<String> = text.lines().map(str::to_owned).collect();
    let cells = Matrix::from_fn(levels.len(), 1, |row, _| row as f64);
    let table = Table::new(vec![Column::categorical("date", levels.clone())], cells)
        .expect("each cell is a level");
    let Ok((table, _)) = with_inferred_kinds(table, &[], &[]) else { return };
    let column = &table.columns()[0];
    if column.documents().is_none() {
        let spellings = Vec::from_iter(levels.iter().map(|level| Some(level.as_str())));
        let again =
            read_as(column, &spellings).expect("what was read in training is read in new rows");
        assert!(
            again
                .iter()
                .zip(table.cells().values())
                .all(|(a, b)| a == b || (a.is_nan() && b.is_nan()))
        );
    }
}
