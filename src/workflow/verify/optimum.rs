//! What a checker makes of an output that is better than the jury's answer.
//!
//! Nobody knows which way is better, so the first number of the answer is moved both ways. A
//! checker that accepts the right output beside just one of those answers takes better for right.

use super::mutations;
use crate::common::data::Data;
use crate::common::error::Result;
use crate::jury::{Checker, TestCase};
use crate::workflow::check::Severity;

pub const NAME: &str = "better";
pub const ADVICE: &str =
    "make it work out the output's value itself, and fail (JE) if that beats the jury's";

pub fn probe(checker: &mut Checker, case: &TestCase) -> Result<Option<(Severity, &'static str)>> {
    let Some((right, [lower, higher])) = case
        .answer
        .as_ref()
        .and_then(|right| Some((right, moved(right.in_memory()?)?)))
    else {
        return Ok(None);
    };
    let mut accepts = |answer: &Data, output: &Data| -> Result<bool> {
        let ruling = checker.check(
            &TestCase {
                answer: Some(answer.clone()),
                ..case.clone()
            },
            output,
        )?;
        // Points say that the setter has thought of it.
        Ok(ruling.is_accepted() && ruling.points.is_none())
    };
    let better = match (accepts(&lower, right)?, accepts(&higher, right)?) {
        (true, false) => higher,
        (false, true) => lower,
        _ => return Ok(None),
    };
    Ok(Some(if accepts(right, &better)? {
        (
            Severity::Fault,
            "the checker accepts an output that only claims to be better than the jury's answer",
        )
    } else {
        (
            Severity::Warning,
            "the checker accepts an output that is better than the jury's answer, which would \
             hide a wrong answer of the jury",
        )
    }))
}

/// The text with its first number well below and well above what it is.
fn moved(text: &[u8]) -> Option<[Data; 2]> {
    let place = mutations::numbers(text).into_iter().next()?;
    let token = str::from_utf8(&text[place.clone()]).ok()?;
    let spelt = |sign: i64| match token.parse::<i64>() {
        Ok(number) => Some(
            number
                .checked_add(sign * (1 + (number / 8).abs()))?
                .to_string(),
        ),
        Err(_) => {
            let number: f64 = token.parse().ok()?;
            Some(format!(
                "{:.6}",
                number + sign as f64 * (1.0 + number.abs() / 8.0)
            ))
        }
    };
    let with = |number: String| {
        Data::from([&text[..place.start], number.as_bytes(), &text[place.end..]].concat())
    };
    Some([with(spelt(-1)?), with(spelt(1)?)])
}
