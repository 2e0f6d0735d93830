//! An input as its validator reads it: each value with its name and its bounds.

use crate::jury::choice::Choice;
use crate::jury::steering::Trace;
use std::collections::BTreeMap;

pub struct Reading {
    /// Here a rank is the distance of a value from its lower bound.
    pub values: Vec<Choice>,
    pub fields: BTreeMap<u32, Field>,
}

/// What one site reads.
#[derive(Clone, Debug, PartialEq)]
pub struct Field {
    /// Empty if the validator gives none.
    pub name: String,
    /// The line of the input with its first value.
    pub line: u64,
    /// Whether it is a word's length or letter, and no number.
    pub is_of_word: bool,
    /// Each is `None` if it depends on other values, or is not an integer.
    pub low: Option<i128>,
    pub high: Option<i128>,
}

impl Reading {
    pub(super) fn of(trace: Trace) -> Reading {
        let mut fields = BTreeMap::new();
        for (site, field) in trace.message.lines().filter_map(Field::parsed) {
            field.merge_into(site, &mut fields);
        }
        Reading {
            values: trace.choices,
            fields,
        }
    }
}

impl Field {
    fn parsed(line: &str) -> Option<(u32, Field)> {
        let [site, form, line, low, width, name] = Vec::from_iter(line.splitn(6, ' '))[..] else {
            return None;
        };
        let low = low.parse::<i128>().ok().filter(|_| form != "r");
        let field = Field {
            name: name.to_owned(),
            line: line.parse().ok()?,
            is_of_word: form == "w",
            low,
            high: low
                .zip(width.parse().ok())
                .and_then(|(low, width)| low.checked_add(width)),
        };
        Some((site.parse().ok()?, field))
    }

    pub fn merge_into(self, site: u32, fields: &mut BTreeMap<u32, Field>) {
        let Field { low, high, .. } = self;
        let known = fields.entry(site).or_insert(self);
        known.low = known.low.filter(|_| known.low == low);
        known.high = known.high.filter(|_| known.high == high);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bound_that_changes_is_unknown() {
        let message = "7 i 2 -5 10 a b\n7 i 3 -5 11 a b\n8 r 1 0 9 \nnoise".to_owned();
        let fields = Reading::of(Trace {
            message,
            ..Trace::default()
        })
        .fields;
        let Field {
            name,
            line,
            low,
            high,
            ..
        } = &fields[&7];
        assert_eq!((&**name, *line, *low, *high), ("a b", 2, Some(-5), None));
        assert_eq!((fields.len(), fields[&8].low), (2, None));
    }
}
