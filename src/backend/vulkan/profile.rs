//! Every choice that depends on the device or on the host, by name.
//!
//! The [`Profile`] is worked out once, from the options, and the passes only read it. Each field
//! follows from the facts that it depends on, and from no others.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::dialect::{Binary, MAX_RECORDED_BYTES};
use super::features::{CONTROLS, Controls};
use super::quirks;
use crate::options::clspv::ClspvLayout;
use crate::options::{Feature, Options, VulkanOptions};
use crate::pass::Quirk;
use crate::pass::session::Session;

/// What every Vulkan device has.
const MIN_PUSH_CONSTANT_BYTES: u32 = 128;
/// The least `maxStorageBufferRange`.
const MIN_BUFFER_BYTES: u32 = 1 << 27;

pub struct Profile {
    pub host: Host,
    pub binary: Binary,
    pub addresses: Addresses,
    /// None if the code may need any feature, and leaves it to the host to check.
    features: Option<Vec<Feature>>,
    pub half: FloatMode,
    pub float: FloatMode,
    pub double: FloatMode,
    /// The float controls to turn on in every kernel that computes with floats of any width, since
    /// many devices demand the same modes for all widths.
    pub float_controls: Vec<Feature>,
    pub computes_with_halves: bool,
    /// The numbers of bytes that one access of a buffer may move, largest first.
    pub access_bytes: Vec<u64>,
    /// The sizes of the device's integers below a word, largest first.
    pub integer_bytes: Vec<u64>,
    pub has_dot_products: bool,
    pub push_constant_bytes: u32,
    /// The built-in functions for which the device's instruction is accurate enough.
    pub native_builtins: BTreeSet<String>,
    /// Vulkan allows its exponentials `3 + 2|x|` ulp, and OpenCL's relaxed limit is that rounded
    /// down. lavapipe is between the two, so a list of native built-ins must vouch for `exp2`.
    pub relaxes_exponentials: bool,
    pub avoids: Faults,
}

/// What a pointer to `global` or `constant` memory is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Addresses {
    /// The number of a descriptor, and an offset.
    Logical,
    /// An address of the device.
    Physical,
}

/// Where the buffers that belong to the whole module go.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ModuleBuffers {
    InOneSet,
    InOwnSets,
    /// The host numbers each kernel's sets without gaps, and binds only one such buffer.
    OnlyOne,
}

/// What the program that launches the kernels does.
#[derive(Clone, Copy)]
pub struct Host {
    /// The layout that it expects, unless that is our own.
    pub clspv: Option<ClspvLayout>,
    /// It keeps image formats and values in one array, even if the values go to a buffer.
    pub mixes_values_and_facts: bool,
    /// It takes the size of an argument from the application, and so needs ours to be exact.
    pub passes_sizes_on: bool,
    /// It refuses null for any argument that is recorded as a buffer.
    pub refuses_null_buffers: bool,
    /// It knows a sampler argument only by its descriptor, and forgets sampler bits easily. Its
    /// samplers have an integer border. So the shader samples wherever it can.
    pub binds_every_sampler: bool,
    /// It says which arguments are one buffer.
    pub reports_equal_buffers: bool,
    pub module_buffers: ModuleBuffers,
    /// The most bytes of tables, or of program-scope variables, that it can put in a buffer.
    pub most_data_bytes: u32,
    pub binds_tables: bool,
    pub printf_buffer_bytes: u32,
    /// It misreads `%%`, and drops all that follows a format without a conversion.
    pub misreads_formats: bool,
    /// It binds a `CL_BGRA` image buffer as RGBA.
    pub swaps_bgra_texel_buffers: bool,
    /// It refuses the capabilities of float controls for special values, and of narrow storage.
    refuses_capabilities: bool,
}

/// How the kernels compute with floats of one width.
#[derive(Clone, Copy)]
pub struct FloatMode {
    /// Whether they ask for infinities, NaNs and negative zeros.
    pub keeps_special_values: bool,
    pub subnormals: Subnormals,
    /// Whether the device has an `fma` that is known to round once.
    pub fuses: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Subnormals {
    Preserved,
    Flushed,
    /// The device may do either, which OpenCL allows for halves and floats.
    Unknown,
    /// A kernel that may meet one lists the feature that preserves them.
    Required,
    /// The device may flush them, so software keeps them.
    Emulated,
}

/// The faults of drivers and hosts to work around.
pub struct Faults {
    pub double_rounding: bool,
    pub extended_products: bool,
    pub forgotten_facts: bool,
    /// A sampler on a CPU overflows at a huge coordinate.
    pub huge_coordinates: bool,
    pub idle_barriers: bool,
    pub linear_switches: bool,
    pub loop_values: bool,
    pub odd_records: bool,
    pub unheld_buffers: bool,
    pub unsigned_floats: bool,
    pub zero_divisions: bool,
}

impl Host {
    fn new(options: &VulkanOptions) -> Self {
        let native = Self {
            clspv: None,
            mixes_values_and_facts: false,
            passes_sizes_on: false,
            refuses_null_buffers: false,
            binds_every_sampler: false,
            reports_equal_buffers: true,
            module_buffers: ModuleBuffers::InOneSet,
            most_data_bytes: MIN_BUFFER_BYTES,
            binds_tables: options.table_buffer || options.physical_addressing,
            printf_buffer_bytes: options.printf_buffer_bytes.unwrap_or(1 << 20),
            misreads_formats: false,
            swaps_bgra_texel_buffers: options.swaps_bgra_texel_buffers,
            refuses_capabilities: false,
        };
        let Some(layout) = options.clspv.or(options.clvk.then_some(ClspvLayout::OF_CLVK)) else {
            return native;
        };
        Self {
            clspv: Some(layout),
            mixes_values_and_facts: options.clvk,
            passes_sizes_on: options.clvk,
            refuses_null_buffers: options.clvk,
            binds_every_sampler: true,
            reports_equal_buffers: false,
            module_buffers: if options.clvk {
                ModuleBuffers::OnlyOne
            } else {
                ModuleBuffers::InOwnSets
            },
            most_data_bytes: MAX_RECORDED_BYTES as u32,
            binds_tables: options.table_buffer,
            misreads_formats: options.clvk,
            refuses_capabilities: true,
            ..native
        }
    }

    /// What a kernel needs to load and store `bits` at a time in a buffer.
    pub fn narrow_storage(self, bits: u32) -> Vec<Feature> {
        use Feature::{Int8, Int16, Storage8, Storage16};
        let (storage, integers) = if bits == 8 { (Storage8, Int8) } else { (Storage16, Int16) };
        [storage].into_iter().chain(self.refuses_capabilities.then_some(integers)).collect()
    }
}

impl Profile {
    pub fn of(session: &Session) -> Rc<Self> {
        session.fact(|| Self::new(session.options))
    }

    fn new(options: &Options) -> Self {
        let (host, device) = (Host::new(&options.vulkan), &options.vulkan.device);
        let is_portable = device.features.is_none();
        let has = |feature: &Feature| device.features.iter().flatten().any(|it| it == feature);
        let mode = |controls: &Controls| FloatMode {
            keeps_special_values: !host.refuses_capabilities
                && (is_portable || has(&controls.special_values)),
            fuses: (controls.bits == 32 && has(&Feature::Fma32))
                || (controls.bits == 64 && has(&Feature::Fma64)),
            subnormals: match controls.bits {
                _ if has(&controls.preserve) => Subnormals::Preserved,
                _ if has(&controls.flush) => Subnormals::Flushed,
                64 if device.keeps_subnormal_doubles => Subnormals::Preserved,
                64 if is_portable => Subnormals::Required,
                64 => Subnormals::Emulated,
                _ => Subnormals::Unknown,
            },
        };
        let [half, float, double] = CONTROLS.each_ref().map(mode);
        let float_controls = CONTROLS.iter().flat_map(|it| {
            [Some(it.round_to_even).filter(has), [it.preserve, it.flush].into_iter().find(has)]
        });
        let can_move = |&bytes: &u32| match bytes {
            1 | 2 => host.narrow_storage(8 * bytes).iter().all(has),
            _ => bytes <= device.access_bytes.unwrap_or(0).max(4),
        };
        let natives = device.native_builtins.as_deref();
        let is_on = |quirk: &Quirk| quirk.is_on(options);
        let on_cpu = |quirk: &Quirk| !device.is_gpu && is_on(quirk);
        Self {
            host,
            binary: Binary {
                minor_version: options.spirv_minor_version.unwrap_or(Binary::DEFAULT.minor_version),
                stands_in_for_clspv: host.clspv.is_some(),
                splits_longs: !is_portable && !has(&Feature::Int64),
            },
            addresses: match options.vulkan.physical_addressing {
                true => Addresses::Physical,
                false => Addresses::Logical,
            },
            features: device.features.clone(),
            half,
            float,
            double,
            float_controls: float_controls.flatten().collect(),
            computes_with_halves: [Feature::Float16, Feature::RoundToEven16].iter().all(has)
                && (host.refuses_capabilities || half.keeps_special_values),
            access_bytes: [16, 8, 4, 2, 1].into_iter().filter(can_move).map(u64::from).collect(),
            integer_bytes: [(2, Feature::Int16), (1, Feature::Int8)]
                .into_iter()
                .filter(|(_, it)| has(it))
                .map(|(bytes, _)| bytes)
                .collect(),
            has_dot_products: has(&Feature::DotProduct),
            push_constant_bytes: device.push_constant_bytes.unwrap_or(MIN_PUSH_CONSTANT_BYTES),
            native_builtins: natives.into_iter().flatten().cloned().collect(),
            relaxes_exponentials: natives.is_none_or(|all| all.iter().any(|it| it == "exp2")),
            avoids: Faults {
                double_rounding: on_cpu(&quirks::double_rounding::QUIRK),
                extended_products: device.has_faulty_extended_products,
                forgotten_facts: options.vulkan.clvk && is_on(&quirks::forgotten_facts::QUIRK),
                huge_coordinates: !device.is_gpu,
                idle_barriers: on_cpu(&quirks::idle_barriers::QUIRK),
                linear_switches: device.has_slow_switches && is_on(&quirks::linear_switches::QUIRK),
                loop_values: on_cpu(&quirks::loop_values::QUIRK),
                odd_records: is_on(&quirks::odd_records::QUIRK),
                unheld_buffers: options.vulkan.clvk && is_on(&quirks::unheld_buffers::QUIRK),
                // SwiftShader has no 64-bit integers.
                unsigned_floats: on_cpu(&quirks::unsigned_floats::QUIRK) && !has(&Feature::Int64),
                zero_divisions: on_cpu(&quirks::zero_divisions::QUIRK),
            },
        }
    }

    /// Whether a kernel may need the feature.
    pub fn allows(&self, feature: Feature) -> bool {
        self.features.as_ref().is_none_or(|all| all.contains(&feature))
    }

    /// The mode of a float type of that width.
    pub fn mode(&self, bits: u32) -> FloatMode {
        match bits {
            16 => self.half,
            32 => self.float,
            _ => self.double,
        }
    }
}
