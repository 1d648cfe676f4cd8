//! Work that cannot fit is refused before it starts.
#![cfg(target_os = "linux")]

use std::io::Write;

use steelyard_tests::Desk;

/// With 2 GB of address space, so that an allocation before the check would abort.
fn confined(arguments: &str) -> String {
    format!("ulimit -v 2000000; steelyard {arguments} --threads 2")
}

#[test]
fn a_huge_dissimilarity_space_names_the_way_out() {
    let desk = Desk::default();
    desk.run("steelyard simulate normal-equ --positives 2000 --negatives 198000 --out big.csv");
    desk.refuses(
        &confined("compare big.csv --space dissimilarity"),
        &["kcentres", "--prune columns"],
    );
    // A limit on file size keeps a missing check from filling the disk.
    let distances = confined("distances big.csv --out matrix.csv");
    desk.refuses(&format!("ulimit -f 100000; {distances}"), &["200000 rows", "--max-memory"]);
    assert_eq!(desk.files(), ["big.csv"]);
}

#[test]
fn absurd_sizes_in_files_and_flags_are_refused() {
    let desk = Desk::default();
    desk.write("wide.libsvm", "+1 1:1 4000000000:1\n-1 1:2\n");
    desk.refuses(&confined("compare wide.libsvm"), &["line 1", "4000000000"]);

    let row =
        |row: usize| format!("{},c{},{}\n", row % 7, row / 3, u8::from(row.is_multiple_of(9)));
    desk.write("levels.csv", format!("x,code,y\n{}", String::from_iter((0..300_000).map(row))));
    desk.refuses(&confined("compare levels.csv"), &["'code'", "--drop"]);

    let header = "{'descr': '<f8', 'fortran_order': False, 'shape': (100000000, 1000), }";
    desk.write(
        "liar.npy",
        [b"\x93NUMPY\x01\x00\x76\x00", format!("{header:117}\n").as_bytes()].concat(),
    );
    desk.write("labels.txt", "a\nb\n");
    desk.refuses(&confined("compare liar.npy --labels labels.txt"), &["liar.npy", "header"]);

    desk.refuses(&confined("compare --example glass --repeats 1000000000000"), &["--repeats"]);
}

#[test]
fn a_gzip_that_expands_without_end_is_refused() {
    let mut member = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::best());
    member.write_all("1,2,0\n".repeat(1 << 20).as_bytes()).unwrap();
    let desk = Desk::default();
    desk.write("bomb.csv.gz", member.finish().unwrap().repeat(2000));
    desk.refuses(&confined("inspect bomb.csv.gz"), &["bomb.csv.gz", "expand"]);
}
