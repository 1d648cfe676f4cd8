//! Texts as counts of their terms: words, and pairs of adjacent words.

use std::borrow::Cow;

use foldhash::HashMap;
use unicode_normalization::UnicodeNormalization;
use unicode_segmentation::UnicodeSegmentation;

/// Some texts, cut at Unicode's word boundaries. In a script without spaces each character is a word,
/// so the terms are runs of one or two characters.
#[derive(Debug, Clone, Default)]
pub struct Documents {
    words: HashMap<Box<str>, u32>,
    pairs: HashMap<[u32; 2], u32>,
    /// Text after text: each term that it has, with how often.
    entries: Vec<[u32; 2]>,
    /// Where each text's entries end.
    ends: Vec<usize>,
    /// The number of words in each text.
    lengths: Vec<u32>,
}

/// Whether a character is of a script that puts no spaces between words.
pub fn is_unspaced(character: char) -> bool {
    matches!(character,
        '\u{0e00}'..='\u{0fff}' // Thai, Lao and Tibetan
        | '\u{1000}'..='\u{109f}' // Myanmar
        | '\u{1780}'..='\u{17ff}' // Khmer
        | '\u{3040}'..='\u{30ff}' // kana
        | '\u{3400}'..='\u{9fff}' // Han
    )
}

/// In lower case, and with one form of each character.
fn folded(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    text.nfkc()
        .flat_map(char::to_lowercase)
        .map(|c| if c == '\u{2019}' { '\'' } else { c })
        .collect()
}

impl Documents {
    pub(crate) fn of(texts: &[String]) -> Self {
        let mut documents = Self::default();
        let mut terms = Vec::new();
        for text in texts {
            terms.clear();
            terms.extend(folded(text).unicode_words().map(|word| documents.number_of_word(word)));
            documents.lengths.push(terms.len() as u32);
            for second in 1..terms.len() {
                let next = documents.term_count() as u32;
                terms.push(
                    *documents.pairs.entry([terms[second - 1], terms[second]]).or_insert(next),
                );
            }
            terms.sort_unstable();
            documents
                .entries
                .extend(terms.chunk_by(|a, b| a == b).map(|run| [run[0], run.len() as u32]));
            documents.ends.push(documents.entries.len());
        }
        documents
    }

    fn number_of_word(&mut self, word: &str) -> u32 {
        if let Some(&number) = self.words.get(word) {
            return number;
        }
        let number = self.term_count() as u32;
        self.words.insert(word.into(), number);
        number
    }

    /// The number of distinct terms. They are numbered from 0.
    pub fn term_count(&self) -> usize {
        self.words.len() + self.pairs.len()
    }

    /// The number of each term in one text, with how often it occurs there.
    pub fn terms_of(&self, text: usize) -> &[[u32; 2]] {
        let start = text.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.entries[start..self.ends[text]]
    }

    /// The number of words in one text.
    pub fn length_of(&self, text: usize) -> usize {
        self.lengths[text] as usize
    }

    /// The number of a word, or of two with a tab between.
    pub fn find(&self, term: &str) -> Option<usize> {
        let number = match term.split_once('\t') {
            None => self.words.get(term),
            Some((first, second)) => {
                self.pairs.get(&[*self.words.get(first)?, *self.words.get(second)?])
            }
        };
        number.map(|&number| number as usize)
    }

    /// The terms that are `wanted`, as [`find`](Self::find) takes them, each with its number.
    pub fn spelled(&self, wanted: impl Fn(usize) -> bool) -> Vec<(Cow<'_, str>, usize)> {
        let mut words = vec![""; self.term_count()];
        self.words.iter().for_each(|(word, &number)| words[number as usize] = word);
        let single = self.words.values().filter(|&&number| wanted(number as usize));
        let single = single.map(|&number| (words[number as usize].into(), number as usize));
        let pairs = self.pairs.iter().filter(|(_, number)| wanted(**number as usize));
        let pairs = pairs.map(|(pair, &number)| {
            (pair.map(|word| words[word as usize]).join("\t").into(), number as usize)
        });
        single.chain(pairs).collect()
    }
}
