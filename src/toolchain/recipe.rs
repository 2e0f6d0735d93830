//! A language's commands and a source's files, as a build profile changes them.

use super::commands::Commands;
use super::dependencies::{has_extension, is_code};
use super::kits;
use super::languages::cpp_standard::may_need_later_standard;
use super::languages::{AddedFile, Compiler, Language, Target, WarmStart};
use super::profile::{BuildProfile, Owner, Steered, Variant};
use super::source::Source;
use super::tree::{TESTLIB, Tree};
use super::{sanitizer, steering};
use std::collections::BTreeMap;
use std::path::Path;

pub struct Recipe {
    pub tree: Tree,
    pub build: Vec<String>,
    pub run: Vec<String>,
    /// The variables that the profile adds to the language's.
    pub environment: BTreeMap<String, String>,
    /// How the program is started warm, if it can be.
    pub warm: Option<&'static WarmStart>,
    pub built_apart: Vec<BuiltApart>,
    pub is_steered: bool,
    /// Whether a crash leaves a report with its kind and its line.
    pub is_sanitized: bool,
}

/// A file of hardcase's own that needs another run of a compiler.
pub struct BuiltApart {
    pub name: &'static str,
    pub text: String,
    pub compiler: &'static Compiler,
}

impl BuiltApart {
    pub fn command(&self) -> Vec<String> {
        owned(self.compiler.command).collect()
    }
}

impl Recipe {
    pub fn new(source: &Source, tree: Tree, profile: BuildProfile) -> Recipe {
        let language = source.language;
        let mut recipe = Recipe {
            tree,
            build: language.build.clone(),
            run: language.run.clone(),
            environment: BTreeMap::new(),
            warm: None,
            built_apart: Vec::new(),
            is_steered: false,
            is_sanitized: source.is_sanitized(),
        };
        let is_quick = profile.owner != Owner::Contestant
            && !matches!(
                profile.variant,
                Variant::Plain | Variant::Steered(Steered::Generator)
            )
            && recipe.tree.testlib_headers().next().is_some();
        // The library of a later standard is slower to read, and a build that needs it is retried.
        let can_be_older = |standard: &&str| {
            let mut own = (recipe.tree.files.iter()).filter(|(name, _)| !name.ends_with(TESTLIB));
            is_quick
                && standard.contains("++2")
                && !own.any(|(_, text)| may_need_later_standard(text))
        };
        if let Some(standard) = source.standard.filter(|it| !can_be_older(it)) {
            let words = recipe
                .build
                .iter_mut()
                .filter(|word| word.starts_with("-std="));
            words.for_each(|word| *word = format!("-std={standard}"));
        }
        let commands = Commands {
            build: &mut recipe.build,
            run: &mut recipe.run,
            environment: &mut recipe.environment,
        };
        commands.apply(&source.options, language);
        if sanitizer::is_in(&recipe.build) {
            recipe.is_sanitized = true;
            recipe
                .environment
                .extend(sanitizer::environment(&language.env));
        }
        let role = match profile.variant {
            Variant::Steered(role) => Some(role),
            Variant::SteeringOff => Some(Steered::Validator),
            _ => None,
        };
        if let Some(role) = role.filter(|_| !uses_kit(&recipe.tree)) {
            recipe.is_steered = steering::add(&mut recipe.tree, &mut recipe.build, language, role);
        }
        if recipe.is_steered && profile.variant == Variant::SteeringOff {
            let variable = steering::OFF_VARIABLE.to_owned();
            recipe.environment.insert(variable, "1".to_owned());
        }
        if is_quick && !recipe.is_steered {
            // That takes two thirds off the build.
            let levels = recipe.build.iter_mut().filter(|word| *word == "-O2");
            levels.for_each(|word| *word = "-Og".to_owned());
        }
        if profile.variant == Variant::Warm || is_quick || recipe.is_steered {
            recipe.add_warm_start(language);
        }
        recipe.add_runtime_reports(language, profile.owner);
        recipe
    }

    fn add_warm_start(&mut self, language: &Language) {
        if !uses_kit(&self.tree)
            && !sanitizer::is_in(&self.build)
            && let Some(warm) = language.warm_start()
            && (warm.forks
                || self
                    .run
                    .last()
                    .is_some_and(|word| ["{entry}", "{dir}/{source}"].contains(&&**word)))
        {
            self.add_file(&warm.server, language);
            self.build.extend(owned(warm.build));
            self.warm = Some(warm);
        }
    }

    fn add_runtime_reports(&mut self, language: &Language, owner: Owner) {
        let Some(reporting) = language.reporting() else {
            return;
        };
        let files = self.tree.files.iter();
        let sources = files.filter(|(name, _)| is_code(name, &language.extensions));
        let added = (reporting.additions)(&Target {
            owner,
            code: language.code(sources.map(|(_, text)| &text[..])),
            uses_kit: uses_kit(&self.tree),
        });
        if self.build.first().is_some_and(|word| word == "{tool}") {
            self.build.extend(owned(&added.build));
        }
        let program = self.run[0].rsplit('/').next().unwrap_or_default();
        if reporting.programs.contains(&program) {
            self.run.splice(1..1, owned(&added.run));
        }
        for (name, value) in added.environment {
            let value = match language.env.get(name) {
                Some(own) if name.ends_with("PATH") && own != value => format!("{value}:{own}"),
                _ => value.to_owned(),
            };
            self.environment.insert(name.to_owned(), value);
        }
        let configuration = added
            .configuration
            .map(|(name, text)| (name.into(), text.into()));
        self.tree.files.extend(configuration);
        if let Some(hook) = added.hook
            && self.tree.entry.is_some()
            && (added.entry.is_none() || language.entry_point().is_some())
        {
            self.add_file(hook, language);
            if let Some(class) = added.entry {
                self.tree.entry = Some(class.to_owned());
            }
        }
    }

    fn add_file(&mut self, file: &'static AddedFile, language: &Language) {
        let name = file.name;
        let entry = self.tree.entry.as_deref().unwrap_or_default();
        let text = file.text.replace("{entry}", entry);
        if let Some(compiler) = &file.compiler {
            if !compiler.may_join_build || !has_extension(Path::new(name), &language.extensions) {
                return self.built_apart.push(BuiltApart {
                    name,
                    text,
                    compiler,
                });
            }
            self.tree.companions.push(name.to_owned());
        }
        self.tree.files.insert(name.into(), text.into());
    }
}

/// A kit program is resident and asks for its choices, so it needs no warm start and no steering.
fn uses_kit(tree: &Tree) -> bool {
    !tree.kits.crates.is_empty() || tree.files.keys().any(|name| kits::is_port(name))
}

fn owned(words: &[&str]) -> impl Iterator<Item = String> {
    words.iter().map(|&word| word.to_owned())
}
