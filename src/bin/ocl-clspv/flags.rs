//! clspv's flags, and what becomes of each. `docs/clvk.md` has the same table for users.
//!
//! They are spelled as LLVM's are: with one dash or two, with a value after `=` or as the next
//! word, and a switch may be given `=0` or `=false`.

use std::ffi::{OsStr, OsString};

use ocl_opt::Feature::{self, *};
use ocl_opt::{CompileError as Error, Diagnostic, Level, VulkanOptions, driver};

use crate::settings::{Output, Settings};

const USAGE: &str = "\
Compiles OpenCL C for Vulkan, with clspv's command line.

Usage: ocl-clspv [FLAGS] FILE... [-o FILE]

To run OpenCL applications on it, set CLVK_CLSPV_PATH to this program.
docs/clvk.md lists the flags. ocl-opt is the same compiler with flags of its own.
";

/// OpenCL's own options, which clang knows by the same names.
const CLANG_SWITCHES: [&str; 13] = [
    "cl-denorms-are-zero",
    "cl-fast-relaxed-math",
    "cl-finite-math-only",
    "cl-kernel-arg-info",
    "cl-mad-enable",
    "cl-no-signed-zeros",
    "cl-single-precision-constant",
    "cl-strict-aliasing",
    "cl-uniform-work-group-size",
    "cl-unsafe-math-optimizations",
    "g",
    "w",
    "Werror",
];

/// Switches that make no difference: our code either lacks what they control, or always does what
/// they ask.
const IDLE_SWITCHES: [&str; 37] = [
    "cl-arm-non-uniform-work-group-size",
    "cl-no-subgroup-ifp",
    "cluster-pod-kernel-args",
    "create-library",
    "decorate-nonuniform",
    "enable-link-options",
    "enable-opaque-pointers",
    "enable-printf",
    "global-offset",
    "global-offset-push-constant",
    "hack-block-order",
    "hack-clamp-width",
    "hack-convert-to-float",
    "hack-dis",
    "hack-initializers",
    "hack-inserts",
    "hack-logical-ptrtoint",
    "hack-phis",
    "hack-scf",
    "hack-undef",
    "inline-entry-points",
    "long-vector",
    "no-dra",
    "no-inline-single",
    "no-smsv",
    "no-vec3-to-vec4",
    "no-zero-allocas",
    "relaxed-ubo-layout",
    "rewrite-packed-structs",
    "scalar-block-layout",
    "show-ids",
    "spv-khr-fma",
    "std430-ubo-layout",
    "uniform-workgroup-size",
    "untyped-pointers",
    "vec3-to-vec4",
    "work-dim",
];
const IDLE_NUMBERS: [&str; 2] = ["max-ubo-size", "memmove-alloca-limit"];

/// Switches that ask for what we cannot do, each with the reason.
const REFUSED: [(&str, &str); 7] = [
    ("cl-fp32-correctly-rounded-divide-sqrt", "Vulkan does not round quotients correctly"),
    ("constant-args-ubo", "constant arguments are always storage buffers"),
    ("distinct-kernel-descriptor-sets", "all kernels use the same descriptor sets"),
    ("physical-storage-buffers", "buffers are always descriptors; unset CLVK_PHYSICAL_ADDRESSING"),
    ("pod-pushconstant", "values go to a storage buffer when they do not fit the push constants"),
    ("pod-ubo", "values go to push constants or a storage buffer"),
    ("verify", "it tests clang's diagnostics, which is no job of this program"),
];

/// The built-ins that `-cl-native-math` gives to the device.
const NATIVE_MATHS: &str =
    "cos exp exp2 exp10 fabs fma fmax fmin log log2 log10 mad powr rsqrt sin sqrt tan";

pub fn parse(words: impl IntoIterator<Item = OsString>) -> Result<Settings, Error> {
    let (mut settings, mut rest) = (Settings::default(), words.into_iter());
    while let Some(word) = rest.next() {
        match word.as_encoded_bytes() {
            b"-" => settings.inputs.push(word.into()),
            [b'-', b'D' | b'U' | b'I', _, ..] | [b'-', b'W', ..] => settings.clang_flags.push(word),
            [b'-', ..] => {
                let text = word.to_string_lossy();
                let flag = text.trim_start_matches('-');
                let (name, value) =
                    flag.split_once('=').map_or((flag, None), |(a, b)| (a, Some(b)));
                Flag { name, value, rest: &mut rest }.apply(&mut settings)?;
            }
            _ => settings.inputs.push(word.into()),
        }
    }
    if settings.inputs.is_empty() {
        settings.inputs.push("-".into());
    }
    Ok(settings)
}

struct Flag<'a> {
    name: &'a str,
    value: Option<&'a str>,
    rest: &'a mut dyn Iterator<Item = OsString>,
}

impl Flag<'_> {
    fn apply(&mut self, settings: &mut Settings) -> Result<(), Error> {
        let name = self.name;
        match name {
            "help" | "h" => settings.information = Some(USAGE.to_owned()),
            "version" => {
                let (ours, llvm) = (env!("CARGO_PKG_VERSION"), driver::llvm_version());
                settings.information = Some(format!("ocl-clspv {ours} (LLVM {llvm})\n"));
            }
            "o" => settings.path = Some(self.word()?.into()),
            "x" => settings.inputs_are_ir = self.one_of(&[("cl", false), ("ir", true)])?,
            "output-format" => {
                use Output::*;
                settings.output =
                    self.one_of(&[("spv", Spirv), ("c", C), ("bc", Bitcode), ("ll", Ir)])?;
            }
            "D" | "U" | "I" => {
                settings.clang_flags.extend([format!("-{name}").into(), self.word()?])
            }
            "cl-std" => settings.clang_flags.push(format!("-cl-std={}", self.text()?).into()),
            "O0" => settings.options.level = Some(Level::O0),
            "O1" | "O2" | "O3" | "Os" | "Oz" => settings.options.level = None,
            "cl-opt-disable" => {
                if self.is_on()? {
                    settings.options.level = Some(Level::O0);
                }
            }
            "arch" => {
                let widths =
                    [("spir", false), ("spir64", true), ("spirv32", false), ("spirv64", true)];
                settings.options.triple =
                    self.one_of(&widths)?.then(|| "spirv64-unknown-unknown".into());
            }
            "spv-version" => {
                let versions = [("1.0", 0), ("1.3", 3), ("1.4", 4), ("1.5", 5), ("1.6", 6)];
                settings.options.spirv_minor_version = Some(self.one_of(&versions)?);
            }
            "module-constants-in-storage-buffer" => {
                settings.options.vulkan.table_buffer = self.is_on()?
            }
            "cl-arm-integer-dot-product" => settings.has_dot_products = self.is_on()?,
            "images" => settings.has_images = self.is_on()?,
            "enable-feature-macros" => settings.language_features.extend(self.list()?),
            _ if CLANG_SWITCHES.contains(&name) => {
                settings.clang_flags.extend(self.is_on()?.then(|| format!("-{name}").into()));
            }
            _ if IDLE_SWITCHES.contains(&name) => _ = self.is_on()?,
            _ if IDLE_NUMBERS.contains(&name) => _ = self.number()?,
            _ => match REFUSED.iter().find(|(known, _)| *known == name) {
                Some((_, reason)) if self.is_on()? => {
                    return Err(self.error(format!("is not supported: {reason}")));
                }
                Some(_) => {}
                None => self.describe_device(&mut settings.options.vulkan)?,
            },
        }
        Ok(())
    }

    fn describe_device(&mut self, vulkan: &mut VulkanOptions) -> Result<(), Error> {
        let device = &mut vulkan.device;
        let features = device.features.get_or_insert_default();
        let natives = device.native_builtins.get_or_insert_default();
        let mut set = |feature, is_present: bool| {
            features.retain(|&other| other != feature);
            features.extend(is_present.then_some(feature));
        };
        match self.name {
            "int8" => set(Int8, self.is_on()?),
            "fp16" => set(Float16, self.is_on()?),
            "fp64" => set(Float64, self.is_on()?),
            // We put nothing narrow in uniform buffers or push constants.
            "no-8bit-storage" | "no-16bit-storage" => {
                if self
                    .each_of(&[("ssbo", true), ("ubo", false), ("pushconstant", false)])?
                    .contains(&true)
                {
                    set(if self.name == "no-8bit-storage" { Storage8 } else { Storage16 }, false);
                }
            }
            "rounding-mode-rte" => {
                features.extend(self.widths([RoundToEven16, RoundToEven32, RoundToEven64])?);
            }
            "denorm-preserve" => {
                features.extend(self.widths([
                    DenormPreserve16,
                    DenormPreserve32,
                    DenormPreserve64,
                ])?);
            }
            "denorm-flush-to-zero" => {
                features.extend(self.widths([DenormFlush16, DenormFlush32, DenormFlush64])?);
            }
            "max-pushconstant-size" => device.push_constant_bytes = Some(self.number()?),
            "printf-buffer-size" => vulkan.printf_buffer_bytes = Some(self.number()?),
            "use-native-builtins" => natives.extend(self.list()?),
            "cl-native-math" => {
                if self.is_on()? {
                    natives.extend(NATIVE_MATHS.split(' ').map(str::to_owned));
                }
            }
            "hack-mul-extended" => device.has_faulty_extended_products = self.is_on()?,
            "hack-image1d-buffer-bgra" => vulkan.swaps_bgra_texel_buffers = self.is_on()?,
            _ => return Err(self.error("is not an option of OpenCL or of clspv".to_owned())),
        }
        Ok(())
    }

    fn error(&self, fault: String) -> Error {
        Diagnostic::usage(format!("-{} {fault}", self.name)).into()
    }

    fn word(&mut self) -> Result<OsString, Error> {
        let word =
            self.value.map(|value| OsStr::new(value).to_owned()).or_else(|| self.rest.next());
        word.ok_or_else(|| self.error("needs a value".to_owned()))
    }

    fn text(&mut self) -> Result<String, Error> {
        Ok(self.word()?.to_string_lossy().into_owned())
    }

    fn number(&mut self) -> Result<u32, Error> {
        let text = self.text()?;
        text.parse().map_err(|_| self.error(format!("takes a number, not '{text}'")))
    }

    fn list(&mut self) -> Result<Vec<String>, Error> {
        Ok(self.text()?.split(',').filter(|item| !item.is_empty()).map(str::to_owned).collect())
    }

    fn is_on(&self) -> Result<bool, Error> {
        let words = [("1", true), ("true", true), ("0", false), ("false", false)];
        self.value.map_or(Ok(true), |value| self.look_up(&value.to_lowercase(), &words))
    }

    fn one_of<T: Copy>(&mut self, choices: &[(&str, T)]) -> Result<T, Error> {
        let text = self.text()?;
        self.look_up(&text, choices)
    }

    fn each_of<T: Copy>(&mut self, choices: &[(&str, T)]) -> Result<Vec<T>, Error> {
        self.list()?.iter().map(|item| self.look_up(item, choices)).collect()
    }

    fn widths(&mut self, [half, single, double]: [Feature; 3]) -> Result<Vec<Feature>, Error> {
        self.each_of(&[("16", half), ("32", single), ("64", double)])
    }

    fn look_up<T: Copy>(&self, text: &str, choices: &[(&str, T)]) -> Result<T, Error> {
        let found = choices.iter().find(|(known, _)| *known == text);
        found.map(|&(_, choice)| choice).ok_or_else(|| {
            let known = Vec::from_iter(choices.iter().map(|&(known, _)| known));
            self.error(format!("takes {}, not '{text}'", known.join(" or ")))
        })
    }
}
