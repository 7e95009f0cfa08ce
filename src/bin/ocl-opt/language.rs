//! The languages of inputs, and the names that tell them.

use std::path::Path;

use clap::ValueEnum;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Language {
    /// OpenCL C
    Cl,
    /// C++ for OpenCL
    Clcpp,
    /// Text IR or bitcode
    Ir,
}

impl Language {
    /// `chosen` is the language that `-x` names. Files called `*.ll` and `*.bc` are IR in any case, so
    /// that they can be linked with OpenCL C from a pipe.
    pub fn of(path: &Path, chosen: Option<Self>) -> Self {
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        match (extension.to_str(), chosen) {
            (Some("ll" | "bc"), _) => Self::Ir,
            (_, Some(chosen)) => chosen,
            (Some("cl" | "ocl"), _) => Self::Cl,
            (Some("clcpp"), _) => Self::Clcpp,
            _ => Self::Ir,
        }
    }
}
