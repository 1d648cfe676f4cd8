use rand::seq::SliceRandom;
use steelyard_data::Seed;

/// The order among objects at equal distances.
///
/// It is a shuffle because files are often sorted by class, and "the first row wins" would then
/// favour one class.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct TieOrder {
    ranks: Vec<usize>,
}

impl TieOrder {
    /// A random order of `objects` objects.
    pub fn shuffled(objects: usize, seed: Seed) -> Self {
        let mut ranks: Vec<usize> = (0..objects).collect();
        ranks.shuffle(&mut seed.named("ties").stream());
        Self { ranks }
    }

    /// The order in which the object of lower rank wins. The ranks should be distinct.
    pub fn from_ranks(ranks: Vec<usize>) -> Self {
        Self { ranks }
    }

    /// Each object's rank.
    #[inline]
    pub fn ranks(&self) -> &[usize] {
        &self.ranks
    }
}
