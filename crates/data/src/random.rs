use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;

/// A random stream whose values are the same on every platform and in every release.
#[derive(Debug)]
pub struct Random(ChaCha8Rng);

impl rand::TryRng for Random {
    type Error = std::convert::Infallible;

    #[inline]
    fn try_next_u32(&mut self) -> Result<u32, Self::Error> {
        self.0.try_next_u32()
    }

    #[inline]
    fn try_next_u64(&mut self) -> Result<u64, Self::Error> {
        self.0.try_next_u64()
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Self::Error> {
        self.0.try_fill_bytes(bytes)
    }
}

/// The root of a tree of independent random streams.
///
/// A stream is named by its path from the root, so what it yields never depends on which
/// other streams were used, or in what order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default)]
pub struct Seed {
    root: u64,
    path: u64,
}

impl Seed {
    /// The root for a user's seed.
    pub fn new(seed: u64) -> Self {
        Self { root: seed, path: 0 }
    }

    /// The branch for one purpose.
    #[must_use]
    pub fn named(self, purpose: &str) -> Self {
        purpose.bytes().fold(self.numbered(purpose.len()), |seed, byte| seed.numbered(byte.into()))
    }

    /// The branch for one of many like things.
    #[must_use]
    pub fn numbered(self, number: usize) -> Self {
        // SplitMix64's finaliser: std's hashers may change between releases.
        let mut path = (self.path ^ number as u64).wrapping_add(0x9e37_79b9_7f4a_7c15);
        path = (path ^ (path >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        path = (path ^ (path >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        Self { root: self.root, path: path ^ (path >> 31) }
    }

    /// This branch's stream, from its start.
    pub fn stream(self) -> Random {
        let mut generator = ChaCha8Rng::seed_from_u64(self.root);
        generator.set_stream(self.path);
        Random(generator)
    }
}
