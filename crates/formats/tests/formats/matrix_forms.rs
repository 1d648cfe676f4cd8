//! One matrix in every combination of shape, names, separator and filling.

use steelyard_formats::read_matrix;

use crate::common::*;

#[derive(Debug, Clone, Copy, PartialEq)]
enum Side {
    Both,
    Lower,
    Upper,
}

/// How a matrix is written.
#[derive(Debug, Clone, Copy)]
struct Form {
    objects: usize,
    side: Side,
    has_diagonal: bool,
    /// What stands for an entry that is left out, if anything does.
    filling: Option<&'static str>,
    /// A name, in which `#` is the object's number.
    name: &'static str,
    separator: &'static str,
}

/// Distances on a line, in eighths so that their text is exact.
fn distance(a: usize, b: usize) -> f64 {
    ((a * a + 2 * a) as f64 - (b * b + 2 * b) as f64).abs() / 8.0
}

impl Form {
    fn all() -> Vec<Self> {
        let mut forms = Vec::new();
        let shapes = [Side::Lower, Side::Upper].map(|side| [(side, true), (side, false)]);
        for objects in [4, 5, 12] {
            for &(side, has_diagonal) in shapes.as_flattened().iter().chain(&[(Side::Both, true)]) {
                for name in ["s#", "E. coli #", "#", "70#", "10317.0001#", "2#-b", "1e#"] {
                    for separator in [",", "\t", " "] {
                        for filling in [None, Some(""), Some("NA"), Some("0")] {
                            forms.push(Self {
                                objects,
                                side,
                                has_diagonal,
                                filling,
                                name,
                                separator,
                            });
                        }
                    }
                }
            }
        }
        // Between spaces, an empty cell is no cell.
        forms.retain(|form| form.separator != " " || form.filling != Some(""));
        forms
    }

    fn names(self) -> Vec<String> {
        (1..=self.objects).map(|number| self.name.replace('#', &number.to_string())).collect()
    }

    fn entries(self, row: usize) -> Vec<String> {
        let entry = |column: usize| {
            let is_written = match self.side {
                _ if column == row => self.has_diagonal,
                Side::Both => true,
                Side::Lower => column < row,
                Side::Upper => column > row,
            };
            if is_written {
                Some(distance(row, column).to_string())
            } else {
                self.filling.map(Into::into)
            }
        };
        (0..self.objects).filter_map(entry).collect()
    }

    /// With names on both edges, as R writes it.
    fn with_header(self) -> String {
        let names: Vec<String> = self.names().iter().map(|name| format!("\"{name}\"")).collect();
        let mut lines = vec![[&["\"\"".to_owned()], &names[..]].concat()];
        lines.extend(
            (0..self.objects).map(|row| [vec![names[row].clone()], self.entries(row)].concat()),
        );
        lines.iter().map(|cells| cells.join(self.separator) + "\n").collect()
    }

    /// Below a count, as PHYLIP writes it, with at most `wrap` entries on a line.
    fn with_count(self, wrap: usize) -> String {
        let mut text = format!("    {}\n", self.objects);
        for (row, name) in self.names().iter().enumerate() {
            let entries = self.entries(row);
            let lines: Vec<_> =
                entries.chunks(wrap).map(|line| line.join(self.separator)).collect();
            text += &format!("{name:10}{}{}\n", self.separator, lines.join("\n "));
        }
        text
    }

    /// What is wrong with the reading of `text`, whose labels come by name and in reverse.
    fn fault(self, text: &str) -> Option<String> {
        let (names, objects) = (self.names(), 0..self.objects);
        let label =
            |at: usize| format!("{},{}\n", names[at], if at == 0 { "rare" } else { "usual" });
        let labels =
            "id,class\n".to_owned() + &objects.clone().rev().map(label).collect::<String>();
        let row = |a: usize| objects.clone().map(|b| distance(a, b)).collect::<Vec<_>>();
        let expected: Vec<_> = objects.clone().map(row).collect();
        let problem = match read_matrix(&source(text), &source(labels), &options("")) {
            Err(error) => error.to_string(),
            Ok(loaded) if entries(&loaded) != expected => {
                format!("MISREAD as {:?}", entries(&loaded))
            }
            Ok(loaded) if loaded.ids != Some(names) => format!("MISNAMED as {:?}", loaded.ids),
            Ok(loaded) if !loaded.labels.is_positive()[0] => "MISLABELLED".to_owned(),
            Ok(_) => return None,
        };
        Some(format!("{self:?}\n{text}{problem}\n"))
    }
}

#[track_caller]
fn assert_none(faults: Vec<String>) {
    assert!(
        faults.is_empty(),
        "{} faults, such as\n{}",
        faults.len(),
        faults[..faults.len().min(3)].join("\n")
    );
}

#[test]
fn every_form_with_a_header_is_read() {
    assert_none(
        Form::all().into_iter().filter_map(|form| form.fault(&form.with_header())).collect(),
    );
}

#[test]
fn every_form_with_a_count_is_read() {
    let forms =
        Form::all().into_iter().filter(|form| form.separator != "," && form.filling.is_none());
    let faults = forms.flat_map(|form| [3, 7, 99].map(|wrap| form.fault(&form.with_count(wrap))));
    assert_none(faults.flatten().collect());
}

#[test]
fn lists_of_pairs_are_read() {
    let labels = "id,class\n3,u\n1,v\n2,u\n";
    let lists = [
        "1 2 1.5\n1 3 3\n2 3 2\n",
        "a,b,distance\n2,1,1.5\n3,1,3\n3,2,2\n",
        "1\t1\t0\t0\t9/9\n2\t1\t1.5\t0\t4/9\n3\t1\t3\t1e-9\t1/9\n2\t2\t0\t0\t9/9\n3\t2\t2\t0\t2/9\n",
    ];
    for list in lists {
        let loaded = read_matrix(&source(list), &source(labels), &options("")).unwrap();
        let ids = loaded.ids.clone().unwrap();
        let place = |id: &str| ids.iter().position(|other| other == id).unwrap();
        let between = |a, b| loaded.matrix.get(place(a), place(b));
        assert_eq!([between("1", "2"), between("3", "1"), between("2", "3")], [1.5, 3.0, 2.0]);
        assert!(loaded.labels.is_positive()[place("1")], "for {list:?}");
    }
    let read = |list, labels| read_matrix(&source(list), &source(labels), &options(""));
    assert_refused(read("a b 1\na c 2\n", "id,class\na,u\nb,v\nc,u\n"), &["'b' and 'c'", "cutoff"]);
    assert_refused(read("a b 1\na c 2\nb c 2\n", "u\nv\nu\n"), &["need IDs"]);
}

#[test]
fn pairs_may_have_row_numbers_or_numbers_within_their_names() {
    let numbered = ",Var1,Var2,value\n0,E 1,E 1,0\n1,E 1,E 2,0.5\n2,E 1,E 3,0.25\n3,E 2,E 3,0.75\n";
    let mash = "E 1\tE 2\t0.5\t0\t5/9\nE 1\tE 3\t0.25\t0\t5/9\nE 2\tE 3\t0.75\t0\t5/9\n";
    for text in [numbered, mash] {
        let labels = source("id,class\nE 1,u\nE 2,u\nE 3,v\n");
        let loaded = steelyard_formats::read_matrix(&source(text), &labels, &options("")).unwrap();
        assert_eq!(entries(&loaded), [[0.0, 0.5, 0.25], [0.5, 0.0, 0.75], [0.25, 0.75, 0.0]]);
    }
}
