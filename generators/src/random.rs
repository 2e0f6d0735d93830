//! The random stream. It is a stored format: no change here may alter what a seed gives.

/// xoshiro256++, seeded through SplitMix64. Each word is used as two halves, low first, which
/// halves the work of the Python port.
#[derive(Clone)]
pub(crate) struct Random {
    state: [u64; 4],
    spare_half: Option<u32>,
}

impl Random {
    pub(crate) fn new(mut seed: u64) -> Random {
        let state = [(); 4].map(|()| {
            seed = seed.wrapping_add(0x9E37_79B9_7F4A_7C15);
            let mixed = (seed ^ (seed >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
            let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
            mixed ^ (mixed >> 31)
        });
        Random {
            state,
            spare_half: None,
        }
    }

    #[inline]
    fn word(&mut self) -> u64 {
        let [a, b, c, d] = self.state;
        let ac = a ^ c;
        let bd = b ^ d;
        self.state = [a ^ bd, b ^ ac, ac ^ (b << 17), bd.rotate_left(45)];
        a.wrapping_add(d).rotate_left(23).wrapping_add(a)
    }

    #[inline]
    fn half(&mut self) -> u64 {
        if let Some(half) = self.spare_half.take() {
            return half.into();
        }
        let word = self.word();
        self.spare_half = Some((word >> 32) as u32);
        word & 0xFFFF_FFFF
    }

    /// A uniform number from 0 to `max`, by Lemire's multiply-and-reject method: on one half where
    /// `max` fits 32 bits, else on two.
    #[inline]
    pub(crate) fn up_to(&mut self, max: u64) -> u64 {
        if max <= 0xFFFF_FFFF {
            let count = max + 1;
            loop {
                let product = self.half() * count;
                let low = product & 0xFFFF_FFFF;
                if low >= count || low >= (1 << 32) % count {
                    return product >> 32;
                }
            }
        }
        let count = u128::from(max) + 1;
        loop {
            let product = u128::from(self.half() | self.half() << 32) * count;
            let low = u128::from(product as u64);
            if low >= count || low >= (1 << 64) % count {
                return (product >> 64) as u64;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Random;
    use rand::rngs::Xoshiro256PlusPlus;
    use rand::{Rng, SeedableRng};

    #[test]
    fn the_words_are_those_of_rand() {
        for seed in [0, 1, 2, 1525, u64::MAX] {
            let mut ours = Random::new(seed);
            let mut theirs = Xoshiro256PlusPlus::seed_from_u64(seed);
            for _ in 0..1000 {
                assert_eq!(ours.up_to(u64::MAX), theirs.next_u64());
            }
        }
    }

    #[test]
    fn a_range_that_does_not_divide_the_word_is_still_uniform() {
        // Without rejection, multiples of 3 would come up half of the time.
        for max in [(3 << 30) - 1, (3 << 62) - 1] {
            let mut random = Random::new(7);
            let hits = (0..30_000).filter(|_| random.up_to(max) % 3 == 0).count();
            assert!((9_600..10_400).contains(&hits), "{hits}");
        }
    }
}
