//! Notices about spellings that may be gaps or real values.

use super::columns::as_subject;
use crate::columns::cell::Meaning;
use crate::columns::scan::Scan;
use crate::columns::words::Words;
use crate::error::{counted, listed, quoted};
use crate::readers::file::TableFile;

/// The doubtful spellings of a table, each with its column and count.
#[derive(Debug, Clone, Default)]
pub(super) struct Doubts {
    taken_for_gaps: Vec<String>,
    taken_for_values: Vec<String>,
}

fn mention(file: &TableFile, field: usize, spelling: &str, count: usize) -> String {
    format!("{} in {} ({})", quoted(spelling), as_subject(file, field), counted(count, "row"))
}

impl Doubts {
    /// Adds those of a column of text.
    pub(super) fn add_words(&mut self, file: &TableFile, field: usize, words: &Words) {
        if file.layout.gaps.are_stated() {
            return;
        }
        let (missing, counts) = (words.missing(), words.counts());
        for (code, spelling) in words.spellings().enumerate() {
            let list = match words.meaning(code) {
                _ if spelling.is_empty() || counts[code] == 0 => continue,
                Meaning::Gap if !file.layout.quotes_text => &mut self.taken_for_gaps,
                Meaning::MarkedAsText if !missing[code] => &mut self.taken_for_values,
                _ => continue,
            };
            list.push(mention(file, field, spelling, counts[code]));
        }
    }

    /// Adds those of the numeric columns.
    pub(super) fn add_numbers(&mut self, file: &TableFile, scan: &Scan) {
        for (&field, words) in &scan.doubtful_gaps {
            self.taken_for_gaps.push(mention(file, field, &words.first, words.count));
        }
    }

    pub(super) fn tell(self, notices: &mut Vec<String>) {
        if !self.taken_for_gaps.is_empty() {
            notices.push(format!(
                "read as missing: {}; if that is a real value, give --na the spellings that do mean missing, or --na '' for none",
                listed(self.taken_for_gaps)
            ));
        }
        if !self.taken_for_values.is_empty() {
            notices.push(format!(
                "read as a real value, since it is quoted or stored as text: {}; if it means missing, name it with --na",
                listed(self.taken_for_values)
            ));
        }
    }
}
