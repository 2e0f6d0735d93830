//! The rules by which a validator's values are drawn when it runs backward. `tape.c` in hardcase
//! has the same table.

const SMALL: u64 = 0;
const UNIFORM: u64 = 1;
const LOWEST: u64 = 2;
const HIGHEST: u64 = 3;
const FEW: u64 = 4;
const RISING: u64 = 5;
const FALLING: u64 = 6;
const DISTINCT: u64 = 7;
const NEXT: u64 = 8;
const EARLIER: u64 = 9;
const VALUE: u64 = 10;
const ABOVE: u64 = 11;
const BELOW: u64 = 12;
pub(crate) const WORD: u64 = 13;
const ENDS: u64 = 14;

#[derive(Clone, Copy, Default)]
pub(crate) struct Rule {
    pub(crate) site: u64,
    pub(crate) shape: u64,
    parameter: u64,
    pub(crate) stop_after: u64,
    pub(crate) is_count: bool,
}

/// Where in a run a value is drawn.
pub(crate) struct Place {
    pub(crate) index: u64,
    /// One for this choice, one for the run, and one for this list.
    pub(crate) random: u64,
    pub(crate) fill: u64,
    pub(crate) salt: u64,
    pub(crate) previous: i128,
}

impl Rule {
    pub(crate) fn of(numbers: &[u64]) -> Rule {
        Rule {
            site: numbers[0],
            shape: numbers[1],
            parameter: numbers[2],
            stop_after: numbers[3],
            is_count: numbers[4] != 0,
        }
    }

    /// What the rule gives, before it is brought within the bounds.
    pub(crate) fn shaped(self, low: i128, high: i128, place: Place) -> i128 {
        let Place {
            random, previous, ..
        } = place;
        let parameter = self.parameter;
        let max = (high - low) as u64;
        let draw = |max: u64| i128::from(up_to(random, max));
        let index = i128::from(place.index);
        let values = high - low + 1;
        let round = index / values;
        let step = max.checked_div(parameter).unwrap_or(1).max(1);
        let stepped = |steps: i128| steps * i128::from(step) + draw(step - 1);
        let rise = if parameter > 0 {
            stepped(index)
        } else {
            index % values
        };
        match self.shape {
            SMALL => value_at(up_to(random, max.min(parameter)), low, high),
            UNIFORM => low + draw(max.saturating_sub(parameter)),
            LOWEST => low + draw(max.min(parameter)),
            HIGHEST => high - draw(max.min(parameter)),
            FEW => {
                low + i128::from(up_to(
                    mix(place.fill.wrapping_add(up_to(random, parameter))),
                    max,
                ))
            }
            RISING => low + rise,
            FALLING => high - rise,
            DISTINCT => low + i128::from(scrambled((index % values) as u64, max, place.salt)),
            NEXT if round == 0 => low + (index + 1) % values,
            NEXT => low + (index + 2 + stepped(round - 1)) % values,
            EARLIER if round == 0 => low + index - draw(place.index.min(parameter)),
            EARLIER => low + draw(max),
            VALUE => parameter.into(),
            ABOVE if previous >= high => high,
            ABOVE => previous + 1 + draw(parameter.min((high - previous - 1) as u64)),
            BELOW if previous <= low => low,
            BELOW => previous - 1 - draw(parameter.min((previous - low - 1) as u64)),
            ENDS if random & 1 == 1 => high - draw(max.min(parameter)),
            ENDS => low + draw(max.min(parameter)),
            _ => value_at(0, low, high),
        }
    }
}

pub(crate) fn mix(seed: u64) -> u64 {
    let mixed = seed.wrapping_add(0x9E37_79B9_7F4A_7C15);
    let mixed = (mixed ^ mixed >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
    mixed ^ mixed >> 31
}

pub(crate) fn up_to(random: u64, max: u64) -> u64 {
    ((u128::from(random) * (u128::from(max) + 1)) >> 64) as u64
}

/// Place `index` of a random order of the numbers up to `max`.
fn scrambled(index: u64, max: u64, salt: u64) -> u64 {
    let bits = 64 - max.leading_zeros();
    let mut value = index;
    let half = bits - bits / 2;
    let mut is_within = max == 0;
    while !is_within {
        for round in 0..3 {
            let product = value.wrapping_mul(mix(salt.wrapping_add(round)) | 1);
            value =
                product.wrapping_add(mix((!salt).wrapping_add(round))) & u64::MAX >> (64 - bits);
            value ^= value >> half;
        }
        is_within = value <= max;
    }
    value
}

/// Ranks go 0, 1, -1, 2, -2 and so on, within the bounds.
pub(crate) fn rank_of(value: i128, low: i128, high: i128) -> u64 {
    let paired = high.min(-low);
    let rank = match value.abs() {
        _ if paired <= 0 => (value - 0.clamp(low, high)).abs(),
        size if size <= paired => 2 * size - i128::from(value > 0),
        size => size + paired,
    };
    rank as u64
}

pub(crate) fn value_at(rank: u64, low: i128, high: i128) -> i128 {
    let paired = high.min(-low);
    match i128::from(rank) {
        rank if low >= 0 => low + rank,
        rank if high <= 0 => high - rank,
        rank if rank > 2 * paired && high > paired => rank - paired,
        rank if rank > 2 * paired => paired - rank,
        rank if rank % 2 == 1 => (rank + 1) / 2,
        rank => -rank / 2,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_scrambled_range_has_each_of_its_numbers_once() {
        for max in [0, 1, 2, 7, 8, 1000] {
            let mut numbers: Vec<u64> = (0..=max).map(|index| scrambled(index, max, 5)).collect();
            assert!(max < 7 || !numbers.is_sorted());
            numbers.sort_unstable();
            assert!(numbers.into_iter().eq(0..=max));
        }
    }

    #[test]
    fn a_rank_leads_back_to_its_value() {
        for [low, high] in [[-2, 4], [-3, 1], [5, 7], [-7, -5], [0, 3], [-3, 0]] {
            for value in low..=high {
                assert_eq!(value_at(rank_of(value, low, high), low, high), value);
            }
        }
    }
}
