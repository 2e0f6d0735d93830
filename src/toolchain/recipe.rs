//! A language's commands and a source's files, as a build profile changes them.

use super::adjusting::Commands;
use super::kits;
use super::language::{Entry, Language};
use super::profile::{BuildProfile, Owner, Variant};
use super::source::Source;
use super::tree::Tree;
use super::warm::Warm;
use super::{sanitizer, steering};
use std::collections::BTreeMap;

pub struct Recipe {
    pub tree: Tree,
    pub build: Vec<String>,
    pub run: Vec<String>,
    /// The variables that the profile adds to the language's.
    pub environment: BTreeMap<String, String>,
    /// How the program is started warm, if it can be.
    pub warm: Option<Warm>,
    pub is_steered: bool,
    /// Whether a crash leaves a report with its kind and its line.
    pub is_sanitized: bool,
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
            is_steered: false,
            is_sanitized: source.is_sanitized(),
        };
        if let Some(standard) = source.standard {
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
        if let Variant::Steered(role) = profile.variant
            && !uses_kit(&recipe.tree)
        {
            recipe.is_steered = steering::add(&mut recipe.tree, &mut recipe.build, language, role);
        }
        let is_quick = profile.owner == Owner::Jury
            && matches!(profile.variant, Variant::Warm | Variant::Quick)
            && recipe.tree.testlib_headers().next().is_some();
        if is_quick {
            // That halves the build, and testlib's own code runs as fast.
            let levels = recipe.build.iter_mut().filter(|word| *word == "-O2");
            levels.for_each(|word| *word = "-O1".to_owned());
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
            && let Some(warm) = language.warm
            && (warm != Warm::Jvm || self.run.last().is_some_and(|word| word == "{entry}"))
        {
            let (name, text) = warm.file();
            self.tree.files.insert(name.into(), text.into());
            if language.entry != Entry::Kotlin {
                self.build.extend(owned(warm.build_arguments()));
            }
            self.warm = Some(warm);
        }
    }

    fn add_runtime_reports(&mut self, language: &Language, owner: Owner) {
        let Some(runtime) = language.runtime else {
            return;
        };
        if self
            .build
            .first()
            .is_some_and(|program| program == "{tool}")
        {
            self.build.extend(owned(
                runtime.build_arguments(owner, relies_on_unwinding(&self.tree)),
            ));
        }
        if runtime.is_started_by(&self.run[0]) {
            self.run.splice(1..1, owned(runtime.run_arguments(owner)));
        }
        for &(name, value) in runtime.environment(owner) {
            let value = match language.env.get(name) {
                Some(own) if name.ends_with("PATH") && own != value => format!("{value}:{own}"),
                _ => value.to_owned(),
            };
            self.environment.insert(name.to_owned(), value);
        }
        if owner != Owner::Jury {
            return;
        }
        let Some(hook) = self
            .tree
            .entry
            .as_deref()
            .and_then(|entry| runtime.hook(entry))
        else {
            return;
        };
        if let Some(entry) = hook.entry {
            if language.entry == Entry::Main {
                return;
            }
            self.tree.entry = Some(entry.to_owned());
            if language.entry == Entry::Java {
                self.tree.companions.push(hook.name.to_owned());
            }
        }
        self.tree.files.insert(hook.name.into(), hook.text.into());
    }
}

/// A kit program is resident and asks for its choices, so it needs no warm start and no steering.
fn uses_kit(tree: &Tree) -> bool {
    !tree.kits.crates.is_empty() || tree.files.keys().any(|name| kits::is_port(name))
}

fn owned(words: &'static [&'static str]) -> impl Iterator<Item = String> {
    words.iter().map(|&word| word.to_owned())
}

/// Whether a Rust program may go on after a panic by design, as the kits do.
fn relies_on_unwinding(tree: &Tree) -> bool {
    let is_named = |function: &str| {
        let mut files = tree.files.values();
        files.any(|text| memchr::memmem::find(text, function.as_bytes()).is_some())
    };
    !tree.kits.crates.is_empty()
        || ["catch_unwind", "resume_unwind", "set_hook"]
            .into_iter()
            .any(is_named)
}
