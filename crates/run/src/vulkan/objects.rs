//! Owns Vulkan's objects, so that none leaks when a launch fails half-way.

use std::rc::Rc;

use ash::vk;

use super::context::Context;

/// Destroys its objects when dropped, the last made first.
pub(super) struct Objects<'a> {
    pub context: Rc<Context<'a>>,
    owned: Vec<Object>,
}

impl<'a> Objects<'a> {
    pub fn new(context: &Rc<Context<'a>>) -> Self {
        Self { context: context.clone(), owned: Vec::new() }
    }

    /// Takes over a handle that was just made on this context.
    pub fn own<H: Copy + Into<Object>>(&mut self, handle: H) -> H {
        self.owned.push(handle.into());
        handle
    }
}

macro_rules! objects {
    ($($handle:ident: $destroy:ident,)*) => {
        pub(super) enum Object {
            $($handle(vk::$handle),)*
        }

        $(impl From<vk::$handle> for Object {
            fn from(handle: vk::$handle) -> Self {
                Self::$handle(handle)
            }
        })*

        impl Drop for Objects<'_> {
            fn drop(&mut self) {
                for object in self.owned.drain(..).rev() {
                    // SAFETY: the handle is ours, and each submission that used it was awaited.
                    unsafe {
                        match object {
                            $(Object::$handle(handle) => self.context.vk.$destroy(handle, None),)*
                        }
                    }
                }
            }
        }
    };
}

objects! {
    Buffer: destroy_buffer,
    BufferView: destroy_buffer_view,
    DescriptorPool: destroy_descriptor_pool,
    DescriptorSetLayout: destroy_descriptor_set_layout,
    DeviceMemory: free_memory,
    Image: destroy_image,
    ImageView: destroy_image_view,
    Pipeline: destroy_pipeline,
    PipelineLayout: destroy_pipeline_layout,
    QueryPool: destroy_query_pool,
    Sampler: destroy_sampler,
    ShaderModule: destroy_shader_module,
}
