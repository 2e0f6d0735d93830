//! The ways in which one source can be built.

use serde::Serialize;

/// Whatever a profile changes in a build is part of that build's cache key.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct BuildProfile {
    pub owner: Owner,
    pub variant: Variant,
}

/// Whose program it is.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub enum Owner {
    Contestant,
    /// A checker, validator or interactor. Its runtime reports a crash and checks its assertions,
    /// so that neither can pass for a verdict.
    Jury,
    /// The jury's generator or solver. Its crashes are reported too, but its assertions are left as
    /// the plain command has them, and with them the bytes that it prints.
    Producer,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
pub enum Variant {
    /// What verdicts rest on.
    Plain,
    /// It can fork each case from a loaded process. Where the language cannot, this is `Plain`.
    Warm,
    /// `Warm` for a program that is slow to compile for its testlib.h, and else `Plain`.
    Quick,
    /// It is warm, and hardcase can record and steer its choices, where its language allows.
    Steered(Steered),
    /// A validator's steered build, run as the validator itself. Where it has none, this is `Quick`.
    SteeringOff,
}

/// What a steered program's choices are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
pub enum Steered {
    /// The calls of its random library.
    Generator,
    /// The values that it reads through testlib.
    Validator,
}

impl BuildProfile {
    pub const SUBMISSION: BuildProfile = BuildProfile {
        owner: Owner::Contestant,
        variant: Variant::Plain,
    };

    /// What is built if this cannot be.
    pub fn simpler(self) -> Option<BuildProfile> {
        let variant = match self.variant {
            Variant::Plain => return None,
            Variant::SteeringOff | Variant::Steered(Steered::Validator) => Variant::Quick,
            _ => Variant::Plain,
        };
        Some(BuildProfile { variant, ..self })
    }
}
