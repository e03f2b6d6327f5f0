//! The one error that callers see.

use std::fmt;
use std::path::Path;

use crate::tree::TreeError;

/// What went wrong, in words fit to show to a user.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    message: String,
    line: Option<usize>,
    /// What the message is about, such as a file.
    subject: Option<String>,
    kind: ErrorKind,
    /// Advice about flags, which the window leaves out.
    flag_advice: Option<&'static str>,
}

/// The few distinctions that the program itself acts on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ErrorKind {
    /// Another writer holds the archive; trying again may work.
    Busy,
    /// Nobody reads the output any more.
    ClosedPipe,
    PastALimit,
    /// The input is a program, a picture or the like.
    NotText,
    /// A reader's complaint about a text that may well be meant for another reader.
    Tentative,
    Cancelled,
    /// It will be no smaller the next time, so this is worth storing.
    TooLargeToSearch,
    Other,
}

impl Error {
    /// The line of the input at fault, counting from 1, where there is one.
    pub fn line(&self) -> Option<usize> {
        self.line
    }

    pub(crate) fn new(message: impl fmt::Display) -> Self {
        Self { message: message.to_string(), line: None, subject: None, kind: ErrorKind::Other, flag_advice: None }
    }

    pub(crate) fn cancelled() -> Self {
        Self::new("cancelled").of_kind(ErrorKind::Cancelled)
    }

    pub(crate) fn at_line(self, line: usize) -> Self {
        Self { line: Some(line), ..self }
    }

    pub(crate) fn about(self, subject: impl fmt::Display) -> Self {
        let subject = match &self.subject {
            Some(inner) => format!("{subject}: {inner}"),
            None => subject.to_string(),
        };
        Self { subject: Some(subject), ..self }
    }

    pub(crate) fn in_file(self, path: &Path) -> Self {
        self.about(crate::words::shown_path(path))
    }

    pub(crate) fn with_advice(self, advice: impl fmt::Display) -> Self {
        let advice = advice.to_string();
        if advice.is_empty() {
            self
        } else {
            Self { message: format!("{}. {advice}", self.message.trim_end_matches('.')), ..self }
        }
    }

    pub(crate) fn with_flag_advice(self, advice: &'static str) -> Self {
        Self { flag_advice: Some(advice), ..self }
    }

    /// As the window shows it.
    pub(crate) fn sentence(&self) -> String {
        crate::words::sentence(Self { flag_advice: None, ..self.clone() })
    }

    pub(crate) fn of_kind(self, kind: ErrorKind) -> Self {
        Self { kind, ..self }
    }

    pub(crate) fn is_past_a_limit(&self) -> bool {
        self.kind == ErrorKind::PastALimit
    }

    pub(crate) fn kind(&self) -> ErrorKind {
        self.kind
    }
}

pub(crate) fn panic_message(panic: &(dyn std::any::Any + Send)) -> &str {
    panic
        .downcast_ref::<&str>()
        .copied()
        .or(panic.downcast_ref::<String>().map(String::as_str))
        .unwrap_or("no cause given")
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(subject) = &self.subject {
            write!(f, "{subject}: ")?;
        }
        if let Some(line) = self.line {
            write!(f, "line {line}: ")?;
        }
        match self.flag_advice {
            Some(advice) => write!(f, "{}. {advice}", self.message.trim_end_matches('.')),
            None => f.write_str(&self.message),
        }
    }
}

impl std::error::Error for Error {}

impl From<TreeError> for Error {
    fn from(error: TreeError) -> Self {
        let is_too_large = matches!(error, TreeError::TooLarge | TreeError::OutOfMemory);
        Self::new(error).of_kind(if is_too_large { ErrorKind::PastALimit } else { ErrorKind::Other })
    }
}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        let closed = error.kind() == std::io::ErrorKind::BrokenPipe;
        Self::new(error).of_kind(if closed { ErrorKind::ClosedPipe } else { ErrorKind::Other })
    }
}
