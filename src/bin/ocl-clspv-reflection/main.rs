//! `ocl-clspv-reflection`: prints the descriptor map of a shader, as `clspv-reflection` does.

mod map;

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use ocl_reflection::words::Binary;

/// Prints where a shader from ocl-clspv or clspv expects its arguments.
#[derive(Parser)]
#[command(name = "ocl-clspv-reflection", version)]
struct Arguments {
    /// The SPIR-V binary
    input: PathBuf,
    /// The output file [default: standard output]
    #[arg(short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Accepted and ignored, since the shader is not validated
    #[arg(long, value_name = "ENVIRONMENT")]
    target_env: Option<String>,
    /// Accepted and ignored, likewise
    #[arg(short = 'd')]
    skips_validation: bool,
}

fn main() -> ExitCode {
    let Err(problem) = run(&Arguments::parse()) else { return ExitCode::SUCCESS };
    eprintln!("error: {problem}");
    ExitCode::FAILURE
}

fn run(Arguments { input, output, .. }: &Arguments) -> Result<(), String> {
    let name = input.display();
    let bytes = std::fs::read(input).map_err(|cause| format!("cannot read {name}: {cause}"))?;
    let binary = Binary::parse(&bytes).ok_or_else(|| format!("{name} is not a SPIR-V binary"))?;
    let text =
        map::text(&binary).ok_or_else(|| format!("{name} has a damaged reflection record"))?;
    let written = match output {
        Some(path) if std::fs::read(path).is_ok_and(|old| old == bytes) => {
            return Err(format!("-o would overwrite the shader {}", path.display()));
        }
        Some(path) => std::fs::write(path, text),
        None => std::io::stdout().write_all(text.as_bytes()),
    };
    written.map_err(|cause| format!("cannot write the map: {cause}"))
}
