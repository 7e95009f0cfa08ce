constant sampler_t smooth = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT | CLK_FILTER_LINEAR;

kernel void old(read_only image2d_array_t from, write_only image2d_t to, sampler_t given,
                global int *shown) {
  int2 at = (int2)(get_global_id(0), get_global_id(1));
  float4 where = (float4)(at.x * 0.11f, 0.3f, 1, 0);
  write_imagef(to, at, read_imagef(from, smooth, where) + read_imagef(from, given, where));
  local int copy[4];
  event_t event = async_work_group_copy(copy, shown + 8, 4, 0);
  wait_group_events(1, &event);
  shown[1] = copy[2];
  *shown = get_image_channel_data_type(to);
}
