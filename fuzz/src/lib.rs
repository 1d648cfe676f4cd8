//! What the fuzz targets share. Any input may be refused, but none may panic, hang or exhaust memory.

use std::path::Path;
use std::sync::LazyLock;

use steelyard_formats::{
    Format, NewRow, Output, ReadOptions, Source, read_dataset, stream_table, write_resampled,
};

/// Gives `$check` the fuzzer's inputs. Outside the fuzzer, it gets the files named as arguments.
#[macro_export]
macro_rules! target {
    ($check:ident) => {
        #[cfg(fuzzing)]
        libfuzzer_sys::fuzz_target!(|bytes: &[u8]| $check(bytes));

        #[cfg(not(fuzzing))]
        fn main() -> std::io::Result<()> {
            for path in std::env::args_os().skip(1) {
                $check(&std::fs::read(path)?);
            }
            Ok(())
        }
    };
}

/// Options with little memory, so that a missing check shows as the fuzzer's own limit.
pub fn options(format: Option<Format>) -> ReadOptions {
    static OPTIONS: LazyLock<ReadOptions> = LazyLock::new(|| {
        // Coverage is steadier, and each run quicker, on the fuzzer's own thread.
        let pool = rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread();
        pool.build_global().expect("no pool is built before this one");
        let mut options = ReadOptions::default();
        options.max_memory = 4 << 20;
        options
    });
    let mut options = OPTIONS.clone();
    options.format = format;
    options
}

/// Reads a table. One that is accepted is also streamed, and must be written again.
pub fn table(bytes: &[u8], options: &ReadOptions) {
    let source = Source::bytes("input", bytes.to_vec());
    let Ok(loaded) = read_dataset(&source, options) else { return };
    let table = loaded.dataset.table();
    assert_eq!(loaded.classes.iter().map(|(_, count)| count).sum::<usize>(), table.rows());

    let batches = stream_table(&source, table.columns(), loaded.id_column.as_deref(), options);
    batches.into_iter().flatten().for_each(drop);

    let kept: Vec<usize> = (0..table.rows()).collect();
    let added = [NewRow::Copy(0), NewRow::Synthetic { parent: 1, cells: table.cells().row(0) }];
    let mut out = Output::create(Some(Path::new("/dev/null")), &[]).expect("it can be opened");
    write_resampled(&source, &loaded, &kept, &added, &mut out).expect("what was read is written");
}
