//! Deciding whether an input is valid.

use super::call::{Call, Captured};
use super::program::JuryProgram;
use super::resident::{KitReply, Resident};
use super::runner::Runner;
use super::session::Session;
use super::spec_file::SpecFile;
use super::tidy::{self, Tidied};
use crate::common::data::Data;
use crate::common::error::{Result, judge_error};
use crate::common::key::Key;
use crate::common::units::MIB;
use crate::problem::{Flags, Problem};
use crate::sandbox::{InheritedLimits, Role, Status, Stream};
use crate::toolchain::{Crash, Kit, Toolchain, Variant};
use std::path::PathBuf;
use std::time::Duration;

const FILTER_TIME: Duration = Duration::from_secs(1);

/// All of a problem's validators. With none, every input is valid.
#[derive(Clone, Default)]
pub struct Validator(Vec<Member>);

#[derive(Clone)]
enum Member {
    Program(Box<ValidatorProgram>),
    Spec(SpecFile),
}

#[derive(Clone)]
struct ValidatorProgram {
    program: JuryProgram,
    resident: Session<Resident>,
    /// Those of the processes that are alive.
    args: Vec<String>,
    /// The files that come with the present test.
    folder: Option<PathBuf>,
    runner: Runner,
    warm_runner: Runner,
}

/// What becomes of an input that a person may have typed.
pub enum Admission {
    AsItIs,
    /// It is valid once its blanks are tidied.
    Tidied(Tidied),
    Refused(String),
}

struct Objection {
    message: String,
    offset: Option<u64>,
}

impl Validator {
    pub fn of(problem: &Problem, toolchain: &'static Toolchain) -> Validator {
        let member = |path: &PathBuf| match SpecFile::of(problem, path) {
            Some(file) => Member::Spec(file),
            None => Member::of(JuryProgram::of(problem, toolchain, "validator", path)),
        };
        Validator(problem.validators.iter().map(member).collect())
    }

    pub fn of_spec(problem: &Problem, path: &std::path::Path) -> Validator {
        Validator(
            SpecFile::of(problem, path)
                .map(Member::Spec)
                .into_iter()
                .collect(),
        )
    }

    /// The same programs, started from other builds.
    pub fn as_variant(&self, variant: Variant) -> Validator {
        let member = |member: &Member| match member {
            Member::Program(one) => Member::of(one.program.as_variant(variant)),
            Member::Spec(_) => member.clone(),
        };
        Validator(self.0.iter().map(member).collect())
    }

    /// For guessed inputs, on which a validator may loop.
    pub fn as_filter(&self) -> Validator {
        let mut filter = self.as_variant(Variant::SteeringOff);
        for member in &mut filter.0 {
            if let Member::Program(one) = member {
                one.program.limits.cpu = FILTER_TIME;
            }
        }
        filter
    }

    pub fn is_absent(&self) -> bool {
        self.0.is_empty()
    }

    pub fn is_several(&self) -> bool {
        self.0.len() > 1
    }

    pub fn programs(&self) -> impl Iterator<Item = &JuryProgram> {
        self.numbered_programs().map(|(_, program)| program)
    }

    /// Each with its place among the problem's validators.
    pub fn numbered_programs(&self) -> impl Iterator<Item = (usize, &JuryProgram)> {
        self.0
            .iter()
            .enumerate()
            .filter_map(|(index, member)| match member {
                Member::Program(one) => Some((index, &one.program)),
                Member::Spec(_) => None,
            })
    }

    /// The first spec, with the arguments that it has under these flags.
    pub fn spec<'a>(&'a self, flags: &'a Flags) -> Option<(&'a SpecFile, &'a [String])> {
        self.0
            .iter()
            .enumerate()
            .find_map(|(index, member)| match member {
                Member::Spec(file) => Some((file, arguments(flags, index))),
                Member::Program(_) => None,
            })
    }

    /// It changes whenever one of them does.
    pub fn key(&self) -> Result<Key> {
        let keys = self.0.iter().map(|member| match member {
            Member::Program(one) => Ok(one.program.build()?.key),
            Member::Spec(file) => file.key(),
        });
        Ok(Key::of(&keys.collect::<Result<Vec<_>>>()?))
    }

    /// Whether all of the inputs are valid. A kit validator gets them in one go.
    pub fn accepts_all(&mut self, inputs: &[&Data], flags: &Flags) -> Result<bool> {
        let mut are_valid = true;
        for (index, member) in self.0.iter_mut().enumerate() {
            let args = arguments(flags, index);
            match member {
                Member::Program(one) => {
                    are_valid = are_valid && one.for_test(flags).accepts_all(inputs, args)?
                }
                Member::Spec(file) => {
                    for input in inputs {
                        are_valid = are_valid && objection_of(file, input, args)?.is_none();
                    }
                }
            }
        }
        Ok(are_valid)
    }

    /// Whether the input is valid, as quickly as that can be told: a refusal is not confirmed.
    pub fn accepts(&mut self, input: &Data, flags: &Flags) -> Result<bool> {
        for (index, member) in self.0.iter_mut().enumerate() {
            let is_valid = match member {
                Member::Program(one) => one
                    .for_test(flags)
                    .accepts(input, arguments(flags, index))?,
                Member::Spec(file) => objection_of(file, input, arguments(flags, index))?.is_none(),
            };
            if !is_valid {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Why the input is invalid, if it is.
    pub fn objection(&mut self, input: &Data, flags: &Flags) -> Result<Option<String>> {
        self.first_objection(input, flags)?
            .map(|objection| objection.worded(input))
            .transpose()
    }

    /// Like [`Validator::objection`], but forgives tabs, spare spaces, empty lines and a missing
    /// last newline.
    pub fn admit(&mut self, input: &Data, flags: &Flags) -> Result<Admission> {
        let Some(mut objection) = self.first_objection(input, flags)? else {
            return Ok(Admission::AsItIs);
        };
        let tidied = tidy::tidied(input)?;
        if !tidied.data.equals(input)? {
            let Some(again) = self.first_objection(&tidied.data, flags)? else {
                return Ok(Admission::Tidied(tidied));
            };
            let traced = |offset| tidy::original_offset(input, &tidied.data, offset);
            objection = Objection {
                offset: again.offset.map(traced).transpose()?,
                ..again
            };
        }
        Ok(Admission::Refused(objection.worded(input)?))
    }

    fn first_objection(&mut self, input: &Data, flags: &Flags) -> Result<Option<Objection>> {
        for (index, member) in self.0.iter_mut().enumerate() {
            let objection = match member {
                Member::Program(one) => one
                    .for_test(flags)
                    .objection(input, arguments(flags, index))?,
                Member::Spec(file) => objection_of(file, input, arguments(flags, index))?,
            };
            if objection.is_some() {
                return Ok(objection);
            }
        }
        Ok(None)
    }
}

impl Member {
    fn of(program: JuryProgram) -> Member {
        Member::Program(Box::new(ValidatorProgram {
            program,
            resident: Session::default(),
            args: Vec::new(),
            folder: None,
            runner: Runner::default(),
            warm_runner: Runner::default(),
        }))
    }
}

fn objection_of(file: &SpecFile, input: &Data, args: &[String]) -> Result<Option<Objection>> {
    let objection = match input.in_memory() {
        Some(text) => file.objection(text, args)?,
        None => file.objection(&input.to_vec()?, args)?,
    };
    Ok(objection.map(|it| Objection {
        message: it.message,
        offset: Some(it.offset as u64),
    }))
}

pub(super) fn arguments(flags: &Flags, validator: usize) -> &[String] {
    flags.validators.get(validator).map_or(&[], Vec::as_slice)
}

impl ValidatorProgram {
    fn for_test(&mut self, flags: &Flags) -> &mut Self {
        self.folder.clone_from(&flags.files);
        self
    }

    /// A process that stays alive keeps the arguments that it was started with.
    fn prepare_for(&mut self, args: &[String]) {
        if self.args != args {
            *self = ValidatorProgram {
                args: args.to_vec(),
                ..self.clone()
            };
        }
    }

    fn accepts(&mut self, input: &Data, args: &[String]) -> Result<bool> {
        self.prepare_for(args);
        let program = &self.program;
        let built = program.build()?;
        if self.folder.is_none() && (built.can_start_warm() || built.is_warm_for_free()) {
            let warm = match built.can_start_warm() {
                true => built,
                false => program.build_as(Variant::Warm)?,
            };
            let run =
                self.warm_runner
                    .capture_once(&warm, Role::Helper, program.call(args, input))?;
            return Ok(
                matches!(run.ended.finished.exit.status, Status::Code(code) if program.means_valid(code))
                    && run.ended.report.crash.is_none(),
            );
        }
        Ok(self.objection(input, args)?.is_none())
    }

    fn accepts_all(&mut self, inputs: &[&Data], args: &[String]) -> Result<bool> {
        self.prepare_for(args);
        let mut are_valid = true;
        let Some(kit) = self.program.kit(&[Kit::Validator])? else {
            for input in inputs {
                are_valid = are_valid && self.objection(input, args)?.is_none();
            }
            return Ok(are_valid);
        };
        self.resident.with(
            || Resident::start(&self.program, kit, args),
            |validator| {
                for input in inputs {
                    validator.begin().put_data(input)?;
                }
                validator.send()?;
                for _ in inputs {
                    are_valid &= matches!(validator.begin().reply()?, KitReply::Fine);
                }
                Ok(are_valid)
            },
        )
    }

    fn objection(&mut self, input: &Data, args: &[String]) -> Result<Option<Objection>> {
        self.prepare_for(args);
        let program = &self.program;
        let Some(kit) = program.kit(&[Kit::Validator])? else {
            return self.run(input, args);
        };
        let reply = self.resident.with(
            || Resident::start(program, kit, args),
            |validator| {
                validator.begin().put_data(input)?.send()?;
                validator.reply()
            },
        )?;
        match reply {
            KitReply::Fine => Ok(None),
            KitReply::InvalidInput(message, offset) => Ok(Some(Objection { message, offset })),
            KitReply::WrongOutput(message) => Ok(Some(Objection {
                message,
                offset: None,
            })),
            KitReply::JuryFault(message) => Err(judge_error!("{program}: {message}")),
        }
    }

    fn run(&mut self, input: &Data, args: &[String]) -> Result<Option<Objection>> {
        let program = &self.program;
        let call = Call {
            max_output: 64 * MIB,
            folder: self.folder.as_deref(),
            ..program.call(args, input)
        };
        let Captured { ended, output } = program.capture(&mut self.runner, call)?;
        let finished = &ended.finished;
        let exit = &finished.exit;
        let is_abort = exit.status == Status::Signal(libc::SIGABRT);
        match (exit.status, ended.report.crash) {
            _ if exit.stop.is_some() => return Err(program.failure(finished)),
            (Status::Code(code), None) if program.means_valid(code) => return Ok(None),
            (Status::Code(0 | 42), Some(_)) | (_, Some(Crash::Broken)) => {
                return Err(program.fault("crashed", finished));
            }
            // A failed `assert` is a usual way to reject, but running out of memory aborts too.
            (Status::Signal(_), _)
                if !is_abort
                    || InheritedLimits::get()
                        .suspects(exit, program.limits)
                        .is_some() =>
            {
                return Err(program.failure(finished));
            }
            _ => program.require_intact()?,
        }
        let mut stdout = Stream::default();
        output.for_each_chunk(|chunk| {
            stdout.push(chunk);
            Ok(())
        })?;
        // Go follows a panic's message with pages of stacks.
        let stderr = if is_abort {
            finished.stderr.head(6)
        } else {
            finished.stderr.tail(6)
        };
        let printed = [stderr, stdout.tail(6)]
            .into_iter()
            .find(|printed| !printed.trim().is_empty());
        let printed = printed.unwrap_or_else(|| format!("{program} {}", exit.status));
        let mut message = program
            .build()?
            .with_own_name(printed.strip_prefix("FAIL ").unwrap_or(&printed));
        if exit.status == Status::Code(0) {
            message = format!(
                "{}\nin a package, only exit code 42 means valid, and not 0",
                message.trim_end()
            );
        }
        Ok(Some(Objection {
            message,
            offset: None,
        }))
    }
}

impl Objection {
    fn worded(self, input: &Data) -> Result<String> {
        match self.offset {
            Some(offset) => Ok(format!(
                "{}: {}",
                tidy::position(input, offset)?,
                self.message
            )),
            None => Ok(self.message),
        }
    }
}
