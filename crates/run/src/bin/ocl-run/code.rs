//! A step's code and its reflection: read from files, or compiled from OpenCL C by `ocl-opt`.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use ocl_reflection::{Kernel, Reflection, Target};
use ocl_run::{Error, Offer, check_pair, read_file, read_reflection};

use crate::Failure;
use crate::options::Options;

pub struct Code {
    pub bytes: Vec<u8>,
    pub reflection: Reflection,
    /// The files that it comes from, each with a description for messages.
    pub files: Vec<(String, PathBuf)>,
}

pub fn is_source(path: &Path) -> bool {
    let is = |wanted| path.extension().is_some_and(|end| end.eq_ignore_ascii_case(wanted));
    is("cl") || is("ocl") || is("clcpp")
}

impl Code {
    /// Reads what `ocl-opt` has written.
    pub fn read(path: &Path, reflection: Option<&Path>) -> Result<Self, Failure> {
        let bytes = read_file(path)?;
        if let Some(kind) = kind_of_ir(&bytes) {
            let help = "give ocl-opt --emit=obj for SPIR-V, or --emit=asm for PTX";
            let problem = format!("this is {kind}, which no driver loads; {help}");
            return Err(Error::file(path, problem).into());
        }
        let json = reflection.map_or_else(|| path.with_extension("json"), Path::to_owned);
        let reflection = read_reflection(&json).map_err(|error| {
            Failure::Refused(format!("{error}\n`ocl-opt --reflect=FILE` writes the reflection"))
        })?;
        check_pair(path, &bytes, &json, &reflection)?;
        let files = vec![("the code".into(), path.to_owned()), ("the reflection".into(), json)];
        Ok(Self { bytes, reflection, files })
    }

    /// Has `ocl-opt` compile the source of `steps` for a device. Its messages go straight to the user.
    pub fn compile(steps: &[&Options], device: &Offer) -> Result<Self, Failure> {
        let (step, source) = (steps[0], steps[0].code());
        let folder = tempfile::tempdir().map_err(|cause| {
            Failure::Refused(format!("cannot make a temporary folder: {cause}"))
        })?;
        let (code, json) = (folder.path().join("code"), folder.path().join("code.json"));
        let program = step.compiler.clone().unwrap_or_else(usual_compiler);
        let is_ptx = matches!(device.target, Target::Cuda | Target::Nvcl);

        let mut compiler = Command::new(&program);
        compiler.arg(format!("--target={}", device.target)).args(&device.flags);
        if device.target == Target::Cuda && steps.iter().any(|step| step.offset.is_some()) {
            compiler.arg("--cuda-global-offset");
        }
        // The other kernels would cost time, and may need what this device lacks.
        let kernels: Option<BTreeSet<_>> = steps.iter().map(|step| step.kernel.as_ref()).collect();
        compiler.args(kernels.into_iter().flatten().map(|name| format!("--kernel={name}")));
        compiler.args(step.flags_for_compiler());
        compiler.arg(if is_ptx { "--emit=asm" } else { "--emit=obj" });
        compiler.arg("-o").arg(&code).arg("--reflect").arg(&json);
        let inputs = folder.path().join("inputs");
        compiler.arg("--list-inputs").arg(&inputs).arg("--").arg(source);
        let status = compiler.stdin(Stdio::null()).status().map_err(|cause| {
            let help = "install it beside ocl-run or on the PATH, or name it with --compiler";
            Failure::Refused(format!("cannot run {}: {cause}\n{help}", program.display()))
        })?;

        let problem = format!("ocl-opt did not compile {} for {}", source.display(), device.name);
        match status.code() {
            Some(0) => {
                let mut files = vec![("the source".into(), source.to_owned())];
                for name in std::fs::read(inputs).unwrap_or_default().split(|&byte| byte == 0) {
                    let path = Path::new(OsStr::from_bytes(name));
                    if path != source {
                        files.push(("a file that the source needs".into(), path.to_owned()));
                    }
                }
                Ok(Self { files, ..Self::read(&code, Some(&json))? })
            }
            Some(2) => Err(Failure::Usage(problem)),
            Some(_) => Err(Failure::Refused(problem)),
            None => Err(Failure::Refused(format!("{problem}: it ended with {status}"))),
        }
    }

    /// The kernel of this name, or else the only one.
    pub fn kernel(&self, name: Option<&str>) -> Result<&Kernel, String> {
        let kernels = &self.reflection.kernels;
        let names = Vec::from_iter(kernels.iter().map(|kernel| kernel.name.as_str())).join(", ");
        match (name, &kernels[..]) {
            (_, []) => Err("the code has no kernels".into()),
            (None, [only]) => Ok(only),
            (None, _) => Err(format!("choose a kernel with --kernel: {names}")),
            (Some(name), kernels) => (kernels.iter().find(|kernel| kernel.name == name))
                .ok_or_else(|| format!("there is no kernel `{name}`, only: {names}")),
        }
    }
}

/// The one beside this program is of the same release, so it comes before any on the `PATH`.
fn usual_compiler() -> PathBuf {
    let beside = std::env::current_exe().map(|own| own.with_file_name("ocl-opt"));
    beside.ok().filter(|path| path.is_file()).unwrap_or("ocl-opt".into())
}

fn kind_of_ir(bytes: &[u8]) -> Option<&'static str> {
    match bytes {
        [b'B', b'C', 0xc0, 0xde, ..] => Some("LLVM bitcode"),
        _ => bytes.starts_with(b"; ModuleID").then_some("LLVM IR"),
    }
}
