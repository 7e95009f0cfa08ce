// Arguments other than images, which each target passes in its own way.

typedef struct { char tag; float4 scale; short counts[3]; } Settings;

constant int odd[] = {1, 3, 5, 7, 11, 13, 17, 19}, even[] = {2, 4, 6, 8, 12, 14, 18, 20};

kernel void arguments(char c, Settings settings, short s, float2 pair, long big, float3 triple,
                      constant int *given, local int *small, local float4 *wide, global float4 *out) {
  local int own[8];
  int i = get_local_id(0), mirrored = 7 - i;
  own[i] = (i & 1 ? odd : even)[mirrored] + given[i];
  small[i] = settings.counts[i % 3] * c + s;
  wide[i] = settings.scale * i + (float4)(pair, triple.zx);
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(0)] = wide[mirrored] + own[mirrored] + small[mirrored] + settings.tag + (int)(big >> 33);
}
