//! Deciding whether an input is valid.

use super::program::JuryProgram;
use super::resident::{Outcome, Resident};
use super::runner::{Call, Runner, Session};
use crate::common::error::{Result, judge_error};
use crate::common::key::Key;
use crate::common::text;
use crate::common::units::MIB;
use crate::problem::Flags;
use crate::sandbox::{Role, Status};
use crate::toolchain::Kit;
use hardcase_checkers::internal::place;

/// All of a problem's validators. With none, every input is valid.
#[derive(Clone, Default)]
pub struct Validator(Vec<One>);

#[derive(Clone)]
struct One {
    member: JuryProgram,
    args: Vec<String>,
    resident: Session<Resident>,
    runner: Runner,
}

/// What becomes of an input that a person may have typed.
pub enum Admission {
    AsItIs,
    /// It is valid once its blanks are tidied, like this.
    Tidied(Vec<u8>),
    Refused(String),
}

struct Objection {
    message: String,
    offset: Option<usize>,
}

impl Validator {
    pub fn new(members: impl Iterator<Item = JuryProgram>) -> Validator {
        Validator(
            members
                .map(|member| One {
                    member,
                    args: Vec::new(),
                    resident: Session::default(),
                    runner: Runner::default(),
                })
                .collect(),
        )
    }

    pub fn use_flags(&mut self, flags: &Flags) {
        for (place, one) in self.0.iter_mut().enumerate() {
            one.args = flags.validators.get(place).cloned().unwrap_or_default();
        }
    }

    /// Whether all of the inputs are valid. A kit validator gets them in one go.
    pub fn accepts_all(&mut self, inputs: &[&[u8]]) -> Result<bool> {
        let mut are_valid = true;
        for one in &mut self.0 {
            let Some(kit) = one.member.kit(&[Kit::Validator])? else {
                are_valid &= inputs
                    .iter()
                    .find_map(|input| one.objection(input).transpose())
                    .transpose()?
                    .is_none();
                continue;
            };
            let ask = |validator: &mut Resident| {
                inputs
                    .iter()
                    .fold(validator.begin(), |validator, input| {
                        validator.put_blob(input)
                    })
                    .send()?;
                inputs.iter().try_fold(true, |so_far, _| {
                    Ok(matches!(validator.begin().outcome()?, Outcome::Fine) && so_far)
                })
            };
            are_valid &= one
                .resident
                .with(|| Resident::start(&one.member, kit, &[]), ask)?;
        }
        Ok(are_valid)
    }

    pub fn is_absent(&self) -> bool {
        self.0.is_empty()
    }

    pub fn members(&self) -> impl Iterator<Item = &JuryProgram> {
        self.0.iter().map(|one| &one.member)
    }

    /// It changes whenever a ruling could.
    pub fn key(&self) -> Result<Key> {
        Ok(Key::of(
            &self
                .0
                .iter()
                .map(|one| Ok((one.member.program()?.key, &one.args)))
                .collect::<Result<Vec<_>>>()?,
        ))
    }

    /// Why the input is invalid, if it is.
    pub fn objection(&mut self, input: &[u8]) -> Result<Option<String>> {
        Ok(self
            .first_objection(input)?
            .map(|objection| objection.worded(input)))
    }

    /// Like [`Validator::objection`], but forgives tabs, spare spaces, empty lines and a missing
    /// last newline.
    pub fn admit(&mut self, input: &[u8]) -> Result<Admission> {
        let Some(mut objection) = self.first_objection(input)? else {
            return Ok(Admission::AsItIs);
        };
        let tidied = text::tidy(input);
        if tidied != input {
            let Some(again) = self.first_objection(&tidied)? else {
                return Ok(Admission::Tidied(tidied));
            };
            objection = Objection {
                offset: again.offset.map(|offset| untidied(input, &tidied, offset)),
                ..again
            };
        }
        Ok(Admission::Refused(objection.worded(input)))
    }

    fn first_objection(&mut self, input: &[u8]) -> Result<Option<Objection>> {
        self.0
            .iter_mut()
            .find_map(|one| one.objection(input).transpose())
            .transpose()
    }
}

impl One {
    fn objection(&mut self, input: &[u8]) -> Result<Option<Objection>> {
        let member = &self.member;
        if let Some(kit) = member.kit(&[Kit::Validator])? {
            let ask = |validator: &mut Resident| {
                validator
                    .begin()
                    .put_blob(input)
                    .send()
                    .and_then(|_| validator.outcome())
            };
            return match self
                .resident
                .with(|| Resident::start(member, kit, &[]), ask)?
            {
                Outcome::Fine => Ok(None),
                Outcome::InvalidInput(message, offset) => Ok(Some(Objection { message, offset })),
                Outcome::WrongOutput(message) => Ok(Some(Objection {
                    message,
                    offset: None,
                })),
                Outcome::JuryFault(message) => Err(judge_error!("{member}: {message}")),
            };
        }
        let (program, call) = (
            member.program()?,
            Call {
                args: &self.args,
                input,
                limits: member.limits,
                max_output: 64 * MIB,
            },
        );
        let (finished, printed) = self.runner.capture(&program, Role::Helper, call)?;
        match (finished.exit.status, finished.exit.stop) {
            (Status::Code(0), None) => member.require_success(&finished).map(|()| None),
            (Status::Code(42), None) => Ok(None),
            (Status::Code(_), None)
                if program
                    .language
                    .broken
                    .iter()
                    .any(|words| finished.stderr.mentions(words)) =>
            {
                Err(member.fault("crashed", &finished))
            }
            (status @ Status::Code(_), None) => {
                let said = [
                    finished.stderr.tail(6),
                    text::tail(&printed, 6, 0),
                    format!("{member} {status}"),
                ];
                let words = said
                    .into_iter()
                    .find(|words| !words.trim().is_empty())
                    .unwrap_or_default();
                let message = program.with_own_name(words.strip_prefix("FAIL ").unwrap_or(&words));
                Ok(Some(Objection {
                    message,
                    offset: None,
                }))
            }
            _ => Err(member.failure(&finished)),
        }
    }
}

impl Objection {
    fn worded(self, input: &[u8]) -> String {
        self.offset
            .map(|offset| format!("{}: {}", place(input, offset), self.message))
            .unwrap_or(self.message)
    }
}

/// Where the byte at `offset` of the tidied text stood in the original.
fn untidied(original: &[u8], tidied: &[u8], offset: usize) -> usize {
    let solid_before = tidied
        .iter()
        .take(offset)
        .filter(|&&byte| !text::is_blank(byte))
        .count();
    let mut solid = (0..original.len()).filter(|&at| !text::is_blank(original[at]));
    match tidied.get(offset) {
        Some(&byte) if text::is_blank(byte) => {
            solid.nth(solid_before.saturating_sub(1)).map(|at| at + 1)
        }
        _ => solid.nth(solid_before),
    }
    .unwrap_or(original.len())
}
