//! The options of `stress` and `gen` that say what inputs and answers come from.

use super::options::Global;
use crate::common::error::Result;
use crate::problem::Problem;
use crate::toolchain::Toolchain;
use crate::workflow::inputs::InputOptions;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct ProgramOptions {
    /// A program that prints an input; it is given the seed as its last argument
    #[arg(short, long, value_name = "FILE")]
    pub generator: Option<PathBuf>,
    /// An argument for the generator; repeat it for more
    #[arg(long, value_name = "ARG", allow_hyphen_values = true)]
    pub generator_arg: Vec<String>,
    /// A solution that is trusted, which gives the answers
    #[arg(short, long, value_name = "FILE")]
    pub reference: Option<PathBuf>,
    /// A program that accepts valid inputs. With no generator, it is run backward to make them
    #[arg(long, value_name = "FILE")]
    pub validator: Option<PathBuf>,
    /// Make inputs with the validator, though there is a generator
    #[arg(long, conflicts_with = "generator_arg")]
    pub from_validator: bool,
    /// Let each choice take only its K simplest values
    #[arg(long, value_name = "K", value_parser = clap::value_parser!(u64).range(1..))]
    pub small: Option<u64>,
}

impl ProgramOptions {
    /// The named problem, or one made of loose files. Programs on the command line stand in for its
    /// own. `checker` is the one that the command line names.
    pub fn open(
        &self,
        global: &Global,
        name: Option<&Path>,
        checker: &Option<PathBuf>,
    ) -> Result<(Problem, &'static Toolchain)> {
        let (mut problem, toolchain) = match name {
            Some(name) => global.open_using(name, &[checker, &self.validator])?,
            None => (Problem::loose(), global.toolchain()?),
        };
        problem.solver = self.reference.clone().or(problem.solver);
        if let Some(generator) = &self.generator {
            problem.generators = vec![generator.clone()];
        }
        if let Some(validator) = &self.validator {
            problem.validators = vec![validator.clone()];
        }
        Ok((problem, toolchain))
    }

    /// Whether inputs can be made with no problem.
    pub fn has_source(&self) -> bool {
        self.generator.is_some() || self.validator.is_some()
    }

    pub fn inputs(&self) -> InputOptions {
        InputOptions {
            generator_args: self.generator_arg.clone(),
            from_validator: self.from_validator,
            small: self.small,
        }
    }

    /// The options that choose among inputs, as they are written.
    pub fn input_arguments(&self) -> impl Iterator<Item = String> {
        let args = self
            .generator_arg
            .iter()
            .map(|arg| format!("--generator-arg={arg}"));
        args.chain(self.from_validator.then(|| "--from-validator".to_owned()))
            .chain(self.small.map(|values| format!("--small={values}")))
    }
}
