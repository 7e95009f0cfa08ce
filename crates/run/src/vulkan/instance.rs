//! The loader, the validation layer, and the devices that there are.

use std::ffi::{CStr, c_void};
use std::sync::{Arc, LazyLock, Mutex};

use ash::ext::{debug_utils, layer_settings, validation_features};
use ash::prelude::VkResult;
use ash::vk;

use super::old_lavapipe;
use crate::{Class, Error};

const LAYER: &CStr = c"VK_LAYER_KHRONOS_validation";

type Messages = Mutex<Vec<String>>;

/// An open device.
pub struct Device {
    pub(super) physical: Physical,
    pub(super) instance: Instance,
}

pub(super) fn failed(call: &str) -> impl FnOnce(vk::Result) -> Error {
    move |result| Error::Driver(format!("Vulkan's {call} failed: {result:?}"))
}

pub(super) struct Instance {
    pub vk: ash::Instance,
    messenger: Option<(debug_utils::Instance, vk::DebugUtilsMessengerEXT)>,
    /// The layer holds a pointer to these.
    messages: Arc<Messages>,
}

/// A device that can run kernels.
pub(super) struct Physical {
    pub name: String,
    pub class: Class,
    pub vendor: u32,
    pub handle: vk::PhysicalDevice,
    pub limits: vk::PhysicalDeviceLimits,
    pub memory: vk::PhysicalDeviceMemoryProperties,
    /// A queue family that computes, and so also copies.
    pub family: u32,
    pub timestamp_bits: u32,
    /// Whether it has `VK_KHR_shader_non_semantic_info`.
    pub has_non_semantic: bool,
    /// Whether it has `VK_EXT_subgroup_size_control`.
    pub has_size_control: bool,
    /// Whether it has `VK_KHR_shader_integer_dot_product`.
    pub has_dot_product: bool,
    /// Whether it reports `VkFormatProperties3`.
    pub has_format_flags2: bool,
    /// Whether it has `VK_KHR_portability_subset`, as a layer over another API does.
    pub is_subset: bool,
    /// Whether its image views can swizzle. Only a portability subset can lack that.
    pub has_swizzles: bool,
}

fn loader() -> Result<&'static ash::Entry, Error> {
    // SAFETY: the system's loader is trusted, and is never unloaded.
    static ENTRY: LazyLock<Option<ash::Entry>> =
        LazyLock::new(|| unsafe { ash::Entry::load() }.ok());
    let missing = || Error::NoDevice("the Vulkan loader (libvulkan) is not installed".into());
    ENTRY.as_ref().ok_or_else(missing)
}

fn lists(extensions: &VkResult<Vec<vk::ExtensionProperties>>, name: &CStr) -> bool {
    extensions.iter().flatten().any(|listed| listed.extension_name_as_c_str() == Ok(name))
}

fn class(device: &vk::PhysicalDeviceProperties) -> Class {
    match device.device_type {
        _ if old_lavapipe::is_it(device) => Class::Faulty,
        vk::PhysicalDeviceType::DISCRETE_GPU => Class::Discrete,
        vk::PhysicalDeviceType::INTEGRATED_GPU => Class::Integrated,
        vk::PhysicalDeviceType::VIRTUAL_GPU => Class::Virtual,
        _ => Class::Other,
    }
}

impl Instance {
    pub fn new(validate: bool) -> Result<Self, Error> {
        let entry = loader()?;
        let application = vk::ApplicationInfo::default()
            .application_name(c"ocl-run")
            .api_version(vk::API_VERSION_1_2);
        let mut info = vk::InstanceCreateInfo::default().application_info(&application);
        let layers = [LAYER.as_ptr()];
        let mut extensions = Vec::new();
        // SAFETY: the loader answers without an instance.
        let of_loader = unsafe { entry.enumerate_instance_extension_properties(None) };
        // Without this the loader hides drivers such as MoltenVK.
        if lists(&of_loader, vk::KHR_PORTABILITY_ENUMERATION_NAME) {
            extensions.push(vk::KHR_PORTABILITY_ENUMERATION_NAME.as_ptr());
            info = info.flags(vk::InstanceCreateFlags::ENUMERATE_PORTABILITY_KHR);
        }
        // A CPU driver forgives a missing barrier, so only the layer can tell.
        let checks = [vk::ValidationFeatureEnableEXT::SYNCHRONIZATION_VALIDATION];
        let mut checks = vk::ValidationFeaturesEXT::default().enabled_validation_features(&checks);
        // The layer would stop after ten messages of a kind, and later launches would seem sound.
        let none = vk::LayerSettingEXT {
            value_count: 1,
            p_values: std::ptr::from_ref(&0u32).cast(),
            ..Default::default()
        };
        let unlimited = [none
            .layer_name(LAYER)
            .setting_name(c"duplicate_message_limit")
            .ty(vk::LayerSettingTypeEXT::UINT32)];
        let mut settings = vk::LayerSettingsCreateInfoEXT::default().settings(&unlimited);
        // SAFETY: the loader answers for any name.
        let of_layer = || unsafe { entry.enumerate_instance_extension_properties(Some(LAYER)) };
        if validate && lists(&of_layer(), layer_settings::NAME) {
            // The extension is not enabled: older loaders refuse it, and the layer reads this anyway.
            info = info.push_next(&mut settings);
        }
        if validate {
            extensions.extend([debug_utils::NAME.as_ptr(), validation_features::NAME.as_ptr()]);
            info = info.enabled_layer_names(&layers).push_next(&mut checks);
        }
        info = info.enabled_extension_names(&extensions);
        // SAFETY: all that `info` points to outlives the call.
        let vk = unsafe { entry.create_instance(&info, None) }.map_err(|result| match result {
            // This is not `NoDevice`, because a suite would then skip its cases.
            vk::Result::ERROR_LAYER_NOT_PRESENT => {
                Error::Driver("Vulkan's validation layer is not installed".into())
            }
            vk::Result::ERROR_INCOMPATIBLE_DRIVER => {
                Error::NoDevice("no Vulkan driver is installed".into())
            }
            _ => Error::NoDevice(format!("Vulkan does not start: {result:?}")),
        })?;
        let mut instance = Self { vk, messenger: None, messages: Arc::default() };
        if validate {
            instance.listen(entry)?;
        }
        Ok(instance)
    }

    fn listen(&mut self, entry: &ash::Entry) -> Result<(), Error> {
        use vk::{
            DebugUtilsMessageSeverityFlagsEXT as Severity, DebugUtilsMessageTypeFlagsEXT as Type,
        };
        let info = vk::DebugUtilsMessengerCreateInfoEXT::default()
            .message_severity(Severity::WARNING | Severity::ERROR)
            .message_type(Type::GENERAL | Type::VALIDATION | Type::PERFORMANCE)
            .pfn_user_callback(Some(remember))
            .user_data(Arc::as_ptr(&self.messages).cast_mut().cast());
        let utils = debug_utils::Instance::new(entry, &self.vk);
        // SAFETY: the extension is enabled, and `drop` ends the messenger before the messages.
        let messenger = unsafe { call!(utils, create_debug_utils_messenger(&info, None))? };
        self.messenger = Some((utils, messenger));
        Ok(())
    }

    pub fn validated(&self) -> Result<(), Error> {
        let messages = std::mem::take(&mut *self.messages.lock().expect("no holder panics"));
        if messages.is_empty() { Ok(()) } else { Err(Error::Validation(messages.join("\n"))) }
    }

    fn subset_has_swizzles(&self, device: vk::PhysicalDevice) -> bool {
        let mut subset = vk::PhysicalDevicePortabilitySubsetFeaturesKHR::default();
        let mut features = vk::PhysicalDeviceFeatures2::default().push_next(&mut subset);
        // SAFETY: the device has the extension of the chained structure.
        unsafe { self.vk.get_physical_device_features2(device, &mut features) };
        subset.image_view_format_swizzle == vk::TRUE
    }

    /// The devices that have Vulkan 1.2 and can compute, with real GPUs first.
    pub fn devices(&self) -> Result<Vec<Physical>, Error> {
        // SAFETY: the instance is alive. The loader fails if no driver finds its hardware.
        let handles = unsafe { self.vk.enumerate_physical_devices() }.unwrap_or_default();
        let mut devices = Vec::new();
        for (number, handle) in handles.into_iter().enumerate() {
            // SAFETY: the instance has just listed this device.
            let (properties, memory, families, extensions) = unsafe {
                (
                    self.vk.get_physical_device_properties(handle),
                    self.vk.get_physical_device_memory_properties(handle),
                    self.vk.get_physical_device_queue_family_properties(handle),
                    self.vk.enumerate_device_extension_properties(handle),
                )
            };
            let computes = (0..)
                .zip(families)
                .find(|(_, family)| family.queue_flags.contains(vk::QueueFlags::COMPUTE));
            if let Some((family, queue)) = computes
                && properties.api_version >= vk::API_VERSION_1_2
            {
                let name = properties.device_name_as_c_str().unwrap_or_default().to_string_lossy();
                let name = format!("Vulkan {number}: {name}");
                let (limits, timestamp_bits) = (properties.limits, queue.timestamp_valid_bits);
                let has = |extension| lists(&extensions, extension);
                let is_subset = has(vk::KHR_PORTABILITY_SUBSET_NAME);
                devices.push(Physical {
                    name,
                    class: class(&properties),
                    vendor: properties.vendor_id,
                    handle,
                    limits,
                    memory,
                    family,
                    timestamp_bits,
                    has_non_semantic: has(vk::KHR_SHADER_NON_SEMANTIC_INFO_NAME),
                    has_dot_product: has(vk::KHR_SHADER_INTEGER_DOT_PRODUCT_NAME),
                    has_size_control: has(vk::EXT_SUBGROUP_SIZE_CONTROL_NAME),
                    has_format_flags2: has(vk::KHR_FORMAT_FEATURE_FLAGS2_NAME),
                    is_subset,
                    has_swizzles: !is_subset || self.subset_has_swizzles(handle),
                });
            }
        }
        if devices.is_empty() {
            return Err(Error::NoDevice("no device has Vulkan 1.2".into()));
        }
        devices.sort_by_key(|device| device.class);
        Ok(devices)
    }
}

unsafe extern "system" fn remember(
    _: vk::DebugUtilsMessageSeverityFlagsEXT,
    _: vk::DebugUtilsMessageTypeFlagsEXT,
    data: *const vk::DebugUtilsMessengerCallbackDataEXT,
    messages: *mut c_void,
) -> vk::Bool32 {
    // SAFETY: the layer passes valid data, and the pointer that `listen` gave it.
    let (id, text, messages) = unsafe {
        let (id, text) = ((*data).message_id_name_as_c_str(), (*data).message_as_c_str());
        (id.unwrap_or_default(), text.unwrap_or_default(), &*messages.cast::<Messages>())
    };
    // The loader's messages are about how the machine is set up, such as a driver without its GPU.
    if id != c"Loader Message"
        && let Ok(mut messages) = messages.lock()
    {
        messages.push(format!("{}: {}", id.to_string_lossy(), text.to_string_lossy().trim()));
    }
    vk::FALSE
}

impl Drop for Instance {
    fn drop(&mut self) {
        // SAFETY: every logical device borrows this instance, so none is left.
        unsafe {
            if let Some((utils, messenger)) = &self.messenger {
                utils.destroy_debug_utils_messenger(*messenger, None);
            }
            self.vk.destroy_instance(None);
        }
    }
}
