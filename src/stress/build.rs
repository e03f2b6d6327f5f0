//! From what the user typed to a command that runs. A source file is built once, and again when it changes.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::StackSize;
use crate::Error;
use crate::problem::script::python_commands;

/// The newest builds are kept, and older ones removed.
const KEPT_BUILDS: usize = 60;
const SANITIZERS: [&str; 3] = ["-g", "-fsanitize=address,undefined", "-fno-sanitize-recover=all"];

/// A program and its arguments. No shell sees them.
pub(crate) type Words = Vec<OsString>;

/// Quotes group words as in a shell, but nothing is expanded. The path of a file needs no quotes.
pub(crate) fn split_command(text: &str) -> Result<Words, Error> {
    let words = match text.trim() {
        path if Path::new(path).is_file() => Some(vec![path.to_owned()]),
        text if cfg!(windows) => split_as_on_windows(text),
        text => shlex::split(text),
    };
    match words.ok_or_else(|| Error::new("a quote in the command is not closed"))? {
        words if words.is_empty() => Err(Error::new("the command is empty")),
        words => Ok(words.into_iter().map(OsString::from).collect()),
    }
}

/// There only double quotes group, and backslashes and apostrophes are parts of paths.
fn split_as_on_windows(text: &str) -> Option<Vec<String>> {
    let mut is_quoted = false;
    let words = text.split(|c: char| {
        is_quoted ^= c == '"';
        c.is_whitespace() && !is_quoted
    });
    let words = words.filter(|word| !word.is_empty()).map(|word| word.replace('"', "")).collect();
    (!is_quoted).then_some(words)
}

pub(crate) fn command_line(words: &[OsString]) -> String {
    words.iter().map(|word| word.to_string_lossy()).collect::<Vec<_>>().join(" ")
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Language {
    Cpp,
    C,
    Rust,
    Java,
    Python,
}

impl Language {
    pub(crate) const ALL: [Self; 5] = [Self::Cpp, Self::C, Self::Rust, Self::Java, Self::Python];

    /// Its usual extension.
    pub(crate) fn name(self) -> &'static str {
        ["cpp", "c", "rs", "java", "py"][self as usize]
    }

    pub(crate) fn named(extension: &str) -> Option<Self> {
        match extension.to_lowercase().as_str() {
            "cc" | "cxx" => Some(Self::Cpp),
            name => Self::ALL.into_iter().find(|language| language.name() == name),
        }
    }

    /// The compiler with its flags, or the interpreter. The source and the output are added to it.
    pub(crate) fn usual_command(self) -> String {
        match self {
            Self::Cpp => "g++ -std=gnu++20 -O2 -DONLINE_JUDGE".to_owned(),
            Self::C => "gcc -std=gnu11 -O2 -DONLINE_JUDGE".to_owned(),
            Self::Rust => "rustc --edition 2021 -O".to_owned(),
            Self::Java => "javac -encoding UTF-8".to_owned(),
            Self::Python => python_commands()[0].to_string_lossy().into_owned(),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Toolchain {
    /// By [`Language::name`], in place of the usual ones.
    pub(crate) commands: BTreeMap<String, String>,
    /// C and C++ are built with the address and undefined-behaviour sanitizers.
    pub(crate) sanitizes: bool,
}

impl Toolchain {
    /// `compile` runs a compiler, and fails with what that said.
    pub(super) fn runnable(
        &self,
        command: &[OsString],
        stack: StackSize,
        compile: &dyn Fn(Words) -> Result<(), Error>,
    ) -> Result<Words, Error> {
        let language = |path: &Path| Language::named(&path.extension()?.to_string_lossy());
        let Some((source, language)) = (match command {
            [only] => Some(Path::new(only)).zip(language(Path::new(only))),
            _ => None,
        }) else {
            return Ok(command.to_vec());
        };
        self.built(source, language, stack, compile).map_err(|error| error.in_file(source))
    }

    fn built(
        &self,
        source: &Path,
        language: Language,
        stack: StackSize,
        compile: &dyn Fn(Words) -> Result<(), Error>,
    ) -> Result<Words, Error> {
        let bytes = std::fs::read(source)?;
        // A name that starts with a dash must not be taken for a flag.
        let source = &Path::new(".").join(source);
        let mut words = self.tool(language, stack)?;
        if language == Language::Python {
            words.push(source.into());
            return Ok(words);
        }
        let builds = builds_folder()?;
        let folder = builds.join(fingerprint(&words, source));
        let program = format!("program{}", std::env::consts::EXE_SUFFIX);
        if !folder.is_dir() {
            let draft = tempfile::Builder::new().prefix("draft-").tempdir_in(&builds)?;
            if language == Language::Java {
                let copy = draft.path().join(java_file_name(&String::from_utf8_lossy(&bytes)));
                std::fs::write(&copy, &bytes)?;
                words.extend(["-d".into(), draft.path().into(), copy.into()]);
            } else {
                words.extend([source.into(), "-o".into(), draft.path().join(&program).into()]);
                words.extend((language == Language::C).then(|| "-lm".into()));
            }
            compile(words)?;
            // If another run has just built the same, its folder serves.
            std::fs::rename(draft.path(), &folder)
                .or_else(|error| if folder.is_dir() { Ok(()) } else { Err(error) })?;
            remove_old_builds(&builds);
        }
        if language == Language::Java {
            let class = main_class(&folder).ok_or_else(|| Error::new("none of its classes has a main method"))?;
            return Ok(vec!["java".into(), "-cp".into(), folder.into(), class.into()]);
        }
        Ok(vec![folder.join(program).into()])
    }

    fn tool(&self, language: Language, stack: StackSize) -> Result<Words, Error> {
        let own = self.commands.get(language.name()).filter(|command| !command.trim().is_empty());
        let mut words = split_command(&own.cloned().unwrap_or_else(|| language.usual_command()))?;
        let is_c = matches!(language, Language::Cpp | Language::C);
        if is_c && self.sanitizes {
            words.extend(SANITIZERS.map(OsString::from));
        }
        // On Windows a program's stack is set when it is linked.
        let bytes = stack.megabytes() << 20;
        match language {
            Language::Cpp | Language::C if cfg!(windows) => words.push(format!("-Wl,--stack,{bytes}").into()),
            Language::Rust if cfg!(all(windows, target_env = "msvc")) => {
                words.push(format!("-Clink-arg=/STACK:{bytes}").into())
            }
            Language::Rust if cfg!(windows) => words.push(format!("-Clink-arg=-Wl,--stack,{bytes}").into()),
            _ => {}
        }
        // The name of a crate would otherwise come from the file's, which may have dots or spaces.
        words.extend((language == Language::Rust).then(|| "--crate-name=solution".into()));
        Ok(words)
    }
}

fn builds_folder() -> Result<PathBuf, Error> {
    let folders = directories::ProjectDirs::from("", "", "Nimgrove");
    let folder = folders.ok_or_else(|| Error::new("there is no home folder to build in"))?.cache_dir().join("builds");
    std::fs::create_dir_all(&folder).map_err(|error| Error::from(error).in_file(&folder))?;
    Ok(folder)
}

/// Of the command, the source, and the files beside it that it includes.
fn fingerprint(tool: &[OsString], source: &Path) -> String {
    let mut hasher = blake3::Hasher::new();
    hasher.update(command_line(tool).as_bytes()).update(source.as_os_str().as_encoded_bytes());
    let mut waiting = vec![source.to_owned()];
    let mut seen = BTreeSet::new();
    while let Some(path) = waiting.pop() {
        let is_new = path.is_file() && path.canonicalize().is_ok_and(|whole| seen.insert(whole));
        let Some(bytes) = is_new.then(|| std::fs::read(&path).ok()).flatten() else { continue };
        hasher.update(&bytes);
        for line in String::from_utf8_lossy(&bytes).lines().map(str::trim) {
            let header = line.starts_with('#').then(|| line.split('"').nth(1)).flatten().map(str::to_owned);
            let module = line.trim_start_matches("pub ").strip_prefix("mod ").and_then(|rest| rest.strip_suffix(';'));
            waiting.extend(header.or(module.map(|name| format!("{name}.rs"))).map(|name| path.with_file_name(name)));
        }
    }
    hasher.finalize().to_hex()[..32].to_owned()
}

/// One that cannot be removed only takes some room.
fn remove_old_builds(builds: &Path) {
    let entries = builds.read_dir().into_iter().flatten().flatten();
    let mut dated: Vec<_> =
        entries.filter_map(|entry| Some((entry.metadata().ok()?.modified().ok()?, entry.path()))).collect();
    dated.sort();
    dated.iter().rev().skip(KEPT_BUILDS).for_each(|(_, path)| drop(std::fs::remove_dir_all(path)));
}

/// A public class must be in a file of its own name, which contestants' files seldom are.
fn java_file_name(source: &str) -> String {
    let mut depth = 0;
    let outermost =
        source.lines().map(|line| line.split("//").next().unwrap_or_default()).flat_map(str::chars).map(|c| {
            depth += i32::from(c == '{') - i32::from(c == '}');
            if depth == 0 && (c.is_alphanumeric() || c == '_') { c } else { ' ' }
        });
    let outermost: String = outermost.collect();
    let words: Vec<&str> = outermost.split_whitespace().filter(|&word| word != "final").collect();
    let named = words.windows(3).find(|three| three[0].ends_with("public") && three[1] == "class");
    format!("{}.java", named.map_or("Main", |three| three[2]))
}

/// The one whose constants hold the name and the type of a main method.
fn main_class(folder: &Path) -> Option<String> {
    let has_main = |bytes: Vec<u8>| {
        [&b"\x00\x04main"[..], b"([Ljava/lang/String;)V"]
            .iter()
            .all(|constant| memchr::memmem::find(&bytes, constant).is_some())
    };
    let files = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().flatten().map(|entry| entry.into_path());
    let class = files
        .filter(|path| path.extension().is_some_and(|extension| extension == "class"))
        .find(|path| std::fs::read(path).is_ok_and(has_main))?;
    Some(class.strip_prefix(folder).ok()?.with_extension("").to_string_lossy().replace(['/', '\\'], "."))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_windows_path_keeps_its_backslashes_and_apostrophes() {
        let words = split_as_on_windows(r#"py  C:\Users\O'Neil\a.py "C:\My files\b" x"#).unwrap();
        assert_eq!(words, ["py", r"C:\Users\O'Neil\a.py", r"C:\My files\b", "x"]);
        assert_eq!(split_as_on_windows(r#"a "b"#), None);
    }

    #[test]
    fn a_java_file_is_named_for_its_public_class() {
        assert_eq!(
            java_file_name("import a.b;\n// public class No\nclass A { public class B {} }\npublic final class Sol {}"),
            "Sol.java"
        );
        assert_eq!(java_file_name("class A { public class B {} }"), "Main.java");
    }
}
