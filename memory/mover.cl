// Copies a box in units of the type UNIT. Sizes count units, and pitches bytes.
kernel void move(ulong from, ulong to, ulong2 from_pitch, ulong2 to_pitch, uint width, uint height, uint count) {
	uint i = get_global_id(0);
	if (i >= count)
		return;
	uint row = i / width, x = i - row * width, z = row / height, y = row - z * height;
	((global UNIT *)(to + y * to_pitch.x + z * to_pitch.y))[x] = ((global const UNIT *)(from + y * from_pitch.x + z * from_pitch.y))[x];
}
