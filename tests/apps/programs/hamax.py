"""Checks CLBlast's iHAMAX against NumPy."""
import ctypes

import numpy as np
import pyopencl as cl
import pyopencl.array

queue = cl.CommandQueue(cl.create_some_context(interactive=False))
amax = ctypes.CDLL("libclblast.so.1").CLBlastiHamax
for length in 7, 93, 4096, 30000:
    # Distinct magnitudes, so that there is one answer.
    bits = np.random.default_rng(length).permutation(length).astype(np.uint16) + 1024
    bits[::2] |= 0x8000
    values, index = cl.array.to_device(queue, bits), cl.array.zeros(queue, 1, np.uint32)
    words = map(ctypes.c_size_t, (length, index.data.int_ptr, 0, values.data.int_ptr, 0, 1))
    assert amax(*words, ctypes.byref(ctypes.c_void_p(queue.int_ptr)), None) == 0
    assert index.get()[0] == np.abs(bits.view(np.float16)).argmax(), length
print("matches")
